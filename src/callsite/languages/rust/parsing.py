"""Parses Rust, with the valid forms that the grammar lacks."""

from __future__ import annotations

import re
from collections.abc import Callable

from tree_sitter import Node

_UNREAD = re.compile(
    rb"\b(?:un)?safe(?=\s+static\b)"  # in an `unsafe extern` block
    rb"|\bfor\s*<['\w\s,]*>(?=\s*(?:move\s*|async\s*)*\|)"  # a closure's lifetimes
    rb"|\.\.(?=\s*\}\s*=[^=>])"  # the rest of a struct that is assigned to
    rb"|~|\$(?=\s*[})\]])"  # tokens that only a macro takes
    rb"|(?<=[{,])\s*#\[cfg\([^\[\]]*\)\](?=\s*(?:ref\s+|mut\s+)*\w+\s*[,}])"  # on a field of a pattern
)
_TRY_MACRO = re.compile(rb"(?<![\w#])try(?=!)")


def parse(source: bytes, parse_with_grammar: Callable[[bytes], Node]) -> Node:
    """Those forms are overwritten with text of the same length, so the text of a node must be read from the source."""
    root = parse_with_grammar(source)
    if not root.has_error:
        return root
    code = _TRY_MACRO.sub(b"_ry", _UNREAD.sub(lambda found: re.sub(rb"\S", b" ", found[0]), source))
    mended = root if code == source else parse_with_grammar(code)
    return root if mended.has_error else mended
