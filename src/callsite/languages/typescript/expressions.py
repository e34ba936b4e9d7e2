"""Names, members, literals and casts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Await,
    Call,
    ClassOf,
    Defined,
    Element,
    Expr,
    Index,
    Literal,
    Local,
    Spread,
    Standard,
    Super,
    Tuple,
    Typed,
    Union,
    is_standard,
    joined,
    standard,
    union,
)
from callsite.facts.files import HOLE, Use
from callsite.languages.locals import narrowed
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.calls import IDIOMS, follows, owner_of, private_owner
from callsite.languages.typescript.commonjs import is_exports
from callsite.languages.typescript.jsdoc import commented_type
from callsite.languages.typescript.lowering import BOOLEAN, NUMBER, Lowering, key_of, on
from callsite.languages.typescript.types import type_arguments
from callsite.languages.typescript.writes import elements
from callsite.schema.vocabulary import Way

MAX_TUPLE = 8
MAX_ELEMENTS = 32
MAX_ROUTES = 1000
"""A table of routes keeps more of its elements than other arrays, since each is an entry point."""
_CONSTRUCTOR = Standard("Object.constructor")
"""The property that gives any object's class. It is not the method that a class declares under that name."""
_CONSTANTS: dict[str, Expr] = {
    "number": NUMBER, "true": BOOLEAN, "false": BOOLEAN, "null": NOTHING, "undefined": NOTHING,
}  # fmt: skip
_SPARE_SLASHES = re.compile(rb"/((\^\\/[+*]?|\\/[+*]?\$|\\/\{2,\}|\\/\\/\+)\|?)+/g?")


@on("identifier")
def _identifier(b: Lowering, node: Node) -> Expr:
    if b.source[node.start_byte] in b"ae":
        if is_exports(b, node):
            return b.itself
        if b.text(node) == "arguments":
            return standard("Array", ANYTHING)
    return b.read(node)


@on(*_CONSTANTS)
def _constant(_: Lowering, node: Node) -> Expr:
    return _CONSTANTS[node.type]


@on("regex")
def _regex(b: Lowering, node: Node) -> Expr:
    """One that matches only outer or doubled slashes has an empty text, since it alters no segment of a URL."""
    return Literal("RegExp", "" if _SPARE_SLASHES.fullmatch(b.source, node.start_byte, node.end_byte) else None)


@on("this")
def _this(b: Lowering, node: Node) -> Expr:
    value = b.frame.this
    while value in b.state:
        value = b.state[value]
    return value


@on("meta_property")
def _meta_property(b: Lowering, node: Node) -> Expr:
    """`new.target` is the class that is being constructed."""
    return ClassOf(b.frame.this) if node.children[0].type == "new" else standard("ImportMeta")


@on("super")
def _super(b: Lowering, node: Node) -> Expr:
    holder = b.frame.holder
    if holder is None or not holder.definition.index:
        return ANYTHING
    if holder.is_static:
        return ClassOf(holder.definition.bases[0]) if holder.definition.bases else ANYTHING
    return Super(holder.definition.index)


@on("member_expression")
def _member(b: Lowering, node: Node) -> Expr:
    parts = node.children
    name = b.text(parts[-1])
    if name == "exports" and is_exports(b, node):
        return b.itself
    owner = owner_of(b, parts[0])
    if name == "prototype":
        return Typed(owner, ())
    if name == "constructor":
        b.site(Use.READ, _CONSTRUCTOR, parts[-1], node)
        return ClassOf(owner)
    return b.read_member(node, private_owner(b, owner, name) if b.private_names else owner, parts[-1])


@on("subscript_expression")
def _subscript(b: Lowering, node: Node) -> Expr:
    """A test narrows an element only where its key is a number or a local, and so is the same each time."""
    value = subscript(b, node)
    if b.is_typed and type(value) is Index and type(value.key) in (int, Local) and type(value.owner) is Local:
        for owner in (value.owner, *_in_outer_blocks(b, b.text(node.children[0]))):
            if (tested := b.state.get(Index(owner, value.key))) is not None:
                return narrowed(tested, b.state)
    return value


def _in_outer_blocks(b: Lowering, name: str) -> Iterator[Local]:
    """The slots that a variable of an outer function has in the blocks around this one, each of which has its own."""
    scope = b.scope
    while name in b.scope.free and scope is not scope.function and scope.parent and name not in scope.variables:
        scope = scope.parent
        if name in scope.free:
            yield scope.free[name]


def subscript(b: Lowering, node: Node) -> Expr:
    owner, key = owner_of(b, node.children[0]), field(node, "index")
    if key.type == "string" and key.named_child_count == 1:
        return b.read_member(node, owner, key_of(b, key)[1])
    if key.type == "number" and b.text(key).isdecimal():
        return Index(owner, int(b.text(key)[:9]))
    value = b.lower(key)
    b.expose(Way.LOOKED_UP, node, owner, value)
    return Index(owner, Literal("Symbol", f"[{b.text(key)}]") if is_constant_key(b, key) else value)


