"""Java's classes and their members."""

from __future__ import annotations

from functools import partial

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Defined,
    Expr,
    Member,
    Tuple,
    Want,
    Wanted,
    class_name_in,
    is_text,
    standard,
)
from callsite.facts.files import OPERATORS, Site, Use
from callsite.languages.class_based import CONSTRUCTOR, child, children, instance_of
from callsite.languages.java.lombok import add_generated_members
from callsite.languages.java.lowering import Lowering, on
from callsite.languages.java.rules import CALLED_BY_SYNTAX, TEST_ANNOTATIONS
from callsite.languages.java.types import (
    STRING,
    array_of,
    class_named,
    last_token,
    type_of,
    type_parameters,
    with_dimensions,
)
from callsite.languages.syntax import field

_KINDS = {
    "class_declaration": Kind.CLASS,
    "record_declaration": Kind.CLASS,
    "interface_declaration": Kind.INTERFACE,
    "annotation_type_declaration": Kind.INTERFACE,
    "enum_declaration": Kind.ENUM,
}
_FLAGS = {
    "static": Flag.STATIC,
    "public": Flag.EXPORTED,
    "protected": Flag.EXPORTED,
    "private": Flag.PRIVATE,
    "abstract": Flag.ABSTRACT,
}


class _Modifiers(Struct):
    flags: int = 0
    annotations: list[Node] = []
    names: list[str] = []
    """The simple names of the annotations."""
    start: Node | None = None
    """Where the signature starts, if annotations come before it."""


def _modifiers(b: Lowering, node: Node) -> _Modifiers:
    found = _Modifiers(Flag.EXPORTED if b.owner.kind == Kind.INTERFACE else 0)
    first = node.children[0]
    if first.type != "modifiers":
        return found
    for each in first.children:
        kind = each.type
        if kind in ("annotation", "marker_annotation"):
            found.annotations.append(each)
            found.names.append(b.text(last_token(field(each, "name"))))
            found.start = each.next_sibling or first.next_sibling
        else:
            found.flags |= _FLAGS.get(kind, 0)
    if not TEST_ANNOTATIONS.isdisjoint(found.names):
        found.flags |= Flag.TEST
    return found


def _declared(
    b: Lowering, kind: str, node: Node, name: Node, flags: int, body: Node | None, marks: _Modifiers
) -> Definition:
    made = b.symbol(kind, node, name, flags, body, start=marks.start)
    for annotation in marks.annotations:
        written = field(annotation, "name")
        b.mark_decorator(made, written, last_token(written), annotation.child_by_field_name("arguments"))
    return made


@on("annotation", "marker_annotation")
def _annotation(b: Lowering, node: Node) -> Expr:
    """Lower an annotation as a construction, whose elements are keyword arguments."""
    name = field(node, "name")
    annotation = class_named(b, name, None)
    positional: list[Expr] = []
    named: dict[str, Expr] = {}
    for argument in children(node.child_by_field_name("arguments")):
        if argument.type == "element_value_pair":
            key = field(argument, "key")
            b.method_reference(key, key, b.member(annotation, b.text(key)))
            named[b.text(key)] = b.lower(field(argument, "value"))
        else:
            positional.append(b.lower(argument))
            element = Wanted(b.member(annotation, "value"), Want.CALLEE)
            b.tentative_site(Use.READ, element, field(node, "arguments"), argument, "value")
    return b.call(node, last_token(name), annotation, (*positional, *named.values()), tuple(named), new=True)


@on("element_value_array_initializer")
def _elements(b: Lowering, node: Node) -> Expr:
    return Tuple(b.lower_all(node.named_children))


@on(*_KINDS)
def _class(b: Lowering, node: Node) -> None:
    modifiers, body = _modifiers(b, node), node.child_by_field_name("body")
    made = _declared(b, _KINDS[node.type], node, field(node, "name"), modifiers.flags, body, modifiers)
    b.bind(made)
    if made.parent == 0:
        b.publish(b.package, made.name, made)
    b.enter(made)
    type_parameters(b, node)
    b.lower_all(modifiers.annotations)
    _bases(b, made, node)
    if made.kind == Kind.ENUM:
        b.add_base(made, standard("Enum", instance_of(made)), "Enum")
        b.implied(made, made, "values", array_of(instance_of(made)), flags=Flag.STATIC)
        b.implied(made, made, "valueOf", instance_of(made), STRING, flags=Flag.STATIC)
    components = _components(b, made, node.child_by_field_name("parameters"))
    b.lower_members(body)
    for component in components:
        methods = (b.definitions[index] for index in (made.members or {})[component.name])
        if not any(method.kind == Kind.METHOD and not method.parameters for method in methods):
            b.implied(made, component, component.name, component.type, flags=Flag.EXPORTED)
    if b.uses_lombok:
        add_generated_members(b, made, modifiers.annotations)
    b.leave()


