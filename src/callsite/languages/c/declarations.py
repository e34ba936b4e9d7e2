"""Variables, fields, typedefs, classes, enums and templates."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import ANYTHING, Defined, Expr, Member, Name, Self, Typed, standard
from callsite.facts.files import ALIASES, Use, extension_namespace
from callsite.languages.c.expressions import initialize
from callsite.languages.c.functions import function, inside, linkage
from callsite.languages.c.lowering import Lowering, has_word, on, or_another_target
from callsite.languages.c.statements import local_declaration
from callsite.languages.c.types import (
    INFERRED,
    NAMES,
    Declarator,
    declarator,
    part_at,
    part_name,
    path_of,
    type_arguments,
    type_of,
    typed,
)
from callsite.languages.syntax import field, operands

_MAX_BINDINGS = 8
_TAGGED = frozenset({"struct_specifier", "class_specifier", "union_specifier", "enum_specifier"})


def lower_each(b: Lowering, holder: Node) -> None:
    """Lower the declarations of a class or a namespace, and the macros that stood among them."""
    for node in holder.named_children:
        b.catch_up(node.start_byte)
        b.lower(node)
    b.catch_up(holder.end_byte)


@on("declaration", "field_declaration")
def _declaration(b: Lowering, node: Node) -> None:
    if b.in_function:
        local_declaration(b, node)
        return
    written, parts = node.child_by_field_name("type"), node.children_by_field_name("declarator")
    if not parts and written is not None and _is_unnamed(written) and b.owner.kind == Kind.CLASS:
        lower_each(b, field(written, "body"))  # its members are those of the class around it
        return
    base = type_of(b, written)
    defaults = node.children_by_field_name("default_value")
    for part in parts:
        found = declarator(b, part, base)
        if found.name is not None and found.name.type == "structured_binding_declarator":
            _bindings(b, node, found.name, b.slot(b.lower(found.value)))
        elif found.name is None or found.name.is_missing or found.name.type not in NAMES:
            continue
        elif found.function is not None:
            function(b, node, found)
        else:
            default = next((each for each in defaults if each.prev_named_sibling == part), None)
            _variable(b, node, found.name, found._replace(value=found.value or default))
    for part in node.named_children:
        if part.is_error or part.type == "bitfield_clause":
            b.lower(part)


def _bindings(b: Lowering, node: Node, names: Node, whole: Expr) -> None:
    for position, token in enumerate(operands(names)):
        made = b.symbol(Kind.VARIABLE, b.text(token), node, token, b.linkage)
        made.value = part_at(whole, position)
        b.introduce(made)


def _is_unnamed(node: Node) -> bool:
    return node.type in _TAGGED and node.type != "enum_specifier" and node.child_by_field_name("name") is None


def _variable(b: Lowering, node: Node, name: Node, found: Declarator) -> None:
    qualifiers, token, _ = path_of(name)
    if qualifiers:  # it gives storage to a static member, which its class declares
        with inside(b, qualifiers):
            b.read(token, Use.WRITE)
            b.lower(found.value)
        return
    if b.owner.kind == Kind.CLASS:
        kind, flags = Kind.FIELD, Flag.EXPORTED | Flag.PRIVATE | (Flag.STATIC if has_word(b, node, "static") else 0)
    else:
        is_declaration = found.value is None and has_word(b, node, "extern") and not b.is_stub
        kind, flags = Kind.VARIABLE, linkage(b, node, b.text(token)) | (Flag.DECLARATION if is_declaration else 0)
    made = b.symbol(kind, b.text(token), node, token, flags)
    b.introduce(made)
    value = ANYTHING if found.value is None else initialize(b, found.value, found.type)
    if found.type is INFERRED and type(value) is not Defined and not _is_constant(b, node):
        value = or_another_target(value)  # any file may assign to it
    made.type, made.value = (None, value) if found.type is INFERRED else (found.type, None)


def _is_constant(b: Lowering, node: Node) -> bool:
    return any(child.type == "type_qualifier" and b.text(child) in ("const", "constexpr") for child in node.children)


@on("concept_definition")
def _concept(b: Lowering, node: Node) -> None:
    _alias(b, node, field(node, "name")).target = ANYTHING
    b.lower(operands(node)[-1])


@on("type_definition")
def _typedef(b: Lowering, node: Node) -> None:
    written, parts = field(node, "type"), node.children_by_field_name("declarator")
    tag = written.child_by_field_name("name") if written.type in _TAGGED else None
    own = next((part for part in parts if part.type == "type_identifier"), None)
    if written.type in _TAGGED and tag is None and own is not None:
        base = _tagged(b, written, own, node)
        parts = [part for part in parts if part != own]
    else:
        base = type_of(b, written)
    for part in parts:
        found = declarator(b, part, base)
        if found.name is None or found.name.is_missing or found.name.type == "primitive_type":
            continue
        if tag is not None and b.text(tag) == b.text(found.name):  # `typedef struct node node;` adds no second thing
            b.read(found.name, Use.TYPE)
        else:
            _name_again(b, _alias(b, node, found.name), typed(b, found))


@on("alias_declaration")
def _using_alias(b: Lowering, node: Node) -> None:
    stands_for = type_of(b, field(node, "type"))
    _name_again(b, _alias(b, node, field(node, "name")), stands_for)


def _name_again(b: Lowering, alias: Definition, target: Expr) -> None:
    """A member may be defined outside its class under an alias of that class."""
    alias.target = target
    if b.is_cpp and b.owner.kind in (Kind.MODULE, Kind.NAMESPACE) and type(target) is Typed:
        if isinstance(target.name, (Name, Member)):
            b.publish(extension_namespace(target.name.name), ALIASES, alias)


def _alias(b: Lowering, node: Node, token: Node) -> Definition:
    made = b.symbol(Kind.TYPE, b.text(token), node, token)
    b.adopt_template(made)
    b.introduce(made)
    return made


@on(*_TAGGED)
def _tagged(b: Lowering, node: Node, given_name: Node | None = None, span: Node | None = None) -> Expr:
    """A class or an enum, defined here or only named. A typedef may give it the name that it lacks."""
    name, code = given_name or node.child_by_field_name("name"), node.child_by_field_name("body")
    if code is None:
        return type_of(b, name)
    is_enum = node.type == "enum_specifier"
    if name is None:
        made = b.define(Kind.CLASS, _first_declared(b, node))
        (_enumerators if is_enum else _members)(b, made, node)
        return standard("int") if is_enum else Typed(Defined(made.index), ())
    qualifiers, token, arguments = path_of(name)
    with inside(b, qualifiers):
        made = b.symbol(Kind.ENUM if is_enum else Kind.CLASS, b.text(token), span or node, token, b.linkage)
        b.adopt_template(made)
        type_arguments(b, arguments)
        if qualifiers:
            b.add_member(b.owner, made)
            b.publish_beside_qualifier(b.owner, made.name, made)
        elif not (arguments and b.namespace == "std"):  # a library's template stays its own when it is specialised
            b.introduce(made, in_namespace=not b.is_cpp)
        (_enumerators if is_enum else _members)(b, made, node)
    return Typed(Defined(made.index), ())


def _first_declared(b: Lowering, node: Node) -> str:
    """The name of the first variable of an unnamed type, which qualifies the names of the type's members."""
    part = node.parent and node.parent.child_by_field_name("declarator")
    while part is not None and part.type not in NAMES:
        part = part.child_by_field_name("declarator")
    return "<unnamed>" if part is None else b.text(part)