def is_constant_key(b: Lowering, key: Node) -> bool:
    """Whether a subscript may be the symbol that some member is declared with, as in `[kState]: State`."""
    if key.type == "identifier":
        return b.scope.find(b.text(key)) is None
    return key.type == "member_expression" and b.text(key).startswith("Symbol.")


@on("string")
def _string(b: Lowering, node: Node) -> Expr:
    return b.string(node, b.text(node)[1:-1], "String")


@on("template_string")
def _template(b: Lowering, node: Node) -> Expr:
    pieces, parts = [], []
    for piece in node.named_children:
        is_filled = piece.type == "template_substitution"
        pieces.append(HOLE if is_filled else b.text(piece))
        parts.append(_parenthesized(b, piece) if is_filled else Literal("String", pieces[-1]))
    value = b.string(node, "".join(pieces), "String")
    return joined(value, parts) if HOLE in pieces else value


@on("array")
def _array(b: Lowering, node: Node) -> Expr:
    items = [as_written(b, item) for item in operands(node)]
    if b.is_typed and items and len(items) <= MAX_ELEMENTS:
        return standard("Array", elements(items))
    # Nothing says what else it may be given later.
    kept = MAX_ROUTES if len(items) > MAX_ELEMENTS and any(_has_path(b, item) for item in items) else MAX_ELEMENTS
    return standard("Array", elements([*items[:kept], ANYTHING]))


def is_route_table(b: Lowering, value: Expr) -> bool:
    """Whether a literal may hold routes, of which a declared type says too little."""
    held = value.arguments[0] if is_standard(value, "Array") and value.arguments else value
    return any(_has_path(b, item) for item in (held.options if type(held) is Union else (held,)))


def _has_path(b: Lowering, item: Expr) -> bool:
    """Whether an item may be a route: an object with a `path` or `children`, or a call that names a JSX file."""
    if type(item) is Typed and type(item.name) is Defined:
        return not {"path", "children"}.isdisjoint(b.definitions[item.name.definition].members or ())
    texts = [each.text or "" for each in item.arguments if type(each) is Literal] if type(item) is Call else []
    return any(text.endswith((".tsx", ".jsx")) for text in texts)


def as_written(b: Lowering, node: Node) -> Expr:
    """Lower a value that is destructured or frozen at once, so that a short array literal is a tuple."""
    if node.type != "array" or not 0 < node.named_child_count <= MAX_TUPLE:
        return b.lower(node)
    items = [as_written(b, item) for item in operands(node)]
    return standard("Array", elements(items)) if any(type(item) is Spread for item in items) else Tuple(tuple(items))


def _all(b: Lowering, arguments: list[Node]) -> Expr | None:
    """Lower `Promise.all([a, b])`, which keeps each result in its position."""
    if len(arguments) != 1 or arguments[0].type != "array" or not follows(b, arguments[0], b"Promise.all("):
        return None
    given = as_written(b, arguments[0])
    if type(given) is Tuple:
        return standard("Promise", Tuple(tuple(Await(item) for item in given.items)))
    return standard("Promise", standard("Array", Await(Element(given))))


IDIOMS["all"] = _all


@on("parenthesized_expression")
def _parenthesized(b: Lowering, node: Node) -> Expr:
    values = [b.lower(each) for each in operands(node)]
    value = values[0] if values else ANYTHING
    return _cast(b, value, commented_type(b, node) or value) if b.comments else value


@on("sequence_expression")
def _sequence(b: Lowering, node: Node) -> Expr:
    return [b.lower(each) for each in operands(node)][-1]


@on("non_null_expression")
def _non_null(b: Lowering, node: Node) -> Expr:
    return b.lower(node.children[0])


def _cast(b: Lowering, value: Expr, wanted: Expr) -> Expr:
    if wanted == ANYTHING:
        return b.erase(value)
    if wanted is not value:
        b.expect(value, wanted)
    return wanted


@on("as_expression", "satisfies_expression")
def _as(b: Lowering, node: Node) -> Expr:
    parts = node.children
    if parts[-1].type == "const":
        return as_written(b, parts[0])
    value = b.lower(parts[0])
    wanted = _cast(b, value, b.type_of(parts[-1]))
    return wanted if node.type == "as_expression" else value


@on("type_assertion")
def _assertion(b: Lowering, node: Node) -> Expr:
    parts = node.children
    if b.text(parts[0]) == "<const>":
        return as_written(b, parts[-1])
    wanted = type_arguments(b, parts[0])[0]
    return _cast(b, b.lower(parts[-1]), wanted)


@on("instantiation_expression")
def _instantiation(b: Lowering, node: Node) -> Expr:
    type_arguments(b, node.children[-1])
    return b.lower(node.children[0])


@on("await_expression")
def _await(b: Lowering, node: Node) -> Expr:
    return Await(b.lower(node.children[-1]))


@on("yield_expression")
def _yield(b: Lowering, node: Node) -> None:
    value = union([b.lower(each) for each in operands(node)])
    b.frame.yields.append(Element(value) if node.child_count > 2 else value)


@on("comment", "statement_identifier", "jsx_text", "hash_bang_line", "empty_statement")
def _nothing(b: Lowering, node: Node) -> None:
    """Skip a node that holds no names."""
