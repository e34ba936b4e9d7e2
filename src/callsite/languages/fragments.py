"""Parses a piece of a file again, apart from what surrounds it: a macro's body, or its arguments."""

from __future__ import annotations

from tree_sitter import Node, Parser

from callsite.languages.syntax import Grammar


def parse_fragment(grammar: Grammar, before: bytes, code: bytes, after: bytes, offset: int) -> Node | None:
    """Parse `code` between `before` and `after`, so that its nodes have their true offsets in the file.

    Returns None if `before` would start before the file does. The nodes have no `text`, and their lines mean nothing.
    """
    if offset < len(before):
        return None
    tree = Parser(grammar.language).parse(before + code + after)
    return tree.root_node_with_offset(offset - len(before), (0, 0))