def _bases(b: Lowering, subclass: Definition, node: Node) -> None:
    def base(written: Node, use: int) -> tuple[Expr, str]:
        return type_of(b, written, use), b.text(last_token(written))

    for clause in children(node, "superclass", "super_interfaces", "extends_interfaces", "permits"):
        if clause.type == "permits":
            b.lower(clause)
            continue
        use = Use.IMPLEMENTS if clause.type == "super_interfaces" else Use.EXTENDS
        for written in children(child(clause, "type_list") or clause):
            b.inherit(subclass, partial(base, written, use))


def component_key(position: int) -> str:
    """The member under which a record's pattern finds a component."""
    return f"<{position}>"


def _components(b: Lowering, record: Definition, node: Node | None) -> list[Definition]:
    made: list[Definition] = []
    for each in children(node):
        _parameter_annotations(b, each)
        name, _, declared = _parameter(b, each)
        component = _declared(b, Kind.FIELD, each, name, Flag.EXPORTED, None, replace(_modifiers(b, each), start=None))
        component.type = array_of(declared) if each.type == "spread_parameter" else declared
        b.add_member(record, component)
        b.add_member(record, component, component_key(len(made)))
        b.shadow_locals(component)
        made.append(component)
    if node is not None:
        b.implied(record, record, CONSTRUCTOR, None, *(each.type for each in made), flags=Flag.CONSTRUCTOR)
    return made


def anonymous_class(b: Lowering, node: Node, body: Node, base: Expr, token: Node | None, base_name: str) -> Expr:
    made = b.anonymous(Kind.CLASS, node, body)
    b.add_base(made, base, base_name)
    b.enter(made)
    if token is not None:
        b.site(Use.EXTENDS, class_name_in(base), token, token)
    b.lower_members(body)
    b.leave()
    return b.slot(instance_of(made))


@on("enum_constant")
def _enum_constant(b: Lowering, node: Node) -> None:
    enum, body, name = b.owner, node.child_by_field_name("body"), field(node, "name")
    modifiers = _modifiers(b, node)
    constant = _declared(b, Kind.FIELD, node, name, Flag.STATIC | Flag.EXPORTED, body, modifiers)
    constant.type = instance_of(enum)
    b.add_member(enum, constant)
    b.lower_all(modifiers.annotations)
    if (written := node.child_by_field_name("arguments")) is not None:
        made = b.call(node, None, Member(constant.type, CONSTRUCTOR), b.lower_all(children(written)))
        b.site(Use.CALL, made, written, node, name="new")
    if body is not None:
        anonymous_class(b, body, body, constant.type, None, enum.name)


@on("enum_body_declarations")
def _enum_members(b: Lowering, node: Node) -> None:
    b.lower_members(node)


@on("field_declaration", "constant_declaration")
def fields(b: Lowering, node: Node) -> None:
    modifiers = _modifiers(b, node)
    flags = modifiers.flags | (Flag.STATIC if b.owner.kind == Kind.INTERFACE else 0)
    b.lower_all(modifiers.annotations)
    declared = b.lower(field(node, "type"))
    for declarator in node.children_by_field_name("declarator"):
        value = declarator.child_by_field_name("value")
        made = _declared(b, Kind.FIELD, node, field(declarator, "name"), flags, value, modifiers)
        made.type = with_dimensions(declared, declarator)
        b.add_member(b.owner, made)
        b.shadow_locals(made)
        b.annotations[made.index] = modifiers.annotations
        if value is not None:
            given = b.lower(value)
            b.expect(given, made.type)
            made.value = given if is_text(given) else None


