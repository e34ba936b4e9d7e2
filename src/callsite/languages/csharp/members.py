"""C#'s methods, constructors, properties, fields and lambdas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import (
    NOTHING,
    Defined,
    Element,
    Expr,
    Member,
    is_text,
    standard,
)
from callsite.facts.files import NOWHERE, Use, explicit_key
from callsite.languages.class_based import CONSTRUCTOR, child, children, instance_of
from callsite.languages.csharp.calls import call, lower_as
from callsite.languages.csharp.directives import is_conditional
from callsite.languages.csharp.lowering import ExtensionBlock, Lowering, on
from callsite.languages.csharp.operators import PATTERN_METHODS
from callsite.languages.csharp.rules import STUB_PATH
from callsite.languages.csharp.types import declared_type, token_of, type_of, type_parameters
from callsite.languages.syntax import field

_FLAGS = {
    "static": Flag.STATIC,
    "const": Flag.STATIC,
    "public": Flag.EXPORTED,
    "protected": Flag.EXPORTED,
    "private": Flag.PRIVATE,
    "abstract": Flag.ABSTRACT,
}
_TESTS = frozenset({"Fact", "Theory", "Test", "TestCase", "TestCaseSource", "TestMethod", "TestFixture", "TestClass"})


def declared(b: Lowering, kind: str, node: Node, name: Node, body: Node | None) -> Definition:
    """Define a symbol, with the flags that its modifiers and attributes give it."""
    flags, start = Flag.EXPORTED if b.owner.kind == Kind.INTERFACE else 0, None
    for each in node.children:
        if each.type == "modifier":
            flags |= _FLAGS.get(b.text(each), 0)
        elif each.type == "attribute_list":
            start = each.next_sibling
            if any(b.text(token_of(field(mark, "name"))) in _TESTS for mark in children(each, "attribute")):
                flags |= Flag.TEST
    if flags & Flag.EXPORTED:
        flags &= ~Flag.PRIVATE  # `private protected`
    made = b.symbol(kind, node, name, flags, body, start=start)
    if start is not None:
        mark_attributes(b, made, node)
    return made


def mark_attributes(b: Lowering, made: Definition, node: Node) -> None:
    for group in children(node, "attribute_list"):
        for attribute in children(group, "attribute"):
            name = field(attribute, "name")
            b.mark_decorator(made, name, token_of(name), child(attribute, "attribute_argument_list"))


def attributes(b: Lowering, node: Node) -> None:
    b.lower_all(children(node, "attribute_list"))


def written_parameters(b: Lowering, node: Node) -> Iterator[tuple[Node, Node, Parameter, Expr | None]]:
    """Yields each parameter's span and name, its `Parameter`, and its type inside the function."""
    for each in children(node, "parameter"):
        attributes(b, each)
        name, wanted = field(each, "name"), declared_type(b, each.child_by_field_name("type"))
        last = each.children[-1]
        default = b.lower(last) if child(each, "=") is not None else None
        yield each, name, Parameter(b.spelling(name), Passing.EITHER, wanted, default, marks=_marks(b, each)), wanted
    if (rest := node.child_by_field_name("name")) is not None:  # the grammar has no node for a `params` parameter
        wanted = type_of(b, node.child_by_field_name("type"))
        yield rest, rest, Parameter(b.spelling(rest), Passing.REST, Element(wanted), None), wanted


def _marks(b: Lowering, parameter: Node) -> str:
    """What tells a parameter from one of the same lowered type: it is passed by reference, or is a nullable value."""
    is_reference = any(b.text(each) in ("ref", "out", "in") for each in children(parameter, "modifier"))
    held = child(child(parameter, "nullable_type"), "predefined_type")
    is_nullable = held is not None and b.text(held) not in ("string", "object")
    return ("&" if is_reference else "") + ("?" if is_nullable else "")


def parameters(b: Lowering, node: Node) -> None:
    for _, token, parameter, wanted in written_parameters(b, node):
        value = b.add_parameter(parameter, token.start_byte)
        # Only as a `PARAMETER` can it be followed back to what its callers give.
        b.declare(parameter.name, value if wanted is None or parameter.passing != Passing.REST else wanted, fixed=True)


def _body(b: Lowering, node: Node | None) -> None:
    if node is not None and node.type == "arrow_expression_clause":
        node = node.children[-1]
    if node is not None and node.type == "block":
        b.lower(node)
    elif node is not None:
        b.give_back(lower_as(b, node, b.owner.type))


