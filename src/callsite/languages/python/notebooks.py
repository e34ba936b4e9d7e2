"""Jupyter's notebooks: which kernel runs one, and where its code cells are written in its JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from callsite.languages.excerpts import Excerpt

_TOKEN = re.compile(r'"(?P<string>(?:[^"\\]++|\\.)*+)"(?P<colon>\s*:)?|[][{}]')
_ESCAPE = re.compile(r"\\r\\n|(?i:\\ud[89ab]..\\ud[c-f]..)|\\u....|\\.")
_KERNEL = re.compile(r'"kernelspec"\s*:\s*\{[^{}]*?"language"\s*:\s*"([\w+#]+)')
_KERNEL_LANGUAGE = re.compile(r'"language_info"\s*:\s*\{(?:[^{}]|\{[^{}]*\})*?"name"\s*:\s*"([\w+#]+)')
_CELL_PATHS = (["cells", None], ["worksheets", None, "cells", None])
"""The keys that lead to a cell, in the formats 4 and 3. None stands for an array."""
_SOURCE_KEYS = ("source", "input")

Span = tuple[int, int]


def language_of_notebook(text: str) -> str:
    """A notebook is Python unless it names another kernel. It is then code that we do not parse."""
    found = _KERNEL.search(text) or _KERNEL_LANGUAGE.search(text)
    return "python" if found is None or "python" in found[1].lower() else "notebook"


def decoded_cells(text: str) -> tuple[Excerpt, list[Span]]:
    """Returns the code cells as they were typed, and the span of each in that text. It loads no parser."""
    decoded = Excerpt(text)
    cells: list[Span] = []
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        decoded.unread = f"invalid JSON at line {getattr(error, 'lineno', 1)}"
        return decoded, cells
    for strings in _code_cells(text):
        first = decoded.length
        for start, end in strings:
            _add_decoded(decoded, start, end)
        cells.append((first, decoded.length))
        decoded.glue("\n")
    return decoded, cells


def code_of(text: str) -> Excerpt:
    """Returns a notebook's code cells as one module."""
    from callsite.languages.python.ipython import as_python

    decoded, cells = decoded_cells(text)
    if decoded.unread:
        return decoded
    code = Excerpt(decoded)
    for start, end in cells:
        if (cell := as_python(code.source, start, end)) is not None:
            code.extend(cell)
        else:
            code.doubt(start, end)
            if code.unread is None:
                line = text.count("\n", 0, decoded.file_offset(start)) + 1
                code.unread = f"syntax error in the cell at line {line}"
    return code


def _code_cells(text: str) -> Iterator[list[Span]]:
    """Yields the strings that hold each code cell's source. The standard decoder would not say where they are."""
    path: list[str | None] = []
    strings: list[Span] = []
    is_code = False
    for token in _TOKEN.finditer(text):
        if token["colon"]:
            path[-1] = token["string"]
        elif token["string"] is not None:
            keys = path[:-1] if path and path[-1] is None else path
            if keys[:-1] in _CELL_PATHS and keys[-1] in _SOURCE_KEYS:
                strings.append(token.span("string"))
            elif keys[:-1] in _CELL_PATHS and keys[-1] == "cell_type":
                is_code = token["string"] == "code"
        elif token[0] in "[{":
            path.append(None)
        else:
            path.pop()
            if path in _CELL_PATHS:
                if is_code:
                    yield strings
                strings, is_code = [], False


def _add_decoded(decoded: Excerpt, start: int, end: int) -> None:
    for escape in _ESCAPE.finditer(decoded.source, start, end):
        meaning: str = json.loads(f'"{escape[0]}"')
        decoded.copy(start, escape.start())
        decoded.copy(*escape.span(), decoded="\n" if meaning.startswith("\r") else meaning)
        start = escape.end()
    decoded.copy(start, end)