def _members(b: Lowering, made: Definition, node: Node) -> None:
    for clause in node.children:
        if clause.type != "base_class_clause":
            continue
        for base in operands(clause):
            if base.type in NAMES:
                b.add_base(made, type_of(b, base, Use.EXTENDS), b.text(path_of(base).token))
    outer, waiting = b.receiver, b.templates
    b.receiver, b.templates = Self(made.index), []
    b.enter(made)
    lower_each(b, field(node, "body"))
    if b.is_cpp and node.type != "union_specifier":
        _number_fields(b, made)
    b.leave()
    b.receiver, b.templates = outer, waiting


def _number_fields(b: Lowering, made: Definition) -> None:
    """Let structured bindings take the fields in order, unless the class hands out its parts with `get`."""
    members = made.members or {}
    own = [b.definitions[index] for indexes in members.values() for index in indexes]
    fields = [member for member in own if member.kind == Kind.FIELD and not member.flags & Flag.STATIC]
    if "get" not in members:
        for position, member in enumerate(fields[:_MAX_BINDINGS]):
            b.add_member(made, member, part_name(position))


def _enumerators(b: Lowering, made: Definition, node: Node) -> None:
    is_scoped = node.children[1].type in ("class", "struct")
    is_named = made.kind == Kind.ENUM
    made.bases = (standard("int"),) if b.is_cpp and not is_scoped else ()
    for written in operands(field(node, "body")):
        if written.type != "enumerator":
            b.lower(written)
            continue
        token = field(written, "name")
        if is_named:
            b.enter(made)
        constant = b.symbol(Kind.FIELD if is_named else Kind.VARIABLE, b.text(token), written, token, Flag.STATIC)
        constant.type = Typed(Defined(made.index), ()) if is_named else standard("int")
        b.add_member(made, constant)
        b.lower(written.child_by_field_name("value"))
        if is_named:
            b.leave()
        if not is_scoped:
            b.introduce(constant, in_namespace=not b.is_cpp)


@on("template_declaration")
def _template(b: Lowering, node: Node) -> None:
    written = field(node, "parameters")
    b.open_block()
    waiting = b.templates
    b.templates = [*waiting, tuple(_template_parameter(b, each).index for each in operands(written))]
    for part in operands(node)[1:]:
        b.lower(part)
    b.templates = waiting
    b.close_block()


def _template_parameter(b: Lowering, node: Node) -> Definition:
    if node.type == "template_template_parameter_declaration":
        node = node.children[-1]
    if "type_parameter" in node.type:
        token = next((part for part in node.children[:3] if part.type == "type_identifier"), None)
        made = b.define(Kind.TYPE_PARAMETER, "_" if token is None else b.text(token))
        default = node.child_by_field_name("default_type")
        made.default = None if default is None else type_of(b, default)
    else:  # a value, or a type that a concept constrains
        found = declarator(b, node.child_by_field_name("declarator"), type_of(b, node.child_by_field_name("type")))
        made = b.define(Kind.TYPE_PARAMETER, "_" if found.name is None else b.text(found.name))
        b.lower(node.child_by_field_name("default_value"))
        b.declare(made.name, ANYTHING, fixed=True)
    b.bind_local(made)
    return made


@on("friend_declaration")
def _friend(b: Lowering, node: Node) -> None:
    """Lower a friend. Only one with a body is a definition: the others refer to what is declared elsewhere."""
    named = operands(node)[-1]
    if named.type == "declaration":
        b.lower(named.child_by_field_name("type"))
        start = field(named, "declarator").start_byte
        b.scan(start, b.bare[start : named.end_byte].replace(b"(", b" "), is_sure=True)
    else:
        b.lower(named)
