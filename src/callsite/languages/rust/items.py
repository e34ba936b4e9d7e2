"""Rust's functions, data types, traits and `impl` blocks."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import BORROWS, Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import ANYTHING, Defined, Expr, Member, Self, Standard, Typed, standard
from callsite.facts.files import TRAIT_MEMBERS, Use
from callsite.languages.rust.attributes import attribute_calls, attribute_value, decorators_in, lower_each
from callsite.languages.rust.control import parameter
from callsite.languages.rust.expressions import UNIT
from callsite.languages.rust.format_strings import STRINGS, record_names
from callsite.languages.rust.linking import link
from callsite.languages.rust.lowering import Lowering, on
from callsite.languages.rust.operators import publish_operators
from callsite.languages.rust.patterns import VIEW
from callsite.languages.rust.types import all_of, bounds_of, generics, impl_name, last_token, type_of
from callsite.languages.syntax import field, operands

# The stubs give these traits a type parameter in place of this associated type.
_AS_ARGUMENT = {"Iterator": "Item", "IntoIterator": "Item", "Future": "Output"}
_DERIVED_WITHOUT_IMPORT = {"Debug": "fmt", "Hash": "hash"}
_MESSAGE_ATTRIBUTES = frozenset({"error", "display"})
_MEMBER_OWNERS = (Kind.INTERFACE, Kind.EXTENSION)


def _add(b: Lowering, item: Definition) -> Definition:
    """Add an item to what holds it. Only the items of a trait, or of an `impl` of one, take part in overriding."""
    if b.owner.kind not in _MEMBER_OWNERS:
        b.add_member(b.holder, item)
        return item
    if b.owner.kind == Kind.EXTENSION and not b.owner.bases:
        item.flags |= Flag.PRIVATE
    else:
        item.flags |= b.owner.flags & Flag.EXPORTED
    if b.owner.kind == Kind.INTERFACE:
        b.publish(TRAIT_MEMBERS, item.name, item)
    b.add_member(b.owner, item)
    return item


@on("function_item", "function_signature_item")
def _function(b: Lowering, node: Node) -> None:
    is_method, body = b.owner.kind in _MEMBER_OWNERS, node.child_by_field_name("body")
    flags = (Flag.STATIC | (Flag.ABSTRACT if body is None else 0)) if is_method else 0
    function = _add(b, b.item(Kind.METHOD if is_method else Kind.FUNCTION, node, flags))
    link(b, function, node)
    b.enter(function)
    generics(b, node)
    is_conditional = False  # some builds lack a parameter, so those from there on have no fixed position
    for written in operands(field(node, "parameters")):
        if written.type == "self_parameter":
            receiver = Parameter("self", Passing.POSITION, None, None, marks=_borrow(written))
            b.add_parameter(receiver, written.children[-1].start_byte)
            b.declare("self", b.self_type, fixed=True)
        elif written.type == "parameter":
            parameter(b, written, is_optional=is_conditional)
        elif written.type == "variadic_parameter":
            b.add_parameter(Parameter("_", Passing.REST, None, None), written.start_byte)
        elif written.type == "attribute_item":
            is_conditional |= b.text(written).startswith("#[cfg")
    if function.parameters and function.parameters[0].name == "self":
        function.flags = function.flags & ~Flag.STATIC | Flag.RECEIVER
    result = node.child_by_field_name("return_type")
    function.type = UNIT if result is None else type_of(b, result)
    if any(child.type == "function_modifiers" and "async" in b.text(child) for child in node.children[:2]):
        function.type = standard("Future", function.type)
    outer, b.returns = b.returns, []
    b.lower(body)
    b.returns = outer
    b.leave()


def _borrow(receiver: Node) -> str:
    by_value, shared, mutable = BORROWS
    if receiver.children[0].type != "&":
        return by_value
    return mutable if receiver.children[-2].type == "mutable_specifier" else shared


@on("const_item", "static_item")
def _constant(b: Lowering, node: Node) -> None:
    is_member, given = b.owner.kind in _MEMBER_OWNERS, node.child_by_field_name("value")
    made = _add(b, b.item(Kind.FIELD if is_member else Kind.VARIABLE, node, Flag.STATIC if is_member else 0, given))
    link(b, made, node)
    made.type = type_of(b, node.child_by_field_name("type"))
    b.lower(given)


@on("type_item", "associated_type")
def _alias(b: Lowering, node: Node) -> None:
    made = _add(b, b.item(Kind.TYPE, node))
    b.enter(made)
    generics(b, node)
    written = node.child_by_field_name("type")
    made.target = type_of(b, written or node.child_by_field_name("bounds"))
    b.leave()
    if written is not None and b.owner.kind not in _MEMBER_OWNERS:
        b.publish_alias(made, _type_name(b, written))


@on("struct_item", "union_item", "enum_item")
def _data_type(b: Lowering, node: Node) -> None:
    is_enum, body = node.type == "enum_item", node.child_by_field_name("body")
    made = _add(b, b.item(Kind.ENUM if is_enum else Kind.CLASS, node))
    outer, b.self_type = b.self_type, Self(made.index)
    b.enter(made)
    _derives(b)
    generics(b, node)
    if body is not None and is_enum:
        lower_each(b, operands(body), lambda variant: _variant(b, made, variant))
    elif body is not None:
        _fields(b, made, body)
        _fields_in_messages(b, made)
    b.leave()
    b.self_type = outer


def _derives(b: Lowering) -> None:
    for attribute in b.attributes:
        parts = operands(attribute)[0].children
        if len(parts) == 2 and b.text(parts[0]) == "derive":
            tokens = parts[1].children
            for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
                if token.type == "identifier" and "::" not in (before.type, after.type):
                    b.site(Use.IMPLEMENTS, _derived(b, b.text(token)), token, token)


def _derived(b: Lowering, name: str) -> Expr:
    module = _DERIVED_WITHOUT_IMPORT.get(name)
    return Member(Member(Standard("std"), module), name) if module else b.type_name(name)


def _fields(b: Lowering, owner: Definition, body: Node) -> None:
    declared = []
    if body.type == "ordered_field_declaration_list":
        for position, written in enumerate(body.children_by_field_name("type")):
            declared.append((str(position), type_of(b, written)))
            b.hidden_field(owner, *declared[-1])
    for part in operands(body):
        if part.type == "attribute_item" and body.type == "field_declaration_list":
            b.decorators += decorators_in(b, part)
        elif part.type == "field_declaration":
            made = b.item(Kind.FIELD, part, Flag.PRIVATE)
            made.type = type_of(b, part.child_by_field_name("type"))
            b.add_member(owner, made)
            declared.append((made.name, made.type))
    if owner.type_parameters:
        _generic_members(b, owner, declared)


def _own_type(owner: Definition) -> Expr:
    return Typed(Defined(owner.index), tuple(Typed(Defined(own), ()) for own in owner.type_parameters))


def _generic_members(b: Lowering, owner: Definition, fields: list[tuple[str, Expr]]) -> None:
    """Add the hidden functions that infer a struct's type arguments, from its fields or from a pattern's subject."""
    constructor = b.define(Kind.METHOD, "<new>", flags=Flag.CONSTRUCTOR | Flag.PRIVATE)
    constructor.parameters = tuple(Parameter(name, Passing.EITHER, declared, ANYTHING) for name, declared in fields)
    view = b.define(Kind.METHOD, VIEW, flags=Flag.STATIC | Flag.PRIVATE)
    view.type_parameters, view.type = owner.type_parameters, _own_type(owner)
    view.parameters = (Parameter("subject", Passing.POSITION, owner.bases[0] if owner.bases else view.type, None),)
    b.add_member(owner, constructor)
    b.add_member(owner, view)


def _variant(b: Lowering, enum: Definition, node: Node) -> None:
    if node.type != "enum_variant":
        return
    body = node.child_by_field_name("body")
    made = b.item(Kind.FIELD if body is None else Kind.CLASS, node, Flag.STATIC | (enum.flags & Flag.EXPORTED))
    b.add_member(enum, made)
    made.decorators = attribute_calls(b)
    b.lower(node.child_by_field_name("value"))
    if body is None:
        made.type = Typed(Defined(enum.index), ())
        return
    made.type_parameters = enum.type_parameters
    made.bases = (_own_type(enum),)
    outer, b.self_type = b.self_type, made.bases[0]
    b.enter(made)
    _fields(b, made, body)
    _fields_in_messages(b, made)
    b.leave()
    b.self_type = outer


def _fields_in_messages(b: Lowering, owner: Definition) -> None:
    """Record the names in `#[error("no {key}")]`, which a derive formats with the fields in scope."""

    def meaning(name: str) -> Expr | None:
        return Member(Typed(Defined(owner.index), ()), name) if name in (owner.members or ()) else None

    for attribute in b.attributes:
        parts = operands(attribute)[0].children
        if len(parts) == 2 and b.text(parts[0]) in _MESSAGE_ATTRIBUTES:
            for string in [token for token in parts[1].children if token.type in STRINGS][:1]:
                record_names(b, string, meaning)


@on("trait_item")
def _trait(b: Lowering, node: Node) -> None:
    is_complete = b.is_stub and attribute_value(b, "partial") is None
    made = _add(b, b.item(Kind.INTERFACE, node, Flag.ABSTRACT if is_complete else 0))
    outer, b.self_type = b.self_type, Self(made.index)
    b.enter(made)
    generics(b, node)
    for bound in bounds_of(node):
        if (token := last_token(bound)).type == "type_identifier":
            b.add_base(made, type_of(b, bound, Use.EXTENDS), b.text(token))
        else:
            all_of(b, [bound])
    lower_each(b, operands(field(node, "body")))
    b.leave()
    b.self_type = outer


@on("impl_item")
def _impl(b: Lowering, node: Node) -> None:
    written, trait, body = field(node, "type"), node.child_by_field_name("trait"), node.child_by_field_name("body")
    extension = b.define(Kind.EXTENSION, _extended_name(b, node), flags=Flag.EXPORTED)
    b.enter(extension)
    generics(b, node)
    extension.extended = type_of(b, written)
    outer, b.self_type = b.self_type, Self(extension.index)
    if trait is not None and not any(child.type == "!" for child in node.children):
        _implement(b, extension, trait, body)
    if body is not None:
        lower_each(b, operands(body))
    if trait is not None and not b.is_stub:
        _group_by_trait(b, extension, b.text(last_token(trait)))
    b.leave()
    b.self_type = outer


def _group_by_trait(b: Lowering, extension: Definition, trait: str) -> None:
    """Let a path or an operator that means one trait's method find it, whatever else has its name."""
    group = b.define(Kind.NAMESPACE, impl_name(trait))
    group.members = dict(extension.members or {})
    publish_operators(b, trait, group)
    b.add_member(extension, group)


def _type_name(b: Lowering, written: Node) -> str:
    token = last_token(written)
    return {"array_type": "slice", "tuple_type": "tuple", "unit_type": "tuple"}.get(token.type) or b.identifier(token)


def _extended_name(b: Lowering, node: Node) -> str:
    name = _type_name(b, field(node, "type"))
    written = node.child_by_field_name("type_parameters")
    parameters = [part.child_by_field_name("name") for part in operands(written)] if written is not None else []
    return "*" if not name.isidentifier() or any(own and b.text(own) == name for own in parameters) else name


def _implement(b: Lowering, extension: Definition, trait: Node, body: Node | None) -> None:
    token, base = last_token(trait), type_of(b, trait, None)
    if type(base) is not Typed:
        return
    b.site(Use.IMPLEMENTS, base.name, token, trait).extension = extension.index
    associated = _AS_ARGUMENT.get(b.text(token))
    if associated and body is not None:
        for item in operands(body):
            if item.type == "type_item" and b.text(field(item, "name")) == associated:
                recorded = len(b.sites)
                base = Typed(base.name, (type_of(b, item.child_by_field_name("type")),))
                del b.sites[recorded:]  # they are recorded when the item itself is lowered
    b.add_base(extension, base, b.text(token))
