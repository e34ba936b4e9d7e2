"""Source as lines of classed pieces of text. The page makes the elements, so no markup is ever sent."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any

from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, Keyword, Name, Number, Operator, String
from pygments.util import ClassNotFound

MAX_HIGHLIGHTED_CHARS = 400_000
_CLASSES = (
    (Comment, "comment"), (String, "string"), (Number, "number"), (Keyword, "keyword"), (Operator.Word, "keyword"),
    (Name.Function, "defined"), (Name.Class, "defined"), (Name.Decorator, "builtin"), (Name.Builtin, "builtin"),
)  # fmt: skip

Piece = tuple[str, str]
"""A class, which may be empty, and text."""


@lru_cache(maxsize=16)
def highlighted(path: str, text: str) -> list[list[Piece]]:
    lines: list[list[Piece]] = [[]]
    for name, piece in _pieces(path, text):
        for number, part in enumerate(piece.split("\n")):
            if number:
                lines.append([])
            if lines[-1] and lines[-1][-1][0] == name:
                part = lines[-1].pop()[1] + part
            if part:
                lines[-1].append((name, part))
    return lines


def _pieces(path: str, text: str) -> list[Piece]:
    if len(text) > MAX_HIGHLIGHTED_CHARS:
        return [("", text)]
    try:
        tokens = get_lexer_for_filename(path).get_tokens_unprocessed(text)
    except ClassNotFound:
        return [("", text)]
    pieces = [(_class_of(token), piece) for _, token, piece in tokens]
    return pieces if "".join(piece for _, piece in pieces) == text else [("", text)]


@cache
def _class_of(token: Any) -> str:
    return next((name for kind, name in _CLASSES if token in kind), "")
