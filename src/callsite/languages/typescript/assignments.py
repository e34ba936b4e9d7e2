"""Assignments, which in JavaScript also define fields, methods and exports."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import CLASS_KINDS, DATA_KINDS, Flag, Kind
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Defined,
    Expr,
    Index,
    Literal,
    Member,
    New,
    Typed,
    Union,
    Written,
    is_text,
    joined,
    or_else,
    union,
)
from callsite.facts.files import Use
from callsite.languages.syntax import field
from callsite.languages.typescript.calls import owner_of, private_owner
from callsite.languages.typescript.commonjs import is_exports
from callsite.languages.typescript.expressions import as_written, is_constant_key, subscript
from callsite.languages.typescript.functions import lower_constructor, lower_function, lower_lambda, receiver
from callsite.languages.typescript.jsdoc import commented_type
from callsite.languages.typescript.lowering import (
    FUNCTION_NODES,
    NUMBER,
    STRING,
    ExportedName,
    FieldWrite,
    Holder,
    Lowering,
    instance,
    key_of,
    on,
    unwrapped,
)
from callsite.languages.typescript.objects import add_assigned, add_entries
from callsite.languages.typescript.patterns import destructure
from callsite.languages.typescript.prototypes import define_constructor, holder_of, is_constructor, set_prototype
from callsite.languages.typescript.urls import add_assignment, add_later_method, typed_as
from callsite.languages.typescript.writes import grow, written_on
from callsite.languages.writes import may_lead_into_project
from callsite.schema.keys import ANONYMOUS
from callsite.schema.vocabulary import Way


@on("assignment_expression")
def _assignment(b: Lowering, node: Node) -> Expr:
    left, right = unwrapped(field(node, "left")), node.children[-1]
    kind = left.type
    if node.children[0].type == "using":  # the TypeScript grammar has no declaration for it
        value = b.lower(right)
        b.declare(b.text(left), value)
        return value
    if kind in ("object_pattern", "array_pattern"):
        value = as_written(b, right)
        destructure(b, left, value, lambda target, item: assign_to(b, target, item, node))
        return value
    if is_exports(b, left):
        return _replace_exports(b, right, node) if kind == "member_expression" else b.lower(right)
    if kind == "member_expression" and (defined := _define_member(b, left, right, node)) is not None:
        return defined
    is_method = right.type == "function_expression" and kind == "subscript_expression"
    value = lower_lambda(b, right, holder_of(b, left.children[0])) if is_method else b.lower(right)
    assign_to(b, left, value, node)
    return value


def _replace_exports(b: Lowering, right: Node, node: Node) -> Expr:
    while right.type == "assignment_expression" and is_exports(b, right.children[0]):
        right = right.children[-1]
    if right.type == "object":
        add_entries(b, Holder(b.module), right, as_symbols=True)
        return b.itself
    if right.type in FUNCTION_NODES:
        token = right.child_by_field_name("name")
        name = ANONYMOUS if token is None else b.text(token)
        if token is not None and is_constructor(b, name, right):
            made = define_constructor(b, token, right, right, node)
            lower_constructor(b, made, right, node)
        else:
            made = b.symbol(Kind.FUNCTION, name, right, token, body=field(right, "body"), span=node)
            lower_function(b, made, right, None, node)
        value: Expr = Defined(made.index)
    else:
        value = b.lower(right)
    export_whole(b, right, value)
    statement = b.span(node).parent
    if right.type == "call_expression" and statement is not None and statement.type != "program":
        b.conditional_exports.append(value)
    return value


def export_whole(b: Lowering, written: Node, value: Expr) -> None:
    """Make a value the whole of what the module exports, as `module.exports = value` and `export = value` do."""
    if value != b.itself:
        b.add_value(b.module, value)
    if written.type == "identifier" and b.scope.find(b.text(written)) is None:
        b.exported_names.append(ExportedName(b.text(written), ""))
    elif type(value) is Defined:
        b.definitions[value.definition].flags |= Flag.EXPORTED


def _define_member(b: Lowering, left: Node, right: Node, node: Node) -> Expr | None:
    """The value of `owner.name = right`, if that defines a member."""
    owner, token = left.children[0], left.children[-1]
    name, holder = b.text(token), holder_of(b, owner)
    if holder is None:
        return None
    container = holder.definition
    is_class = container.kind == Kind.CLASS and holder.is_static
    if name == "prototype" and is_class and not b.is_typed:
        b.lower(owner)
        set_prototype(b, container, right)
        return instance(container)
    is_known = name in (container.members or ()) and container.index
    if name == "constructor" or (b.is_typed and container.index and not is_known and container.kind != Kind.FUNCTION):
        return None
    if is_known and (b.is_typed or right.type not in FUNCTION_NODES):
        if (member := b.member_of(container, name, (Kind.FIELD,))) is None:
            return None
        value = b.lower(right)
        b.add_value(member, value)
        assign_to(b, left, value, node)
        return value
    if not container.index and _is_placeholder(b, right):
        return NOTHING
    b.lower(owner)
    return add_assigned(b, holder, name, token, right, node, as_symbol=True)


def _is_placeholder(b: Lowering, value: Node) -> bool:
    """Whether it is the value in `exports.a = exports.b = void 0`, which compilers write before the real ones."""
    return b.source.endswith(b"void 0", value.start_byte, value.end_byte) and value.type != "ternary_expression"


def assign_to(b: Lowering, target: Node, value: Expr, statement: Node) -> None:
    target = unwrapped(target)
    kind = target.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        if isinstance(value, (Defined, Typed, Union)) or (type(value) is New and _keeps_its_type(b, target)):
            b.expect(value, b.name(b.text(target)))
        b.assign(target, value)
    elif kind == "member_expression":
        _assign_member(b, target, target.children[-1], value, statement)
    elif kind == "subscript_expression" and (key := field(target, "index")).type == "string":
        _assign_member(b, target, key_of(b, key)[1], value, statement)
    else:
        member = subscript(b, target) if kind == "subscript_expression" else b.lower(target)
        if type(member) is Index:  # any key may be the one that a test narrowed
            for tested in [each for each in b.state if type(each) is Index]:
                del b.state[tested]
        b.expect(value, member)
        if type(member) is Index and type(member.key) is Literal and target.children[0].type == "this":
            if is_constant_key(b, field(target, "index")):
                _assign_keyed(b, member.key.text or "", value)
        if type(member) is Index and type(member.key) is not int and not _is_symbol(member.key):
            b.write(written_on(member.owner), value, Kind.COMPUTED_ASSIGNMENT)
            if type(value) is Index and value.key == member.key:  # as in `this[key] = options[key]`
                b.write(written_on(member.owner), value.owner, Kind.COPY)
        if type(member) is Index and not b.is_typed and b.own_variable(b.text(target.children[0])) is not None:
            grow(b, target.children[0], member.owner, "Array", (value,))
        if kind == "subscript_expression" and (holder := holder_of(b, target.children[0])) is not None:
            if holder.definition.kind == Kind.CLASS:
                holder.definition.flags |= Flag.OPEN


def _keeps_its_type(b: Lowering, name: Node) -> bool:
    variable = b.scope.find(b.text(name))
    return b.is_typed and (variable is None or bool(variable.fixed))


def _is_symbol(key: Expr | int) -> bool:
    return type(key) is Literal and key.class_name == "Symbol"


def _assign_keyed(b: Lowering, name: str, value: Expr) -> None:
    """Record `this[kState] = value` in JavaScript, where no declaration gives the field a type."""
    holder = b.frame.holder
    if holder is not None and holder.definition.kind == Kind.CLASS and not b.is_typed:
        member = b.member_of(holder.definition, name, (Kind.FIELD,))
        if member is None:
            member = b.define(Kind.FIELD, name, parent=holder.definition, flags=Flag.ON_INSTANCE)
            b.add_member(holder.definition, member)
        b.add_value(member, value)


def _assign_member(b: Lowering, target: Node, token: Node, value: Expr, statement: Node) -> None:
    written, holder = target.children[0], b.frame.holder
    if written.type == "this" and holder is not None and holder.definition.kind in CLASS_KINDS:
        if not _is_rebinding(b, target, statement) and b.frame.this == receiver(b, holder):
            declared = commented_type(b, statement)
            b.field_writes.append(FieldWrite(holder, token, statement, value, declared, b.enclosing))
            b.state.pop(Member(b.frame.this, b.text(token)), None)
            return
    owner = private_owner(b, owner_of(b, written), b.text(token))
    member = b.read_member(target, owner, token, Use.WRITE)
    b.expect(value, member)
    b.expose(Way.HANDED_OVER, target, value, member)
    add_assignment(b, target, owner, token, value)
    if b.is_typed and b.text(token) == "method" and (options := holder_of(b, written)) is not None:
        add_later_method(b, options.definition, value)
    if not _is_rebinding(b, target, statement):
        b.write(b.member(written_on(owner), b.text(token)), value)
    if type(value) is Member and type(value.owner) is Typed:  # as in `quote.print = Invoice.prototype.print`
        b.borrow(value, owner)


def _is_rebinding(b: Lowering, target: Node, statement: Node) -> bool:
    """Whether the statement is `owner.name = owner.name.bind(...)`, which leaves the member what it was."""
    return b.text(statement.children[-1]).startswith(b.text(target) + ".bind(")


def settle_fields(b: Lowering) -> None:
    """Give classes what their methods assign on `this`. It waits for the end, so that declared members are known."""
    for write in b.field_writes:
        holder, token, statement, value = write.holder, write.token, write.statement, write.value
        b.enclosing = write.enclosing
        owner, name = holder.definition, b.text(token)
        members = [b.definitions[index] for index in (owner.members or {}).get(name, ())]
        members = [each for each in members if bool(each.flags & Flag.STATIC) == holder.is_static]
        if members or b.is_typed:
            member = Member(receiver(b, holder), name)
            b.site(Use.WRITE, member, token, statement.children[0] if statement.child_count else token)
            b.expect(value, member)
            if not any(each.kind in DATA_KINDS and each.type is None for each in members):
                b.write(member, value)
        else:
            flags = Flag.STATIC if holder.is_static else Flag.ON_INSTANCE
            members = [b.symbol(Kind.FIELD, name, statement, token, flags=flags, parent=owner)]
            b.add_member(owner, members[0])
        for written in members:
            if written.kind == Kind.FIELD:
                written.type = written.type or write.declared
                if written.type is None:
                    b.add_value(written, value)
                else:
                    b.expect(value, written.type)
                    if written.type == STRING and not may_lead_into_project(value):
                        b.add_value(written, typed_as(STRING, value))
    b.enclosing = 0


@on("augmented_assignment_expression")
def _augmented(b: Lowering, node: Node) -> Expr:
    left, operator = unwrapped(node.children[0]), field(node, "operator").type
    if operator not in ("||=", "??=", "&&="):
        old, added = b.lower(left), b.lower(node.children[-1])
        variable = b.own_variable(b.text(left)) if operator == "+=" and left.type == "identifier" else None
        if variable is not None and type(longer := joined(old, (old, added))) is Written:
            b.store(variable, longer)
        elif variable is None and operator == "+=" and left.type == "identifier" and is_text(added):
            b.write_outer_variable(b.text(left), joined(STRING, (old, added)))
        return old if operator == "+=" else NUMBER
    value = b.lower(node.children[-1])
    if left.type == "identifier":
        held = b.name(b.text(left))
        value = union([held, value]) if operator == "&&=" else or_else(held, value)
    assign_to(b, left, value, node)
    if left.type == "member_expression" and left.children[0].type == "this":
        return union([Member(b.frame.this, b.text(left.children[-1])), value])
    return value if left.type == "identifier" else union([ANYTHING, value])
