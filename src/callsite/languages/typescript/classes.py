"""Classes, and the members that they share with interfaces and object types."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import ANYTHING, Defined, Expr, Literal, Member, Typed, is_literal
from callsite.facts.files import Use
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.calls import decorate
from callsite.languages.typescript.comments import Tag
from callsite.languages.typescript.functions import lower_function, receiver, value_of_named
from callsite.languages.typescript.jsdoc import add_templates, commented_type, tag_type, tagged, tags_before
from callsite.languages.typescript.lowering import (
    FUNCTION_NODES,
    Frame,
    Holder,
    Lowering,
    has_token,
    instance,
    key_of,
    on,
    on_type,
)
from callsite.languages.typescript.objects import add_method
from callsite.languages.typescript.rules import ANY_MEMBER
from callsite.languages.typescript.types import base_named, last_name, reference, type_arguments, type_parameters
from callsite.languages.typescript.urls import may_shape_request, typed_as
from callsite.schema.keys import ANONYMOUS, local_key
from callsite.schema.vocabulary import HOLE, Way

_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_FIELDS = frozenset({"public_field_definition", "field_definition", "property_signature"})


@on("class_declaration", "abstract_class_declaration", "class")
def _class(b: Lowering, node: Node) -> Expr:
    token = node.child_by_field_name("name")
    name = ANONYMOUS if token is None else b.text(token)
    flags = Flag.ABSTRACT if node.type == "abstract_class_declaration" else 0
    made = b.symbol(Kind.CLASS, name, node, token, body=field(node, "body"), flags=flags)
    if node.type != "class":
        b.bind(made)
        b.holders[b.scope, name] = Holder(made, is_static=True)
    lower_class(b, made, node)
    return value_of_named(b, made, node) if node.type == "class" else Defined(made.index)


def lower_class(b: Lowering, made: Definition, node: Node) -> None:
    span, tags = b.span(node), tags_before(b, node)
    decorate(b, node.children_by_field_name("decorator"), made)
    if span.id != node.id:
        decorate(b, span.children_by_field_name("decorator"), made)
    b.enter(made)
    if node.type == "class" and (token := node.child_by_field_name("name")) is not None:
        for key in (b.text(token), b.type_key(b.text(token))):
            b.declare(key, Defined(made.index)).names_definition = True
    type_parameters(b, node)
    add_templates(b, tags)
    for heritage in node.children:
        if heritage.type == "class_heritage":
            _heritage(b, made, heritage, tags)
    for tag in tags:
        if tag.word == "implements" and tag.braces and b.comments and (named := b.comments.type_node(*tag.braces)):
            b.add_base(made, reference(b, named, Use.IMPLEMENTS), last_name(b, named))
    body, outer_names = field(node, "body"), b.private_names
    if b.source.find(b"#", body.start_byte, body.end_byte) >= 0:
        b.private_names = outer_names | _private_names(b, made, body)
    lower_members(b, made, body)
    b.private_names = outer_names
    b.leave()


def _private_names(b: Lowering, cls: Definition, body: Node) -> dict[str, Holder]:
    names = {}
    for member in operands(body):
        key = member.child_by_field_name("name") or member.child_by_field_name("property")
        if key is not None and key.type == "private_property_identifier":
            names[b.text(key)] = Holder(cls, has_token(member, "static", "static get"))
    return names


def _heritage(b: Lowering, subclass: Definition, node: Node, tags: list[Tag]) -> None:
    for clause in operands(node):
        if clause.type == "implements_clause":
            for each in operands(clause):
                b.add_base(subclass, reference(b, each, Use.IMPLEMENTS), last_name(b, each))
            continue
        written = field(clause, "value") if clause.type == "extends_clause" else clause
        arguments = type_arguments(b, clause.child_by_field_name("type_arguments"))
        if (described := tag_type(b, tagged(tags, "extends"))) is not None and type(described) is Typed:
            arguments = described.arguments
        b.add_base(subclass, Typed(base_named(b, written), arguments), last_name(b, written))


def lower_members(b: Lowering, owner: Definition, body: Node) -> None:
    outer = b.frame
    decorators: list[Node] = []
    for node in operands(body):
        kind = node.type
        if kind == "decorator":  # the TypeScript grammar puts a method's beside it
            decorators.append(node)
            continue
        marks = {b.text(each) if each.type == "accessibility_modifier" else each.type for each in node.children}
        holder = Holder(owner, "static" in marks or "static get" in marks)
        # In an object type, `this` is still the class around it.
        b.frame = Frame(receiver(b, holder), holder) if owner.name != ANONYMOUS or owner.is_symbol else outer
        if kind in _METHODS or kind in _FIELDS:
            member = _named_member(b, holder, node, marks, decorators)
            decorate(b, [*decorators, *node.children_by_field_name("decorator")], member)
        elif kind in ("call_signature", "construct_signature"):
            signature = b.define(Kind.METHOD, b.rules.call_member, flags=Flag.DECLARATION)
            b.add_member(owner, signature)
            lower_function(b, signature, node, holder)
        elif kind == "index_signature":
            _index_signature(b, owner, node)
        else:
            b.lower(node)
        decorators = []
    b.frame = outer


def _named_member(b: Lowering, holder: Holder, node: Node, marks: set[str], decorators: list[Node]) -> Definition:
    key = node.child_by_field_name("name") or field(node, "property")
    flags = 0
    if "private" in marks or key.type == "private_property_identifier":
        flags |= Flag.PRIVATE
    if "abstract" in marks:
        flags |= Flag.ABSTRACT
    if node.type in _FIELDS:
        return _field(b, holder, node, key, flags | Flag.STATIC if holder.is_static else flags)
    if holder.definition.kind == Kind.CLASS and b.text(key) == "constructor":
        flags |= Flag.CONSTRUCTOR
    if node.type == "method_signature":
        flags |= Flag.DECLARATION
    return add_method(b, holder, node, flags, decorators[0] if decorators else None)


def _field(b: Lowering, holder: Holder, node: Node, key: Node, flags: int) -> Definition:
    name, token = key_of(b, key)
    written = node.child_by_field_name("value")
    is_method = written is not None and written.type in FUNCTION_NODES
    if is_method and not holder.is_static:
        flags |= Flag.ON_INSTANCE
    body = written.child_by_field_name("body") if written is not None and is_method else None
    member = b.symbol(Kind.METHOD if is_method else Kind.FIELD, name, node, token, body=body, flags=flags)
    b.add_member(holder.definition, member)
    declared = b.declared_type(node) or commented_type(b, node)
    if written is not None and is_method:
        lower_function(b, member, written, holder, node)
        value: Expr = Defined(member.index)
    else:
        member.type, value = declared, b.lower(written)
        if type(value) is Member and type(value.owner) is Typed:  # as in `print = Invoice.prototype.print`
            b.borrow(value, receiver(b, holder))
        if declared is None and (written is not None or node.type == "property_signature"):
            b.add_value(member, value)
        elif declared is not None and written is not None and may_shape_request(b, declared, value):
            b.add_value(member, typed_as(declared, value))
    if declared is not None:
        b.expect(value, declared)
    return member


def _index_signature(b: Lowering, owner: Definition, node: Node) -> None:
    """Define the methods that answer for any key. Those of a mapped type are generic in the key."""
    key = b.declared_type(node, "index_type")
    clause = next((each for each in node.named_children if each.type == "mapped_type_clause"), None)
    b.open_block()
    variables: tuple[int, ...] = () if clause is None else (_mapped_key(b, clause).index,)
    owner.type_parameters += variables  # only while the result is lowered, for the computed types in it
    result = b.declared_type(node) or ANYTHING
    owner.type_parameters = tuple(each for each in owner.type_parameters if each not in variables)
    b.close_block()
    keeps_names = clause is not None and _only_filters(b, clause.child_by_field_name("alias"), field(clause, "name"))
    parameter = Parameter("key", Passing.POSITION, Typed(Defined(variables[0]), ()) if keeps_names else None, None)
    for name in (b.rules.indexing,) if is_literal(key, "Number") else (b.rules.indexing, ANY_MEMBER):
        method = b.define(Kind.METHOD, name)
        method.parameters, method.type_parameters, method.type = (parameter,), variables, result
        b.add_member(owner, method)


def _only_filters(b: Lowering, alias: Node | None, key: Node) -> bool:
    """Whether a mapped type's `as` renames no key, and at most leaves some out, as `as Test ? K : never` does."""
    if alias is not None and alias.type == "conditional_type":
        return all(_only_filters(b, field(alias, branch), key) for branch in ("consequence", "alternative"))
    return alias is None or b.text(alias) in ("never", b.text(key))


