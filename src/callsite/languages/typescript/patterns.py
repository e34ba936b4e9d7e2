"""Destructuring: gives each name in a pattern its part of a value."""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Element, Expr, Index, Item, or_else, standard
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.lowering import Lowering, key_of, string_text
from callsite.schema.vocabulary import Way

Binder = Callable[[Node, Expr], object]
"""Takes a name, or whatever else can be assigned to, and its value."""


def destructure(b: Lowering, pattern: Node, value: Expr, bind: Binder) -> None:
    kind = pattern.type
    if kind == "object_pattern":
        _object(b, pattern, b.slot(value), bind)
    elif kind == "array_pattern":
        _array(b, pattern, b.slot(value), bind)
    elif kind == "assignment_pattern":
        destructure(b, pattern.children[0], _or_default(b, value, pattern), bind)
    else:
        bind(pattern, value)


def _or_default(b: Lowering, value: Expr, pattern: Node) -> Expr:
    default = b.lower(field(pattern, "right"))
    b.expect(default, value)
    is_empty = not field(pattern, "right").named_child_count and field(pattern, "right").type in ("object", "array")
    return value if is_empty else or_else(value, default)


def _object(b: Lowering, pattern: Node, owner: Expr, bind: Binder) -> None:
    for entry in operands(pattern):
        kind = entry.type
        if kind == "shorthand_property_identifier_pattern":
            bind(entry, b.read_member(entry, owner, entry))
        elif kind == "pair_pattern":
            destructure(b, field(entry, "value"), _keyed(b, entry, owner), bind)
        elif kind == "object_assignment_pattern":
            name = entry.children[0]
            bind(name, _or_default(b, b.read_member(entry, owner, name), entry))
        elif kind == "rest_pattern":
            destructure(b, entry.children[-1], owner, bind)


def _keyed(b: Lowering, pair: Node, owner: Expr) -> Expr:
    """The member that `key: name` or `[key]: name` takes."""
    key = pair.children[0]
    if key.type == "computed_property_name" and (inside := operands(key)) and string_text(b, inside[0]) is None:
        b.expose(Way.LOOKED_UP, key, owner, b.lower(inside[0]))
        return Index(owner, ANYTHING)
    return b.read_member(pair, owner, key_of(b, key)[1])


def _array(b: Lowering, pattern: Node, owner: Expr, bind: Binder) -> None:
    position = 0
    for entry in pattern.children:
        if entry.type == ",":
            position += 1
        elif entry.type == "rest_pattern":
            destructure(b, entry.children[-1], standard("Array", Element(owner)), bind)
        elif entry.is_named and not entry.is_extra:
            destructure(b, entry, Item(owner, position), bind)
