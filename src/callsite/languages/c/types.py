"""Names with their qualifiers, types, and declarators. A reference is lowered as what it refers to."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from callsite.facts.definitions import Definition, Kind, Parameter, Passing
from callsite.facts.expressions import (
    ANYTHING,
    ClassOf,
    Defined,
    Expr,
    Member,
    Namespace,
    Typed,
    Unknown,
    Want,
    Wanted,
    standard,
)
from callsite.facts.files import Use
from callsite.languages.c.lowering import Lowering, on
from callsite.languages.c.outline import TYPEOF
from callsite.languages.declared_types import another
from callsite.languages.fragments import parse_fragment
from callsite.languages.syntax import field, operands

INFERRED: Expr = Unknown()
"""The type `auto`. It equals any unknown, and is told from the others by its identity."""
TEMPLATES = frozenset({"template_type", "template_function", "template_method"})
NAMES = TEMPLATES | {
    "identifier", "type_identifier", "field_identifier", "namespace_identifier", "qualified_identifier",
    "destructor_name", "operator_name", "operator_cast", "dependent_name", "primitive_type",
}  # fmt: skip
_DEDUCED = (b"auto ", b"__auto_type ")
_INDIRECT = frozenset({"pointer_declarator", "abstract_pointer_declarator", "pointer_type_declarator"})
_ARRAYS = frozenset({"array_declarator", "abstract_array_declarator"})
_FUNCTIONS = frozenset({"function_declarator", "abstract_function_declarator"})
_NUMBERS = {
    "void": "void", "bool": "bool", "char": "char", "float": "float", "double": "double", "int": "int",
    "size_t": "size_t", "int32_t": "int", "uint32_t": "unsigned", "uint64_t": "size_t", "uintptr_t": "size_t",
    "int64_t": "long", "ssize_t": "long", "ptrdiff_t": "long", "intptr_t": "long", "short": "short", "long": "long",
    "unsigned": "unsigned", "signed": "int", "unsigned int": "unsigned", "long int": "long",
    "unsigned long": "size_t",
}  # fmt: skip


class Path(NamedTuple):
    """A name with its qualifiers and template arguments, such as `a::B<C>::d<E>`."""

    qualifiers: list[Node | None]
    """None stands for the global namespace."""
    token: Node
    arguments: Node | None


def path_of(node: Node) -> Path:
    qualifiers: list[Node | None] = []
    while node.type in ("qualified_identifier", "dependent_name", "dependent_type"):
        if node.type == "qualified_identifier":
            qualifiers.append(node.child_by_field_name("scope"))
        node = node.children[-1]
    if node.type in TEMPLATES:
        return Path(qualifiers, node.children[0], node.children[-1])
    return Path(qualifiers, node, None)


def spelling(b: Lowering, token: Node) -> str:
    """The name under which a token is looked up. An operator's name has no spaces, unless it is a word."""
    text = b.text(token)
    if not token.child_count:
        return text if text.isidentifier() else "".join(text.split())
    if token.type == "operator_cast":
        return " ".join(text.partition("(")[0].split())
    return " ".join(text.split()) if text[-1:].isalpha() and token.type == "operator_name" else "".join(text.split())


def qualifier(b: Lowering, owner: Expr | None, node: Node | None) -> Expr:
    """What one part of a path names, inside the part before it: a namespace or a class."""
    if node is None:
        return Namespace("")
    _, token, written = path_of(node)
    if token.type not in NAMES:
        return ClassOf(type_of(b, token))
    name = b.text(token)
    named = b.type_name(name) if owner is None else Member(owner, name)
    if name != "std" and (owner is not None or b.may_be_site):
        b.site(Use.TYPE, named, token, token)
    if written is None and (owner is not None or b.scope.find(b.type_key(name)) is None):
        return named
    return ClassOf(Typed(named, type_arguments(b, written)))


def named_by(b: Lowering, path: Path, *, is_type: bool = False) -> Expr:
    """What a path names. The site of its last token is left to the caller, if `may_be_site`."""
    owner: Expr | None = None
    for part in path.qualifiers:
        owner = qualifier(b, owner, part)
    name = spelling(b, path.token)
    if "#" in name:  # a macro pastes it together
        b.may_be_site = False
        return ANYTHING
    if owner is None:
        return b.type_name(name) if is_type else b.name(name)
    b.may_be_site = True
    return Member(owner, name)


def type_arguments(b: Lowering, node: Node | None) -> tuple[Expr, ...]:
    return tuple([b.lower(argument) for argument in operands(node)]) if node is not None else ()


@on("type_identifier", "template_type", "dependent_type", "primitive_type", "sized_type_specifier", "type_descriptor")
def type_of(b: Lowering, node: Node | None, use: int | None = Use.TYPE) -> Expr:
    """Lower a type to a value of it. The site of its name gets `use`, or is left to the caller if that is None."""
    if node is None:
        return ANYTHING
    kind = node.type
    if kind in ("primitive_type", "sized_type_specifier"):
        return _primitive(b, node)
    if kind == "type_descriptor":
        return declarator(b, node.child_by_field_name("declarator"), type_of(b, field(node, "type"))).type
    if kind == "placeholder_type_specifier":
        type_of(b, node.child_by_field_name("constraint"))
        return INFERRED
    if not b.is_cpp and b.source.startswith(_DEDUCED, node.start_byte):
        return INFERRED
    if kind == "type_identifier" and (found := TYPEOF.match(b.source, node.start_byte, node.end_byte)):
        return _type_of_operand(b, found.end() - 1, node.end_byte)
    if kind not in NAMES and kind != "dependent_type":
        return b.lower(operands(node)[0] if kind == "decltype" and operands(node) else node)
    path = path_of(node)
    named = named_by(b, path, is_type=True)
    if use is not None and b.may_be_site:
        b.site(use, named, path.token, node)
    return ANYTHING if named is ANYTHING else Typed(named, type_arguments(b, path.arguments))


