"""Type syntax. A type lowers to the expression for a value of it."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import CLASS_KINDS, Kind
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Conditional,
    Defined,
    Element,
    Expr,
    Index,
    Indexed,
    KeysOf,
    Literal,
    Module,
    Part,
    Projection,
    Self,
    Tuple,
    Typed,
    is_literal,
    standard,
    union,
)
from callsite.facts.files import LOOSENED_TYPES, VALUES_AS_TYPES, ImportDetail, Use
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.computed_types import deferred
from callsite.languages.typescript.lowering import BOOLEAN, NUMBER, STRING, Lowering, key_of, on, on_type
from callsite.languages.typescript.special_forms import is_projects_own
from callsite.languages.typescript.specifiers import TYPES_ONLY

MAX_LITERALS = 8
_PREDEFINED = {
    "string": STRING, "number": NUMBER, "boolean": BOOLEAN, "true": BOOLEAN, "false": BOOLEAN, "bigint": NUMBER,
    "symbol": standard("Symbol"), "unique symbol": standard("Symbol"),
    "void": NOTHING, "never": NOTHING, "undefined": NOTHING, "null": NOTHING,
}  # fmt: skip
_PROJECTIONS: dict[str, Part] = {
    "ReturnType": "result", "Parameters": "parameters", "InstanceType": "instance", "Awaited": "awaited",
}  # fmt: skip
_SPECIAL_FORMS = frozenset({"Object", *_PROJECTIONS})
_LOOSENING = frozenset({"Partial", "Pick", "Omit"})
_LOOSE_IN_COMMENTS = frozenset({"Object", "Function", "function", "_"})


def reference(b: Lowering, node: Node, use: int = Use.TYPE) -> Typed:
    """A type given by name, with its arguments."""
    written = None
    if node.type == "generic_type":
        node, written = node.children[0], node.children[-1]
    return Typed(_name(b, node, use), type_arguments(b, written))


def base_named(b: Lowering, node: Node) -> Expr:
    """What a class extends, which is a value and not a type."""
    if node.type == "identifier":
        value = b.name(b.text(node))
        b.site(Use.EXTENDS, value, node, node)
        return value
    if node.type == "member_expression":
        return b.read_member(node, b.lower(node.children[0]), node.children[-1], Use.EXTENDS)
    return b.lower(node)


def last_name(b: Lowering, node: Node) -> str:
    return b.text(node.children[0] if node.type == "generic_type" else node).rpartition(".")[2].strip()


def _name(b: Lowering, node: Node, use: int) -> Expr:
    if node.type in ("nested_type_identifier", "nested_identifier", "member_expression"):
        parts = node.children
        return b.read_member(node, _name(b, parts[0], Use.TYPE), parts[-1], use)
    text = b.text(node)
    if not text.startswith("import("):
        return b.read(node, use)
    specifier = text.removeprefix("import(").removesuffix(")").partition(",")[0].strip()[1:-1]
    module = Module(specifier + TYPES_ONLY)
    b.site(Use.IMPORT, module, node, node, ImportDetail("*", None, True, False), specifier)
    return module


def type_arguments(b: Lowering, node: Node | None) -> tuple[Expr, ...]:
    return () if node is None else tuple([b.type_of(argument) for argument in operands(node)])


def type_parameters(b: Lowering, node: Node) -> None:
    """Give the owner the type parameters that a declaration lists."""
    listed = node.child_by_field_name("type_parameters")
    if listed is None:
        return
    written = [each for each in listed.named_children if each.type == "type_parameter"]
    made = [b.add_type_parameter(b.text(field(each, "name"))) for each in written]
    for parameter, each in zip(made, written, strict=True):
        parameter.bound, parameter.default = b.declared_type(each, "constraint"), b.declared_type(each, "value")


@on_type("type_identifier", "nested_type_identifier", "member_expression", "identifier")
def _named(b: Lowering, node: Node) -> Expr:
    text = b.text(node)
    if text in _PREDEFINED:
        return _PREDEFINED[text]
    if not b.is_typed and (text in _LOOSE_IN_COMMENTS or text == "*"):
        return ANYTHING
    return reference(b, node)


@on_type("generic_type")
def _generic(b: Lowering, node: Node) -> Expr:
    found = reference(b, node)
    name, arguments = b.text(node.children[0]), found.arguments
    if name in _LOOSENING and arguments and not b.is_library:
        b.publish(LOOSENED_TYPES, last_name(b, operands(node.children[-1])[0]), b.module)
    if name not in _SPECIAL_FORMS or is_projects_own(b, node, name, is_type=True):
        return found
    if name == "Object" and len(arguments) == 2:
        return standard("Record", *arguments)
    if name in _PROJECTIONS and len(arguments) == 1:
        return deferred(b, node, Projection(arguments[0], _PROJECTIONS[name]))
    return found


@on_type("predefined_type")
def _predefined(b: Lowering, node: Node) -> Expr:
    return _PREDEFINED.get(b.text(node), ANYTHING)


@on_type("literal_type")
def _literal(b: Lowering, node: Node) -> Expr:
    inner = node.children[0]
    if inner.type == "string":
        return b.string(inner, b.text(inner)[1:-1], "String")
    return _PREDEFINED.get(inner.type, NUMBER)


@on_type("index_type_query")
def _keys(b: Lowering, node: Node) -> Expr:
    return KeysOf(b.type_of(operands(node)[-1]))


@on_type("template_literal_type")
def _text(b: Lowering, node: Node) -> Expr:
    for inner in node.named_children:
        b.type_of(inner)
    return STRING


@on_type(
    "type_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation", "constraint",
    "default_type", "parenthesized_type", "readonly_type", "optional_type", "flow_maybe_type", "required_parameter",
    "optional_parameter", "rest_type",
)  # fmt: skip
def _inner(b: Lowering, node: Node) -> Expr:
    return b.type_of(operands(node)[-1])


@on_type("union_type", "intersection_type")
def _either(b: Lowering, node: Node) -> Expr:
    options, pending = [], [node]
    while pending:  # generated code has unions of thousands, nested to the left
        each = pending.pop()
        if each.type in ("union_type", "intersection_type"):
            pending += reversed(operands(each))
        else:
            options.append(b.type_of(each))
    if sum(is_literal(option, "String") for option in options) > MAX_LITERALS:
        options = [STRING if is_literal(option, "String") else option for option in options]
    return union(options)


@on_type("array_type")
def _array(b: Lowering, node: Node) -> Expr:
    return standard("Array", b.type_of(node.children[0]))


@on_type("tuple_type")
def _tuple(b: Lowering, node: Node) -> Expr:
    written = operands(node)
    items = [b.type_of(each) for each in written]
    spreads = [b.source.startswith(b"...", each.start_byte) for each in written]
    if any(spreads):
        return standard("Array", union(Element(x) if spread else x for x, spread in zip(items, spreads, strict=True)))
    return Tuple(tuple(items))


@on_type("type_query")
def _type_of_value(b: Lowering, node: Node) -> Expr:
    named = operands(node)[0]
    if named.type in ("identifier", "member_expression") and not b.is_library:
        b.publish(VALUES_AS_TYPES, b.text(named).rpartition(".")[2].strip(), b.module)
    return _value(b, named)


def _value(b: Lowering, node: Node) -> Expr:
    kind, parts = node.type, node.children
    if kind == "member_expression":
        return b.read_member(node, _value(b, parts[0]), parts[-1])
    if kind == "this":
        return b.frame.this
    if b.source.startswith(b"import(", node.start_byte):
        return _name(b, node, Use.TYPE)
    if kind == "identifier":
        return b.read(node)
    if kind == "instantiation_expression":
        type_arguments(b, parts[-1])
        return _value(b, parts[0])
    return Index(_value(b, parts[0]), ANYTHING) if kind == "subscript_expression" else ANYTHING


@on_type("this_type", "this")
def _this(b: Lowering, node: Node) -> Expr:
    holder = b.frame.holder
    return Self(holder.definition.index) if holder and holder.definition.kind in CLASS_KINDS else ANYTHING


@on_type("lookup_type")
def _lookup(b: Lowering, node: Node) -> Expr:
    written, key = operands(node)
    owner = b.type_of(written)
    if key.type == "literal_type" and key.children[0].type == "string":
        name, token = key_of(b, key.children[0])
        return deferred(b, written, Indexed(owner, Literal("String", name)), b.read_member(node, owner, token))
    text = b.text(key)
    if text.isdecimal():
        return deferred(b, written, Indexed(owner, int(text[:9])))
    return deferred(b, node, Indexed(owner, b.type_of(key)))


@on_type("conditional_type")
def _conditional(b: Lowering, node: Node) -> Expr:
    subject, written = b.type_of(field(node, "left")), field(node, "right")
    infers = b"infer " in b.source[written.start_byte : written.end_byte]
    matcher = b.define(Kind.FUNCTION, "<type>") if infers else None  # it owns the variables that are inferred
    if matcher is not None:
        b.enter(matcher)
    pattern, then = b.type_of(written), b.type_of(field(node, "consequence"))
    if matcher is not None:
        b.leave()
    inferred = tuple(map(Defined, matcher.type_parameters if matcher else ()))
    alternative = field(node, "alternative")
    # Nothing can be done with an `unknown`, so code that uses the result has taken the other branch.
    otherwise = NOTHING if b.text(alternative) == "unknown" else b.type_of(alternative)
    return deferred(b, node, Conditional(subject, pattern, inferred, then, otherwise))


@on_type("infer_type")
def _infer(b: Lowering, node: Node) -> Expr:
    name, *bound = operands(node)
    inner = b.owner, b.scope
    # The variable belongs to the conditional type, even from inside a function type in its pattern.
    while b.owner.index and (b.owner.kind != Kind.FUNCTION or b.owner.flags) and b.scope.parent is not None:
        b.owner, b.scope = b.definitions[b.owner.parent], b.scope.function.parent or b.scope
    earlier = (b.definitions[index] for index in b.owner.type_parameters)  # a pattern may infer one in several places
    variable = next((each for each in earlier if each.name == b.text(name)), None) or b.add_type_parameter(b.text(name))
    b.owner, b.scope = inner
    if bound:
        variable.bound = b.type_of(bound[0])
    return Typed(Defined(variable.index), ())


@on_type("type_predicate_annotation", "asserts_annotation", "asserts", "type_predicate")
def _predicate(b: Lowering, node: Node) -> Expr:
    """The type that a guard proves. Its subject is a parameter, and no site."""
    if node.type == "type_predicate":
        return b.type_of(field(node, "type"))
    inner = operands(node)[-1]
    return ANYTHING if inner.type in ("identifier", "this") else b.type_of(inner)


@on("type_annotation", "type_arguments", "type_identifier", "generic_type")
def _stray(b: Lowering, node: Node) -> None:
    """Lower a type that a broken tree has left among the expressions."""
    b.type_of(node)
