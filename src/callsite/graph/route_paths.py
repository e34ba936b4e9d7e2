"""Reads the path of a route into segments, in whichever way its framework writes parameters."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

MAX_FORMS = 16
"""Of one path with optional parts."""
_ANY_TEXT, _ANY_PATH = "[^/]+", ".*"
_SOME_TEXT = "[^/]+?"
"""What a converter takes that we do not know."""
_CONVERTERS = {
    "": _ANY_TEXT,
    "str": _ANY_TEXT,
    "string": _ANY_TEXT,
    "int": r"-?\d+",
    "long": r"-?\d+",
    "float": r"-?[\d.]+",
    "slug": r"[-\w]+",
    "uuid": r"[-\da-fA-F]{32,36}",
    "guid": r"[-\da-fA-F]{32,36}",
    "path": ".+",
}
_CLOSERS = {"(": ")", "{": "}", "<": ">", "[": "]"}
DYNAMIC = "<dynamic>"
"""Stands in a route's path or name for a part that is computed."""
_PLAIN_TEXT = re.compile(r"[-\w]+(?![-\w]*\?)")


class Segment(NamedTuple):
    """What one segment must be: this text, or what fits this regular expression."""

    text: str
    is_literal: bool = False
    is_rest: bool = False
    """It takes any number of segments."""
    fixed_texts: tuple[str, ...] = ()
    """What it holds beside its parameters, as `:name.json` holds `.json`."""

    @property
    def takes_anything(self) -> bool:
        return self.text == f"(?:{_ANY_TEXT})"

    @property
    def has_unknown_rule(self) -> bool:
        return _SOME_TEXT in self.text


class _Piece(NamedTuple):
    text: str
    is_parameter: bool = False
    """Its text is then a regular expression."""


_Form = tuple[_Piece, ...]


@lru_cache(4096)
def forms_of(path: str) -> list[tuple[Segment, ...]]:
    """Returns the segments of each form that a path has, with and without its optional parts.

    A trailing slash leaves an empty segment at the end.
    """
    found = []
    for pieces in _forms(path.removeprefix("/")):
        segments: list[list[_Piece]] = [[]]
        for piece in pieces:
            if piece == _Piece("/"):
                segments += [[]] if segments[-1] else []
            else:
                segments[-1].append(piece)
        found.append(tuple(map(_segment, segments)))
    return list(dict.fromkeys(found))


def _segment(pieces: list[_Piece]) -> Segment:
    parameters = [piece.text for piece in pieces if piece.is_parameter]
    if not parameters:
        return Segment("".join(piece.text for piece in pieces), is_literal=True)
    pattern = "".join(f"(?:{piece.text})" if piece.is_parameter else re.escape(piece.text) for piece in pieces)
    runs = groupby(pieces, lambda piece: piece.is_parameter)
    fixed = tuple("".join(piece.text for piece in run) for is_parameter, run in runs if not is_parameter)
    return Segment(pattern, is_rest=any(map(_spans_segments, parameters)), fixed_texts=fixed)


def _spans_segments(pattern: str) -> bool:
    return re.search(r"(?<!\\)\.[*+]|\[(?!\^)[^\]]*/|\\S[*+]", pattern) is not None


def _forms(text: str) -> list[_Form]:
    forms: list[_Form] = [()]
    position = 0
    while position < len(text):
        options, position = _options_at(text, position)
        if text[position : position + 1] == "?":
            options, position = [*options, ()], position + 1
        forms = [form + option for form in forms for option in options][:MAX_FORMS]
    return forms


