"""How the names of notes, types, fields and headings are compared, and which names a note can have."""

from __future__ import annotations

import re
from unicodedata import category, normalize

from callsite.graph.words import folded
from callsite.schema.refusals import Refusal

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
MAX_NAME_BYTES = 200
"""File systems allow 255, and a file that is being saved has a suffix."""

_UNPORTABLE = '/\\:*?"<>|'
_LINK_SYNTAX = "#^[]"
_DEVICES = r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?"


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def without_suffix(path: str) -> str:
    return path.rpartition(".")[0] if is_markdown(path) else path


def stem(path: str) -> str:
    return without_suffix(path.rpartition("/")[2])


def slug(title: str) -> str:
    """The anchor that GitHub gives a heading."""
    return re.sub(r"[^\w\- ]", "", folded(title)).replace(" ", "-")


def loose_anchor(anchor: str) -> str:
    """Reduces a heading or an anchor to a form on which different site generators agree."""
    return "".join(filter(str.isalnum, normalize("NFKD", anchor.casefold())))


def checked_name(name: str) -> str:
    """The name as it is stored. It must serve as a file's name on every system, and as the target of a link."""
    name = without_suffix(normalize("NFC", name.strip()))
    if problem := _name_problem(name):
        raise Refusal("invalid_name", f"{name!r} cannot name a note, whose name is also its file's: {problem}")
    return name


def _name_problem(name: str) -> str | None:
    for char in name:
        if char in _UNPORTABLE + _LINK_SYNTAX or category(char) in ("Cc", "Cs", "Zl", "Zp"):
            return f"it holds {char!r}"
    if not name:
        return "it is empty"
    if name.startswith(".") or name.endswith((".", " ")):
        return "it starts or ends with a dot or a space"
    if re.fullmatch(_DEVICES, name):
        return "Windows keeps that name for a device"
    return f"it is longer than {MAX_NAME_BYTES} bytes" if len(name.encode()) > MAX_NAME_BYTES else None
