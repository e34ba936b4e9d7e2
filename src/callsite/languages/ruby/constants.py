"""Ruby's constants, class variables and globals: the names that live in namespaces."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Flag, Kind
from callsite.facts.expressions import Expr, Name
from callsite.facts.files import Use
from callsite.languages.class_based import ROOT_NAMESPACE
from callsite.languages.ruby.lowering import Lowering, on


def last_token(node: Node) -> Node:
    return node.children[-1] if node.type == "scope_resolution" else node


@on("constant", "scope_resolution", "class_variable", "global_variable")
def constant(b: Lowering, node: Node, use: int = Use.READ) -> Expr:
    if node.type == "scope_resolution":
        scope = node.child_by_field_name("scope")
        return b.read_member(node, ROOT_NAMESPACE if scope is None else b.lower(scope), node.children[-1], use)
    value = Name(b.text(node), b.scope.container)
    b.site(use, value, node, node)
    return value


def place_of(b: Lowering, name: Node) -> str:
    """The namespace that `C` or `A::B::C` is defined in. An `A` that is not open here is taken to be in the innermost
    open one."""
    if name.type != "scope_resolution":
        return b.nesting[0] if b.nesting and name.type != "global_variable" else ""
    scope = name.child_by_field_name("scope")
    if scope is None:
        return ""
    b.lower(scope)
    written = b.text(scope)
    first, separator, rest = written.partition("::")
    if not first or not b.nesting:
        return written.removeprefix("::")
    if first == "self":
        return b.nesting[0]
    for each in b.nesting:
        names = each.split("::")
        if first in names:
            return "::".join(names[: names.index(first) + 1]) + separator + rest
    return f"{b.nesting[0]}::{written}"


def assign_constant(b: Lowering, statement: Node, name: Node, value: Expr) -> None:
    namespace, token = place_of(b, name), last_token(name)
    made = b.constants.get((namespace, b.text(token)))
    if made is None:
        kind, flags = (Kind.FIELD, Flag.STATIC) if namespace else (Kind.VARIABLE, 0)
        parent = (b.context.cls if namespace else None) or b.module
        made = b.constants[namespace, b.text(token)] = b.define(
            kind,
            b.text(token),
            statement,
            token,
            flags=flags | Flag.EXPORTED,
            parent=parent,
            signature=b.header(statement),
        )
        b.publish(namespace, made.name, made)
    elif name is token:
        constant(b, name, Use.WRITE)
    b.add_value(made, value)
