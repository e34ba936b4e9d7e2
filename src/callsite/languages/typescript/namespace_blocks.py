"""Keeps apart the blocks of one namespace, which share only what they export."""

from __future__ import annotations

from collections import Counter

from callsite.facts.definitions import Definition
from callsite.facts.expressions import Name
from callsite.languages.typescript.lowering import Lowering, NamespaceBlock


def separate_blocks(b: Lowering) -> None:
    """Lead each name past what another block keeps to itself. The slots of free names must have been filled.

    Inner blocks are listed first, so a name that is led out of one is then judged by the block around it.
    """
    counts = Counter(block.namespace.index for block in b.namespace_blocks)
    private = {index for block in b.namespace_blocks for index in block.private}
    for block in b.namespace_blocks:
        if counts[block.namespace.index] > 1:
            for at in block.slots:
                if type(name := b.slots[at]) is Name and _is_found_in(b, name, block.namespace):
                    b.slots[at] = _seen_from(block, name, private)


def _is_found_in(b: Lowering, name: Name, namespace: Definition) -> bool:
    scope = b.definitions[name.scope]
    while scope.index and name.name not in (scope.members or ()):
        scope = b.definitions[scope.parent]
    return scope is namespace


def _seen_from(block: NamespaceBlock, name: Name, private: set[int]) -> Name:
    members = block.namespace.members or {}
    namesakes = members[name.name]
    own = tuple(index for index in namesakes if index in block.private)
    visible = own or tuple(index for index in namesakes if index not in private)
    if visible == namesakes:
        return name
    if not visible:
        return Name(name.name, block.namespace.parent)
    key = f"{name.name} (block {block.slots.start})"
    members[key] = visible
    return Name(key, block.namespace.index)
