"""Turns a cell of IPython into Python: it keeps the code that magics and shell lines run, and drops the rest."""

from __future__ import annotations

import re

from callsite.languages.excerpts import Excerpt
from callsite.languages.python.parsing import parse
from callsite.languages.syntax import encode

_RUNS_ITS_BODY = ("time", "timeit", "prun", "capture", "debug", "memit", "snakeviz", "pyinstrument")
_CELL_MAGIC = re.compile(r"\s*%%(\w+).*")
_MARGIN = re.compile(r"(?:[ \t]*\n)*+([ \t]*)")
_ESCAPED_LINE = re.compile(
    r"(?P<lead>[ \t]*+(?:[\w.,\[\]() \t]++=[ \t]*+)?)"
    r"(?P<command>(?:[%!]|(?:pip|conda|cd|ls|cat|mkdir|run|matplotlib|load_ext) +(?=[\w~/$]|[.-]\S))(?:\\\n|.)*)"
)
_HELP = re.compile(r"[ \t]*(?:\?{1,2}(?P<before>[\w.]+)|(?P<after>[\w.]+)\?{1,2})[ \t]*$", re.MULTILINE)
_RUNS_ITS_LINE = re.compile(
    r"%(?:time|timeit|prun|debug|memit|lprun|mprun|pinfo2?|pdoc|pdef|psource)"
    r"(?:[ \t]+-(?:[nrpslTDfm][ \t]*[\w.]+|[a-z]+))*[ \t]+(?=\S)"
)
_EXPANSION = re.compile(r"(?<![{$])\{([^{}\n]+)\}|(?<!\$)\$([a-z_]\w*(?:\.\w+)*)")
_TOKEN = re.compile(
    r"""(?s)'''(?:\\.|.)*?(?:'''|\Z)|\"\"\"(?:\\.|.)*?(?:\"\"\"|\Z)|'(?:\\.|[^'\n])*+'?|"(?:\\.|[^"\n])*+"?"""
    r"|\\\n|#[^\n]*|[][(){}\n]"
)


def as_python(source: str, start: int, end: int) -> Excerpt | None:
    """Returns the code of the cell that has this span, or None if it has a syntax error."""
    cell = Excerpt(source)
    if magic := _CELL_MAGIC.match(source, start, end):
        if magic[1] not in _RUNS_ITS_BODY:
            cell.doubt(start, end)
            return cell
        cell.doubt(*magic.span())
        start = magic.end()
    margin = _MARGIN.match(source, start, end)
    while start < end:
        # IPython takes the first line's indentation off every statement.
        if margin and source.startswith(margin[1], start, end):
            start += len(margin[1])
        start = _add_statement(cell, start, end) + 1
        cell.glue("\n")
    return cell if _is_python(cell.text) else None


def _add_statement(cell: Excerpt, start: int, end: int) -> int:
    """Adds one logical line, and returns where it ends."""
    if asked := _HELP.match(cell.source, start, end):
        cell.copy(*asked.span(asked.lastgroup or 0))
        return asked.end()
    if escaped := _ESCAPED_LINE.match(cell.source, start, end):
        cell.copy(*escaped.span("lead"))
        if magic := _RUNS_ITS_LINE.match(cell.source, *escaped.span("command")):
            last = _end_of_statement(cell.source, magic.end(), end)
            if _is_python(cell.source[magic.end() : last]):
                cell.doubt(*magic.span())
                cell.copy(magic.end(), last)
                return last
        _add_command(cell, *escaped.span("command"))
        return escaped.end()
    end = _end_of_statement(cell.source, start, end)
    cell.copy(start, end)
    return end


def _add_command(cell: Excerpt, start: int, end: int) -> None:
    """Adds a magic or a shell command as the call that IPython makes of it, with the values that it is given."""
    source = cell.source
    cell.glue("get_ipython().system(", at=start)
    for expansion in _EXPANSION.finditer(source, start, end):
        first, last = expansion.span(expansion.lastindex or 0)
        if _is_python(f"f({source[first:last]},)"):
            cell.doubt(start, first)
            cell.copy(first, last)
            cell.glue(",")
            start = last
    cell.doubt(start, end)
    cell.glue(")", at=end)


def _end_of_statement(source: str, start: int, end: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(source, start, end):
        if token[0] == "\n" and depth <= 0:
            return token.start()
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
    return end


def _is_python(code: str) -> bool:
    return not parse(encode(code + "\n")).has_error
