"""Python's names, literals, containers and operators."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.expressions import (
    ANYTHING,
    FALSE,
    NOTHING,
    Await,
    Call,
    ClassOf,
    Element,
    Expr,
    FirstDefined,
    IfDefined,
    Index,
    Literal,
    Local,
    Member,
    Operator,
    Tuple,
    Typed,
    Written,
    joined,
    method_result,
    standard,
    union,
)
from callsite.facts.files import HOLE
from callsite.languages.builder import MAX_TEXT
from callsite.languages.python.conditions import BOOL, assume, test
from callsite.languages.python.lowering import Lowering, on
from callsite.languages.python.targets import bind_target
from callsite.languages.python.urls import formatted, interpolated
from callsite.languages.syntax import operands
from callsite.schema.vocabulary import Way

MAX_TUPLE = 8
_CONSTANTS: dict[str, Expr] = {
    "integer": Literal("int", None),
    "float": Literal("float", None),
    "true": BOOL,
    "false": FALSE,
    "none": NOTHING,
}
_OPERATORS = {
    "+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", "@": "matmul", "**": "pow",
    "&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift",
}  # fmt: skip
_CONSUMERS = frozenset({"call", "argument_list", "return_statement"})
"""Where a generator expression is taken to run before its variables are assigned again."""
_CLASS_OF_OBJECT = Member(standard("object"), "__class__")

on("identifier")(Lowering.read_name)


@on(*_CONSTANTS)
def _constant(_: Lowering, node: Node) -> Expr:
    return _CONSTANTS[node.type]


@on("attribute")
def _attribute(b: Lowering, node: Node) -> Expr:
    parts = node.children
    owner = b.lower(parts[0])
    value = b.read_member(node, owner, parts[-1])
    if type(value) is Member and value.name == "__class__":
        b.sites[-1].expr = _CLASS_OF_OBJECT
        return ClassOf(owner)
    return value


@on("string")
def _string(b: Lowering, node: Node) -> Expr:
    parts = node.children
    if len(parts) == 3 and parts[1].type == "string_content" and b.source[node.start_byte] in b"\"'":
        text = b.text(parts[1])  # most strings are one piece of text, with no prefix
        if HOLE not in text:
            return b.string(node, text, "str")
    pieces = [_string_part(b, part) for part in parts[1:-1]]
    content = "".join([piece if isinstance(piece, str) else HOLE for piece in pieces])
    is_bytes = b.source[node.start_byte] not in b"\"'" and "b" in b.text(parts[0]).lower()
    value = b.string(node, content, "bytes" if is_bytes else "str")
    if HOLE not in content:
        return value
    return formatted(value, [Literal("str", piece) if isinstance(piece, str) else piece for piece in pieces])


def _string_part(b: Lowering, part: Node) -> str | Expr:
    if part.type == "string_content":
        return b.text(part)
    site_count = len(b.sites)
    values = [b.lower(each) for each in part.named_children]
    if part.child_count > 3 and part.children[2].type == "=":  # `f"{area(3)=}"` prints the expression too
        for site in b.sites[site_count:]:
            if site.start < part.children[2].start_byte:
                b.expose(Way.NAME_READ, part, site.expr if site.call is None else site.call.callee)
    return values[0] if len(values) == 1 else ANYTHING


@on("concatenated_string")
def _adjacent_strings(b: Lowering, node: Node) -> Expr:
    values = [b.lower(part) for part in operands(node)]
    strings = [each.value if type(each) is Written else each for each in values]
    if not strings or type(first := strings[0]) is not Literal:
        return values[0] if values else ANYTHING
    texts = [(each.text or "") if type(each) is Literal else HOLE for each in strings]
    whole = "".join(texts)
    last_name = re.split("[.:]", whole)[-1]
    if re.fullmatch(r"[\w.:]+", whole) and len(last_name) > len(texts[-1]):
        # No word of the file spells the name that the path ends in.
        b.expose(Way.LOOKED_UP, node, ANYTHING, Literal("str", last_name + HOLE))
    string = Literal(first.class_name, whole[:MAX_TEXT])
    return string if strings == values else joined(string, values)


@on("parenthesized_expression")
def _first(b: Lowering, node: Node) -> Expr:
    values = [b.lower(part) for part in operands(node)]
    return values[0] if values else ANYTHING


def _items(b: Lowering, node: Node) -> list[Expr]:
    return [
        Element(b.lower(item)) if b.source.startswith(b"*", item.start_byte) else b.lower(item)
        for item in operands(node)
    ]


@on("list", "set")
def _collection(b: Lowering, node: Node) -> Expr:
    # Anything may be added to a mutable container later, so what it is made with is never all.
    return standard(node.type, union([*_items(b, node), ANYTHING]))


@on("tuple", "expression_list")
def _tuple(b: Lowering, node: Node) -> Expr:
    items = _items(b, node)
    if len(items) > MAX_TUPLE or any(type(item) is Element for item in items):
        return standard("tuple", union(items))
    return Tuple(tuple(items))


@on("dictionary")
def _dictionary(b: Lowering, node: Node) -> Expr:
    keys, values = [ANYTHING], [ANYTHING]
    for entry in node.named_children:
        if entry.type == "pair":
            parts = entry.children
            keys.append(b.lower(parts[0]))
            values.append(b.lower(parts[-1]))
        else:
            b.lower(entry)
    return standard("dict", union(keys), union(values))


@on("list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension")
def _comprehension(b: Lowering, node: Node) -> Expr:
    body, *clauses = operands(node)
    # The first iterable is read in the scope around the comprehension, and all the rest in its own.
    outermost = _iterable(b, clauses[0]) if clauses else ANYTHING
    before = b.fork()
    if node.type == "generator_expression" and node.parent is not None and node.parent.type not in _CONSUMERS:
        b.resume({})  # it runs later, when a variable may hold anything that it is ever assigned
    may_assign = b.source.find(b":=", node.start_byte, node.end_byte) >= 0
    if may_assign:
        b.open_loop()
    b.open_block()
    for clause in clauses:
        if clause.type == "for_in_clause":
            source = outermost if clause is clauses[0] else _iterable(b, clause)
            bind_target(b, clause.child_by_field_name("left"), element(source, clause), clause)
        elif clause.type == "if_clause":
            assume(b, test(b, clause.children[-1]), holds=True)
        else:
            b.lower(clause)
    made = [b.lower(part) for part in operands(body)] if body.type == "pair" else [b.lower(body)]
    b.close_block()
    if may_assign:
        b.close_loop()
    b.resume(before | b.state)
    b.join([before])
    if node.type == "generator_expression":
        return standard("Generator", *made)
    return standard("dict" if body.type == "pair" else node.type.partition("_")[0], *made)


def _iterable(b: Lowering, clause: Node) -> Expr:
    return union([iterated(b, part) for part in clause.children_by_field_name("right") if part.is_named])


def iterated(b: Lowering, node: Node | None) -> Expr:
    """Lowers what a loop runs over. No code can reach a list or a set that is written there, so none adds to it."""
    if node is not None and node.type in ("list", "set") and operands(node):
        return standard(node.type, union(_items(b, node)))
    return b.lower(node)


def element(source: Expr, loop: Node) -> Expr:
    if loop.children[0].type == "async":
        return Await(method_result(method_result(source, "__aiter__"), "__anext__"))
    return Element(source)


@on("subscript")
def _subscript(b: Lowering, node: Node) -> Expr:
    parts = node.named_children
    owner = b.lower(parts[0])
    keys = [b.lower(key) for key in parts[1:]]
    last = parts[-1]
    if last.type == "slice":  # a standard sequence gives one of its own class
        method = b.member(owner, b.rules.indexing)
        return IfDefined(method, Call(method, (standard("slice"),), (), ()), Operator(method.owner, "__getslice__", 0))
    if len(keys) == 1 and last.type in ("integer", "unary_operator") and b.text(last).removeprefix("-").isdecimal():
        return Index(owner, int(b.text(last)[:9]))
    if len(keys) == 1 and _is_table_of_names(b, parts[0]):
        b.expose(Way.LOOKED_UP, node, owner, keys[0])
    return Index(owner, keys[0] if len(keys) == 1 else ANYTHING)


def _is_table_of_names(b: Lowering, node: Node) -> bool:
    is_call = b.source.startswith((b"globals(", b"locals(", b"vars("), node.start_byte)
    return (is_call and node.type == "call") or b.source.endswith(b".__dict__", 0, node.end_byte)


def operate(b: Lowering, left: Expr, operator: str, right: Expr) -> Expr:
    """Returns the result of a binary operator, or of an augmented one such as `-=`."""
    operator, is_in_place, _ = operator.partition("=")
    method = _OPERATORS.get(operator, "add")
    if type(left) is Literal and left.class_name in ("str", "bytes"):
        if operator not in ("+", "%", "*"):  # a string has no such operator, so the right side answers
            return method_result(right, f"__r{method}__", left)
        value = Literal(left.class_name, None)
        if operator == "%" and (name := left.text or "").replace("%s", "_").replace(".", "_").isidentifier():
            return Literal(left.class_name, name.replace("%s", HOLE))
        if operator == "+":
            return joined(_unless_reflected(b, method, right, value), (left, right))
        return interpolated(value, left.text or "", right) if operator == "%" else value
    if is_in_place:
        return Call(FirstDefined((b.member(left, f"__i{method}__"), b.member(left, f"__{method}__"))), (right,), (), ())
    forward = b.member(left, f"__{method}__")
    result = Call(forward, (right,), (), ())
    if type(left) in (Typed, Tuple):
        return _unless_reflected(b, method, right, result)
    if operator == "|" or type(right) not in (Call, Local, Member):  # a union of classes is read from the plain call
        return result
    # A library's operator gives way to an operand of the project that it does not know, whatever result it declares.
    reflected = b.member(right, f"__r{method}__")
    result = Call(forward, (reflected.owner,), (), ())
    either = union([result, Call(reflected, (forward.owner,), (), ())])
    return b.slot(IfDefined(reflected, IfDefined(forward, result, either), result))


def _unless_reflected(b: Lowering, method: str, right: Expr, result: Expr) -> Expr:
    """After a standard sequence, the right side answers first if its class has the reflected method."""
    if type(right) not in (Call, Local, Member):
        return result
    reflected = b.member(right, f"__r{method}__")
    return IfDefined(reflected, Call(reflected, (ANYTHING,), (), ()), result)


@on("binary_operator")
def _binary(b: Lowering, node: Node) -> Expr:
    parts, operator = node.children, node.child_by_field_name("operator")
    return operate(b, b.lower(parts[0]), operator.type if operator else "", b.lower(parts[-1]))


@on("await")
def _await(b: Lowering, node: Node) -> Expr:
    method = b.member(b.lower(node.children[-1]), "__await__")
    return Await(IfDefined(method, ANYTHING, method.owner))  # a class of the project decides for itself what it gives


@on("yield")
def _yield(b: Lowering, node: Node) -> Expr:
    value = union([b.lower(part) for part in operands(node)])
    b.yields.append(Element(value) if any(child.type == "from" for child in node.children) else value)
    declared = b.owner.type  # a generator's type has what it yields, and then what it is sent
    if type(declared) is Typed and declared.arguments:
        b.expect(b.yields[-1], declared.arguments[0])
    return (
        declared.arguments[1]
        if declared is not None and type(declared) is Typed and len(declared.arguments) > 1
        else ANYTHING
    )


@on("named_expression")
def _named(b: Lowering, node: Node) -> Expr:
    name, value = node.children[0], b.lower(node.children[-1])
    inner, b.scope = b.scope, b.scope.function  # it binds outside a comprehension
    b.bind_name(name, value, node)
    b.scope = inner
    return b.value_of(b.text(name)) if b.in_function else value
