"""JSX. An element is a call of its component, with one object of properties and whatever the framework adds."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Defined, Expr, Member, Module, New, Spread, Typed, Written, union
from callsite.languages.syntax import operands
from callsite.languages.typescript.calls import callee
from callsite.languages.typescript.lowering import BOOLEAN, Holder, Lowering, instance, on
from callsite.languages.typescript.objects import add_field, new_object
from callsite.languages.typescript.specifiers import JSX_RUNTIME
from callsite.languages.typescript.types import type_arguments
from callsite.languages.typescript.urls import add_element_link
from callsite.languages.typescript.writes import spread_into

_BUILT_IN_ELEMENTS = Typed(Member(Member(Module(JSX_RUNTIME), "JSX"), "IntrinsicElements"), ())


@on("jsx_element", "jsx_self_closing_element")
def _element(b: Lowering, node: Node) -> Expr:
    tag, *children = [node] if node.type == "jsx_self_closing_element" else node.named_children
    name = tag.child_by_field_name("name")
    if name is None or not _is_component(b, name):
        _built_in_element(b, name, tag)
        for each in children:
            if each.type != "jsx_closing_element":
                b.lower(each)
        return ANYTHING
    function, token = callee(b, name)
    properties = new_object(b)
    for attribute in tag.children_by_field_name("attribute"):
        value, key = b.lower(attribute), attribute.children[0]
        if type(value) is Spread:
            spread_into(b, properties, value.operand)
        elif key.type == "property_identifier":
            add_field(b, Holder(properties), b.text(key), key, value, attribute, as_symbol=False)
    inside = [b.lower(child) for child in children]
    b.contextual[properties.index].append(("children", union(inside)))
    written = type_arguments(b, tag.child_by_field_name("type_arguments"))
    call = b.call(node, token, function, (instance(properties), Spread(ANYTHING)), (), written)
    return Written(ANYTHING, New(function, call.arguments, (), ())) if _is_under_key(node) else ANYTHING


def _built_in_element(b: Lowering, name: Node | None, tag: Node) -> None:
    is_link = name is not None and b.text(name) in ("a", "form")
    attributes = {}
    for attribute in tag.children_by_field_name("attribute"):
        key, value = attribute.children[0], b.lower(attribute)
        _type_handler(b, name, key, value)
        if is_link:
            attributes[b.text(key)] = value
    if name is not None and attributes:
        add_element_link(b, name, tag, attributes)


def _type_handler(b: Lowering, tag: Node | None, key: Node, value: Expr) -> None:
    """A function that is written as an attribute of a built-in element takes its parameters' types from there."""
    if tag is not None and type(value) is Defined and b.definitions[value.definition].parameters:
        b.expect(value, b.slot(Member(Member(_BUILT_IN_ELEMENTS, b.text(tag)), b.text(key))))


def _is_under_key(element: Node) -> bool:
    """Whether it is the value of a key or of an attribute, as a route's is. Only those keep how they were written."""
    around = element.parent
    while around is not None and around.type in ("parenthesized_expression", "jsx_expression"):
        around = around.parent
    return around is not None and around.type in ("pair", "jsx_attribute")


def _is_component(b: Lowering, name: Node) -> bool:
    text = b.text(name)
    return name.type == "member_expression" or not (text[:1].islower() or "-" in text or ":" in text)


@on("jsx_attribute")
def _attribute(b: Lowering, node: Node) -> Expr:
    return b.lower(node.children[-1]) if node.child_count > 1 else BOOLEAN


@on("jsx_expression")
def _expression(b: Lowering, node: Node) -> Expr:
    return next((b.lower(inner) for inner in operands(node)), ANYTHING)
