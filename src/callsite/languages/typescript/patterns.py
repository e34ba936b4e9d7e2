"""Destructuring: gives each name in a pattern its part of a value."""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Element, Expr, Index, Item, standard, union
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.lowering import Lowering, key_of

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
    return value if is_empty else union([value, default])


def _object(b: Lowering, pattern: Node, owner: Expr, bind: Binder) -> None:
    for entry in operands(pattern):
        kind = entry.type
        if kind == "shorthand_property_identifier_pattern":
            bind(entry, b.read_member(entry, owner, entry))
        elif kind == "pair_pattern":
            token = key_of(b, entry.children[0])[1]
            is_computed = token.type == "computed_property_name"
            value = Index(owner, ANYTHING) if is_computed else b.read_member(entry, owner, token)
            destructure(b, field(entry, "value"), value, bind)
        elif kind == "object_assignment_pattern":
            name = entry.children[0]
            bind(name, _or_default(b, b.read_member(entry, owner, name), entry))
        elif kind == "rest_pattern":
            destructure(b, entry.children[-1], owner, bind)


def _array(b: Lowering, pattern: Node, owner: Expr, bind: Binder) -> None:
    position = 0
    for entry in pattern.children:
        if entry.type == ",":
            position += 1
        elif entry.type == "rest_pattern":
            destructure(b, entry.children[-1], standard("Array", Element(owner)), bind)
        elif entry.is_named and not entry.is_extra:
            destructure(b, entry, Item(owner, position), bind)
