"""Procedures of a remote interface: a chain of calls that ends in its handler, as in `procedure.query(() => ...)`.

Clients name a procedure by its key, so the key is a symbol, and the code of the chain belongs to it. So does the code
that is given to a call which only defines a handler or a middleware.
"""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import Expr
from callsite.languages.syntax import operands
from callsite.languages.typescript.lowering import FUNCTION_NODES, Lowering

_ENDINGS = (b".query", b".mutation", b".subscription")
_DEFINER = re.compile(
    rb"define\w*(?:Handler|Middleware|Plugin)|eventHandler|\w+\.middleware|[\w.]*[pP]rocedure\s*\.use"
)
_HOLDERS = frozenset({"object", "pair", "arguments", "call_expression", "satisfies_expression", "as_expression"})


def is_procedure(b: Lowering, node: Node) -> bool:
    if node.type != "call_expression":
        return False
    start, end = node.children[0].byte_range
    if not b.source.endswith(_ENDINGS, start, end) or len(given := operands(node.children[-1])) != 1:
        return False
    return given[0].type in FUNCTION_NODES or b"procedure" in b.source[start:end].lower()


def defines_handler(b: Lowering, node: Node) -> bool:
    """Whether the functions in a call run only if something uses its result."""
    if node.type != "call_expression":
        return False
    return _DEFINER.fullmatch(b.source, *node.children[0].byte_range) is not None or is_procedure(b, node)


def define_procedure(b: Lowering, literal: Definition, name: str, token: Node, entry: Node, chain: Node) -> None:
    """Defines the member that an entry of an object makes. It is a property, since to name it is to have it run."""
    made = b.symbol(Kind.PROPERTY, ".".join([*_names_around(b, entry), name]), entry, token, body=chain)
    made.name, made.parent = name, literal.index
    made.flags |= Flag.CONSTANT
    b.add_member(literal, made)
    b.add_value(made, lower_inside(b, made, chain))


def lower_inside(b: Lowering, symbol: Definition, chain: Node) -> Expr:
    outer = b.owner, b.enclosing
    b.owner, b.enclosing = symbol, symbol.index
    value = b.lower(chain)
    b.owner, b.enclosing = outer
    return value


def _names_around(b: Lowering, entry: Node) -> list[str]:
    """Returns the variable and the keys that lead to an entry, outermost first."""
    names, node = [], entry.parent
    while node is not None and node.type in _HOLDERS:
        if node.type == "pair":
            names.append(b.text(node.children[0]).strip("'\""))
        node = node.parent
    if node is not None and node.type == "variable_declarator" and node.children[0].type == "identifier":
        names.append(b.text(node.children[0]))
    return names[::-1]
