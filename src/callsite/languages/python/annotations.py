"""Python annotations, as expressions for a value of the type."""

from __future__ import annotations

from tree_sitter import Node, Parser, Range

from callsite.facts.definitions import CLASS_KINDS, Kind, Parameter, Passing
from callsite.facts.expressions import ANYTHING, NOTHING, ClassOf, Defined, Expr, Self, Tuple, Typed, standard, union
from callsite.facts.files import Use
from callsite.languages.python.lowering import Lowering, last_name
from callsite.languages.syntax import operands

_WRAPPERS = frozenset({"Optional", "Final", "ClassVar", "Required", "NotRequired", "ReadOnly", "InitVar"})
GUARDS = frozenset({"TypeGuard", "TypeIs"})
_UNINFORMATIVE = frozenset({"Any", "object", "Callable", "type", "Type"})
ALIAS_FORMS = _WRAPPERS | {"Union", "Callable", "Annotated", "Literal", "type", "tuple", "list", "dict", "set"}


def annotation(b: Lowering, node: Node | None, use: int = Use.TYPE) -> Expr:
    if node is None:
        return ANYTHING
    match node.type:
        case "type" | "parenthesized_expression":
            return annotation(b, next(iter(operands(node)), None), use)
        case "identifier" | "attribute":
            return _plain(b, node, use)
        case "subscript" | "generic_type":
            return _applied(b, *_head_and_arguments(node), use)
        case "binary_operator" | "union_type":
            return union([annotation(b, side) for side in operands(node)])
        case "none":
            return NOTHING
        case "string":
            return _quoted(b, node)
    b.lower(node)
    return ANYTHING


def _head_and_arguments(node: Node) -> tuple[Node, list[Node]]:
    head, *arguments = operands(node)
    if node.type == "generic_type":
        arguments = [inner for argument in operands(arguments[0]) for inner in operands(argument)[:1]]
    return head, arguments


def _named(b: Lowering, node: Node, use: int) -> Expr:
    if node.type == "identifier":
        return b.read_name(node, use)
    if node.type == "attribute":
        return b.read_member(node, b.lower(node.children[0]), node.children[-1], use)
    return b.lower(node)


def _plain(b: Lowering, node: Node, use: int) -> Expr:
    named, name = _named(b, node, use), last_name(b, node)
    if use == Use.TYPE and name in _UNINFORMATIVE and not b.member_of(b.module, name, CLASS_KINDS):
        return ANYTHING
    if name in ("NoReturn", "Never"):
        return NOTHING
    if name == "Self":
        owner = b.owner
        while owner.index and owner.kind not in CLASS_KINDS:
            owner = b.definitions[owner.parent]
        return Self(owner.index) if owner.index else ANYTHING
    return Typed(named, ())


def _applied(b: Lowering, head: Node, arguments: list[Node], use: int) -> Expr:
    named, name = _named(b, head, use), last_name(b, head)
    if name == "Literal":
        return union([b.lower(argument) for argument in arguments])
    if name == "Annotated" and arguments:
        for extra in arguments[1:]:
            b.lower(extra)
        return annotation(b, arguments[0])
    if name == "Callable" and len(arguments) == 2:
        return _callable(b, *arguments)
    types = tuple(annotation(b, argument) for argument in arguments)
    if name == "Union" or name in _WRAPPERS or name in GUARDS:
        return union(types)
    if name in ("type", "Type"):
        return ClassOf(union(types))
    if name in ("tuple", "Tuple") and use == Use.TYPE:
        return standard("tuple", types[0]) if arguments and arguments[-1].type == "ellipsis" else Tuple(types)
    return Typed(named, types)


def _callable(b: Lowering, parameters: Node, result: Node) -> Expr:
    function = b.define(Kind.FUNCTION, "<type>")
    if parameters.type == "list":
        function.parameters = tuple(
            Parameter("", Passing.POSITION, annotation(b, each), None) for each in operands(parameters)
        )
    else:
        annotation(b, parameters)
    function.type = annotation(b, result)
    return Defined(function.index)


def _quoted(b: Lowering, string: Node) -> Expr:
    """A forward reference is parsed where it stands, so that its names are sites."""
    content = next((child for child in string.children if child.type == "string_content"), None)
    if content is None:
        return ANYTHING
    place = Range(content.start_point, content.end_point, content.start_byte, content.end_byte)
    root = Parser(b.grammar.language, included_ranges=[place]).parse(b.source).root_node
    statement = root.named_child(0) if root.named_child_count == 1 else None
    if root.has_error or statement is None or statement.type != "expression_statement":
        return b.lower(string)
    return annotation(b, statement.named_child(0))
