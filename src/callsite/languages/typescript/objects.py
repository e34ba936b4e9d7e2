"""Object literals, and the members that assignments add to objects, functions, prototypes and `exports`."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.definitions import CLASS_KINDS, DATA_KINDS, Definition, Flag, Kind
from callsite.facts.expressions import ANYTHING, Call, Defined, Expr, Member, Module, Typed
from callsite.facts.files import PROTOCOL_METHODS, Site, Use, subclass_namespace
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.functions import lower_function
from callsite.languages.typescript.jsdoc import commented_type
from callsite.languages.typescript.lowering import (
    FUNCTION_NODES,
    ExportedName,
    Holder,
    Key,
    Lowering,
    instance,
    key_of,
    on,
    unwrapped,
)
from callsite.languages.typescript.procedures import define_procedure, is_procedure
from callsite.languages.typescript.registrations import PROVIDER, PROVIDER_KEY, publish_registration
from callsite.languages.typescript.writes import spread_into
from callsite.schema.keys import ANONYMOUS

MAX_FIELD_SYMBOLS = 200
"""An object with more keys is a table of data."""
_OPTIONAL = re.compile(rb"[^:(<;\n?]*\?")


def new_object(b: Lowering, name: str = ANONYMOUS, parent: Definition | None = None) -> Definition:
    """Define the class of one object. `name` qualifies the names of its members."""
    made = b.define(Kind.CLASS, name, parent=parent)
    made.name, made.members = ANONYMOUS, {}
    b.contextual[made.index] = []
    return made


@on("object")
def _object(b: Lowering, node: Node) -> Expr:
    made = new_object(b)
    add_entries(b, Holder(made), node, as_symbols=False)
    return instance(made)


def add_entries(b: Lowering, holder: Holder, node: Node, *, as_symbols: bool) -> None:
    """Make members of a literal's entries. Its functions are always symbols, and its data only `as_symbols`."""
    as_symbols &= node.named_child_count <= MAX_FIELD_SYMBOLS
    for entry in operands(node):
        kind = entry.type
        if kind == "pair" and holder.definition.index and b.text(entry.children[0]) == "__proto__":
            inherit_object(b, holder.definition, field(entry, "value"))
        elif kind == "pair":
            name, token = key_of(b, entry.children[0])
            value = field(entry, "value")
            if holder.definition.index and token.type != "computed_property_name" and is_procedure(b, value):
                define_procedure(b, holder.definition, name, token, entry, value)
                continue
            add_assigned(b, holder, name, token, value, entry, as_symbol=as_symbols)
            if name == PROVIDER_KEY and holder.definition.index:
                publish_registration(b, PROVIDER, instance(holder.definition))
        elif kind == "shorthand_property_identifier":
            add_named(b, holder, b.text(entry), entry, b.read(entry), entry, as_symbol=False)
        elif kind == "method_definition":
            add_method(b, holder, entry)
        elif kind == "spread_element":
            spread_into(b, holder.definition, b.lower(entry.children[-1]))
            _publish_as_subclass(b, holder.definition, entry.children[-1])
        else:
            b.lower(entry)


def inherit_object(b: Lowering, made: Definition, prototype: Node) -> None:
    """Give an object its prototype."""
    if prototype.type != "null":
        made.bases += (b.lower(prototype),)
        _publish_as_subclass(b, made, prototype)


def _publish_as_subclass(b: Lowering, literal: Definition, source: Node) -> None:
    """The methods of an object run on those that copy or inherit them, so it must be able to find these."""
    if literal.index and source.type in ("identifier", "member_expression"):
        b.publish(subclass_namespace(b.text(source).rpartition(".")[2]), "*", literal)


def add_method(b: Lowering, holder: Holder, node: Node, flags: int = 0, span: Node | None = None) -> Definition:
    """Define a method, an accessor or a signature of one."""
    written = field(node, "name")
    name, token = key_of(b, written)
    marks = {child.type for child in node.children}
    kind = Kind.PROPERTY if "get" in marks or "set" in marks else _function_kind(holder)
    if "set" in marks:
        flags |= Flag.SETTER
    method = _member(b, holder, kind, name, node, token, node.child_by_field_name("body"), span, flags)
    lower_function(b, method, node, holder, span)
    _pass_context(b, holder, name, Defined(method.index))
    return method


def _function_kind(holder: Holder) -> str:
    return Kind.METHOD if holder.definition.kind in (*CLASS_KINDS, Kind.EXTENSION) else Kind.FUNCTION


def _member(
    b: Lowering, holder: Holder, kind: str, name: str, node: Node, token: Node, body: Node | None,
    span: Node | None = None, flags: int = 0,
) -> Definition:  # fmt: skip
    if holder.is_static and holder.definition.kind in CLASS_KINDS:
        flags |= Flag.STATIC
    made = b.symbol(kind, name, node, token, body=body, span=span, flags=flags, parent=holder.definition)
    _attach(b, holder, made)
    return made


def _attach(b: Lowering, holder: Holder, member: Definition) -> None:
    if holder.definition.index:
        b.add_member(holder.definition, member)
    else:
        b.exports.setdefault(member.name, []).append(member)


