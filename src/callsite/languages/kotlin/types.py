"""Kotlin's types."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Parameter, Passing
from callsite.facts.expressions import ANYTHING, NOTHING, Expr, Typed, standard, union
from callsite.facts.files import Use
from callsite.languages.class_based import child, children
from callsite.languages.kotlin.lowering import Lowering, on

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")
BOOLEAN = standard("Boolean")


def last_token(node: Node) -> Node:
    """Returns the `C` of `a.B.C<D>`."""
    return (children(node, "identifier") or [node])[-1]


def class_named(b: Lowering, node: Node, use: int | None = Use.TYPE) -> Expr:
    """The class that a `user_type` names. With no `use`, its last token is left for the caller to make a site of."""
    first, *rest = tokens = children(node, "identifier")
    named = b.type_name(b.spelling(first))
    may_be_site = b.may_be_site
    for token in tokens:
        if token is not first:
            named, may_be_site = b.member(named, b.spelling(token)), True
        if token is not tokens[-1] and not b.text(token).islower():
            b.site(Use.TYPE, named, token, token)
    if use is not None and may_be_site:
        b.site(use, named, (rest or [first])[-1], node)
    return named


def type_arguments(b: Lowering, node: Node) -> tuple[Expr, ...]:
    written = [b.lower_all(each.named_children) for each in children(node, "type_arguments")]
    return written[-1] if written else ()


@on("user_type")
def user_type(b: Lowering, node: Node, use: int = Use.TYPE) -> Expr:
    name = b.text(node)
    if name in ("Unit", "Nothing") and not b.has_own_class(name, node):
        return NOTHING
    return Typed(class_named(b, node, use), type_arguments(b, node))


@on("nullable_type", "parenthesized_type", "non_nullable_type", "type_projection")
def _wrapped(b: Lowering, node: Node) -> Expr:
    return written_type(b, node) or ANYTHING


def written_type(b: Lowering, node: Node) -> Expr | None:
    """The first type among a node's children."""
    written = child(node, *TYPES)
    return None if written is None else b.lower(written)


def is_function_type(b: Lowering, node: Node) -> bool:
    written = child(node, *TYPES)
    return written is not None and "->" in b.text(written).partition("<")[0]


@on("function_type")
def _function_type(b: Lowering, node: Node) -> Expr:
    *written, result = children(node, *TYPES)
    taken = [
        written_type(b, each) if each.type == "parameter" else b.lower(each)
        for each in children(child(node, "function_type_parameters"))
    ]
    made = b.function_type([Parameter("", Passing.POSITION, each, None) for each in taken], b.lower(result))
    b.definitions[made.definition].receiver = b.lower(written[0]) if written else None
    return made


def type_parameters(b: Lowering, node: Node) -> None:
    written = children(child(node, "type_parameters"), "type_parameter")
    made = {name: b.add_type_parameter(name) for name in (b.spelling(last_token(each)) for each in written)}
    for each in (*written, *children(child(node, "type_constraints"), "type_constraint")):
        parameter, bound = made.get(b.spelling(last_token(each))), written_type(b, each)
        if parameter is not None and bound is not None and not b.text(each).endswith((" Any", " Any?")):
            parameter.bound = union([parameter.bound or NOTHING, bound])
