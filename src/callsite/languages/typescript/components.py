"""Vue and Svelte components: their script and style blocks, and the markup around them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.languages.typescript.parsing import blank

_ATTRIBUTES = rb"""((?:"[^"]*"|'[^']*'|[^'">])*+)"""
_BLOCK = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style)(?=[\s>])" + _ATTRIBUTES + rb"(?<!/)>(.*?)(?:</\1\s*>|\Z)", re.DOTALL
)
_DIALECT = re.compile(rb"""\blang\s*=\s*["']?(tsx|ts|typescript)\b""")
_DATA = re.compile(rb"""\btype\s*=\s*["'][^"']*json""")

ATTRIBUTES, CONTENT = 2, 3
"""The groups of a block's match."""


def blocks(source: bytes, tag: bytes) -> Iterator[re.Match[bytes]]:
    """The `script` or `style` blocks."""
    return (block for block in _BLOCK.finditer(source) if block[1] == tag)


def scripts_of(source: bytes) -> tuple[bytes, str]:
    """The file with all but its scripts blanked, and the dialect that they are in."""
    code, dialect = bytearray(blank(source)), "js"
    for block in blocks(source, b"script"):
        if not _DATA.search(block[ATTRIBUTES]):
            code[block.start(CONTENT) : block.end(CONTENT)] = block[CONTENT]
            if lang := _DIALECT.search(block[ATTRIBUTES]):
                dialect = "tsx" if lang[1] == b"tsx" else "ts"
    return bytes(code), dialect


def markup_of(source: bytes) -> bytes:
    """The file with its scripts, styles and comments blanked."""
    return _BLOCK.sub(lambda block: blank(block[0]), source)
