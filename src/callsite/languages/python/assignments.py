"""Python's assignments, those that define a type or list the exports included."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import ANNOTATED_ALIASES, Kind
from callsite.facts.expressions import ANYTHING, NOTHING, Expr, Name, Self, union
from callsite.facts.files import Use
from callsite.languages.python.annotations import ALIAS_FORMS, annotation
from callsite.languages.python.calls import callee
from callsite.languages.python.definitions import type_parameters
from callsite.languages.python.expressions import operate
from callsite.languages.python.lowering import Lowering, last_name, on
from callsite.languages.python.special_forms import bound
from callsite.languages.python.targets import bind_target
from callsite.languages.python.updates import update
from callsite.languages.syntax import operands

_CONTAINERS = frozenset({
    "Type", "Tuple", "List", "Dict", "Set", "FrozenSet", "Sequence", "Mapping", "MutableMapping", "Iterable",
    "Iterator", "Generator", "Awaitable", "Coroutine", "AsyncIterator", "AsyncIterable",
})  # fmt: skip


@on("assignment")
def _assignment(b: Lowering, node: Node) -> Expr:
    left, right, written = node.children[0], node.child_by_field_name("right"), node.child_by_field_name("type")
    if right is not None and not b.in_function and left.type == "identifier":
        if right.type == "call" and bound(b, right).form in ("TypeVar", "ParamSpec", "TypeVarTuple"):
            return _type_variable(b, left, right)
        if right.type == "call" and bound(b, right).form == "TypeAliasType" and len(operands(right.children[-1])) > 1:
            return _called_alias(b, node, left, right)
        if _is_alias(b, written, right):
            annotation(b, written)
            return _alias(b, node, left, None, right)
        if b.text(left) == "__all__":
            _list_exports(b, right)
        elif right.type in ("identifier", "attribute"):
            b.renamed.add(b.text(left))
    metadata: list[Expr] = []
    declared = _declared_type(b, written, metadata)
    value = b.lower(right) if right is not None else NOTHING
    if declared is not None:
        b.expect(value, declared)
    if right is not None and b.owner.kind == Kind.CLASS and right.type == "attribute":
        b.borrow(value, right, Self(b.owner.index))
    bind_target(b, left, value, node, declared)
    if metadata and (field := b.member_of(b.owner, b.text(left), (Kind.FIELD,))) is not None:
        field.metadata = tuple(metadata)
    return value


def _is_alias(b: Lowering, annotated: Node | None, right: Node) -> bool:
    if annotated is not None:
        return bound(b, annotated.child(0)).form == "TypeAlias"
    return b.owner is b.module and _is_type(b, right)


def _declared_type(b: Lowering, annotated: Node | None, metadata: list[Expr]) -> Expr | None:
    """Returns the annotated type. A bare `Final` or `ClassVar` gives None, and leaves it to be inferred."""
    if annotated is None:
        return None
    declared = annotation(b, annotated, Use.TYPE, metadata)
    return None if bound(b, annotated.child(0)).form in ("Final", "ClassVar") else declared


@on("augmented_assignment")
def _augmented(b: Lowering, node: Node) -> None:
    left, right = node.children[0], node.children[-1]
    old, value, name, operator = b.lower(left), b.lower(right), b.text(left), node.children[1].type
    if name == "__all__":
        _list_exports(b, right)
    elif left.type == "identifier" and b.in_function and name not in b.outer_names:
        b.declare(name, operate(b, old, operator, value))
    elif right.type in ("tuple", "list", "set", "dictionary"):
        b.write(old, value, Kind.ADDITION)
    else:
        update(b, left, old, operator, value)


def _type_variable(b: Lowering, name: Node, call: Node) -> Expr:
    variable = b.define(Kind.TYPE_PARAMETER, b.text(name))
    b.add_member(b.owner, variable)
    function, token = callee(b, call.children[0])
    b.call(call, token, function, (ANYTHING,))
    bounds = []
    for argument in operands(call.children[-1])[1:]:
        keyword = b.text(argument.children[0]) if argument.type == "keyword_argument" else None
        if keyword is None or keyword == "bound":
            bounds.append(annotation(b, argument.children[-1] if keyword else argument))
        elif keyword == "default":
            variable.default = annotation(b, argument.children[-1])
    variable.bound = union(bounds) if bounds else None
    return ANYTHING


def _alias(b: Lowering, node: Node, name: Node, parameters: Node | None, right: Node) -> Expr:
    alias = b.define(Kind.TYPE, b.text(name), node, name, signature=b.header(node))
    b.bind(alias)
    b.enter(alias)
    type_parameters(b, parameters)
    metadata: list[Expr] = []
    alias.target = annotation(b, right, Use.TYPE, metadata)
    if metadata:
        alias.metadata = tuple(metadata)
        b.publish_namespace(ANNOTATED_ALIASES)
    b.leave()
    return ANYTHING


def _called_alias(b: Lowering, node: Node, name: Node, call: Node) -> Expr:
    """Lower `TypeAliasType("Name", target, type_params=...)`, which is what a `type` statement does."""
    function, token = callee(b, call.children[0])
    b.call(call, token, function, (ANYTHING,))
    _, target, *options = operands(call.children[-1])
    listed = [each for option in options for each in operands(option.children[-1]) if each.type == "identifier"]
    variables = [b.member_of(b.owner, b.text(each), (Kind.TYPE_PARAMETER,)) for each in listed]
    _alias(b, node, name, None, target.children[-1] if target.type == "keyword_argument" else target)
    if all(variables) and (alias := b.member_of(b.owner, b.text(name), (Kind.TYPE,))) is not None:
        alias.type_parameters = tuple(each.index for each in variables if each is not None)
    return ANYTHING


def _is_type(b: Lowering, node: Node) -> bool:
    if node.type == "subscript":
        name = bound(b, node.child(0)).form
        return name in ALIAS_FORMS or name in _CONTAINERS
    if node.type == "binary_operator" and node.children[1].type == "|":
        sides = operands(node)
        return all(side.type == "none" or _is_type(b, side) or _is_class_name(last_name(b, side)) for side in sides)
    return False


def _is_class_name(name: str) -> bool:
    return (name[:1].isupper() and not name.isupper()) or name in ("str", "bytes", "int", "float", "bool")


@on("type_alias_statement")
def _type_alias(b: Lowering, node: Node) -> None:
    left, right = (side.named_children[0] for side in operands(node))
    if left.type == "identifier":
        _alias(b, node, left, None, right)
    elif left.type == "generic_type":
        _alias(b, node, left.children[0], left.children[-1], right)
    else:  # the grammar reads `if c: type(x).y = 1` as an alias
        b.lower(right)
        b.lower(left)


def _list_exports(b: Lowering, names: Node) -> None:
    """Record the strings in `__all__`. They are sites, since they must follow a rename."""
    if b.listed is None:
        b.listed = set()
    if names.type == "string" and names.child_count == 3:
        content = names.children[1]
        b.listed.add(b.text(content))
        b.site(Use.READ, Name(b.text(content), 0), content, content)
    elif names.type in ("list", "tuple", "expression_list", "binary_operator", "parenthesized_expression"):
        for part in operands(names):
            _list_exports(b, part)
    else:
        b.lists_more = True
