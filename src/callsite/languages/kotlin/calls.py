"""Kotlin's calls, annotations and callable references."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import (
    ANYTHING,
    TRAILING,
    Call,
    Defined,
    Expr,
    Invocation,
    Local,
    Member,
    Spread,
    Typed,
    Want,
    Wanted,
    standard,
)
from callsite.facts.files import Use
from callsite.languages.class_based import CONSTRUCTOR, child, children
from callsite.languages.kotlin.lowering import Lowering, on
from callsite.languages.kotlin.operators import with_prefixes
from callsite.languages.kotlin.rules import INVOKED
from callsite.languages.kotlin.types import class_named, last_token, type_arguments

_PREFIXED = ("unary_expression", "spread_expression", "annotated_expression", "labeled_expression")


def call(
    b: Lowering, span: Node, token: Node | None, callee: Expr, parts: list[Node], given: tuple[Expr, ...] = (),
    *, new: bool = False,
) -> Expr:  # fmt: skip
    """Lower a call. `parts` are the nodes that hold the arguments and the trailing lambda."""
    label, b.label = b.label, "" if token is None else b.spelling(token)
    values: list[Expr] = []
    names: list[Node] = []
    all_names: list[Node] = []
    for argument in (each for part in parts for each in children(child(part, "value_arguments"))):
        is_named = argument.child_count > 2 and argument.children[1].type == "="
        names = [*names, argument.children[0]] if is_named else []  # the named ones before it stand in their positions
        all_names += names[-1:]
        value = b.lower(children(argument)[-1])
        values.append(Spread(value) if b.text(argument)[0] == "*" else value)
    keywords = tuple(map(b.spelling, names))
    if (trailing := child(parts[0], "annotated_lambda")) is not None:
        if (own := child(trailing, "label")) is not None:
            b.label = b.text(own).rstrip("@")
        values.append(b.lower(trailing.children[-1]))
        keywords += (TRAILING,)
    b.label = label
    result = b.call(span, token, callee, tuple(values), keywords, given, new=new)
    name = "" if token is None else b.spelling(token)
    if name[:1].isupper() and not new:
        _invoke_class(b, span, parts[-1].children[-1], result)
    if type(callee) is Member and callee.name == CONSTRUCTOR:
        b.set_by_keywords(callee.owner, all_names)
    elif new or name[:1].isupper() or name == "copy":
        return b.set_by_keywords(result, all_names)
    return result


def _invoke_class(b: Lowering, span: Node, token: Node, call: Invocation) -> None:
    """Record that `Name(...)` may call the `invoke` of an object or of a companion."""
    invoked = Call(Member(call.callee, INVOKED), call.arguments, call.keywords, call.type_arguments)
    b.tentative_site(Use.CALL, invoked, token, span, "invoke")


@on("call_expression")
def _call_expression(b: Lowering, node: Node) -> Expr:
    return with_prefixes(b, node, _call(b, node))


def _call(b: Lowering, node: Node) -> Expr:
    parts, function = [node], node.children[0]
    if (
        function.type == "call_expression"
        and not child(node, "value_arguments")
        and not child(function, "annotated_lambda")
    ):
        parts.append(function)
        function = function.children[0]
    given = type_arguments(b, parts[-1])
    if function.type == "index_expression" and b.text(function.children[1]) == "<":  # see `parsing`
        function, *written = children(function)
        given = tuple([Typed(b.lower(each), ()) for each in written])
    while function.type in _PREFIXED and function.children[-1].is_named:  # the grammar reads `!f()` as `(!f)()`
        function = function.children[-1]
    if function.type == "identifier":
        return call(b, node, function, _bare_callee(b, b.spelling(function)), parts, given)
    if function.type != "navigation_expression" or function.children[-2].type == "::":
        called = b.once(b.lower(function))
        result = call(b, node, None, called, parts, given)
        if type(result) is Call:
            invoked = Call(b.extended(called, "invoke"), result.arguments, result.keywords, given)
            b.tentative_site(Use.CALL, invoked, parts[-1].children[-1], node, "invoke")
        return result
    token = function.children[-1]
    return call(b, node, token, member_callee(b, b.lower(function.children[0]), b.spelling(token)), parts, given)


def _bare_callee(b: Lowering, name: str) -> Expr:
    variable = b.scope.find(name)
    if variable is None:
        return b.first_of(*b.implicit(name))
    local = b.name(name)
    if variable in b.callables:
        return local
    if variable.names_definition:
        return b.first_of(*[b.slots[each.slot] for each in variable.assigned], *b.implicit(name))
    return b.first_of(*b.implicit(name), local)


def member_callee(b: Lowering, owner: Expr, name: str) -> Expr:
    variable = b.scope.find(name)
    if variable in b.callables and name != "it":
        local = b.name(name)
        held = b.slots[local.slot] if type(local) is Local else local
        if type(held) is Defined and b.definitions[held.definition].receiver is not None:  # `receiver.block()`
            return b.name(name)
    return b.extended(owner, name)


@on("infix_expression")
def _infix(b: Lowering, node: Node) -> Expr:
    left, token, right = children(node)
    callee = member_callee(b, b.lower(left), b.spelling(token))
    return b.call(node, token, callee, (b.lower(right),))


@on("annotation", "file_annotation")
def _annotation(b: Lowering, node: Node) -> Expr:
    made: Expr = ANYTHING
    for each in children(node, "user_type", "constructor_invocation"):
        written = each if each.type == "user_type" else each.children[0]
        made = call(b, node, last_token(written), Wanted(class_named(b, written, None), Want.TYPE), [each], new=True)
    return made


@on("callable_reference")
def callable_reference(b: Lowering, node: Node) -> Expr:
    token, written = node.children[-1], node.children[0]
    if not written.is_named:
        callee = _bare_callee(b, b.spelling(token))
    else:
        owner = b.lower(written)
        if b.text(token) == "class":
            is_type = b.text(written).rpartition(".")[2][:1].isupper()
            return standard("KClass", Typed(owner, ()) if is_type and type(owner) is not Typed else owner)
        callee = b.first_of(
            b.extended(owner, b.spelling(token)), Wanted(b.extended(owner, b.spelling(token)), Want.VALUE)
        )
    return b.method_reference(node, token, callee) if token.type == "identifier" else ANYTHING
