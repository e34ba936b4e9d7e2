"""Parses a piece of a file again, apart from what surrounds it: a macro's body, or its arguments."""

from __future__ import annotations

from tree_sitter import Node, Parser

from callsite.languages.syntax import Grammar


def parse_fragment(grammar: Grammar, before: bytes, code: bytes, after: bytes, offset: int) -> Node | None:
    """The tree of `code` in a frame, with its nodes at their true offsets. None if the frame would start before the
    file does. Its nodes have no `text` of their own, and their lines mean nothing."""
    if offset < len(before):
        return None
    tree = Parser(grammar.language).parse(before + code + after)
    return tree.root_node_with_offset(offset - len(before), (0, 0))
