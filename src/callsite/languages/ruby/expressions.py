"""Ruby's literals and operators."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, NOTHING, Expr, Literal, Spread, Tuple, standard, union
from callsite.languages.class_based import children
from callsite.languages.ruby.lowering import Lowering, on
from callsite.languages.ruby.operators import UNARY, compare, operate
from callsite.languages.syntax import field

MAX_TUPLE = 4
_COMPARISONS = frozenset({"==", "!=", "===", "<", ">", "<=", ">=", "=~", "!~", "<=>"})
_STRING: Expr = Literal("String", None)
_SYMBOL: Expr = Literal("Symbol", None)
_LITERALS: dict[str, Expr] = {
    **dict.fromkeys(("simple_symbol", "delimited_symbol", "hash_key_symbol"), _SYMBOL),
    **dict.fromkeys(("heredoc_beginning", "chained_string", "subshell", "character"), _STRING),
    **dict.fromkeys(("nil", "true", "false"), NOTHING),
    "integer": Literal("Integer", None),
    "float": Literal("Float", None),
    "regex": Literal("Regexp", None),
    "range": standard("Range"),
    "string_array": standard("Array", _STRING),
    "symbol_array": standard("Array", _SYMBOL),
}


@on(*_LITERALS)
def _literal(b: Lowering, node: Node) -> Expr:
    b.lower_all(node.named_children)
    return _LITERALS[node.type]


@on("self")
def _self(b: Lowering, node: Node) -> Expr:
    return b.context.receiver


@on("string", "heredoc_body")
def _string(b: Lowering, node: Node) -> Expr:
    return b.template(node, node.named_children, "String")


@on("array")
def _array(b: Lowering, node: Node) -> Expr:
    items = b.lower_all(node.named_children)
    if 1 < len(items) <= MAX_TUPLE and not any(type(item) is Spread for item in items):
        return Tuple(items)
    return standard("Array", b.either(*items))


@on("hash")
def _hash(b: Lowering, node: Node) -> Expr:
    values = [ANYTHING if type(value) is Spread else value for value in b.lower_all(node.named_children)]
    return standard("Hash", ANYTHING, b.either(*values))


@on("binary")
def _binary(b: Lowering, node: Node) -> Expr:
    left, token, right = node.children[0], field(node, "operator"), node.children[-1]
    operator = token.type
    if operator in ("&&", "and"):
        return b.choose(b.test(left), right, None)
    first = b.once(b.lower(left))
    if operator in ("||", "or"):
        return union([first, b.choose(b.fork(), right, None)])
    second = b.lower(right)
    if operator == "<<":
        b.grow(left, first, standard("Array", second))
    if b.text(token) != operator:  # see `parsing`
        return ANYTHING
    if operator in _COMPARISONS:
        compare(b, node, token, first, second)
        return NOTHING
    return operate(b, node, token, first, operator, second)


@on("unary")
def _unary(b: Lowering, node: Node) -> Expr:
    token, value = node.children[0], b.once(b.lower(children(node)[-1]))
    if token.type in UNARY and type(value) is not Literal:
        operate(b, node, token, value, UNARY[token.type])
    return value if token.type in ("-", "+") else NOTHING
