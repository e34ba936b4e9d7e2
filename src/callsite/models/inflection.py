"""The forms of a word from which frameworks derive one name from another."""

import re

_SINGULARS = (
    ("(series|species|news|status|media|data)$", r"\1"),
    ("people$", "person"),
    ("children$", "child"),
    ("(movie|cookie)s$", r"\1"),
    ("ies$", "y"),
    ("(loa|lea|shel|hal|wol|thie)ves$", r"\1f"),
    ("(ss|sh|[^a]ch|x|status|alias|bus)es$", r"\1"),
    ("(?<!s)s$", ""),
)


def singular(word: str) -> str:
    return next((re.sub(ending, made, word) for ending, made in _SINGULARS if re.search(ending, word)), word)


def studly(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split("[-_]", name))


def camel(name: str) -> str:
    return studly(name)[:1].lower() + studly(name)[1:]


def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", name).lower()
