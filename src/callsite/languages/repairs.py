"""Respells valid syntax that a grammar lacks as syntax that it has.

Every offset is kept, and names are always read from the file's own text.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TypeAlias

from tree_sitter import Node

from callsite.languages.syntax import Grammar

Repair: TypeAlias = tuple[re.Pattern[bytes], Callable[[re.Match[bytes]], bytes]]
"""A pattern, and what to write for each match, which is just as long."""


def blank(found: re.Match[bytes]) -> bytes:
    return re.sub(rb"[^\n]", b" ", found[0])


def parse_repaired(grammar: Grammar, source: bytes, repairs: Iterable[Repair]) -> tuple[Node, bytes]:
    """Returns a tree and the source that it was parsed from. Repairs are tried in turn while the tree has an error."""
    root = grammar.parse(source)
    for pattern, respell in repairs:
        if not root.has_error:
            break
        repaired = pattern.sub(respell, source)
        if repaired != source and _damage(again := grammar.parse(repaired)) <= _damage(root):
            source, root = repaired, again
    return root, source


def _damage(root: Node) -> int:
    """How many bytes could not be read."""
    total, pending = 0, [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            total += 1 + node.end_byte - node.start_byte
        else:
            pending += [child for child in node.children if child.has_error]
    return total
