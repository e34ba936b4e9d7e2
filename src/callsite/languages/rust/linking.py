"""The items that the linker joins by name: those of an `extern` block, and those that are not mangled."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import Defined, First, Member, Namespace
from callsite.facts.files import Decorator
from callsite.languages.rust.lowering import Lowering

_LINKED = "<linked>"
"""The namespace where items are published under the names that the linker knows them by."""
_LINKER_NAME = re.compile(r"""\b(?:no_mangle\b|(?:export|link)_name\s*=\s*"([^"]*)")""")


def link(b: Lowering, item: Definition, node: Node) -> None:
    """Publish a function or a static for the linker, or let a foreign one stand for what is published."""
    marks = (_LINKER_NAME.search(b.text(attribute)) for attribute in b.attributes)
    name = next((mark[1] or item.name for mark in marks if mark), None)
    block = _foreign_block(node) if node.child_by_field_name("body") is None else None
    if block is not None:
        # The block says of each item what `no_mangle` says of a definition.
        b.add_decorator(item, Decorator("extern", node.start_byte))
        linked = b.define(Kind.ALIAS, item.name, flags=item.flags & Flag.EXPORTED)
        linked.target = First((Member(Namespace(_LINKED), name or item.name), Defined(item.index)))
        b.add_member(b.holder, linked)
    elif name is not None:
        b.publish(_LINKED, name, item)


def _foreign_block(item: Node) -> Node | None:
    block = item.parent and item.parent.parent
    return block if block is not None and block.type == "foreign_mod_item" else None
