"""Ruby's classes and modules. Each `class` is one part of a whole, whose full name is a namespace of constants."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Call,
    Expr,
    IfDefined,
    Member,
    Namespace,
    Standard,
    Super,
    Typed,
    Want,
    Wanted,
)
from callsite.facts.files import Use
from callsite.languages.class_based import child, children
from callsite.languages.ruby.constants import constant, last_token, place_of
from callsite.languages.ruby.lowering import CONSTANTS, OBJECT, Context, Lowering, on
from callsite.languages.ruby.macros import add_attribute, declare_attributes, extend_with
from callsite.languages.ruby.signatures import class_signature
from callsite.languages.syntax import field

_CORE = frozenset({
    "Object", "String", "Symbol", "Integer", "Float", "Array", "Hash", "Set", "Range", "Regexp", "Proc", "Enumerable",
    "Comparable", "Struct",
})  # fmt: skip
"""The classes of the stub. A file that names one of them adds to it."""
_MAKERS = frozenset({("Struct", "new"), ("Data", "define"), ("Class", "new"), ("Module", "new")})


@on("class", "module")
def _class(b: Lowering, node: Node) -> None:
    written = child(node, "superclass")
    define_class(b, node, field(node, "name"), written and written.children[-1], node.child_by_field_name("body"))


def makes_class(b: Lowering, node: Node) -> bool:
    """Whether a call makes a class, as `Struct.new(...)` does."""
    receiver, method = node.child_by_field_name("receiver"), node.child_by_field_name("method")
    return receiver is not None and method is not None and (b.text(receiver), b.text(method)) in _MAKERS


def define_class(b: Lowering, node: Node, name: Node, parent: Node | None, body: Node | None) -> None:
    namespace, token = place_of(b, name), last_token(name)
    made = b.symbol(Kind.CLASS, node, token, Flag.EXPORTED, body)
    whole: Expr = Member(Namespace(namespace), made.name)
    if b.is_stub:
        b.add_member(b.module, made)
    elif not namespace and made.name in _CORE:
        whole = Standard(made.name)
    else:
        b.publish(namespace, made.name, made)
    outer = b.nesting, b.type_variables
    b.enter_closed(made)
    b.type_variables = {}
    class_signature(b, node.start_point[0])
    with b.within(Context(b.receiver_in(made, is_static=True), made, on_class=True)):
        if parent is not None:
            _add_superclass(b, made, parent)
        _open_namespace(b, made, f"{namespace}::{made.name}".removeprefix("::"))
        declare_attributes(b, body)
        b.lower_members(body)
    b.leave()
    b.nesting, b.type_variables = outer
    if b.is_stub:
        made.bases += () if made.name == "Object" else (OBJECT,)
        return
    if made.index in b.computed_writers:
        for member in made.members or ():
            if (held := b.member_of(made, member, (Kind.FIELD,))) is not None and held.is_symbol:
                b.add_value(held, ANYTHING)
    _wrap_in_prepended(b, made)
    b.share_part(made, whole)
    if made.name == "ClassMethods" and b.context.cls is not None:  # by convention, its includers extend it
        extend_with(b, b.context.cls, Typed(whole, ()))


def _wrap_in_prepended(b: Lowering, cls: Definition) -> None:
    """A call of a method first runs its namesake in a prepended module, which may go on to it with `super`."""
    for mixin in b.prepended.get(cls.index, ()):
        for name, indexes in list((cls.members or {}).items()):
            members = [b.definitions[index] for index in indexes]
            if any(each.kind == Kind.METHOD and not each.flags & Flag.STATIC for each in members):
                wrapper = Wanted(Member(mixin, name), Want.CALLEE)
                b.alias(name, IfDefined(wrapper, wrapper, NOTHING), cls)


def _open_namespace(b: Lowering, cls: Definition, full_name: str) -> None:
    """Make constants be looked up in the classes that are open, then in the ancestors of the innermost."""
    if not b.is_stub:
        b.nesting = (full_name, *b.nesting)
        b.publish_namespace(full_name)
        cls.wildcards = (Namespace(full_name),)
        scope = b.define(Kind.NAMESPACE, f"<{full_name}>", parent=b.module)
        scope.wildcards = (*[Namespace(each) for each in b.nesting], Super(cls.index))
        b.scope.container = scope.index


def _add_superclass(b: Lowering, cls: Definition, node: Node) -> None:
    if makes_class(b, node):
        given = children(node.child_by_field_name("arguments"))
        for name in (each for each in given if each.type == "simple_symbol"):
            add_attribute(b, node, name, reads=True, writes=True)
            b.add_keyword(cls, b.spelling(name), b.field_of(cls, node, name, is_static=False))
        maker = field(node, "receiver")
        node = given[0] if b.text(maker) == "Class" and given else maker
        if b.text(node) in ("Class", "Module"):
            return
    if node.type not in ("constant", "scope_resolution"):
        made = b.lower(node)
        cls.bases += (Typed(made, ()) if type(made) is Call else ANYTHING,)
        return
    base = Typed(constant(b, node, Use.EXTENDS), ())
    b.add_base(cls, base, b.text(last_token(node)))
    if b.text(node).endswith(("Test", "TestCase")):
        cls.flags |= Flag.TEST


@on("singleton_class")
def _singleton_class(b: Lowering, node: Node) -> None:
    value, body, cls = field(node, "value"), node.child_by_field_name("body"), b.context.cls
    if cls is not None and b.context.on_class and b.text(value) in ("self", cls.name):
        context = Context(b.context.receiver, cls, is_static=True, on_class=True)
    elif value.type in CONSTANTS:
        part = b.reopened(value, b.lower(value))
        context = Context(b.receiver_in(part, is_static=True), part, is_static=True, on_class=True)
    else:
        context = Context(ANYTHING, b.singleton_for(value))
    with b.within(context):
        declare_attributes(b, body)
        b.lower_members(body)
