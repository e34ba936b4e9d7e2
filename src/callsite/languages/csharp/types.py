"""C#'s types."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, NOTHING, Expr, Member, Tuple, Typed, standard, union
from callsite.facts.files import Use
from callsite.languages.class_based import ROOT_NAMESPACE, child, children
from callsite.languages.csharp.lowering import Lowering, on
from callsite.languages.syntax import field

_PREDEFINED = {
    "bool": "Boolean", "byte": "Byte", "sbyte": "SByte", "char": "Char", "short": "Int16", "ushort": "UInt16",
    "int": "Int32", "uint": "UInt32", "long": "Int64", "ulong": "UInt64", "float": "Single", "double": "Double",
    "decimal": "Decimal", "nint": "IntPtr", "nuint": "UIntPtr", "string": "String", "object": "Object",
}  # fmt: skip
_NAMES = ("identifier", "generic_name", "qualified_name", "alias_qualified_name")
BOOLEAN = standard("Boolean")


def with_arity(name: str, count: int) -> str:
    """Returns a class's name as the runtime spells it, which keeps `Task` and `Task<T>` apart."""
    return f"{name}`{count}" if count else name


def array_of(element: Expr) -> Expr:
    return standard("Array`1", element)


def last_part(node: Node) -> Node:
    """Returns the `C<D>` of `A.B.C<D>`."""
    return node.children[-1] if node.type in ("qualified_name", "alias_qualified_name") else node


def token_of(node: Node) -> Node:
    """Returns the `C` of `A.B.C<D>`."""
    last = last_part(node)
    return last.children[0] if last.type == "generic_name" else last


def type_arguments(b: Lowering, node: Node) -> tuple[Expr, ...]:
    last = last_part(node)
    return tuple(type_of(b, each) for each in children(last.children[-1])) if last.type == "generic_name" else ()


def class_key(b: Lowering, node: Node) -> str:
    last = last_part(node)
    if last.type != "generic_name":
        return b.spelling(last)
    return with_arity(b.spelling(last.children[0]), 1 + len([c for c in last.children[-1].children if c.type == ","]))


def class_named(b: Lowering, node: Node, use: int | None = Use.TYPE) -> Expr:
    """The class or namespace that a name stands for. With no `use`, its last token is left to the caller."""
    kind, key = node.type, class_key(b, node)
    may_be_site = True
    if kind == "qualified_name":
        qualifier = node.children[0]
        named: Expr = Member(class_named(b, qualifier), key)
        type_arguments(b, qualifier)
    elif kind == "alias_qualified_name":
        named = Member(ROOT_NAMESPACE, key)
    else:
        named = b.type_name(key)
        may_be_site = b.may_be_site
    if use is not None and may_be_site:
        b.site(use, named, token_of(node), node)
    return named


def type_of(b: Lowering, node: Node | None, use: int = Use.TYPE) -> Expr:
    if node is None or (node.type == "identifier" and b.text(node) == "dynamic"):
        return ANYTHING
    if node.type in _NAMES:
        return Typed(class_named(b, node, use), type_arguments(b, node))
    return b.lower(node)


def declared_type(b: Lowering, node: Node | None) -> Expr | None:
    """Returns the type of a declaration, or None where it is left to inference."""
    while node is not None and node.type in ("ref_type", "scoped_type"):
        node = node.children[-1]
    return None if node is None or b.text(node) == "var" else type_of(b, node)


@on("predefined_type")
def _predefined(b: Lowering, node: Node) -> Expr:
    name = _PREDEFINED.get(b.text(node))
    return NOTHING if name is None else standard(name)


@on("array_type")
def _array(b: Lowering, node: Node) -> Expr:
    b.lower(node.children[-1])
    return array_of(type_of(b, node.children[0]))


@on("nullable_type", "pointer_type", "ref_type", "scoped_type")
def _marked(b: Lowering, node: Node) -> Expr:
    return type_of(b, field(node, "type"))


@on("tuple_type")
def _tuple(b: Lowering, node: Node) -> Expr:
    return Tuple(tuple(type_of(b, field(each, "type")) for each in children(node)))


def arity(node: Node) -> int:
    return len(children(child(node, "type_parameter_list")))


def type_parameters(b: Lowering, node: Node) -> None:
    names = [b.spelling(field(each, "name")) for each in children(child(node, "type_parameter_list"))]
    if not names:
        return
    made = {name: b.add_type_parameter(name) for name in names}
    for clause in children(node, "type_parameter_constraints_clause"):
        name, *constraints = children(clause)
        bounds = [type_of(b, bound) for each in constraints if (bound := each.child_by_field_name("type")) is not None]
        if bounds and b.text(name) in made:
            made[b.text(name)].bound = union(bounds)