def _type_of_operand(b: Lowering, start: int, end: int) -> Expr:
    """Lower the brackets of a `typeof`, which hold a value or a type. A bare name that is no local may be either."""
    roots = (parse_fragment(b.grammar, before, b.source[start:end], b";}", start) for before in (b"{", b"{sizeof"))
    root = next((root for root in roots if root is not None and not root.has_error), None)
    operand = root and root.descendant_for_byte_range(start + 1, end - 1)
    if operand is None:
        b.scan(start, b.bare[start:end], is_sure=False)
        return ANYTHING
    if operand.type == "identifier" and b.scope.find(name := b.text(operand)) is None:
        b.site(Use.READ, Wanted(b.name(name), Want.ANY), operand, operand)
        return ANYTHING
    return another(b.lower(operand))


def part_name(position: int) -> str:
    """The second name of a field that a structured binding can take by its position."""
    return f"<{position}>"


def part_at(whole: Expr, position: int) -> Expr:
    return Member(whole, part_name(position))


def _primitive(b: Lowering, node: Node) -> Expr:
    """Lower a primitive type. Numbers are told apart only as far as overloads commonly do it."""
    name = _NUMBERS.get(" ".join(b.text(node).split()))
    return ANYTHING if name is None else standard(name)


class Declarator(NamedTuple):
    name: Node | None
    type: Expr
    """For a function, its result."""
    function: Node | None = None
    """The part with the parameters, if a function is declared."""
    value: Node | None = None


def declarator(b: Lowering, node: Node | None, base: Expr) -> Declarator:
    value: Node | None = None
    while node is not None and node.type not in NAMES and node.type != "structured_binding_declarator":
        kind, inner = node.type, node.child_by_field_name("declarator")
        if kind == "init_declarator":
            value = node.child_by_field_name("value")
        elif kind in _INDIRECT or kind in _ARRAYS:
            b.lower(node.child_by_field_name("size"))
            base = base if base is INFERRED or (type(base) is Defined and kind in _INDIRECT) else b.pointer(base)
        elif kind in _FUNCTIONS:
            if (name := _plain_name(inner)) is not None:
                return Declarator(name, base, node)
            base = _function_type(b, node, base)
        elif inner is None:
            inner = next((part for part in operands(node) if part.type in NAMES or "declarator" in part.type), None)
        node = inner
    if node is not None and (token := path_of(node).token).type == "operator_cast":
        cast = declarator(b, None, type_of(b, field(token, "type"))).type
        while token.type != "abstract_function_declarator":
            cast = b.pointer(cast) if token.type in _INDIRECT else cast
            token = token.children[-1]
        return Declarator(node, cast, token)
    return Declarator(node, base, None, value)


def _plain_name(node: Node | None) -> Node | None:
    while node is not None and node.type in ("parenthesized_declarator", "attributed_declarator"):
        node = operands(node)[0]
    if node is not None and node.type == "structured_binding_declarator":  # `auto [a, b](value)`
        return node
    if node is None or node.type not in NAMES or path_of(node).token.type == "pointer_type_declarator":
        return None
    return node


def _function_type(b: Lowering, node: Node, result: Expr) -> Expr:
    made = b.define(Kind.FUNCTION, "<type>")
    made.type = result
    b.enter(made)
    parameters(b, made, node)
    b.leave()
    return Defined(made.index)


def typed(b: Lowering, found: Declarator) -> Expr:
    """The type of a parameter or a typedef, either of which can be written as a function."""
    return found.type if found.function is None else _function_type(b, found.function, found.type)


def parameters(b: Lowering, function: Definition, node: Node) -> None:
    """Give the owner the parameters of a function declarator, and declare them."""
    for written in field(node, "parameters").children[1:-1]:
        kind = written.type
        if kind in ("...", "variadic_parameter"):
            b.add_parameter(Parameter("...", Passing.REST, ANYTHING, None), written.start_byte)
        elif kind == "identifier":  # a type that the grammar took for a name of the old style
            b.add_parameter(Parameter("_", Passing.POSITION, type_of(b, written), None), written.start_byte)
        elif kind.endswith("parameter_declaration") and b.text(written) != "void":
            base = type_of(b, field(written, "type"))
            found = declarator(b, written.child_by_field_name("declarator"), base)
            default = written.child_by_field_name("default_value")
            b.lower(default)
            parameter = Parameter(
                "_" if found.name is None else b.text(found.name).strip() or "_",
                Passing.REST if kind.startswith("variadic") else Passing.POSITION,
                None if base is INFERRED else typed(b, found),
                None if default is None else ANYTHING,
            )
            value = b.add_parameter(parameter, (found.name or written).start_byte)
            if found.name is not None:
                b.declare_local(found.name, value)
        elif written.is_error:
            b.lower(written)
    for part in node.children[1:]:
        if part.type == "trailing_return_type":
            function.type = type_of(b, part.children[-1])
        elif part.type in ("noexcept", "requires_clause"):
            b.lower(part)
