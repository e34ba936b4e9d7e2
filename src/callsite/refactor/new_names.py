"""Whether a word can be a symbol's new name at all."""

from __future__ import annotations

import re
import unicodedata

from callsite.languages.conventions import Conventions
from callsite.schema.refusals import Refusal

MAX_NAME_CHARS = 200


def check_name(conventions: Conventions, old: str, new: str) -> None:
    """Refuses a new name that is not one, or that would mean something else."""
    bare = re.sub(conventions.name_marks, "_", new)
    if not bare.isidentifier() or unicodedata.normalize("NFKC", new) != new or len(new) > MAX_NAME_CHARS:
        raise Refusal("invalid_name", f'"{new[:MAX_NAME_CHARS]}" is not a valid name. Give the new name alone')
    if new == old:
        raise Refusal("invalid_name", f'"{new}" is its name already')
    is_keyword = (new.lower() if conventions.ignores_case else new) in conventions.keywords.split()
    if is_keyword or _is_fixed(conventions, new):
        raise Refusal("invalid_name", f'"{new}" is reserved in this language')
    if _is_fixed(conventions, old):
        raise Refusal("unsupported", f'the language itself looks for "{old}", so it cannot be renamed')
    if old.startswith("#") != new.startswith("#"):
        raise Refusal("invalid_name", "a rename cannot add or drop the # of a private member")


def _is_fixed(conventions: Conventions, name: str) -> bool:
    return conventions.is_special(name) or re.fullmatch(conventions.fixed_names, name) is not None
