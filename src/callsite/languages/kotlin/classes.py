"""Kotlin's classes, objects, constructors and type aliases."""

from __future__ import annotations

from functools import partial

from msgspec.structs import replace
from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import NOTHING, ClassOf, Defined, Expr, Member, Self, Typed, standard
from callsite.facts.files import Use
from callsite.languages.class_based import CONSTRUCTOR, child, children, instance_of
from callsite.languages.kotlin.calls import call
from callsite.languages.kotlin.functions import (
    declared,
    inside,
    make_visible,
    mark_annotations,
    modifiers,
    name_of,
    parameters,
)
from callsite.languages.kotlin.lowering import Lowering, on
from callsite.languages.kotlin.properties import add_accessors, initializing
from callsite.languages.kotlin.rules import COMPANION, INVOKED
from callsite.languages.kotlin.types import last_token, type_parameters, user_type, written_type
from callsite.languages.syntax import field

_BODIES = ("class_body", "enum_class_body")


@on("class_declaration", "object_declaration")
def _class(b: Lowering, node: Node) -> None:
    kind = Kind.INTERFACE if child(node, "interface") else Kind.ENUM if "enum" in modifiers(b, node) else Kind.CLASS
    made = declared(b, kind, node, field(node, "name"), child(node, *_BODIES))
    make_visible(b, made, b.owner)
    _inside(b, made, node)
    if node.type == "object_declaration":
        _hold(b, made, "INSTANCE", made)
        _lend_invoke(b, made, made)


@on("companion_object")
def _companion(b: Lowering, node: Node) -> None:
    cls, name = b.owner, node.child_by_field_name("name")
    made = b.define(
        Kind.CLASS, "Companion" if name is None else b.spelling(name), node, name or child(node, "companion"),
        flags=Flag.EXPORTED, signature=b.header(node, child(node, *_BODIES)),
    )  # fmt: skip
    mark_annotations(b, made, node)
    b.add_member(cls, made)
    _hold(b, cls, COMPANION, made)
    receivers, b.receivers = b.receivers, b.receivers[:-1]  # it has no instance of its class
    _inside(b, made, node)
    b.receivers = receivers
    _lend_invoke(b, made, cls)
    # Java finds its constants, and what is marked `@JvmStatic`, on the class.
    for each in children(child(node, "class_body")):
        if modifiers(b, each) & {"JvmStatic", "JvmField", "const"}:
            key = b.spelling(name_of(child(each, "variable_declaration") or each))
            for index in (made.members or {}).get(key, ()):
                if index not in (cls.members or {}).get(key, ()):
                    b.add_member(cls, b.definitions[index])


def _lend_invoke(b: Lowering, holder: Definition, cls: Definition) -> None:
    """Let `Name(...)` call an object's `invoke`. A class's own constructor competes, and is no target of that site."""
    functions = (holder.members or {}).get("invoke", ())
    for index in functions:
        b.add_member(cls, b.definitions[index], INVOKED)
    for index in (cls.members or {}).get(CONSTRUCTOR, ()) if functions else ():
        if not b.definitions[index].flags & Flag.PRIVATE:
            rival = b.define(Kind.METHOD, "invoke", parent=cls, flags=Flag.IMPLIED)
            rival.parameters = b.definitions[index].parameters
            b.add_member(cls, rival, INVOKED)


def _hold(b: Lowering, cls: Definition, name: str, held: Definition) -> None:
    holder = b.define(Kind.FIELD, name, parent=cls, flags=Flag.STATIC | Flag.IMPLIED)
    holder.type, holder.implied_by = instance_of(held), held.index
    b.add_member(cls, holder)


@on("object_literal")
def _object(b: Lowering, node: Node) -> Expr:
    made = b.anonymous(Kind.CLASS, node, child(node, *_BODIES))
    _inside(b, made, node)
    return b.slot(instance_of(made))


def _inside(b: Lowering, cls: Definition, node: Node) -> None:
    body, initial, around = child(node, *_BODIES), b.initial, b.scope.container
    b.enter_inside(cls)
    b.initial = {}
    type_parameters(b, node)
    b.lower(child(node, "modifiers"))
    has_companion = child(body, "companion_object") is not None
    with b.receiving("", Member(b.this(), COMPANION) if has_companion else None):
        passed = _primary_constructor(b, cls, node)
        _bases(b, cls, node, passed, around)
        if cls.kind == Kind.ENUM:
            _add_enum_members(b, cls)
        with (
            b.receiving("", ClassOf(b.this()) if cls.bases else None, is_scope=False),  # its bases' companions
            b.receiving(cls.name, Self(cls.index), is_scope=False),
        ):
            b.lower_members(body)
    b.initial = initial
    b.leave()


def _add_enum_members(b: Lowering, cls: Definition) -> None:
    own = instance_of(cls)
    b.add_base(cls, standard("Enum", own), "Enum")
    b.implied(cls, cls, "values", standard("Array", own), flags=Flag.STATIC)
    b.implied(cls, cls, "getEntries", standard("List", own), flags=Flag.STATIC)
    b.implied(cls, cls, "valueOf", own, standard("String"), flags=Flag.STATIC)


