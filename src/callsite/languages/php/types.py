"""PHP's types, and the names of classes."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    ClassOf,
    Defined,
    Expr,
    Typed,
    Want,
    Wanted,
    standard,
    union,
)
from callsite.facts.files import Use
from callsite.languages.php.lowering import Lowering, on

NAMES = ("name", "qualified_name", "relative_name", "relative_scope")
STRING = standard("string")
SCALAR = standard("scalar")
PRIMITIVES: dict[str, Expr] = {
    "string": STRING,
    "array": standard("array"),
    "iterable": standard("array"),
    **dict.fromkeys(("void", "null", "never", "false"), NOTHING),
    **dict.fromkeys(("int", "integer", "float", "double", "bool", "boolean", "true", "resource"), SCALAR),
    **dict.fromkeys(("mixed", "object", "callable"), ANYTHING),
}


def last_token(node: Node) -> Node:
    return node.children[-1] if node.type in ("qualified_name", "relative_name") else node


def is_relative(written: str) -> bool:
    return written.lower() in ("self", "static", "parent")


def class_spelled(b: Lowering, written: str) -> Expr:
    """The class that a name stands for here."""
    if not is_relative(written):
        return Wanted(b.in_namespace(b.full_name(written)), Want.TYPE)
    cls = b.enclosing_class()
    if cls is None:
        return ANYTHING
    if written.lower() == "parent":
        return b.parents.get(cls.index, ANYTHING)
    is_late = written.lower() == "static" or cls.index in b.traits
    return ClassOf(b.this()) if is_late else Defined(cls.index)


def class_named(b: Lowering, node: Node, use: int = Use.TYPE) -> Expr:
    """Lower what stands where a class is wanted: its name, or a value that is the class or an instance of it."""
    if node.type not in NAMES:
        return b.lower(node)
    written = b.text(node)
    cls = class_spelled(b, written)
    if not is_relative(written):
        b.site(use, cls, last_token(node), node)
    return cls


def instance(cls: Expr, *arguments: Expr) -> Expr:
    return cls.instance if type(cls) is ClassOf else Typed(cls, arguments)


@on("named_type")
def _named(b: Lowering, node: Node) -> Expr:
    return PRIMITIVES.get(b.text(node).lower()) or instance(class_named(b, node.children[0]))


@on("primitive_type", "bottom_type", "cast_type")
def _primitive(b: Lowering, node: Node) -> Expr:
    return PRIMITIVES.get(b.text(node).lower(), ANYTHING)


@on("optional_type", "union_type", "intersection_type", "disjunctive_normal_form_type", "type_list")
def _several(b: Lowering, node: Node) -> Expr:
    return union(b.lower_all(node.named_children))