def _mapped_key(b: Lowering, clause: Node) -> Definition:
    variable = b.define(Kind.TYPE_PARAMETER, b.text(field(clause, "name")))
    variable.bound = b.declared_type(clause)
    b.bind_local(variable)
    b.declared_type(clause, "alias")
    _expose_built_keys(b, clause.child_by_field_name("alias") or field(clause, "type"))
    return variable


def _expose_built_keys(b: Lowering, keys: Node) -> None:
    """A type whose keys a template builds may require any member that fits the template, and names none."""
    if keys.type == "template_literal_type":
        pattern = "".join(HOLE if part.type == "template_type" else b.text(part) for part in keys.named_children)
        if pattern.strip(HOLE):
            b.expose(Way.LOOKED_UP, keys, ANYTHING, Literal("String", pattern))


@on_type("object_type")
def _object_type(b: Lowering, node: Node) -> Expr:
    if (same := _same_members(b, node)) is not None:
        return same
    made = b.define(Kind.INTERFACE, ANONYMOUS)
    made.members = {}
    if b.owner.kind == Kind.TYPE:  # the members of `type Name = { ... }` are `Name.member`
        made.key = local_key(b.owner.qualified_name, "shape", made.index - b.owner.index)
    b.enter(made)
    lower_members(b, made, node)
    b.leave()
    return instance(made)


def _same_members(b: Lowering, node: Node) -> Expr | None:
    """The `T` of a mapped type that keeps its members as they are, such as `{ [K in keyof T]?: T[K] }`."""
    entries = operands(node)
    clause = (
        next((each for each in entries[0].children if each.type == "mapped_type_clause"), None) if entries else None
    )
    result = entries[0].child_by_field_name("type") if clause is not None else None
    if clause is None or result is None or (looked_up := operands(result)[-1]).type != "lookup_type":
        return None
    source, key = operands(looked_up)
    if b.text(key) != b.text(field(clause, "name")):
        return None
    b.open_block()
    _mapped_key(b, clause)
    same = b.type_of(source)
    b.close_block()
    return same
