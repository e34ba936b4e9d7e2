"""Parses Go, with the forms that are newer than the grammar."""

from __future__ import annotations

import re
from collections.abc import Callable

from tree_sitter import Node

_ALLOCATION = re.compile(rb"(?<![\w.])(?:new|make)(?=\s*\()")


def parse(source: bytes, parse_with_grammar: Callable[[bytes], Node]) -> Node:
    """The grammar wants a type after `new`, which may take any value, and after `make`, which a local may hide. Such
    a call is parsed under another name of the same length, so the text of a node must be read from the source."""
    root = parse_with_grammar(source)
    if not root.has_error:
        return root
    code = bytearray(source)
    for found in _ALLOCATION.finditer(source):
        if not _is_sound_call(root.descendant_for_byte_range(*found.span())):
            code[found.start()] = ord("_")
    return root if code == source else parse_with_grammar(bytes(code))


def _is_sound_call(callee: Node | None) -> bool:
    call = callee and callee.parent
    return call is not None and call.type == "call_expression" and not call.has_error
