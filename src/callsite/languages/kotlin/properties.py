"""Kotlin's properties and local variables, and the accessors through which Java sees a property."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import ANYTHING, NOTHING, Defined, Expr
from callsite.languages.class_based import child, children
from callsite.languages.kotlin.functions import (
    add_receiver,
    declare_context,
    declare_variables,
    declared,
    lower_body,
    make_visible,
    name_of,
    receiver_type,
)
from callsite.languages.kotlin.lowering import Lowering, getters, on, setter
from callsite.languages.kotlin.operators import operate, operate_or
from callsite.languages.kotlin.types import type_parameters, written_type


@contextmanager
def initializing(b: Lowering) -> Iterator[None]:
    b.open_block()
    for name, value in b.initial.items():
        b.declare_local(name, value, is_callable=type(value) is Defined)
    yield
    b.close_block()


@on("property_declaration", "when_subject")
def declaration(b: Lowering, node: Node) -> Expr:
    variable = child(node, "variable_declaration", "multi_variable_declaration")
    if variable is None:
        return b.lower(children(node)[-1])
    is_local = b.is_local or node.type == "when_subject"
    if not is_local and variable.type == "variable_declaration":
        _property(b, node, variable)
        return NOTHING
    b.lower(child(node, "modifiers"))
    value = _initial_value(b, node) or ANYTHING
    declare_variables(b, variable, value, is_callable=type(value) is Defined)
    return b.name(b.spelling(name_of(variable))) if node.type == "when_subject" else NOTHING


def _initial_value(b: Lowering, node: Node) -> Expr | None:
    if (delegate := child(node, "property_delegate")) is not None:
        return _delegated(b, delegate, is_variable=child(node, "var") is not None)
    written = child(node, "=")
    while written is not None and (written.is_extra or not written.is_named):
        written = written.next_sibling
    return None if written is None else b.lower(written)


def _delegated(b: Lowering, node: Node, *, is_variable: bool) -> Expr:
    """Lower `by delegate`, and return what reading the property gives."""
    token, written = node.children[0], b.once(b.lower(children(node)[-1]))
    delegate = operate_or(b, written, node, token, written, "provideDelegate", ANYTHING, ANYTHING)
    if is_variable:
        operate(b, node, token, delegate, "setValue", ANYTHING, ANYTHING, ANYTHING)
    return operate(b, node, token, delegate, "getValue", ANYTHING, ANYTHING)


def _property(b: Lowering, node: Node, variable: Node) -> None:
    owner, flags = b.owner, Flag.RECEIVER if receiver_type(node) is not None else 0
    made = declared(b, Kind.PROPERTY, node, name_of(variable), variable.next_sibling, flags)
    make_visible(b, made, owner)
    b.shadow_locals(made)
    b.enter_inside(made)
    b.labelled.append(("", made))
    type_parameters(b, node)
    b.lower(child(node, "modifiers"))
    made.type = written_type(b, variable)
    declare_context(b, node)
    with b.receiving(made.name, add_receiver(b, node)):
        with initializing(b):
            if (value := _initial_value(b, node)) is not None:
                b.give_back(value)
        for accessor in children(node, "getter", "setter"):
            _accessor(b, made, accessor)
    b.labelled.pop()
    b.leave()
    add_accessors(b, made, b.facade if owner is b.module else owner, is_variable=child(node, "var") is not None)


def _accessor(b: Lowering, made: Definition, node: Node) -> None:
    body, held = child(node, "function_body"), Defined(made.index)
    b.open_block()
    b.lower(child(node, "modifiers"))
    b.declare_local("field", held, is_callable=False)
    wanted = written_type(b, node)
    if node.type == "getter":
        made.type = made.type or wanted
    if (name := child(node, "identifier")) is not None:
        b.declare_local(b.spelling(name), held, is_callable=False)
    if node.type == "getter" and body is not None and body.children[0].type == "=":
        lower_body(b, body)
    else:
        b.lower(body)
    b.close_block()


def add_accessors(b: Lowering, made: Definition, cls: Definition, *, is_variable: bool) -> None:
    if made.flags & Flag.PRIVATE:
        return
    held, receiver = made.type or Defined(made.index), [each.type for each in made.parameters]
    for name in getters(made.name):
        b.implied(cls, made, name, held, *receiver)
    if is_variable:
        b.implied(cls, made, setter(made.name), NOTHING, *receiver, held)
    if cls is b.facade and not receiver:
        b.add_member(cls, made)
