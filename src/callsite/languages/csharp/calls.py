"""C#'s calls, constructions and attributes."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import (
    ANYTHING,
    ClassOf,
    Element,
    Expected,
    Expr,
    Index,
    Literal,
    Local,
    Member,
    Name,
    Typed,
    Want,
    Wanted,
)
from callsite.facts.files import Use
from callsite.languages.class_based import CONSTRUCTOR, child, children
from callsite.languages.csharp.lowering import Lowering, on
from callsite.languages.csharp.operators import call_by_pattern
from callsite.languages.csharp.types import class_key, class_named, declared_type, token_of, type_arguments, type_of
from callsite.languages.syntax import field


def lower_as(b: Lowering, node: Node, wanted: Expr | None) -> Expr:
    """Lower an expression whose context wants a type. `new()`, `{ ... }` and lambdas take their type from it."""
    if wanted is None:
        return b.lower(node)
    if node.type == "implicit_object_creation_expression":
        return _construct(b, node, node.children[0], ClassOf(wanted), ())
    if node.type in ("initializer_expression", "collection_expression"):
        for each in children(node):
            is_one = each.type == "collection_element" and each.children[0].type == "expression_element"
            lower_as(b, each.children[0].children[0] if is_one else each, Element(wanted))
        return wanted
    value = b.lower(node)
    b.expect(value, wanted)
    return value


def call(
    b: Lowering, span: Node, token: Node | None, callee: Expr, arguments: Node | None, given: tuple[Expr, ...] = (),
    *, new: bool = False,
) -> Expr:  # fmt: skip
    values: list[Expr] = []
    keywords: list[str] = []
    inferred: dict[int, Local] = {}
    for argument in children(arguments):
        name, written = argument.child_by_field_name("name"), argument.children[-1]
        if name is None:
            keywords.clear()  # the named ones before it stand in their positions
        else:
            keywords.append(b.spelling(name))
        if written.type == "declaration_expression" and b.text(written.children[0]) == "var":
            inferred[len(values)] = slot = b.slot(ANYTHING)
            b.declare(b.spelling(written.children[-1]), slot, fixed=True)
            values.append(ANYTHING)
        elif written.type == "implicit_object_creation_expression":
            inferred[len(values)] = slot = b.slot(ANYTHING)
            lower_as(b, written, slot)
            values.append(ANYTHING)
        else:
            values.append(b.lower(written))
    result = b.call(span, token, callee, tuple(values), tuple(keywords), given, new=new)
    for position, slot in inferred.items():
        b.slots[slot.slot] = Expected(result, position)
    if not new and not (type(callee) is Member and callee.name == CONSTRUCTOR):
        return result
    named = [each.child_by_field_name("name") for each in children(arguments) if child(each, ":") is not None]
    made = callee.owner if type(callee) is Member and not new else result
    return b.set_by_keywords(made, [token for token in named if token is not None])


@on("invocation_expression")
def _call(b: Lowering, node: Node) -> Expr:
    function, arguments = node.children[0], node.children[-1]
    kind = function.type
    name = function.children[-1] if kind in ("member_access_expression", "member_binding_expression") else function
    if name.type not in ("identifier", "generic_name"):
        return call(b, node, None, b.lower(function), arguments)
    token = token_of(name)
    spelled = b.spelling(token)
    if name is not function:
        callee = b.extended(b.tested if kind == "member_binding_expression" else b.lower(function.children[0]), spelled)
    elif spelled == "nameof" and not _is_declared(b, spelled, node):
        b.lower(arguments)
        return Literal("String", b.text(arguments).strip("() \n").rpartition(".")[2])
    else:
        callee = b.name(spelled)
    return call(b, node, token, callee, arguments, type_arguments(b, name))


def _is_declared(b: Lowering, name: str, call: Node) -> bool:
    """Whether a local, or a member of a class around the call, has the name of a contextual keyword."""
    if b.scope.find(name) is not None:
        return True
    bodies = [declaration.parent for declaration in b.declarations_named(name, call)]
    return any(body is not None and body.start_byte <= call.start_byte < body.end_byte for body in bodies)


@on("object_creation_expression")
def _new(b: Lowering, node: Node) -> Expr:
    written = field(node, "type")
    if written.type.endswith(("identifier", "name")):
        cls = Wanted(class_named(b, written, None), Want.TYPE)
        return _construct(b, node, token_of(written), cls, type_arguments(b, written))
    return _construct(b, node, None, ClassOf(type_of(b, written)), ())


@on("implicit_object_creation_expression")
def _untyped_new(b: Lowering, node: Node) -> Expr:
    return _construct(b, node, node.children[0], ANYTHING, ())


def _construct(b: Lowering, node: Node, token: Node | None, cls: Expr, given: tuple[Expr, ...]) -> Expr:
    made = call(b, node, token, cls, child(node, "argument_list"), given, new=True)
    if (initializer := child(node, "initializer_expression")) is not None:
        made = b.slot(made)
        _initialize(b, initializer, made)
    return made


def _initialize(b: Lowering, node: Node, made: Expr) -> None:
    for each in children(node):
        if each.type != "assignment_expression":
            _add(b, each, made)
            continue
        left, right = each.children[0], each.children[-1]
        if left.type == "identifier":
            target = b.read_member(left, made, left, Use.WRITE)
        else:
            target = b.lower_against(made, left)
        if right.type == "initializer_expression":
            _initialize(b, right, target)
        else:
            lower_as(b, right, target)


def _add(b: Lowering, node: Node, collection: Expr) -> None:
    """Lower an element of a collection initializer, which calls `Add`."""
    if node.type == "initializer_expression":
        values = b.lower_all(node.named_children)
    else:
        values = (lower_as(b, node, Index(collection, ANYTHING)),)
    call_by_pattern(b, node, node.prev_sibling or node, collection, "Add", *values)


@on("with_expression")
def _with(b: Lowering, node: Node) -> Expr:
    copied = b.once(b.lower(node.children[0]))
    for each in children(node, "with_initializer"):
        lower_as(b, each.children[-1], b.read_member(each, copied, each.children[0], Use.WRITE))
    return copied


@on("attribute")
def _attribute(b: Lowering, node: Node) -> None:
    """Lower an attribute as a construction. Its class may be named with or without `Attribute`."""
    name, arguments = field(node, "name"), child(node, "attribute_argument_list")
    token = token_of(name)
    cls = class_named(b, name, None)
    if isinstance(cls, (Name, Member)) and not b.text(token).endswith("Attribute"):
        longer = b.spelling(token) + "Attribute" + class_key(b, name)[len(b.spelling(token)) :]
        cls = b.first_of(Name(longer, cls.scope) if type(cls) is Name else Member(cls.owner, longer), cls)
    call(b, node, token, Wanted(cls, Want.TYPE), arguments, type_arguments(b, name), new=True)
    for argument in children(arguments):
        if child(argument, "=") is not None and (key := argument.child_by_field_name("name")) is not None:
            b.read_member(key, b.slot(Typed(cls, ())), key, Use.WRITE)


@on("declaration_expression")
def _declaration(b: Lowering, node: Node) -> Expr:
    """Declare the local of `out Type name`."""
    wanted = declared_type(b, node.children[0]) or ANYTHING
    b.declare(b.spelling(node.children[-1]), wanted, fixed=True)
    return wanted


@on("argument")
def _argument(b: Lowering, node: Node) -> Expr:
    return b.lower(node.children[-1])
