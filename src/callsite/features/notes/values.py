"""The values of a note's fields, from the text that was typed or saved."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from datetime import date

from callsite.features.notes.settings import Field

Value = str | int | float | bool

_BOOLS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_DATE = r"(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:[Tt ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|[-+]\d\d?(?::?\d\d)?)?)?"
_TARGET = re.compile(r"(?:\[\[[^\[\]]*\]\]|\\,|[^,\n])+")
_BRACKETED = re.compile(r"\[\[\s*([^\[\]|]*?)\s*(?:\|[^\[\]]*)?\]\]")
_LARGEST_INTEGER = 2**63 - 1


def scalar_value(field: Field, text: str) -> Value:
    """Converts a text to the field's type. Raises `ValueError`, whose message says what the field takes."""
    written = text.strip()
    value: Value | None
    match field.type:
        case "number":
            value, wanted = _number(written), "a number, such as 3 or 2.5"
        case "date":
            value, wanted = _date(written), "a date, written as YYYY-MM-DD"
        case "bool":
            value, wanted = _BOOLS.get(written.lower()), "true or false"
        case "blob":
            value, wanted = _file_beside(written), "the name of a file beside the note"
        case "text":
            value, wanted = None if "\n" in written else written, "one line of text (longtext holds several)"
        case _:
            return text.rstrip("\n")
    if value is None:
        raise ValueError(f"{field.name} must be {wanted}, not {written[:60]!r}")
    return value


def _number(text: str) -> int | float | None:
    if not re.fullmatch(_NUMBER, text) or not math.isfinite(float(text)):
        return None
    return int(text) if text.lstrip("+-").isdigit() and abs(float(text)) < _LARGEST_INTEGER else float(text)


def _date(text: str) -> str | None:
    found = re.fullmatch(_DATE, text)
    try:
        return date(int(found[1]), int(found[3]), int(found[4])).isoformat() if found else None
    except ValueError:
        return None


def _file_beside(text: str) -> str | None:
    name = text[slice(*unwrapped(text, 0, len(text)))].replace("\\", "/").removeprefix("./")
    leaves = ":" in name or "\0" in name or any(part in ("", "..") for part in name.split("/"))
    return None if leaves else name


def target_spans(text: str) -> Iterator[tuple[int, int]]:
    r"""Where each target is in `A, B`. `\,` is a comma within a name."""
    for found in _TARGET.finditer(text):
        if found[0].strip():
            yield unwrapped(text, *found.span())


def unwrapped(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without the spaces around it, and without the brackets that Obsidian puts around a link."""
    piece = text[start:end]
    start, end = start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
    bracketed = _BRACKETED.fullmatch(text, start, end)
    return bracketed.span(1) if bracketed else (start, max(start, end))


def targets_in(text: str) -> list[str]:
    return [text[start:end].replace("\\,", ",") for start, end in target_spans(text)]
