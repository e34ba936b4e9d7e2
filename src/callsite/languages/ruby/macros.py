"""The calls that declare something: mixins, attributes, aliases, delegations and `require`."""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from callsite.facts.definitions import DATA_KINDS, Definition, Flag, Kind
from callsite.facts.expressions import (
    ANYTHING,
    Defined,
    Expr,
    Member,
    Module,
    Self,
    Typed,
    Want,
    Wanted,
    method_result,
    union,
)
from callsite.facts.files import Use, extension_namespace
from callsite.languages.class_based import children
from callsite.languages.ruby.constants import constant, last_token
from callsite.languages.ruby.lowering import CONSTANTS, OBJECT, Lowering, name_token, on
from callsite.languages.ruby.rules import EXTENDED_BY
from callsite.languages.ruby.signatures import declared_type
from callsite.languages.ruby.special_forms import calls_own_method, defines_below
from callsite.languages.syntax import field

Macro = Callable[[Lowering, Node, str, list[Node]], bool]
"""A macro takes a call, its name and its arguments, and returns whether it has lowered the arguments."""
MACROS: dict[str, Macro] = {}

_READERS = frozenset({"attr", "attr_reader", "attr_accessor"})
_WRITERS = frozenset({"attr_writer", "attr_accessor"})
_ATTRIBUTES = _READERS | _WRITERS


def _macro(*names: str) -> Callable[[Macro], Macro]:
    def register(macro: Macro) -> Macro:
        MACROS.update(dict.fromkeys(names, macro))
        return macro

    return register


def names_among(arguments: list[Node]) -> list[Node]:
    """The tokens of the names among some arguments, also those in a list that is spread."""
    tokens = []
    for each in arguments:
        if each.type in ("splat_argument", "array", "symbol_array", "string_array"):
            tokens += names_among(children(each))
        elif (token := name_token(each)) is not None:
            tokens.append(token)
    return tokens


def refer_to_method(b: Lowering, receiver: Expr, token: Node) -> Expr:
    method = Wanted(Member(receiver, b.spelling(token)), Want.CALLEE)
    b.named_site(Use.READ, method, token, token)
    return method


@_macro("require", "require_relative", "load", "autoload")
def _require(b: Lowering, node: Node, name: str, arguments: list[Node]) -> bool:
    token = name_token(arguments[-1]) if arguments and arguments[-1].type == "string" else None
    if token is not None:
        specifier = b.text(token)
        b.import_site(Module(f"./{specifier}" if name == "require_relative" else specifier), token, node, specifier)
    if name == "autoload" and arguments and arguments[0].type == "simple_symbol":
        b.named_site(Use.READ, b.name(b.spelling(arguments[0])), arguments[0], arguments[0])
    return False


@_macro("include", "prepend", "extend")
def _mix_in(b: Lowering, node: Node, name: str, arguments: list[Node]) -> bool:
    cls, context = b.context.cls, b.context
    if context.method is not None or (context.is_example_group and b.owner is not cls):
        return False
    if cls is None:
        cls = b.define(Kind.EXTENSION, "Object")
        cls.extended = OBJECT
    _mix_into(b, cls, node, "extend" if context.is_static else name, arguments)
    return True


def mix_in_from_outside(b: Lowering, call: Node, name: str, receiver: Expr, arguments: list[Node]) -> bool:
    """Lower `Name.include(Mixin)` and its like, also on the class that a module's `included` hook is given.

    Returns whether the call is one of these.
    """
    written, cls = field(call, "receiver"), b.context.cls
    if name not in ("include", "prepend", "extend") or any(each.type not in CONSTANTS for each in arguments):
        return False
    if cls is not None and b.text(written) == b.context.includer:
        _mix_into(b, cls, call, name, arguments)  # its includers inherit what it has
    elif written.type in CONSTANTS and b.context.method is None:
        _mix_into(b, b.reopened(written, receiver), call, name, arguments)
    else:
        return False
    return True


def _mix_into(b: Lowering, cls: Definition, node: Node, name: str, arguments: list[Node]) -> None:
    for each in reversed(arguments):
        if each.type not in CONSTANTS:
            value = b.lower(each)
            mixin: Expr = Self(cls.index) if each.type == "self" else Typed(value, ())
        else:
            use = Use.EXTENDS if b.context.method is None else Use.READ
            mixin = declared_type(b, node.start_point[0]) or Typed(constant(b, each, use), ())
            if cls.kind == Kind.EXTENSION:
                b.sites[-1].extension = cls.index
        if name == "prepend":
            b.prepended.setdefault(cls.index, []).append(mixin)
        if name == "extend":
            extend_with(b, cls, mixin)
        else:
            b.add_base(cls, mixin, b.text(last_token(each)))
            cls.bases = (mixin, *cls.bases[:-1])  # the last to be included is the first to be asked


def extend_with(b: Lowering, cls: Definition, mixin: Expr) -> None:
    holder = b.member_of(cls, EXTENDED_BY, DATA_KINDS)
    if holder is None:
        holder = b.define(Kind.FIELD, EXTENDED_BY, parent=cls, flags=Flag.STATIC | Flag.ON_INSTANCE)
        b.add_member(cls, holder)
    b.add_value(holder, mixin)


@_macro("private", "public", "protected", "module_function", "private_class_method", "public_class_method")
def _visibility(b: Lowering, node: Node, name: str, arguments: list[Node]) -> bool:
    cls = b.context.cls
    if name == "module_function" and cls is not None:
        extend_with(b, cls, Self(cls.index))
        b.context.is_public |= not arguments
    elif not arguments and not name.endswith("class_method"):
        b.context.is_public = name != "private"
    for token in names_among(arguments):
        refer_to_method(b, b.context.receiver if name.endswith("class_method") else b.defined_on, token)
    b.lower_all(arguments)
    if name != "module_function":
        _set_visibility(b, name, arguments)
    return True