def _enter_member(b: Lowering, made: Definition) -> None:
    """Start on a member's body. One in an `extension` block takes the block's receiver first."""
    cls, block = b.owner, b.extension
    b.enter(made)
    if block is not None and cls.kind == Kind.CLASS and not made.name.startswith("operator"):
        made.flags, made.type_parameters = made.flags & ~Flag.STATIC | Flag.RECEIVER, block.type_parameters
        b.add_parameter(block.receiver, block.name_start)
        b.add_extension(made, cls, b.namespace)


@on("extension_declaration")
def _extension_block(b: Lowering, node: Node) -> None:
    cls, written = b.owner, children(node, "receiver_parameter")[0]
    b.open_block()
    own, cls.type_parameters = cls.type_parameters, ()
    type_parameters(b, node)
    shared, cls.type_parameters = cls.type_parameters, own
    attributes(b, written)
    wanted, token = type_of(b, field(written, "type")), written.child_by_field_name("name")
    receiver = Parameter("" if token is None else b.spelling(token), Passing.POSITION, wanted, None)
    b.declare(receiver.name, wanted, fixed=True)
    b.extension = ExtensionBlock(receiver, NOWHERE if token is None else token.start_byte, shared)
    b.lower_members(child(node, "extension_body"))
    b.extension = None
    b.close_block()


def _function(b: Lowering, made: Definition, node: Node) -> None:
    _enter_member(b, made)
    type_parameters(b, node)
    attributes(b, node)
    result = node.child_by_field_name("returns") or node.child_by_field_name("type")
    made.type = NOTHING if result is None else type_of(b, result)
    parameters(b, field(node, "parameters"))
    b.lower_all(children(node, "constructor_initializer", "explicit_interface_specifier"))
    _body(b, node.child_by_field_name("body") or node.child_by_field_name("value"))
    _accessors(b, node, made.type)
    b.leave()


def _member(b: Lowering, kind: str, node: Node, body: Node | None) -> Definition:
    made = declared(b, kind, node, field(node, "name"), body)
    if body is None and kind == Kind.METHOD:
        is_partial = any(b.text(each) == "partial" for each in children(node, "modifier"))
        made.flags |= Flag.DECLARATION if is_partial else Flag.ABSTRACT if b.owner.kind == Kind.INTERFACE else 0
    words = {b.text(each) for each in children(node, "modifier")}
    made.hides = b.path != STUB_PATH and "override" not in words
    is_unmarked = words.isdisjoint(("public", "protected", "internal")) and b.owner.kind != Kind.INTERFACE
    if is_unmarked and made.hides and kind == Kind.METHOD and child(node, "explicit_interface_specifier") is None:
        made.flags |= Flag.PRIVATE
    if made.name in PATTERN_METHODS:
        b.add_operator(made)
    if child(node, "explicit_interface_specifier") is None:  # which can be called only through its interface
        b.add_member(b.owner, made)
    else:
        b.add_member(b.owner, made, explicit_key(made.name))
    return made


@on("method_declaration")
def _method(b: Lowering, node: Node) -> None:
    made = _member(b, Kind.METHOD, node, node.child_by_field_name("body"))
    _function(b, made, node)
    first = child(field(node, "parameters"), "parameter")
    if first is not None and any(b.text(each) == "this" for each in children(first, "modifier")):
        made.flags = made.flags & ~Flag.STATIC | Flag.RECEIVER
        b.add_extension(made, b.owner, b.namespace)
        made.flags |= Flag.CONDITIONAL if is_conditional(b.source, node.start_byte) else 0


@on("explicit_interface_specifier")
def _interface_named(b: Lowering, node: Node) -> None:
    """Put the member in a block of its class with just that base, so that it implements no other interface."""
    member = b.owner
    cls = b.definitions[member.parent]
    block = b.define(Kind.EXTENSION, cls.name, parent=cls)
    block.extended, block.bases = instance_of(cls), (type_of(b, node.children[0]),)
    member.parent = block.index


