"""Parses source, and works round the valid syntax that the grammars reject."""

from __future__ import annotations

import re

from tree_sitter import Node, Parser, Range

from callsite.languages.syntax import Grammar

# The first group of each is blanked, which moves nothing and loses no name.
_UNSUPPORTED = [
    re.compile(pattern)
    for pattern in (
        rb"\bexport\s+(type)\s*\*",
        rb"\bimport\s+(defer|source)\s+(?=\*|(?!from\b)\w+\s+from\b)",
        rb"\bimport(\.(?:defer|source))\(",
        rb"\b(?:static|override|abstract)\s+(accessor)\s+[\w$#\[]",
        rb"\b(abstract)\s+override\b",
        rb"(?:[<,]|\*/)\s*(in\s+out|in|out)\s+[A-Z_$][\w$]*\s*(?=[,>=]|extends\b)",
        rb"""\bfrom\s*(?:"[^"\n]*"|'[^'\n]*')[ \t]*((?:with|assert)\s*\{[^{}]*\})""",
    )
]
_GENERIC_IMPORT = re.compile(rb"""\bimport\(\s*(?:"[^"\n]*"|'[^'\n]*')\s*\)(?=(?:\.[\w$]+)+(?:<|\[))""")
_NESTED_GLOBAL = re.compile(rb"(?<=\n)([ \t]*)[ \t]global \{")
_SIGNATURE_ON_NEW_LINE = re.compile(rb"(?<=[\w\]>)}])\n(?=[ \t]+<[\w$\s])")
_VISIBLE = re.compile(rb"[^\n]")


def parse_span(grammar: Grammar, source: bytes | bytearray, start: int, end: int) -> Node:
    """The tree of one part of a file, with the offsets of the whole."""
    return Parser(grammar.language, included_ranges=[Range((0, start), (0, end), start, end)]).parse(source).root_node


def parse_leniently(grammar: Grammar, source: bytes) -> Node:
    """The tree of a file. If it has errors, that of a copy in which known gaps of the grammar are papered over."""
    root = grammar.parse(source)
    if not root.has_error:
        return root
    repaired = source
    for pattern in _UNSUPPORTED:
        repaired = pattern.sub(_without_group, repaired)
    # `import("m").T<U>` becomes a plain dotted name, whose text still tells the module.
    repaired = _GENERIC_IMPORT.sub(lambda match: b"_" * len(match[0]), repaired)
    repaired = _NESTED_GLOBAL.sub(rb"\1module _{", repaired)
    if repaired != source:
        root = grammar.parse(repaired)
    if root.has_error and _SIGNATURE_ON_NEW_LINE.search(repaired):
        # Without semicolons, a generic call signature reads as type arguments of the line before.
        ended = grammar.parse(re.sub(_SIGNATURE_ON_NEW_LINE.pattern + rb"[ \t]", b"\n;", repaired))
        return root if ended.has_error else ended
    return root


def blank(text: bytes) -> bytes:
    """The text with a space for each byte but line ends."""
    return _VISIBLE.sub(b" ", text)


def _without_group(match: re.Match[bytes]) -> bytes:
    start, end = match.start(1) - match.start(), match.end(1) - match.start()
    return match[0][:start] + blank(match[1]) + match[0][end:]
