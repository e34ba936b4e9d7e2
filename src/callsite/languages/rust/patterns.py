"""Rust's patterns: which locals they bind, and to which part of their subject."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import (
    ANYTHING,
    Call,
    Element,
    Expr,
    First,
    IfDefined,
    Item,
    Member,
    Typed,
    method_result,
)
from callsite.facts.files import Use
from callsite.languages.rust.lowering import Lowering
from callsite.languages.rust.types import SCOPED, last_token, path, type_of
from callsite.languages.syntax import operands

_UNWRAPPERS = {"Some": "unwrap", "Ok": "unwrap", "Err": "unwrap_err"}
_SAME_SUBJECT = frozenset({"ref_pattern", "mut_pattern", "reference_pattern", "or_pattern", "captured_pattern"})


VIEW = "<view>"
"""A generic struct or variant has a function of this name, which gives it the type arguments of a pattern's subject."""


def bind(b: Lowering, pattern: Node, subject: Expr) -> None:
    kind = pattern.type
    if kind in ("identifier", "self"):
        name = b.identifier(pattern)
        if name[0].isupper():  # by a convention that the compiler warns about, a constant or a variant
            path(b, pattern, Use.READ)
        else:
            b.declare(name, subject, fixed=True)
    elif kind in SCOPED:
        path(b, pattern, Use.READ)
    elif kind in _SAME_SUBJECT:
        for part in operands(pattern):
            bind(b, part, subject)
    elif kind == "tuple_pattern":
        parts, whole = _positions(pattern.children[1:]), b.slot(subject)
        for position, part in parts:
            if position is None:
                bind(b, part, ANYTHING)
            else:
                bind(b, part, Item(whole, position) if len(parts) > 1 else whole)
    elif kind == "slice_pattern":
        for part in operands(pattern):
            is_rest = part.type == "captured_pattern" and part.children[-1].type == "remaining_field_pattern"
            bind(b, part, subject if is_rest else Element(subject))
    elif kind in ("tuple_struct_pattern", "struct_pattern"):
        _take_apart(b, pattern, subject)
    else:
        b.lower(pattern)


def _positions(children: list[Node]) -> list[tuple[int | None, Node]]:
    """Returns each part of a pattern with its position, which is not known after `..`."""
    parts = [child for child in children if (child.is_named and not child.is_extra) or child.type == "_"]
    rest = next((at for at, part in enumerate(parts) if part.type == "remaining_field_pattern"), len(parts))
    return [(at if at < rest else None, part) for at, part in enumerate(parts)]


def _take_apart(b: Lowering, pattern: Node, subject: Expr) -> None:
    written, *parts = pattern.children
    variant, whole = b.text(last_token(written)), type_of(b, written)
    viewed = whole
    if type(whole) is Typed:
        viewed = b.slot(Call(First((Member(whole.name, VIEW), whole.name)), (subject,), (), ()))

    def part_named(name: str) -> Expr:
        if variant in _UNWRAPPERS and type(whole) is Typed and not written.child_count:
            return IfDefined(whole.name, Member(viewed, name), method_result(subject, _UNWRAPPERS[variant]))
        return Member(viewed, name)

    if pattern.type == "tuple_struct_pattern":
        for position, part in _positions(parts):
            bind(b, part, ANYTHING if position is None else part_named(str(position)))
        return
    for part in parts:
        if part.type == "field_pattern" and (token := part.child_by_field_name("name")) is not None:
            name, inner = b.identifier(token), part.child_by_field_name("pattern")
            b.site(Use.READ, Member(whole, name), token, token)
            if inner is None:
                b.declare(name, part_named(name), fixed=True)
            else:
                bind(b, inner, part_named(name))
