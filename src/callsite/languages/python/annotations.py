"""Python annotations, as expressions for a value of the type."""

from __future__ import annotations

from tree_sitter import Node, Parser, Range

from callsite.facts.definitions import CLASS_KINDS, Kind, Parameter, Passing
from callsite.facts.expressions import ANYTHING, NOTHING, ClassOf, Defined, Expr, Self, Tuple, Typed, standard, union
from callsite.facts.files import Use
from callsite.languages.python.lowering import Lowering
from callsite.languages.python.special_forms import bound
from callsite.languages.syntax import operands

_WRAPPERS = frozenset({"Optional", "Final", "ClassVar", "Required", "NotRequired", "ReadOnly", "InitVar"})
GUARDS = frozenset({"TypeGuard", "TypeIs"})
_UNINFORMATIVE = frozenset({"Any", "object", "Callable", "type", "Type"})
ALIAS_FORMS = _WRAPPERS | {"Union", "Callable", "Annotated", "Literal", "type", "tuple", "list", "dict", "set"}


def annotation(b: Lowering, node: Node | None, use: int = Use.TYPE, metadata: list[Expr] | None = None) -> Expr:
    """Lower a type. The values that `Annotated` adds to the whole of it are appended to `metadata`."""
    if node is None:
        return ANYTHING
    match node.type:
        case "type" | "parenthesized_expression":
            return annotation(b, next(iter(operands(node)), None), use, metadata)
        case "identifier" | "attribute":
            return _plain(b, node, use)
        case "subscript" | "generic_type":
            return _applied(b, *_head_and_arguments(node), use, metadata)
        case "binary_operator" | "union_type":
            return union([annotation(b, side, Use.TYPE, metadata) for side in operands(node)])
        case "none":
            return NOTHING
        case "string":
            return _quoted(b, node, metadata)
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
    named, found = _named(b, node, use), bound(b, node)
    ordinary = Typed(named, ())
    if use == Use.TYPE and found.form in _UNINFORMATIVE:
        return found.either(named, ANYTHING, ordinary)
    if found.form in ("NoReturn", "Never", "MaybeNone"):
        return found.either(named, NOTHING, ordinary)
    if found.form == "Self":
        owner = b.owner
        while owner.index and owner.kind not in CLASS_KINDS:
            owner = b.definitions[owner.parent]
        return found.either(named, Self(owner.index) if owner.index else ANYTHING, ordinary)
    return ordinary


def _applied(b: Lowering, head: Node, arguments: list[Node], use: int, metadata: list[Expr] | None) -> Expr:
    named, found = _named(b, head, use), bound(b, head)
    special = _with_values(b, found.form, arguments, metadata)
    if special is not None:
        return found.either(named, special, Typed(named, ()))
    inner = metadata if found.form == "Optional" else None
    types = tuple(annotation(b, argument, Use.TYPE, inner) for argument in arguments)
    if found.form == "Union" or found.form in _WRAPPERS or found.form in GUARDS:
        special = union(types)
    elif found.form in ("type", "Type"):
        special = ClassOf(union(types))
    elif found.form in ("tuple", "Tuple") and use == Use.TYPE:
        special = standard("tuple", types[0]) if arguments and arguments[-1].type == "ellipsis" else Tuple(types)
    ordinary = Typed(named, types)
    return ordinary if special is None else found.either(named, special, ordinary)


def _with_values(b: Lowering, form: str, arguments: list[Node], metadata: list[Expr] | None) -> Expr | None:
    """Lower a special form whose arguments are not all types. Returns None for any other form."""
    if form == "Literal":
        return union([b.lower(argument) for argument in arguments])
    if form == "Annotated" and arguments:
        extras = [b.lower(extra) for extra in arguments[1:]]
        if metadata is not None:
            metadata += extras
        return annotation(b, arguments[0], Use.TYPE, metadata)
    if form == "Callable" and len(arguments) == 2:
        return _callable(b, *arguments)
    return None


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


def _quoted(b: Lowering, string: Node, metadata: list[Expr] | None) -> Expr:
    """Lower a forward reference. It is parsed where it stands, so that its names are sites."""
    content = next((child for child in string.children if child.type == "string_content"), None)
    if content is None:
        return ANYTHING
    place = Range(content.start_point, content.end_point, content.start_byte, content.end_byte)
    root = Parser(b.grammar.language, included_ranges=[place]).parse(b.source).root_node
    statement = root.named_child(0) if root.named_child_count == 1 else None
    if root.has_error or statement is None or statement.type != "expression_statement":
        return b.lower(string)
    return annotation(b, statement.named_child(0), Use.TYPE, metadata)
