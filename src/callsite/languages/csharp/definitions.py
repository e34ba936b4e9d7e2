"""C#'s classes, structs, records, enums and delegates."""

from __future__ import annotations

from functools import partial

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import Defined, Expr, Member, Name, Super, standard
from callsite.facts.files import Use
from callsite.languages.class_based import CONSTRUCTOR, child, children, instance_of
from callsite.languages.csharp.calls import call
from callsite.languages.csharp.lowering import Lowering, on
from callsite.languages.csharp.members import attributes, declared, mark_attributes, parameters, written_parameters
from callsite.languages.csharp.rules import STUB_PATH
from callsite.languages.csharp.types import arity, token_of, type_of, type_parameters, with_arity
from callsite.languages.syntax import field

_KINDS = {
    "class_declaration": Kind.CLASS,
    "struct_declaration": Kind.CLASS,
    "record_declaration": Kind.CLASS,
    "interface_declaration": Kind.INTERFACE,
    "enum_declaration": Kind.ENUM,
}


def _enter_type(b: Lowering, kind: str, node: Node) -> Definition:
    made = declared(b, kind, node, field(node, "name"), node.child_by_field_name("body"))
    key = with_arity(made.name, arity(node))
    if b.enclosing_class() is None and b.path != STUB_PATH:
        b.publish(b.namespace, key, made)  # and no member of the file, since other parts of it may be elsewhere
    else:
        b.add_member(b.owner, made, key)
    b.enter(made)
    type_parameters(b, node)
    attributes(b, node)
    return made


@on(*_KINDS)
def _class(b: Lowering, node: Node) -> None:
    made = _enter_type(b, _KINDS[node.type], node)
    if (primary := child(node, "parameter_list")) is not None:
        _primary_constructor(b, made, primary, is_record=node.type == "record_declaration")
    if made.kind == Kind.ENUM:
        b.add_base(made, standard("Enum"), "Enum")
    else:
        _bases(b, made, child(node, "base_list"))
    b.lower_members(node.child_by_field_name("body"))
    b.leave()
    if any(b.text(each) == "partial" for each in children(node, "modifier")):
        b.share_part(made, Name(with_arity(made.name, arity(node)), b.scope.container))


def _bases(b: Lowering, subclass: Definition, node: Node | None) -> None:
    def base(written: Node, position: int) -> tuple[Expr, str]:
        name = b.spelling(token_of(written))
        # Only the first can be a class, and only its name says whether it is.
        is_interface = position > 0 or (name[:1] == "I" and name[1:2].isupper())
        return type_of(
            b, written, Use.IMPLEMENTS if is_interface and subclass.kind == Kind.CLASS else Use.EXTENDS
        ), name

    for position, each in enumerate(children(node)):
        if each.type != "argument_list":
            b.inherit(
                subclass,
                partial(
                    base,
                    each.child_by_field_name("type") or each if each.type.startswith("primary") else each,
                    position,
                ),
            )
        if (arguments := each if each.type == "argument_list" else child(each, "argument_list")) is not None:
            call(b, each, None, Member(Super(subclass.index), CONSTRUCTOR), arguments)


def _primary_constructor(b: Lowering, cls: Definition, node: Node, *, is_record: bool) -> None:
    constructor = b.implied(cls, cls, CONSTRUCTOR, None, flags=Flag.CONSTRUCTOR)
    for span, token, parameter, value in written_parameters(b, node):
        constructor.parameters += (parameter,)
        if is_record:
            made = b.symbol(Kind.PROPERTY, span, token, Flag.EXPORTED)
            made.type = value
            mark_attributes(b, made, span)
            b.add_member(cls, made)
            b.add_keyword(cls, made.name, made)
        elif value is not None:
            b.declare(parameter.name, value, fixed=True)
    if is_record:
        deconstruct = b.define(Kind.METHOD, "Deconstruct", parent=cls, flags=Flag.IMPLIED)
        deconstruct.parameters = constructor.parameters
        b.add_member(cls, deconstruct)


@on("enum_member_declaration")
def _enum_member(b: Lowering, node: Node) -> None:
    made = b.symbol(Kind.FIELD, node, field(node, "name"), Flag.STATIC | Flag.EXPORTED)
    made.type = instance_of(b.owner)
    b.add_member(b.owner, made)
    mark_attributes(b, made, node)
    attributes(b, node)
    b.lower(node.child_by_field_name("value"))


@on("delegate_declaration")
def _delegate(b: Lowering, node: Node) -> None:
    made = _enter_type(b, Kind.TYPE, node)
    signature = b.define(Kind.FUNCTION, "<type>")
    b.enter(signature)
    signature.type = type_of(b, field(node, "type"))
    parameters(b, field(node, "parameters"))
    b.leave()
    made.target = Defined(signature.index)
    b.leave()