def _options_at(text: str, start: int) -> tuple[list[_Form], int]:
    """Reads one character, parameter or group. Returns what it may be, and where it ends."""
    first, starts_segment = text[start], text[start - 1 : start] in ("", "/")
    if plain := _PLAIN_TEXT.match(text, start):
        return [(_Piece(plain[0]),)], plain.end()
    if first in _CLOSERS and (end := _closing(text, start)):
        inside = text[start + 1 : end - 1]
        if first == "(" or (first == "[" and not (starts_segment and re.fullmatch(r"\[?(\.{3})?\w+\]?", inside))):
            return _regular(text, start, end)
        return _bracketed(first, inside), end
    if first == ":" and (starts_segment or text[start - 1] in "-.@") and (name := re.match(r":\w+", text[start:])):
        return _after_colon(text, start + name.end())
    if first == "*" and (name := re.match(r"\*+[\w:]*", text[start:])):
        return [_parameter(_ANY_PATH)], start + name.end()
    if first == "$" and starts_segment and (name := re.match(r"\$\w*", text[start:])):
        return [_parameter(_ANY_TEXT if name.end() > 1 else _ANY_PATH)], start + name.end()
    if re.match(r"\\[dwsDWS]|\.[*+]", text[start : start + 2]):
        return _regular(text, start, start + (1 if first == "." else 2))
    if first == "\\":
        return [(_Piece(text[start + 1 : start + 2]),)], start + 2
    return [() if first in "^$" else (_Piece(first),)], start + 1


def _parameter(pattern: str) -> _Form:
    return (_Piece(pattern, is_parameter=True),)


def _closing(text: str, start: int) -> int:
    """Returns the offset after the bracket that closes this one, or 0."""
    opener, depth = text[start], 0
    for found in re.finditer(rf"\\.|[{re.escape(opener + _CLOSERS[opener])}]", text[start:]):
        depth += {opener: 1, _CLOSERS[opener]: -1}.get(found[0], 0)
        if not depth and len(found[0]) == 1:
            return start + found.end()
    return 0


def _after_colon(text: str, end: int) -> tuple[list[_Form], int]:
    """Reads what follows `:id`, as in `:id(\\d+)` and `:rest*`."""
    pattern = _ANY_TEXT
    if text[end : end + 1] == "(" and (closed := _closing(text, end)):
        pattern, end = text[end + 1 : closed - 1], closed
    if repeat := {"*": _ANY_PATH, "+": ".+"}.get(text[end : end + 1]):
        pattern, end = repeat, end + 1
    return [_parameter(pattern)], end


def _bracketed(opener: str, inside: str) -> list[_Form]:
    """Reads `<int:id>`, `{id:int}`, `{id?}`, `{rest...}`, `{/:optional}` or `[...rest]`."""
    if opener == "<":
        converter = re.split("[:(]", inside)[0] if ":" in inside else ""
        return [_parameter(_ANY_PATH if f"<{inside}>" == DYNAMIC else _CONVERTERS.get(converter, _SOME_TEXT))]
    if inside == "$":
        return [()]
    if inside.startswith(("/", ".:")):
        return [*_forms(inside), ()]
    if re.match(r"\[?\.{3}|\*|\w+\.{3}$", inside):
        return [_parameter(_ANY_PATH)]
    if nested := re.fullmatch(r"[\w.]+=(.*[/*].*)", inside):  # `{name=users/*}`, of an HTTP rule
        parts = [{"*": "{part}", "**": "{*rest}"}.get(part, part) for part in nested[1].split("/")]
        return _forms("/".join(parts))
    name, _, constraint = inside.partition(":")
    is_regular = re.search(r"[\[\\.|]", constraint) is not None
    pattern = constraint if is_regular else _CONVERTERS.get(constraint.rstrip("?"), _SOME_TEXT)
    is_optional = "=" in name or (inside.endswith("?") and not is_regular)
    return [_parameter(pattern), *([()] if is_optional else [])]


def _regular(text: str, start: int, end: int) -> tuple[list[_Form], int]:
    """Reads a group or a class of a regular expression, with its count."""
    if count := re.match(r"(?:[*+]|\{[\d,]+\})\??", text[end:]):
        return [_parameter(text[start : end + count.end()])], end + count.end()
    if text[start] != "(":
        return [_parameter(text[start:end])], end
    inside = re.sub(r"^\?(?::|P?<\w+>)", "", text[start + 1 : end - 1])
    if inside.startswith("?"):  # a flag or a lookahead takes no text
        return [()], end
    bare = re.sub(r"\[[^\]]*\]|\([^()]*\)", "", inside)
    if re.fullmatch(r"[-\w/|]*", inside):
        return [form for option in inside.split("|") for form in _forms(option)], end
    return (_forms(inside) if "/" in bare and "|" not in bare else [_parameter(inside)]), end