def _pass_context(b: Lowering, holder: Holder, name: str, value: Expr) -> None:
    owner = holder.definition
    if owner.expected is not None and owner.kind == Kind.CLASS:
        b.expect(value, Member(owner.expected, name))
    elif owner.kind == Kind.CLASS and owner.index in b.contextual:
        b.contextual[owner.index].append((name, value))


def add_assigned(
    b: Lowering, holder: Holder, name: str, token: Node, written: Node, statement: Node, *, as_symbol: bool
) -> Expr:
    """Define the member that `name: written` or `holder.name = written` makes, and return its value."""
    node = unwrapped(written)
    if node.type in FUNCTION_NODES:
        method = _member(b, holder, _function_kind(holder), name, statement, token, node.child_by_field_name("body"))
        lower_function(b, method, node, holder, statement)
        if (declared := commented_type(b, statement)) is not None:
            b.expect(Defined(method.index), declared)
        _pass_context(b, holder, name, Defined(method.index))
        return Defined(method.index)
    if node.type == "object":
        inner = new_object(b, name, holder.definition)
        value = instance(inner)
        add_field(b, holder, name, token, value, statement, as_symbol=as_symbol)
        add_entries(b, Holder(inner), node, as_symbols=as_symbol)
        return value
    value = b.lower(written)
    is_name = node.type in ("identifier", "member_expression", "class") or type(value) is Module
    (add_named if is_name else add_field)(b, holder, name, token, value, statement, as_symbol=as_symbol)
    return value


def add_named(
    b: Lowering, holder: Holder, name: str, token: Node, value: Expr, statement: Node, *, as_symbol: bool
) -> None:
    """Define a member whose value has a name of its own. On `exports`, the member is an alias of that."""
    if holder.definition.index:
        if type(value) is Member and type(value.owner) is Typed:  # as in `print: Invoice.prototype.print`
            b.borrow(value, instance(holder.definition))
        if holder.definition.bases and not holder.is_static and (b.is_typed or not as_symbol):
            b.replace_inherited(holder.definition, name, value)
        add_field(b, holder, name, token, value, statement, as_symbol=as_symbol)
        return
    source = statement.children[-1] if statement.child_count else statement
    local = b.text(source) if source.type.endswith("identifier") else ""
    if local and b.scope.find(local) is None:
        b.exported_names.append(ExportedName(local, name))
    else:
        alias = b.define(Kind.ALIAS, name, parent=b.module)
        alias.target = value
        _attach(b, holder, alias)
    if token.id != source.id and b.text(source).rpartition(".")[2] == name:
        b.site(Use.WRITE, value, token, token)


def add_field(
    b: Lowering, holder: Holder, name: str, token: Node, value: Expr, statement: Node, *, as_symbol: bool
) -> None:
    owner = holder.definition
    _pass_context(b, holder, name, value)
    if token.type == "computed_property_name":
        if owner.kind == Kind.CLASS:
            owner.flags |= Flag.OPEN
        as_symbol = False
    known = (
        (b.definitions[at] for at in (owner.members or {}).get(name, ())) if owner.index else b.exports.get(name, ())
    )
    member = next((each for each in known if each.kind in DATA_KINDS), None)
    if member is not None:
        b.site(Use.WRITE, Defined(member.index), token, statement)
        member.flags &= ~Flag.CONSTANT
    elif as_symbol:
        kind = Kind.FIELD if owner.index else Kind.VARIABLE
        member = _member(b, holder, kind, name, statement, token, None)
        member.type = commented_type(b, statement)
        if type(value) is Call:
            member.flags |= Flag.CONSTANT
    else:
        member = b.define(Kind.FIELD, name, parent=owner, flags=Flag.STATIC if holder.is_static else 0)
        _attach(b, holder, member)
        b.keys.append(Key(owner, name, token, b.enclosing))
    b.add_value(member, value)


def _publish_shapes(b: Lowering) -> None:
    """Publish the members of interfaces and object types, which a class or a literal can meet without naming them."""
    for placed in b.placements:
        member = b.definitions[placed.definition]
        if b.definitions[member.parent].kind == Kind.INTERFACE and member.kind != Kind.TYPE_PARAMETER:
            member.is_optional = _OPTIONAL.match(b.source, placed.name_start) is not None
            b.publish(PROTOCOL_METHODS, member.name, member)


def settle_keys(b: Lowering) -> None:
    """Record each key that is no symbol as a site: of a member of the expected type, or else an open one."""
    _publish_shapes(b)
    is_component = b.language in ("vue", "svelte")
    read_too = {site.name_start for site in b.sites} if b.keys and is_component else set()
    for key in b.keys:
        literal, name, token = key.literal, key.name, key.token
        if token.type not in ("number", "computed_property_name"):
            start = token.start_byte
            # In markup both halves of `{ name }` may be members. A rename could not tell them apart, so one stays open.
            owner = ANYTHING if literal.expected is None or start in read_too else literal.expected
            b.sites.append(Site(Use.WRITE, Member(owner, name), key.enclosing, name, start, start, token.end_byte))
