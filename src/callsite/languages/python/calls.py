"""Python's calls."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import (
    ANYTHING,
    ClassOf,
    Expr,
    Member,
    Past,
    Spread,
    Super,
    Typed,
    is_literal,
    standard,
    union,
)
from callsite.facts.files import HOLE
from callsite.languages.python.annotations import annotation
from callsite.languages.python.deferred_calls import DEFERRED_CALLERS, record_deferred_call
from callsite.languages.python.environment import set_environment
from callsite.languages.python.fixtures import publish_parametrized
from callsite.languages.python.lowering import Lowering, on
from callsite.languages.python.special_forms import Bound, Origin, bound
from callsite.languages.python.writes import (
    CONTAINER_MAKERS,
    PATCHERS,
    assign_attribute,
    record_patch,
    record_patches,
    record_writes,
)
from callsite.languages.syntax import operands

_SPECIAL = frozenset({"cast", "super", "type", "getattr", "setattr"})
_CAPITALS = range(ord("A"), ord("Z") + 1)
_TYPING = ("typing", "typing_extensions")


def callee(b: Lowering, node: Node) -> tuple[Expr, Node | None]:
    """Returns what is called, and the token that names it."""
    kind = node.type
    if kind == "identifier":
        return b.value_of(b.text(node)), node
    if kind == "attribute":
        parts = node.children
        owner, name = b.lower(parts[0]), b.text(parts[-1])
        return (ClassOf(owner) if name == "__class__" else b.member(owner, name)), parts[-1]
    if kind == "list_splat":  # the grammar reads `[*f(x)]` as `[(*f)(x)]`
        return callee(b, node.children[-1])
    return b.lower(node), None


def _arguments(b: Lowering, node: Node) -> tuple[tuple[Expr, ...], tuple[str, ...]]:
    if node.type != "argument_list":
        return (b.lower(node),), ()
    positional: list[Expr] = []
    named: dict[str, Expr] = {}
    for argument in node.named_children:
        kind = argument.type
        if kind == "keyword_argument":
            parts = argument.children
            named[b.text(parts[0])] = b.lower(parts[-1])
        elif kind in ("list_splat", "dictionary_splat"):
            positional.append(Spread(b.lower(argument)))
        elif not argument.is_extra:
            positional.append(b.lower(argument))
    return ((*positional, *named.values()), tuple(named)) if named else (tuple(positional), ())


def _keyword_starts(b: Lowering, arguments: Node) -> tuple[int, ...]:
    keywords = [each.children[0] for each in arguments.named_children if each.type == "keyword_argument"]
    return tuple({b.text(keyword): keyword.start_byte for keyword in keywords}.values())


@on("call")
def _call(b: Lowering, node: Node) -> Expr:
    parts = node.children
    function, name_node = callee(b, parts[0])
    name = b.text(name_node) if name_node is not None else ""
    if name in _SPECIAL or (name in b.renamed and type(function) is not Member):
        return _special_call(b, node, function, name_node)
    arguments, keywords = _arguments(b, parts[-1])
    result = b.call(node, name_node, function, arguments, keywords)
    if keywords and b.sites and b.sites[-1].expr is result:
        b.sites[-1].keyword_starts = _keyword_starts(b, parts[-1])
    record_writes(b, parts[0], name, function, arguments)
    if name == "parametrize":
        publish_parametrized(b, result)
    if len(arguments) > len(keywords) and type(function) is Member and b.source[node.start_byte] in _CAPITALS:
        b.borrow(function, parts[0], arguments[0])
    if name in CONTAINER_MAKERS:
        b.made_containers.add(result)
    if name in DEFERRED_CALLERS:
        record_deferred_call(b, name, arguments, keywords)
    elif name == "setdefault" and len(arguments) == 2 and type(function) is Member:
        set_environment(b, parts[0].children[0], *arguments)
    elif name in PATCHERS:
        record_patch(b, parts[0], name, arguments, keywords)
    elif name == "multiple" and b.text(parts[0]).endswith("patch.multiple"):
        record_patches(b, parts[-1], arguments, keywords)
    elif name == "__new__" and len(arguments) == 1 and b.text(parts[0]) == "object.__new__":
        return Typed(arguments[0], ())
    elif name == "dict" and 0 < len(keywords) < len(arguments):
        return union([result, standard("dict", ANYTHING, union(arguments[-len(keywords) :]))])
    return result


def _special_call(b: Lowering, node: Node, function: Expr, name_node: Node | None) -> Expr:
    called, written = bound(b, node), node.children[-1]
    if called == Bound("cast", Origin.STANDARD) and len(given := operands(written)) == 2:
        wanted = annotation(b, given[0])
        value = b.lower(given[1])
        b.call(node, name_node, function, (ANYTHING, value))
        b.add_stand_in(value, wanted)
        return wanted
    arguments, keywords = _arguments(b, written)
    result = b.call(node, name_node, function, arguments, keywords)
    if called.form == "cast" and len(arguments) == 2:
        return called.either(function, Typed(arguments[0], ()), result, modules=_TYPING)
    if called.form == "setattr" and len(arguments) == 3:
        assign_attribute(b, *arguments)
    elif type(function) is Member and function.name in PATCHERS:
        record_patch(b, node.children[0], function.name, arguments, keywords)
    special = _built_in(b, called.form, arguments)
    return result if special is None else called.either(function, special, result, modules=("builtins",))


def _built_in(b: Lowering, name: str, arguments: tuple[Expr, ...]) -> Expr | None:
    """Returns the result of a built-in function that no signature can describe, or None for any other."""
    if name == "super" and b.receiver is not None:
        owner = b.receiver.cls
        if not arguments or arguments[0] == b.value_of(owner.name):
            return Super(owner.index)
        return Past(Super(owner.index), Typed(arguments[0], ()))
    if name == "type" and len(arguments) == 1:
        return ClassOf(arguments[0])
    if name == "getattr" and len(arguments) > 1 and is_literal(arguments[1], "str"):
        attribute = arguments[1].text or HOLE
        return ANYTHING if HOLE in attribute else union([b.member(arguments[0], attribute), *arguments[2:]])
    return None


@on("keyword_argument", "list_splat", "dictionary_splat")
def _marked(b: Lowering, node: Node) -> Expr:
    return b.lower(node.children[-1])
