"""Go's types and signatures. A pointer is lowered as what it points to, since selectors see through it."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import ANYTHING, Defined, Expr, Tuple, Typed, standard
from callsite.facts.files import PROTOCOL_METHODS, Use
from callsite.languages.go.lowering import Lowering, on, visibility
from callsite.languages.syntax import comment_above, field, operands
from callsite.schema.keys import ANONYMOUS

SEQUENCES = frozenset({"slice_type", "array_type", "implicit_length_array_type"})
_NAMES = frozenset({"type_identifier", "identifier"})
_QUALIFIED = frozenset({"qualified_type", "selector_expression"})
_WRAPPERS = frozenset({"pointer_type", "parenthesized_type", "parenthesized_expression", "unary_expression"})
_ELEMENTS = frozenset({"type_elem", "type_constraint"})


@on(*SEQUENCES, "map_type", "channel_type", "function_type", "struct_type", "interface_type", "pointer_type")
@on("type_identifier", "qualified_type", "generic_type")
def type_of(b: Lowering, node: Node, use: int | None = Use.TYPE) -> Expr:
    """Returns a value of the type. The parser cannot always tell a type from an expression, so this takes either.

    `use` is that of the site of its name, or None to leave that site to the caller.
    """
    kind = node.type
    if kind in _NAMES:
        name = b.text(node)
        named = b.name(name) if use is None else b.read(node, use)
        return Typed(named, ())
    if kind in _WRAPPERS:
        inner = type_of(b, operands(node)[-1], use)
        if kind == "pointer_type":
            b.mark_concrete(inner)
        return inner
    if kind in _QUALIFIED:
        first, last = node.children[0], node.children[-1]
        package = b.package_named(first) or b.name(b.text(first))
        named = b.member(package, b.text(last)) if use is None else b.read_member(node, package, last, use)
        return Typed(named, ())
    if kind == "generic_type":
        generic = type_of(b, node.children[0], use)
        arguments = tuple(type_of(b, argument) for argument in operands(node.children[-1]))
        return Typed(generic.name, arguments) if type(generic) is Typed else ANYTHING
    if kind in ("index_expression", "type_instantiation_expression"):
        generic, *given = [type_of(b, part, Use.TYPE if at else use) for at, part in enumerate(operands(node))]
        return Typed(generic.name, tuple(given)) if type(generic) is Typed else ANYTHING
    if kind in SEQUENCES:
        b.lower(node.child_by_field_name("length"))
        return standard("_slice", type_of(b, node.children[-1]))
    if kind == "map_type":
        return standard("_map", type_of(b, field(node, "key")), type_of(b, node.children[-1]))
    if kind == "channel_type":
        return standard("_chan", type_of(b, node.children[-1]))
    if kind in _ELEMENTS:
        options = [type_of(b, option, use) for option in operands(node)]
        return options[0] if len(options) == 1 else ANYTHING
    if kind == "negated_type":
        return type_of(b, node.children[-1])
    if kind == "function_type":
        return Defined(function_type(b, node, "<type>").index)
    if kind == "interface_type" and not operands(node):
        return standard("any")
    if kind in ("struct_type", "interface_type"):
        made = _unnamed_type(b, node)
        b.enter(made)
        members(b, made, node)
        b.leave()
        return Typed(Defined(made.index), ())
    b.lower(node)
    return ANYTHING


def _unnamed_type(b: Lowering, node: Node) -> Definition:
    """Define a struct or an interface that is written in place. It is a symbol if it takes part in implementing."""
    if node.type == "interface_type":
        kind, has_methods = Kind.INTERFACE, any(part.type == "method_elem" for part in node.named_children)
    else:
        fields = operands(node.children[-1])
        kind, has_methods = Kind.CLASS, any(part.child_by_field_name("name") is None for part in fields)
    if not has_methods:
        return b.define(kind, ANONYMOUS)
    return b.define(kind, ANONYMOUS, node, signature=b.text(node.children[0]))


def name_token(node: Node) -> Node | None:
    """Returns the `T` of `*p.T[X]`, or None for a type that has no name."""
    kind = node.type
    if kind in _NAMES:
        return node
    if kind in _QUALIFIED:
        return node.children[-1]
    if kind in _WRAPPERS or (kind in _ELEMENTS and node.child_count == 1):
        return name_token(operands(node)[-1])
    return name_token(node.children[0]) if kind == "generic_type" else None


def function_type(b: Lowering, node: Node, name: str) -> Definition:
    made = b.define(Kind.FUNCTION, name)
    b.enter(made)
    signature(b, made, node)
    b.leave()
    return made


def type_parameters(b: Lowering, node: Node | None) -> None:
    """Give the owner its type parameters. All are declared first, since a constraint may name a later one."""
    if node is None:
        return
    declared = [
        (group, [b.add_type_parameter(b.text(name)) for name in group.children_by_field_name("name")])
        for group in operands(node)
    ]
    for group, parameters in declared:
        bound = type_of(b, group.children[-1])
        for parameter in parameters:
            parameter.bound = bound


def signature(b: Lowering, function: Definition, node: Node) -> list[tuple[str, Expr]]:
    """Give the owner its parameters and results. Returns them as locals, to declare once their types are read."""
    variables: list[tuple[str, Expr]] = []
    for group in operands(field(node, "parameters")):
        declared = type_of(b, group.children[-1])
        is_rest = group.type == "variadic_parameter_declaration"
        for name, start in _names(b, group):
            parameter = Parameter(name, Passing.REST if is_rest else Passing.POSITION, declared, None)
            value = b.add_parameter(parameter, start)
            variables.append((name, standard("_slice", declared) if is_rest else value))
    result = node.child_by_field_name("result")
    results: list[Expr] = []
    if result is not None and result.type != "parameter_list":
        results.append(type_of(b, result))
    elif result is not None:
        for group in operands(result):
            declared = type_of(b, group.children[-1])
            for name, _ in _names(b, group):
                results.append(declared)
                variables.append((name, declared))
    function.type = results[0] if len(results) == 1 else Tuple(tuple(results))
    return variables


def _names(b: Lowering, group: Node) -> list[tuple[str, int]]:
    """Returns each name in a group, with its offset. A parameter that has only a type is named `_`."""
    names = [(b.text(name), name.start_byte) for name in group.children_by_field_name("name")]
    return names or [("_", group.start_byte)]


def members(b: Lowering, owner: Definition, node: Node) -> None:
    """Define the fields of a struct, or the methods and embedded types of an interface."""
    for part in operands(node.children[-1] if node.type == "struct_type" else node):
        if part.type == "field_declaration":
            _fields(b, owner, part)
        elif part.type == "method_elem":
            method = _member(b, owner, Kind.METHOD, part, field(part, "name"), Flag.ABSTRACT)
            b.publish(PROTOCOL_METHODS, method.name, method)
            b.enter(method)
            signature(b, method, part)
            b.leave()
        elif (token := name_token(part)) is not None:
            b.add_base(owner, type_of(b, part, Use.EXTENDS), b.text(token))
        else:
            type_of(b, part)


def _fields(b: Lowering, owner: Definition, node: Node) -> None:
    names, written = node.children_by_field_name("name"), field(node, "type")
    declared = type_of(b, written, Use.TYPE if names else Use.EXTENDS)
    for name in names:
        _member(b, owner, Kind.FIELD, node, name, 0).type = declared
    if not names and (token := name_token(written)) is not None:
        b.add_base(owner, declared, b.text(token))
        # An embedded field is named by its type, so `x.Base` is a use of that type, and is renamed with it.
        embedded = b.define(Kind.ALIAS, b.text(token))
        embedded.target = declared
        b.add_member(owner, embedded)


def _member(b: Lowering, owner: Definition, kind: str, node: Node, token: Node, flags: int) -> Definition:
    name = b.text(token)
    flags |= visibility(name)
    made = b.define(kind, name, node, token, flags=flags, signature=b.header(node), docstring=comment_above(node))
    b.add_member(owner, made)
    return made
