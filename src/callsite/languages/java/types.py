"""Java's types."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, NOTHING, Expr, Typed, class_name_in, standard, union
from callsite.facts.files import Use
from callsite.languages.class_based import child, children
from callsite.languages.java.lowering import Lowering, on

_ANNOTATIONS = ("annotation", "marker_annotation")
_CONTAINERS = re.compile(r"\w*(List|Set|Map|Queue|Deque|Collection|Itera(ble|tor)|Optional|Supplier|Reference|Stream)")
STRING = standard("String")
BOOLEAN = standard("boolean")


def array_of(element: Expr, dimensions: Node | None = None) -> Expr:
    for _ in range((dimensions.text or b"").count(b"[") if dimensions is not None else 1):
        element = standard("array", element)
    return element


def with_dimensions(declared: Expr, declarator: Node) -> Expr:
    """The type of `a` in `int a[]`."""
    dimensions = declarator.child_by_field_name("dimensions")
    return declared if dimensions is None else array_of(declared, dimensions)


def last_token(node: Node) -> Node:
    """Returns the `C` of `a.B.C<D>`."""
    while node.child_count:
        node = node.children[0 if node.type == "generic_type" else -1]
    return node


def class_named(b: Lowering, node: Node, use: int | None = Use.TYPE) -> Expr:
    """The class that a name stands for. With no `use`, its last token is left for the caller to make a site of."""
    kind = node.type
    if kind == "generic_type":
        return class_named(b, node.children[0], use)
    if kind == "annotated_type":
        b.lower_all(children(node, *_ANNOTATIONS))
        return class_named(b, node.children[-1], use)
    if kind not in ("scoped_type_identifier", "scoped_identifier"):
        return b.type_name(b.text(node)) if use is None else b.read(node, use)
    first, last = node.children[0], node.children[-1]
    is_package = b.text(last_token(first)).islower()
    owner = (
        class_name_in(type_of(b, first))
        if first.type == "generic_type"
        else class_named(b, first, None if is_package else Use.TYPE)
    )
    return b.member(owner, b.text(last)) if use is None else b.read_member(node, owner, last, use)


def type_arguments(b: Lowering, node: Node | None) -> tuple[Expr, ...]:
    """Lower the type arguments of a generic type or a call."""
    return b.lower_all(children(child(node, "type_arguments")))


def type_of(b: Lowering, node: Node, use: int = Use.TYPE) -> Expr:
    kind = node.type
    if kind == "annotated_type":
        b.lower_all(children(node, *_ANNOTATIONS))
        return type_of(b, node.children[-1], use)
    if kind == "generic_type":
        return Typed(class_named(b, node, use), type_arguments(b, node))
    if kind in ("type_identifier", "scoped_type_identifier"):
        return Typed(class_named(b, node, use), ())
    return b.lower(node)


@on("generic_type", "scoped_type_identifier", "annotated_type")
def _named(b: Lowering, node: Node) -> Expr:
    return type_of(b, node)


@on("type_identifier")
def _simple(b: Lowering, node: Node) -> Expr:
    return Typed(b.read(node, Use.TYPE), ())


@on("integral_type", "floating_point_type", "boolean_type")
def _primitive(b: Lowering, node: Node) -> Expr:
    return standard(b.text(node))


@on("void_type")
def _void(b: Lowering, node: Node) -> Expr:
    return NOTHING


@on("array_type")
def _array(b: Lowering, node: Node) -> Expr:
    return array_of(b.lower(node.children[0]), node.children[-1])


@on("wildcard")
def _wildcard(b: Lowering, node: Node) -> Expr:
    """Lower `? super T` as `T`, which is what a lambda of that type is given. A container may hold any object."""
    last = node.children[-1]
    bound = b.lower(last) if last.is_named else ANYTHING
    generic = node.parent and node.parent.parent
    if generic is not None and child(node, "super") is not None and _CONTAINERS.fullmatch(b.text(last_token(generic))):
        return ANYTHING
    return bound


@on("type_bound", "catch_type")
def _several(b: Lowering, node: Node) -> Expr:
    return union(b.lower_all(node.named_children))


def type_parameters(b: Lowering, node: Node) -> None:
    written = children(node.child_by_field_name("type_parameters"), "type_parameter")
    made = [b.add_type_parameter(b.text(children(each, "type_identifier")[0])) for each in written]
    for parameter, each in zip(made, written, strict=True):  # a bound may name a later parameter
        if (bound := child(each, "type_bound")) is not None:
            parameter.bound = b.lower(bound)