def _primary_constructor(b: Lowering, cls: Definition, node: Node) -> dict[str, Expr]:
    """Define a class's primary constructor and its properties. Returns the value of each parameter, by name."""
    written = child(node, "primary_constructor")
    if written is None:
        return {}
    b.lower(child(written, "modifiers"))
    constructor, passed = b.implied(cls, cls, CONSTRUCTOR, None, flags=Flag.CONSTRUCTOR), {}
    constructor.flags |= Flag.PRIVATE if "private" in modifiers(b, written) else 0
    is_data = "data" in modifiers(b, node)
    b.open_block()
    for each, parameter, value in parameters(b, child(written, "class_parameters")):
        constructor.parameters += (parameter,)
        if child(each, "val", "var") is None:
            passed[parameter.name] = b.initial[parameter.name] = value
            b.declare_local(parameter.name, value, is_callable=type(value) is Defined)
            b.add_keyword(cls, parameter.name, None)
            continue
        made = declared(b, Kind.PROPERTY, each, name_of(each), child(each, "="))
        made.flags |= 0 if made.flags & Flag.PRIVATE else Flag.EXPORTED
        made.type, passed[made.name] = value, Defined(made.index)
        b.add_member(cls, made)
        b.add_keyword(cls, made.name, made)
        b.bind_local(made)
        add_accessors(b, made, cls, is_variable=child(each, "var") is not None)
        if is_data:
            b.add_operator(b.implied(cls, made, f"component{len(passed)}", value))
    b.close_block()
    if is_data:
        copy = b.implied(cls, cls, "copy", b.this())
        copy.parameters = tuple(replace(each, default=NOTHING) for each in constructor.parameters)
    return passed


def _bases(b: Lowering, cls: Definition, node: Node, passed: dict[str, Expr], around: int) -> None:
    """Lower the supertypes. Their names are looked up in `around`, the class's own scope being made from them."""

    def base(written: Node, use: int) -> tuple[Expr, str]:
        inside, b.scope.container = b.scope.container, around
        made = user_type(b, written, use) if written.type == "user_type" else b.lower(written)
        b.scope.container = inside
        return made, b.spelling(last_token(written))

    b.open_block()
    for name, value in passed.items():
        b.declare(name, value, fixed=True).names_definition = type(value) is Defined and name not in b.initial
    for each in children(child(node, "delegation_specifiers"), "delegation_specifier"):
        form = children(each)[-1]
        is_class = form.type == "constructor_invocation"
        written = form.children[0] if is_class or form.type == "explicit_delegation" else form
        use = Use.EXTENDS if is_class or cls.kind == Kind.INTERFACE else Use.IMPLEMENTS
        inherited = b.inherit(cls, partial(base, written, use))
        if is_class and type(inherited) is Typed:
            call(b, form, None, inherited.name, [form], inherited.arguments, new=True)
        elif form.type == "explicit_delegation":
            b.lower(form.children[-1])
    b.close_block()


@on("enum_entry")
def _enum_entry(b: Lowering, node: Node) -> None:
    enum, body = b.owner, child(node, "class_body")
    made = declared(b, Kind.FIELD, node, name_of(node), body, Flag.STATIC)
    made.type = instance_of(enum)
    b.add_member(enum, made)
    b.lower(child(node, "modifiers"))
    call(b, node, None, Defined(enum.index), [node], new=True)
    if body is not None:
        own = b.anonymous(Kind.CLASS, body, body)
        b.add_base(own, made.type, enum.name)
        b.enter(own)
        with b.receiving(made.name, b.this(), is_scope=False):
            b.lower_members(body)
        b.leave()


@on("secondary_constructor")
def _constructor(b: Lowering, node: Node) -> None:
    flags = Flag.CONSTRUCTOR
    made = declared(b, Kind.METHOD, node, child(node, "constructor") or node, child(node, ":", "block"), flags)
    b.add_member(b.owner, made, CONSTRUCTOR)
    inside(b, made, node)
    for parameter in made.parameters:
        b.doubt_keyword(b.owner, parameter.name)


@on("constructor_delegation_call")
def _delegation(b: Lowering, node: Node) -> None:
    token = node.children[0]
    call(b, node, token, Member(b.this() if token.type == "this" else b.base(), CONSTRUCTOR), [node])


@on("anonymous_initializer")
def _initializer(b: Lowering, node: Node) -> None:
    with initializing(b):
        b.lower(child(node, "block"))


@on("type_alias")
def _type_alias(b: Lowering, node: Node) -> None:
    made = declared(b, Kind.TYPE, node, field(node, "type"), None)
    make_visible(b, made, b.owner)
    b.enter(made)
    type_parameters(b, node)
    made.target = written_type(b, node)
    b.leave()
