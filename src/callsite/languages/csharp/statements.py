"""C#'s statements. A local keeps its declared type, so only scopes matter, and not the flow of control."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Await, Element, Expr, Typed
from callsite.languages.class_based import child, children
from callsite.languages.csharp.calls import lower_as
from callsite.languages.csharp.lowering import Lowering, on
from callsite.languages.csharp.members import declare_local_functions
from callsite.languages.csharp.operators import call_by_pattern
from callsite.languages.csharp.patterns import take_apart
from callsite.languages.csharp.types import declared_type, type_of
from callsite.languages.syntax import field


@on("block")
def _block(b: Lowering, node: Node) -> None:
    statements = node.named_children
    b.open_block()
    declare_local_functions(b, statements)
    b.lower_all(statements)
    b.close_block()


@on("for_statement", "while_statement", "fixed_statement", "catch_clause")
def _scoped(b: Lowering, node: Node) -> None:
    b.in_block(node)


@on("using_statement")
def _using(b: Lowering, node: Node) -> None:
    resource, *rest = children(node)
    b.open_block()
    _dispose(b, node, b.lower(resource))
    b.lower_all(rest)
    b.close_block()


@on("local_declaration_statement")
def _local_declaration(b: Lowering, node: Node) -> None:
    _dispose(b, node, b.lower(child(node, "variable_declaration")))


def _dispose(b: Lowering, statement: Node, resource: Expr) -> None:
    if (token := child(statement, "using")) is not None:
        call_by_pattern(b, token, token, resource, "DisposeAsync" if child(statement, "await") else "Dispose")


@on("variable_declaration")
def _locals(b: Lowering, node: Node) -> Expr:
    """Declare the locals, and return their type."""
    wanted, value = declared_type(b, field(node, "type")), ANYTHING
    for declarator in children(node, "variable_declarator"):
        value = lower_as(b, declarator.children[-1], wanted) if child(declarator, "=") is not None else ANYTHING
        take_apart(b, declarator.children[0], wanted or value, declares=True)
    return wanted or value


@on("foreach_statement")
def _for_each(b: Lowering, node: Node) -> None:
    wanted, written = declared_type(b, node.child_by_field_name("type")), field(node, "right")
    source = b.once(b.lower(written))
    method = "GetAsyncEnumerator" if child(node, "await") else "GetEnumerator"
    call_by_pattern(b, written, child(node, "in") or node, source, method)
    element = Element(source)
    b.open_block()
    take_apart(b, field(node, "left"), wanted or b.slot(element), declares=True)
    b.lower(field(node, "body"))
    b.close_block()


@on("catch_declaration")
def _caught(b: Lowering, node: Node) -> None:
    caught = type_of(b, field(node, "type"))
    if (name := node.child_by_field_name("name")) is not None:
        b.declare(b.spelling(name), caught, fixed=True)


@on("return_statement")
def _return(b: Lowering, node: Node) -> None:
    if node.child_count > 2:
        wanted = b.owner.type
        b.give_back(lower_as(b, node.children[-2], Await(wanted) if wanted and type(wanted) is Typed else wanted))


@on("labeled_statement")
def _labeled(b: Lowering, node: Node) -> None:
    b.lower(node.children[-1])
