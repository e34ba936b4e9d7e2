"""Parses Python, around the valid forms that the grammar misreads or fails on.

The parser is shown a respelled text of the same length. Names and positions still come from the real one.
"""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.languages.python.lowering import GRAMMAR

_TYPE_CALL = rb"(?m)^([ \t]*)type(?= *\()"
_TOKENS = (
    rb"(?s)'''(?:\\.|.)*?'''" rb'|"""(?:\\.|.)*?"""' rb"|'(?:\\.|[^'\n])*'" rb'|"(?:\\.|[^"\n])*"'
    rb"|\\\n|#[^\n]*|\b(?:def|class|type) +\w+ *\[|[][(){}\n=:,]"
)  # fmt: skip


def parse(source: bytes) -> Node:
    if b" type(" in source or b"\ttype(" in source or b"\ntype(" in source:
        source = re.sub(_TYPE_CALL, rb"\1Type", source)  # `type(x).y = 1` is no type alias
    root = GRAMMAR.parse(source)
    if root.has_error and not (second := GRAMMAR.parse(_respelled(source))).has_error:
        return second
    return root


def _respelled(source: bytes) -> bytes:
    """Join the lines inside brackets, and write each type parameter's default as its bound, or as part of it."""
    text = bytearray(source)
    lists_types: list[bool] = []
    has_bound = False
    for match in re.finditer(_TOKENS, source):
        token = match[0]
        if token in b"({" or (token.endswith(b"[") and not token.startswith(b"#")):
            lists_types.append(len(token) > 1)
        elif not lists_types:
            has_bound = False
        elif token in b")]}":
            lists_types.pop()
        elif token.startswith((b"#", b"\n", b"\\")):
            text[match.start() : match.end()] = b" " * len(token)
        elif lists_types[-1] and token == b"=":
            text[match.start()] = ord("|" if has_bound else ":")
        elif lists_types[-1] and token in b":,":
            has_bound = token == b":"
    return bytes(text)
