"""Rust's attributes, which stand before their item as its siblings."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import groupby, takewhile

from tree_sitter import Node

from callsite.facts.definitions import Flag
from callsite.facts.expressions import ANYTHING, Call, Expr, Literal, Member, Name, Tuple
from callsite.facts.files import Decorator
from callsite.languages.rust.lowering import Lowering
from callsite.languages.rust.types import crate_or_name, last_token
from callsite.languages.syntax import operands

_TOOLS = frozenset({"rustfmt", "clippy", "diagnostic", "rust_analyzer"})
_BUILT_IN = frozenset({"allow", "warn", "deny", "forbid", "expect", "path", "cfg", "doc", "link", "ignore", "inline"})
"""Built-in attributes whose names are also imported for other ends, as `log::warn` and `std::path` are."""
_TEST = re.compile(r"#!?\[\s*((\w+::)*(test|bench|rstest|test_case)\b|cfg\(\s*(all\(\s*)?test\b)")


def lower_each(b: Lowering, nodes: list[Node], lower: Callable[[Node], Expr | None] | None = None) -> Expr:
    """Lower a run of items or statements, and return the value of the last."""
    outer = b.test_flag
    b.attributes, b.decorators = [], []
    value: Expr | None = None
    for node in nodes:
        value = lower_one(b, node, lower)
    b.test_flag = outer
    return value or Tuple(())


def lower_one(b: Lowering, node: Node, lower: Callable[[Node], Expr | None] | None = None) -> Expr | None:
    kind = node.type
    if kind == "attribute_item":
        b.attributes.append(node)
        b.decorators += decorators_in(b, node)
    elif kind == "inner_attribute_item":
        b.test_flag |= Flag.TEST if _TEST.match(b.text(node)) else 0
    elif not node.is_extra or node.is_error:
        outer = b.test_flag
        if b.attributes and any(_TEST.match(b.text(attribute)) for attribute in b.attributes):
            b.test_flag = Flag.TEST
        value = (lower or b.lower)(node)
        b.test_flag, b.attributes, b.decorators = outer, [], []
        return value
    return None


def decorators_in(b: Lowering, item: Node) -> Iterator[Decorator]:
    """The attributes that one `#[...]` applies."""
    for attribute in operands(item)[:1]:
        yield from _applied(b, attribute.children)


def _applied(b: Lowering, tokens: list[Node]) -> Iterator[Decorator]:
    """Yields the attributes in some tokens: `a` for `unsafe(a)`, and `a` and `b` for `cfg_attr(condition, a, b)`."""
    path = list(takewhile(lambda token: token.type not in ("token_tree", "="), tokens))
    if not path:
        return
    written = "".join("".join(map(b.text, path)).split())
    if written in ("unsafe", "cfg_attr") and tokens[-1].type == "token_tree":
        inside = [token for token in tokens[-1].children[1:-1] if not token.is_extra]
        groups = [list(group) for is_comma, group in groupby(inside, lambda token: token.type == ",") if not is_comma]
        applied = groups[1:] if written == "cfg_attr" else groups
        for group in applied:
            yield from _applied(b, group)
    else:
        yield Decorator(written, last_token(path[-1]).start_byte, imported=_macro_named(b, written))


def _macro_named(b: Lowering, written: str) -> Expr | None:
    """Returns the macro of an attribute that has a path or is imported. Others are built in, or help a derive."""
    first, *rest = written.removeprefix("::").split("::")
    if first in _TOOLS or (not rest and (first in _BUILT_IN or first not in b.imports)):
        return None
    if not rest:
        return b.type_name(first)
    return reduce(Member, rest, crate_or_name(b, first))


def attribute_value(b: Lowering, name: str) -> str | None:
    """Returns `x` for `#[name = "x"]`, and the empty string for `#[name]`."""
    found = (re.match(rf'#\[\s*{name}\b(?:\s*=\s*"([^"]*)")?', b.text(attribute)) for attribute in b.attributes)
    return next((match[1] or "" for match in found if match), None)


def attribute_calls(b: Lowering) -> tuple[Expr, ...]:
    """Returns `#[command(name = "x", hide)]` as the call `command(name="x", hide=...)`. Nothing resolves these."""
    calls = []
    for attribute in b.attributes:
        if found := re.fullmatch(r"#\[\s*(\w+)\((.*)\)\s*]", b.text(attribute), re.S):
            given = dict(re.findall(r'(\w+)(?:\s*=\s*"((?:[^"\\]|\\.)*)")?', found[2]))
            values = tuple(Literal("str", text) if text else ANYTHING for text in given.values())
            calls.append(Call(Name(found[1], 0), values, tuple(given), ()))
    return tuple(calls)
