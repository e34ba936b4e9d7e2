"""Whether a name or a module fits one that a program computes."""

from __future__ import annotations

import re
from functools import cache

from callsite.schema.vocabulary import HOLE

MIN_FIXED_CHARS = 2
"""A pattern with fewer letters of its own would fit nearly any name."""


@cache
def _names_in(pattern: str) -> tuple[str, ...]:
    """A pattern may be a piece of code, as `eval` is given. Only its words with a hole are computed."""
    words = re.findall(rf"[\w$?!{HOLE}]+", pattern)
    return tuple(word for word in words if HOLE in word or word == pattern)


def fits(pattern: str, name: str) -> bool:
    return any(_has_parts(name, word.split(HOLE)) for word in _names_in(pattern))


def _has_parts(text: str, parts: list[str]) -> bool:
    """Whether the text starts with the first part, ends with the last, and has the others between them in order."""
    if len(parts) == 1:
        return text == parts[0]
    first, *middle, last = parts
    at, end = len(first), len(text) - len(last)
    for part in middle:
        if (found := text.find(part, at, end)) < 0:
            return False
        at = found + len(part)
    return at <= end and text.startswith(first) and text.endswith(last)


def is_specific(pattern: str) -> bool:
    return HOLE not in pattern or all(
        len(word.replace(HOLE, "").strip("_")) >= MIN_FIXED_CHARS for word in _names_in(pattern)
    )


def fixed_start(pattern: str) -> str:
    """Returns what every name that fits must start with."""
    names = _names_in(pattern)
    return names[0].partition(HOLE)[0] if len(names) == 1 else ""


def shown(pattern: str) -> str:
    return pattern.replace(HOLE, "*")


def filled(pattern: str, name: str) -> list[str]:
    """Returns what the pattern gives with this name in its only hole, as it is and in lower case."""
    if pattern.count(HOLE) != 1 or not is_specific(pattern):
        return []
    snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
    return [pattern.replace(HOLE, each) for each in (name, name.lower(), snake)]


def loads(pattern: str, importer: str, path: str) -> bool:
    """Whether a module's path fits a computed path, a glob, or a computed dotted name."""
    import posixpath

    text = re.sub(r"\*\*/|\*+|\{[^{}]*\}", HOLE, pattern)
    stem = posixpath.splitext(path)[0]
    if text.startswith(("./", "../")):
        text = posixpath.normpath(posixpath.join(posixpath.dirname(importer), text))
    else:
        text = HOLE + "/" + (text.lstrip("/@~") if "/" in text else text.strip(".").replace(".", "/"))
        path, stem = "/" + path, "/" + stem
    return any(_has_parts(each, text.split(HOLE)) for each in (path, stem, posixpath.dirname(path)))
