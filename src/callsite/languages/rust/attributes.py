"""Rust's attributes, which stand before their item as its siblings."""

from __future__ import annotations

import re
from collections.abc import Callable

from tree_sitter import Node

from callsite.facts.definitions import Flag
from callsite.facts.expressions import ANYTHING, Call, Expr, Literal, Name, Tuple
from callsite.languages.rust.lowering import Lowering

_TEST = re.compile(r"#!?\[\s*((\w+::)*(test|bench|rstest|test_case)\b|cfg\(\s*(all\(\s*)?test\b)")


def lower_each(b: Lowering, nodes: list[Node], lower: Callable[[Node], Expr | None] | None = None) -> Expr:
    """Lower a run of items or statements, and return the value of the last."""
    outer = b.test_flag
    b.attributes = []
    value: Expr | None = None
    for node in nodes:
        value = lower_one(b, node, lower)
    b.test_flag = outer
    return value or Tuple(())


def lower_one(b: Lowering, node: Node, lower: Callable[[Node], Expr | None] | None = None) -> Expr | None:
    kind = node.type
    if kind == "attribute_item":
        b.attributes.append(node)
    elif kind == "inner_attribute_item":
        b.test_flag |= Flag.TEST if _TEST.match(b.text(node)) else 0
    elif not node.is_extra or node.is_error:
        outer = b.test_flag
        if b.attributes and any(_TEST.match(b.text(attribute)) for attribute in b.attributes):
            b.test_flag = Flag.TEST
        value = (lower or b.lower)(node)
        b.test_flag, b.attributes = outer, []
        return value
    return None


def attribute_value(b: Lowering, name: str) -> str | None:
    """`x` for `#[name = "x"]`, and the empty string for `#[name]`."""
    found = (re.match(rf'#\[\s*{name}\b(?:\s*=\s*"([^"]*)")?', b.text(attribute)) for attribute in b.attributes)
    return next((match[1] or "" for match in found if match), None)


def attribute_calls(b: Lowering) -> tuple[Expr, ...]:
    """`#[command(name = "x", hide)]` as the call `command(name="x", hide=...)`. Nothing resolves these."""
    calls = []
    for attribute in b.attributes:
        if found := re.fullmatch(r"#\[\s*(\w+)\((.*)\)\s*]", b.text(attribute), re.S):
            given = dict(re.findall(r'(\w+)(?:\s*=\s*"((?:[^"\\]|\\.)*)")?', found[2]))
            values = tuple(Literal("str", text) if text else ANYTHING for text in given.values())
            calls.append(Call(Name(found[1], 0), values, tuple(given), ()))
    return tuple(calls)
