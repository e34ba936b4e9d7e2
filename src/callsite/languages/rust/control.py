"""Rust's blocks, branches, loops and closures, which all have values."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.definitions import Kind, Parameter, Passing
from callsite.facts.expressions import ANYTHING, NOTHING, Call, Defined, Element, Expr, Name, Union, standard, union
from callsite.languages.declared_types import or_another
from callsite.languages.rust.attributes import lower_each
from callsite.languages.rust.expressions import BOOL, UNIT, elided_by
from callsite.languages.rust.lowering import Lowering, on
from callsite.languages.rust.operators import unnamed_calls
from callsite.languages.rust.patterns import bind
from callsite.languages.rust.types import type_of
from callsite.languages.syntax import field, operands
from callsite.schema.keys import ANONYMOUS

_EMPTY = re.compile(
    r"None|vec!\[\]|(\w+::)*(Vec|VecDeque|BinaryHeap|(Hash|BTree)(Map|Set))::(new\(\)|default\(\)|with_capacity\(.*\))"
)
_ITEMS = frozenset({
    "function_item", "struct_item", "enum_item", "union_item", "type_item", "trait_item", "const_item", "static_item",
    "mod_item", "use_declaration", "macro_definition", "foreign_mod_item", "extern_crate_declaration",
})  # fmt: skip
_VALUE_ITEMS = frozenset({"function_item", "const_item", "static_item"})
_IMPORTED_NAME = re.compile(r"\b(\w+)\s*[,;}]")
_JUMPS = frozenset({"return_expression", "break_expression", "continue_expression"})


@on("block")
def _block(b: Lowering, node: Node) -> Expr:
    parts = operands(node)
    b.open_block()
    if any(part.type in _ITEMS for part in parts):
        # Items are visible in their whole block, as in a module.
        b.scope.container = b.define(Kind.NAMESPACE, "<block>", parent=b.holder).index
        _hide_outer_locals(b, [part for part in parts if part.type in _ITEMS])
    value = lower_each(b, parts)
    b.close_block()
    return value


def _hide_outer_locals(b: Lowering, items: list[Node]) -> None:
    for item in items:
        if item.type == "use_declaration":
            names = _IMPORTED_NAME.findall(b.text(item))
        else:
            names = [b.identifier(token) for token in item.children_by_field_name("name") if item.type in _VALUE_ITEMS]
        for name in names:
            if name != "self" and b.scope.find(name) is not None:
                b.declare(name, Name(name, b.scope.container), fixed=True).names_definition = True


@on("expression_statement")
def _statement(b: Lowering, node: Node) -> Expr:
    children = node.children
    value = b.lower(children[0])
    return value if children[-1].type != ";" or value is NOTHING else UNIT


@on("unsafe_block", "const_block", "else_clause")
def _inner(b: Lowering, node: Node) -> Expr:
    return b.lower(node.children[-1])


@on("async_block")
def _async(b: Lowering, node: Node) -> Expr:
    outer, b.returns = b.returns, []
    value = b.lower(node.children[-1])
    b.returns = outer
    return standard("Future", value)


@on("let_declaration")
def _let(b: Lowering, node: Node) -> Expr:
    written, given = node.child_by_field_name("type"), node.child_by_field_name("value")
    pattern, value = field(node, "pattern"), b.lower(given)
    if written is not None and b.text(written) != "_":
        b.elided = elided_by(value.callee) if type(value) is Call else ANYTHING
        value, b.elided = type_of(b, written), ANYTHING
    b.lower(node.child_by_field_name("alternative"))
    if type(value) is Union and node.children[1].type == "mutable_specifier":
        value = or_another(b.slot(value))  # branches that give different functions make a pointer to any
    bind(b, pattern, value)
    is_open = written is None and pattern.type == "identifier" and (given is None or _EMPTY.fullmatch(b.text(given)))
    if is_open and (variable := b.scope.variables.get(b.identifier(pattern))):
        b.incomplete.add(variable)
    return UNIT


@on("let_condition")
def _let_condition(b: Lowering, node: Node) -> Expr:
    bind(b, field(node, "pattern"), b.slot(b.lower(node.children[-1])))
    return BOOL


@on("if_expression", "while_expression")
def _conditional(b: Lowering, node: Node) -> Expr:
    b.open_block()
    b.lower(field(node, "condition"))
    value = b.lower(node.child_by_field_name("consequence") or field(node, "body"))
    b.close_block()
    otherwise = node.child_by_field_name("alternative")
    return UNIT if otherwise is None else union([value, b.lower(otherwise)])


@on("match_expression")
def _match(b: Lowering, node: Node) -> Expr:
    subject, values = b.slot(b.lower(field(node, "value"))), []
    for arm in operands(field(node, "body")):
        written = arm.child_by_field_name("pattern")
        b.open_block()
        if written is not None:
            first = len(b.sites)
            bind(b, written.children[0], subject)
            # A pattern's sites span their arm, which tells what runs for a variant.
            for site in b.sites[first:]:
                site.end = arm.end_byte
            b.lower(written.child_by_field_name("condition"))
        values.append(b.lower(arm.child_by_field_name("value") or arm))
        b.close_block()
    return union(values)


@on("for_expression")
def _for(b: Lowering, node: Node) -> Expr:
    written = field(node, "value")
    ranged = b.slot(b.lower(written))
    unnamed_calls(b, written.prev_sibling or node, written, ranged)
    item = b.slot(Element(ranged))
    b.open_block()
    bind(b, field(node, "pattern"), item)
    b.lower(field(node, "body"))
    b.close_block()
    return UNIT


@on("loop_expression")
def _loop(b: Lowering, node: Node) -> Expr:
    outer, b.breaks = b.breaks, []
    b.lower(field(node, "body"))
    value, b.breaks = union(b.breaks), outer
    return value


@on(*_JUMPS)
def _jump(b: Lowering, node: Node) -> Expr:
    given = [b.lower(part) for part in operands(node) if part.type != "label"]
    (b.returns if node.type == "return_expression" else b.breaks).extend(given)
    return NOTHING


@on("closure_expression")
def _closure(b: Lowering, node: Node) -> Expr:
    body, result = field(node, "body"), node.child_by_field_name("return_type")
    closure = b.define(Kind.FUNCTION, ANONYMOUS, node, flags=b.test_flag, signature=b.header(node, body))
    outer, b.returns = b.returns, []
    b.enter(closure)
    for written in field(node, "parameters").children[1:-1]:
        if written.type == "parameter":
            parameter(b, written)
        elif written.type != "," and not written.is_extra:
            untyped = Parameter(b.text(written), Passing.POSITION, None, None)
            bind(b, written, b.add_parameter(untyped, written.start_byte))
    closure.type = None if result is None else type_of(b, result)
    value = b.lower(body)
    closure.value = union([value, *b.returns]) if result is None else None
    b.leave()
    b.returns = outer
    return Defined(closure.index)


def parameter(b: Lowering, node: Node, *, is_optional: bool = False) -> None:
    pattern = field(node, "pattern")
    declared = type_of(b, node.child_by_field_name("type"))
    made = Parameter(b.text(pattern), Passing.POSITION, declared, ANYTHING if is_optional else None)
    bind(b, pattern, b.add_parameter(made, pattern.start_byte))