@on("method_declaration", "annotation_type_element_declaration")
def _method(b: Lowering, node: Node) -> None:
    modifiers, body = _modifiers(b, node), node.child_by_field_name("body")
    is_abstract = (
        body is None and b.owner.kind == Kind.INTERFACE and child(node.children[0], "default", "static") is None
    )
    flags = modifiers.flags | (Flag.ABSTRACT if is_abstract else 0)
    made = _declared(b, Kind.METHOD, node, field(node, "name"), flags, body, modifiers)
    b.add_member(b.owner, made)
    if node.type == "annotation_type_element_declaration":
        b.add_keyword(b.owner, made.name, made)
    elif made.name in CALLED_BY_SYNTAX:
        b.add_operator(made)
    b.enter(made)
    type_parameters(b, node)
    made.type = with_dimensions(b.lower(field(node, "type")), node)
    _inside(b, node, modifiers, body or node.child_by_field_name("value"))


@on("constructor_declaration", "compact_constructor_declaration")
def _constructor(b: Lowering, node: Node) -> None:
    cls, modifiers, body, name = b.owner, _modifiers(b, node), field(node, "body"), field(node, "name")
    made = _declared(b, Kind.METHOD, node, name, modifiers.flags | Flag.CONSTRUCTOR, body, modifiers)
    b.site(Use.TYPE, Defined(cls.index), name, name)
    b.enter(made)
    type_parameters(b, node)
    made.type = NOTHING
    first_site, base = len(b.sites), b.base()
    _inside(b, node, modifiers, body)
    if all(parameter.passing == Passing.REST for parameter in made.parameters):
        b.publish(OPERATORS, "super", made)
    if _has_superclass(node) and not any(_delegates(site, made) for site in b.sites[first_site:]):
        outer, b.enclosing = b.enclosing, made.index
        b.operator_call(body.children[0], body.children[0], "super", Member(base, CONSTRUCTOR))
        b.enclosing = outer
    # A record's canonical constructor is implied only until it is written out.
    members = cls.members if cls.members is not None else {}
    for other in [b.definitions[index] for index in members.get(CONSTRUCTOR, ())]:
        if other.flags & Flag.IMPLIED and node.type == "compact_constructor_declaration":
            made.parameters = other.parameters
        if other.flags & Flag.IMPLIED and [each.type for each in other.parameters] == [
            each.type for each in made.parameters
        ]:
            members[CONSTRUCTOR] = tuple(index for index in members[CONSTRUCTOR] if index != other.index)
    b.add_member(cls, made, CONSTRUCTOR)


def _has_superclass(constructor: Node) -> bool:
    declaration = constructor.parent and constructor.parent.parent
    return declaration is not None and declaration.child_by_field_name("superclass") is not None


def _delegates(site: Site, constructor: Definition) -> bool:
    """Whether it is the constructor's `this(...)` or `super(...)`. One with neither calls `super()` unwritten."""
    return site.name in ("this", "super") and site.enclosing == constructor.index


def _inside(b: Lowering, node: Node, modifiers: _Modifiers, body: Node | None) -> None:
    b.lower_all(modifiers.annotations)
    parameters(b, node.child_by_field_name("parameters"))
    b.lower_all(children(node, "throws"))
    if body is not None:
        b.lower(body)
    b.leave()


def _parameter_annotations(b: Lowering, node: Node) -> tuple[Expr, ...]:
    """Lowers a parameter's annotations, and returns those that have arguments."""
    found = []
    for marks in children(node, "modifiers", "annotation", "marker_annotation"):
        for each in children(marks) if marks.type == "modifiers" else (marks,):
            lowered = b.lower(each)
            if each.type == "annotation":
                found.append(lowered)
    return tuple(found)


def _parameter(b: Lowering, node: Node) -> tuple[Node, int, Expr]:
    if node.type == "spread_parameter":
        written = next(each for each in children(node) if each.type != "modifiers")
        return field(node.children[-1], "name"), Passing.REST, b.lower(written)
    written = field(node, "type")
    declared = ANYTHING if b.text(written) == "var" else with_dimensions(b.lower(written), node)
    return field(node, "name"), Passing.POSITION, declared


def parameters(b: Lowering, node: Node | None) -> None:
    for each in children(node, "formal_parameter", "spread_parameter"):
        annotations = _parameter_annotations(b, each)
        token, passing, declared = _parameter(b, each)
        name = b.text(token)
        parameter = Parameter(name, passing, None if declared is ANYTHING else declared, None, metadata=annotations)
        value = b.add_parameter(parameter, token.start_byte)
        if declared is not ANYTHING:
            value = array_of(declared) if passing == Passing.REST else declared
        b.declare(name, value, fixed=True)