def _set_visibility(b: Lowering, macro: str, arguments: list[Node]) -> None:
    """Mark the methods that the arguments name or define. A protected one is still offered, to subclasses."""
    defined = [field(each, "name") for each in arguments if each.type in ("method", "singleton_method")]
    static = Flag.STATIC if b.context.is_static or macro.endswith("class_method") else 0
    members = (b.context.cls or b.module).members or {}
    for token in (*names_among(arguments), *defined):
        for index in members.get(b.text(token).removeprefix(":"), ()):
            method = b.definitions[index]
            if method.kind == Kind.METHOD and method.flags & Flag.STATIC == static:
                method.flags = method.flags & ~Flag.EXPORTED | (0 if macro.startswith("private") else Flag.EXPORTED)


@_macro("remove_method", "undef_method", "ruby2_keywords")
def _about_methods(b: Lowering, node: Node, name: str, arguments: list[Node]) -> bool:
    for token in names_among(arguments):
        refer_to_method(b, b.defined_on, token)
    return False


@on("undef")
def _undef(b: Lowering, node: Node) -> None:
    for token in children(node, "identifier", "simple_symbol"):
        refer_to_method(b, b.defined_on, token)


@_macro("private_constant", "public_constant", "deprecate_constant")
def _about_constants(b: Lowering, node: Node, name: str, arguments: list[Node]) -> bool:
    for token in names_among(arguments):
        b.named_site(Use.READ, b.name(b.spelling(token)), token, token)
    return False


def declare_attributes(b: Lowering, body: Node | None) -> None:
    """Define a body's attributes first, so that each is defined at its `attr_reader`, wherever that stands."""
    for node in children(body, "call"):
        name = b.text(node.children[0])
        if name in _ATTRIBUTES and not calls_own_method(b, node, name):
            _attributes(b, node, name, children(node.child_by_field_name("arguments")))


@_macro(*_ATTRIBUTES)
def _attributes(b: Lowering, node: Node, name: str, arguments: list[Node]) -> bool:
    for token in names_among(arguments):
        add_attribute(b, node, token, reads=name in _READERS, writes=name in _WRITERS)
    return False


def add_attribute(b: Lowering, node: Node, token: Node, *, reads: bool, writes: bool) -> None:
    """Define an attribute. Its symbol is the instance variable, at which calls of its reader and writer point."""
    cls, is_static = b.context.cls, b.context.is_static
    if cls is None or token.start_byte in b.attributes:
        return
    b.attributes.add(token.start_byte)
    defined = len(b.definitions)
    held, flags = b.field_of(cls, node, token, is_static=is_static), Flag.STATIC if is_static else 0
    if held.index < defined:
        b.named_site(Use.READ, Defined(held.index), token, token)
    held.flags |= Flag.EXPORTED
    held.type = held.type or declared_type(b, node.start_point[0])
    if reads:
        b.implied(cls, held, held.name, Member(b.defined_on, held.name), flags=flags)
    if writes:
        b.implied(cls, held, f"{held.name}=", ANYTHING, None, flags=flags)
        b.add_value(held, ANYTHING)


def _add_alias(b: Lowering, name: str, method: Expr) -> None:
    if b.context.cls is not None:
        b.alias(name, method, b.context.cls).flags = Flag.STATIC if b.context.is_static else 0
    else:
        b.publish(extension_namespace("Object"), name, b.alias(name, method, b.module))


@on("alias")
def _alias(b: Lowering, node: Node) -> None:
    if node.children[-1].type != "global_variable":
        _rename(b, node.children[1], node.children[-1])


@_macro("alias_method")
def _alias_method(b: Lowering, node: Node, name: str, arguments: list[Node]) -> bool:
    if len(tokens := names_among(arguments)) == 2:
        _rename(b, *tokens)
    return False


def _rename(b: Lowering, new: Node, old: Node) -> None:
    """An alias keeps the body that the old name has now, and not one that is defined further down."""
    cls, name = b.context.cls, b.text(old) if old.type == "setter" else b.spelling(old)
    method: Expr = Wanted(Member(b.defined_on, name), Want.CALLEE)
    b.named_site(Use.READ, method, old, old)
    if cls is not None and defines_below(b, name, old):
        static = Flag.STATIC if b.context.is_static else 0
        above = [b.definitions[index] for index in (cls.members or {}).get(name, ())]
        above = [each for each in above if each.kind == Kind.METHOD and each.flags & Flag.STATIC == static]
        method = Defined(above[-1].index) if above else union([Wanted(Member(b.base(), name), Want.CALLEE), ANYTHING])
    _add_alias(b, b.text(new) if new.type == "setter" else b.spelling(new), method)


@_macro("def_delegator", "def_delegators")
def _delegate(b: Lowering, node: Node, name: str, arguments: list[Node]) -> bool:
    if tokens := names_among(arguments):
        renamed = tokens.pop() if name == "def_delegator" and len(tokens) == 3 else None
        add_delegations(b, tokens[0], tokens[1:], renamed)
    return False


def add_delegations(b: Lowering, holder: Node, tokens: list[Node], renamed: Node | None = None) -> None:
    """Define each delegated method as an alias of the method that it calls."""
    if holder.type != "simple_symbol":
        return
    held = b.spelling(holder)
    if held.startswith("@"):
        target = b.slot(Member(b.defined_on, held[1:]))
    else:
        target = b.slot(method_result(b.defined_on, held))
        refer_to_method(b, b.defined_on, holder)
    for token in tokens:
        _add_alias(b, b.spelling(renamed or token), refer_to_method(b, target, token))
