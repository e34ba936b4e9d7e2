"""Classes written as functions and prototypes, and the calls that link or fill objects."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import ANYTHING, NOTHING, Expr, Spread, Typed
from callsite.languages.catalogue import is_test_path
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.calls import IDIOMS, follows
from callsite.languages.typescript.commonjs import is_exports
from callsite.languages.typescript.functions import lower_function
from callsite.languages.typescript.lowering import FUNCTION_NODES, Holder, Lowering, instance, key_of
from callsite.languages.typescript.objects import add_assigned, add_entries, inherit_object, new_object
from callsite.languages.typescript.rules import GLOBALS
from callsite.languages.typescript.special_forms import is_projects_own
from callsite.languages.typescript.types import base_named
from callsite.languages.typescript.writes import spread_into
from callsite.schema.keys import ANONYMOUS

_SETS_FIELDS = re.compile(rb"\bthis\.[\w$]+\s*=[^=]|= this[;\n]")


def is_constructor(b: Lowering, name: str, function: Node) -> bool:
    """Whether a function is used as a class."""
    if b.is_typed or function.type not in ("function_declaration", "function_expression"):
        return False
    return name.encode() in b.prototyped or (
        name.lstrip("_")[:1].isupper()
        and _SETS_FIELDS.search(b.source, function.start_byte, function.end_byte) is not None
    )


def define_constructor(b: Lowering, token: Node, node: Node, function: Node, span: Node | None = None) -> Definition:
    made = b.symbol(Kind.CLASS, b.text(token), node, token, body=function.child_by_field_name("body"), span=span)
    b.holders[b.scope, made.name] = Holder(made, is_static=True)
    return made


def hoist_constructors(b: Lowering, statements: list[Node]) -> None:
    """Define the constructor functions of a block first, since code above one may fill its prototype."""
    if b.is_typed:
        return
    for statement in statements:
        node = statement.child_by_field_name("declaration") if statement.type == "export_statement" else statement
        if node is not None and node.type == "function_declaration":
            token = node.child_by_field_name("name")
            if token is not None and is_constructor(b, b.text(token), node):
                b.hoisted[node.id] = made = define_constructor(b, token, node, node, statement)
                b.bind(made)


def holder_of(b: Lowering, node: Node) -> Holder | None:
    """What gets the member when one is assigned on this expression. It records no site."""
    if is_exports(b, node):
        return Holder(b.module)
    if node.type == "identifier":
        return b.holder_named(b.text(node)) or _global_holder(b, b.text(node))
    if node.type != "member_expression" or b.text(node.children[-1]) != "prototype":
        return None
    owner = node.children[0]
    found = holder_of(b, owner)
    if found is not None:
        return Holder(found.definition) if found.definition.kind == Kind.CLASS and found.is_static else None
    if owner.type != "identifier" or not b.at_top or b.is_typed:
        return None
    key = b.scope, b.text(owner) + ".prototype"
    if key not in b.holders:
        extension = b.define(Kind.EXTENSION, b.text(owner))
        extension.extended = Typed(b.name(extension.name), ())
        b.holders[key] = Holder(extension)
    return b.holders[key]


def _global_holder(b: Lowering, name: str) -> Holder | None:
    """The holder for `window`, where the file is sure to assign on it. A test's stub or a conditional polyfill has
    none."""
    if name not in b.rules.global_objects or name == "self" or b.is_typed or not b.is_global(name):
        return None
    is_outermost = not b.owner.index or (b.owner.name == ANONYMOUS and not b.owner.parent)
    if not is_outermost or b.scope.function is not b.scope or is_test_path(b.path):
        return None
    b.globals = b.globals or b.define(Kind.NAMESPACE, GLOBALS, parent=b.module)
    return Holder(b.globals)


def inherit(b: Lowering, subclass: Definition, written: Node) -> None:
    """Add a base to a class. `written` is the base, or its prototype."""
    if written.type == "member_expression" and b.text(written.children[-1]) == "prototype":
        written = written.children[0]
    outer, b.enclosing = b.enclosing, subclass.index if subclass.is_symbol else b.enclosing
    base = base_named(b, written)
    b.enclosing = outer
    b.add_base(subclass, Typed(base, ()), b.text(written).rpartition(".")[2])


def set_prototype(b: Lowering, subclass: Definition, value: Node) -> None:
    """Lower `Subclass.prototype = value`."""
    given = operands(value.children[-1]) if value.type == "call_expression" else []
    if value.type == "object":
        add_entries(b, Holder(subclass), value, as_symbols=True)
    elif given and b.text(value.children[0]) == "Object.create" and not is_projects_own(b, value, "Object"):
        inherit(b, subclass, given[0])
        for rest in given[1:]:
            b.lower(rest)
    else:
        subclass.bases += (b.lower(value),)


def _link(b: Lowering, arguments: list[Node]) -> Expr | None:
    """Lower `inherits(Subclass, Base)`."""
    holder = holder_of(b, arguments[0]) if len(arguments) == 2 else None
    if holder is None or not holder.definition.is_symbol or holder.definition.kind != Kind.CLASS:
        return None
    b.lower(arguments[0])
    inherit(b, holder.definition, arguments[1])
    return NOTHING


def _set_prototype_of(b: Lowering, arguments: list[Node]) -> Expr | None:
    return _link(b, arguments) if arguments and b.text(arguments[0]).endswith(".prototype") else None


def _create(b: Lowering, arguments: list[Node]) -> Expr | None:
    """Lower `Object.create(base)`."""
    if b.is_typed or len(arguments) != 1 or not follows(b, arguments[0], b"Object.create("):
        return None
    made = new_object(b)
    inherit_object(b, made, arguments[0])
    return instance(made)


def _assign(b: Lowering, arguments: list[Node]) -> Expr | None:
    """Lower `Object.assign(holder, ...)`."""
    is_builtin = arguments and follows(b, arguments[0], b"Object.assign(")
    holder = holder_of(b, arguments[0]) if is_builtin and not b.is_typed else None
    if holder is None:
        return None
    target = b.lower(arguments[0])
    for source in arguments[1:]:
        if source.type == "object":
            add_entries(b, holder, source, as_symbols=True)
        else:
            spread_into(b, holder.definition, ANYTHING if type(value := b.lower(source)) is Spread else value)
    return target


def _define_property(b: Lowering, arguments: list[Node]) -> Expr | None:
    """Lower `Object.defineProperty(holder, "name", descriptor)`."""
    if b.is_typed or [each.type for each in arguments[1:]] != ["string", "object"]:
        return None
    holder, (name, token) = holder_of(b, arguments[0]), key_of(b, arguments[1])
    if holder is None or name == "__esModule":
        return None
    target = b.lower(arguments[0])
    for entry in operands(arguments[2]):
        role = b.text(entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry)
        written = entry if entry.type == "method_definition" else entry.child_by_field_name("value")
        if written is None:
            b.lower(entry)
        elif role == "value" and written is not entry:
            add_assigned(b, holder, name, token, written, entry, as_symbol=True)
        elif written is entry or written.type in FUNCTION_NODES:
            _accessor(b, holder, role, name, token, written)
        else:
            b.lower(written)
    return target


def _accessor(b: Lowering, holder: Holder, role: str, name: str, token: Node, function: Node) -> None:
    if not holder.definition.index:  # how compilers write a re-export
        getter = b.define(Kind.FUNCTION, "<getter>")
        lower_function(b, getter, function)
        alias = b.define(Kind.ALIAS, name, parent=b.module)
        alias.target = getter.value
        exported = b.exports.setdefault(name, [])
        if role == "get":
            exported.append(alias)
        return
    kind = Kind.METHOD if role == "value" else Kind.PROPERTY
    flags = Flag.SETTER if role == "set" else 0
    if holder.is_static:
        flags |= Flag.STATIC
    made = b.symbol(kind, name, function, token, body=field(function, "body"), flags=flags, parent=holder.definition)
    b.add_member(holder.definition, made)
    lower_function(b, made, function, holder)


IDIOMS.update(
    inherits=_link, setPrototypeOf=_set_prototype_of, create=_create, assign=_assign, defineProperty=_define_property
)