@on("constructor_declaration", "destructor_declaration")
def _constructor(b: Lowering, node: Node) -> None:
    name = field(node, "name")
    made = declared(
        b, Kind.METHOD, node, name, child(node, "constructor_initializer") or node.child_by_field_name("body")
    )
    b.site(Use.TYPE, Defined(b.owner.index), name, name)
    if node.type == "constructor_declaration" and not made.flags & Flag.STATIC:
        made.flags |= Flag.CONSTRUCTOR
        b.add_member(b.owner, made, CONSTRUCTOR)
    _function(b, made, node)
    for parameter in made.parameters:
        b.doubt_keyword(b.owner, parameter.name)


@on("constructor_initializer")
def _constructor_call(b: Lowering, node: Node) -> None:
    token = node.children[1]
    receiver = b.this() if token.type == "this" else b.base()
    call(b, node, token, Member(receiver, CONSTRUCTOR), node.children[-1])


@on("operator_declaration", "conversion_operator_declaration", "indexer_declaration")
def _operator(b: Lowering, node: Node) -> None:
    body = child(node, "block", "arrow_expression_clause", "accessor_list")
    made = declared(b, Kind.METHOD, node, child(node, "operator", "this") or node, body)
    if node.type == "indexer_declaration":
        b.add_member(b.owner, made, b.rules.indexing)
        b.add_operator(made)
    elif node.type == "operator_declaration":
        b.add_member(b.owner, made)
        b.add_operator(made)
    elif child(node, "implicit") is not None:
        b.owner.flags |= Flag.CONVERTS
    _function(b, made, node)


@on("property_declaration", "event_declaration")
def _property(b: Lowering, node: Node) -> None:
    value = node.child_by_field_name("value")
    made = _member(b, Kind.PROPERTY, node, node.child_by_field_name("accessors") or value)
    _enter_member(b, made)
    attributes(b, node)
    b.lower_all(children(node, "explicit_interface_specifier"))
    made.type = type_of(b, field(node, "type"))
    if not b.declares_field:
        b.declare("field", made.type, fixed=True)
    _accessors(b, node, made.type)
    _body(b, value)
    b.leave()


def _accessors(b: Lowering, node: Node, held: Expr) -> None:
    for accessor in children(node.child_by_field_name("accessors"), "accessor_declaration"):
        b.open_block()
        attributes(b, accessor)
        if b.text(field(accessor, "name")) != "get":
            b.declare("value", held, fixed=True)
        _body(b, accessor.child_by_field_name("body"))
        b.close_block()


@on("field_declaration", "event_field_declaration")
def _fields(b: Lowering, node: Node) -> None:
    attributes(b, node)
    for declaration in children(node, "variable_declaration"):
        wanted = type_of(b, field(declaration, "type"))
        for declarator in children(declaration, "variable_declarator"):
            value = declarator.children[-1] if child(declarator, "=") is not None else None
            made = declared(b, Kind.FIELD, node, field(declarator, "name"), value)
            made.type = wanted
            b.add_member(b.owner, made)
            if value is not None and is_text(given := lower_as(b, value, wanted)):
                made.value = given


def declare_local_functions(b: Lowering, statements: Iterable[Node]) -> None:
    """Declare a block's functions first, since it can call them before their declarations."""
    for node in statements:
        if node.type == "local_function_statement" and (name := node.child_by_field_name("name")) is not None:
            made = b.local_functions[node.start_byte] = declared(
                b, Kind.FUNCTION, node, name, node.child_by_field_name("body")
            )
            b.bind_local(made)


@on("local_function_statement")
def _local_function(b: Lowering, node: Node) -> None:
    if node.start_byte not in b.local_functions:
        declare_local_functions(b, [node])
    _function(b, b.local_functions[node.start_byte], node)


@on("lambda_expression", "anonymous_method_expression")
def _lambda(b: Lowering, node: Node) -> Expr:
    written, body = node.child_by_field_name("parameters"), node.children[-1]
    made = b.anonymous(Kind.FUNCTION, node, body)
    b.enter(made)
    if written is None:  # `delegate { }` takes anything
        b.add_parameter(Parameter("", Passing.REST, None, None))
    elif written.type == "parameter_list":
        parameters(b, written)
    else:
        name = b.spelling(written)
        b.declare(name, b.add_parameter(Parameter(name, Passing.POSITION, None, None), written.start_byte), fixed=True)
    _body(b, body)
    b.leave()
    if any(b.text(each) == "async" for each in children(node, "modifier")):
        made.type = standard("System.Threading.Tasks.Task`1", b.returned(made))
    return Defined(made.index)
