"""Parses source, and works round the valid syntax that the grammars reject.

A file with errors is parsed again from a copy in which such syntax is replaced by something of the same length that
the grammar knows. Names are read from the original, so a word can be masked and still keep its name.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from tree_sitter import Node, Parser, Range

from callsite.languages.syntax import Grammar

_VISIBLE = re.compile(rb"[^\n]")


def blank(text: bytes) -> bytes:
    """The text with a space for each byte but line ends."""
    return _VISIBLE.sub(b" ", text)


def _masked(text: bytes) -> bytes:
    """A plain name in place of the text."""
    return b"_" * len(text)


def _as_constant(text: bytes) -> bytes:
    return b"const".ljust(len(text))


def _as_bars(text: bytes) -> bytes:
    return b"|" * len(text)


def _as_semicolon(text: bytes) -> bytes:
    return b";"


class _Repair(NamedTuple):
    pattern: bytes
    replacement: Callable[[bytes], bytes]
    """Gives what takes the place of the pattern's first group."""


_STRING = rb"""(?:"[^"\n]*"|'[^'\n]*')"""
_IMPORT = rb"import\(\s*" + _STRING + rb"\s*(?:,\s*(?:\{(?:[^{}()]|\{[^{}()]*\})*\}\s*)?)?\)"
_MODIFIER = rb"(?:public|private|protected|static|override|abstract|declare)"
_SOMETIMES_KEYWORD = rb"using|abstract|accessor|asserts|unique|keyof|infer"

_HARMLESS = (
    # Imports and exports
    _Repair(rb"\bexport\s+(type)\s*\*", blank),
    _Repair(rb"\bimport\s+(defer|source)\s+(?=\*|(?!from\b)\w+\s+from\b)", blank),
    _Repair(rb"\bimport(\.(?:defer|source))\(", blank),
    _Repair(rb"\bfrom\s*" + _STRING + rb"[ \t]*((?:with|assert)\s*\{[^{}]*\})", blank),
    _Repair(rb"\bexport\s+(import(?: +type)?)\s+[\w$]+\s*=\s*require\(", _as_constant),
    _Repair(rb"\bimport\s+(type)\s+[\w$]+\s*=(?!\s*require\()", blank),
    _Repair(rb"[{,]\s*type\s+(type|as)\s*(?=[,}]|as\s+[\w$])", _masked),
    # `import("m")` in a type becomes a plain name, whose text still tells the module.
    _Repair(rb"\btypeof\s+(" + _IMPORT + rb")", _masked),
    _Repair(rb"\b(" + _IMPORT + rb")\.(?!(?:then|catch|finally)\b)", _masked),
    _Repair(rb"(?<=\n)[ \t]*([ \t]global )\{", lambda _: b"module _"),
    # Declarations and modifiers
    _Repair(rb"\b((?:await +)?using) +(?!(?:in|of|as|instanceof)\b)[\w$]+\s*(?:=(?!=)|:|of\b)", _as_constant),
    _Repair(rb"\b" + _MODIFIER + rb"\s+(accessor)\s+[\w$#\[]", blank),
    _Repair(rb"\b(abstract)\s+(?:override\b|class\s*(?:[{<]|extends\b))", blank),
    _Repair(rb"\b(override)\s+(?:abstract|declare)\s", blank),
    _Repair(rb"\b(?:static|readonly)\s+(declare)\s+[\w$#\[]", blank),
    _Repair(rb"(?:[<,]|\*/)\s*(?:const\s+)?(in\s+out|in|out)\s+[\w$]+\s*(?=[,>=]|extends\b)", blank),
    _Repair(rb"\b(static)\s+(?:readonly\s+)?\[[\w$]+\s*:", blank),
    _Repair(rb"@[\w$.]+(!)", blank),
    _Repair(rb"\](\? +):", lambda text: text[::-1]),  # `[K in T]? : V`, as some generators of declarations write it
    # Words that are keywords only in some places, as names
    _Repair(rb"(?<![\w$])(" + _SOMETIMES_KEYWORD + rb")(?=\s*[=;,).:]|\?\s*[:(]| is\b)", _masked),
    _Repair(rb"(?<![\w$])(using|abstract|accessor|unique)\(", _masked),
    _Repair(rb"(?<![\w$])(any|number|boolean|string|symbol|object|unknown|never)\.[\w$]", _masked),
    _Repair(rb"(?:[\[,]\s*|\.\.\.)(?!this\b)([a-z]+)\??:", _masked),
    # Without semicolons, a name that starts like an operator is taken to continue the line before.
    _Repair(rb"\n[ \t]*(in|instanceof)(?=[\d_$]|\??:)", _masked),
    # In JSX a bare ampersand is text. Anywhere else a bar can stand where it does, and is lowered alike.
    _Repair(rb"(?<!&)(&)(?!&)", _as_bars),
)
_RISKY = (
    # Without semicolons, a generic call signature reads as type arguments of the line before.
    _Repair(rb"(?<=[\w\]>)}])\n([ \t])[ \t]*<[\w$\s]", _as_semicolon),
    _Repair(rb"""(?:>[^<>{}()=;&]*|="[^"\n&]*)(&&)""", _as_bars),
)
"""These can change what valid code means, so one is kept only if it leaves the file without errors."""


def parse_span(grammar: Grammar, source: bytes | bytearray, start: int, end: int) -> Node:
    """The tree of one part of a file, with the offsets of the whole."""
    return Parser(grammar.language, included_ranges=[Range((0, start), (0, end), start, end)]).parse(source).root_node


def parse_leniently(grammar: Grammar, source: bytes) -> Node:
    """The tree of a file. If it has errors, that of a copy in which known gaps of the grammar are papered over."""
    root = grammar.parse(source)
    if not root.has_error:
        return root
    repaired = _repaired(source, _HARMLESS, root)
    if repaired != source:
        root = grammar.parse(repaired)
    for repair in _RISKY:
        if root.has_error and (tried := _repaired(repaired, [repair], root)) != repaired:
            tree = grammar.parse(tried)
            root = root if tree.has_error else tree
    return root


def _repaired(source: bytes, repairs: Iterable[_Repair], root: Node) -> bytes:
    """Comments are left as they are, since docstrings are read from the tree."""
    copy = bytearray(source)
    for repair in repairs:
        for found in re.finditer(repair.pattern, source):
            start, end = found.span(1)
            around = root.descendant_for_byte_range(start, end)
            is_taken = copy[start:end] != found[1]
            if not is_taken and (around is None or around.type != "comment"):
                copy[start:end] = repair.replacement(found[1])
    return bytes(copy)
