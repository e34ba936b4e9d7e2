"""The scopes that only code outside strict mode has: `with` blocks, and functions that outlive their block."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import ANYTHING, Defined, Member, union
from callsite.facts.files import Site, Use
from callsite.languages.syntax import field
from callsite.languages.typescript.lowering import Lowering, has_token, on

_NAMES = frozenset({"identifier", "shorthand_property_identifier"})


def hoist_out_of_block(b: Lowering, function: Definition, node: Node) -> None:
    """Bind a function that a block declares in the function or the script around it too, as `var` would."""
    if b.is_typed or b.is_module or has_token(node, "async") or _is_strict(b, node):
        return
    scope, name = b.scope.function, function.name
    if scope.container == b.owner.index:
        if b.member_of(b.owner, name, (Kind.VARIABLE, Kind.CLASS, Kind.ALIAS)) is None:
            b.add_member(b.owner, function)
            b.bound.append(function)
    elif name not in scope.variables or scope.variables[name].names_definition:
        b.declare(name, Defined(function.index), scope=scope).names_definition = True


def _is_strict(b: Lowering, node: Node) -> bool:
    around = node.parent
    while around is not None:
        if around.type == "class_body":
            return True
        if around.type in ("program", "statement_block"):
            if _starts_strict_mode(b, around.named_child(0)):
                return True
        around = around.parent
    return False


def _starts_strict_mode(b: Lowering, first: Node | None) -> bool:
    while first is not None and (first.is_extra or first.type == "hash_bang_line"):
        first = first.next_named_sibling
    return first is not None and b.source.startswith((b'"use strict"', b"'use strict'"), first.start_byte)


@on("with_statement")
def _with(b: Lowering, node: Node) -> None:
    """Lower a block in which each name may be a member of an object, which only the running program decides."""
    subject, body = b.slot(b.lower(field(node, "object"))), field(node, "body")
    values = {name: union([Member(subject, name), b.name(name), ANYTHING]) for name in _names_in(b, body)}
    b.open_block()
    variables = {name: b.declare(name, value) for name, value in values.items()}
    for variable in variables.values():
        variable.names_definition = True
    first_site = len(b.sites)
    b.lower(body)
    b.close_block()
    for name, variable in variables.items():
        for value in variable.assigned[1:]:
            b.write_outer_variable(name, value)
            b.write(Member(subject, name), value)
    for site in b.sites[first_site:]:
        if site.use == Use.READ and site.name in variables and site.start == site.name_start:
            member = Member(ANYTHING, site.name)
            b.sites.append(Site(Use.READ, member, site.enclosing, site.name, site.start, site.start, site.end))


def _names_in(b: Lowering, body: Node) -> Iterator[str]:
    pending = [body]
    while pending:
        node = pending.pop()
        if node.type in _NAMES:
            yield b.text(node)
        pending += node.named_children
