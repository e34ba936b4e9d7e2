"""What the flow lowerings of all languages share: the walk over a tree, and its limits."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib import import_module
from typing import Any, ClassVar

from tree_sitter import Language, Node, Parser

from callsite.facts import flow
from callsite.facts.flow import ANY_ITEM, CLEAN, FlowForm
from callsite.languages.flow_builder import Builder, Locals

MAX_OPERATIONS = 400_000
MAX_TEXT_BYTES = 500
"""A longer string names no resource."""


class _TooLarge(Exception):
    pass


def lower_flow(lowering: type[Lowering], path: str, text: str) -> FlowForm:
    source = text.encode("utf-8", "replace").replace(b"\0", b" ")
    root = lowering.parse(path, source)
    try:
        walk = lowering(source)
        walk.file(root)
    except RecursionError:
        return Builder().finish("nested too deeply")
    except _TooLarge:
        return Builder().finish(f"more than {MAX_OPERATIONS:,} operations")
    return walk.finish("parsed only in part" if root.has_error else None)


@cache
def parser(module: str, grammar: str = "language") -> Parser:
    return Parser(Language(getattr(import_module(module), grammar)()))


class Lowering(Builder):
    """Walks one file. The method `on_KIND` lowers a node of that kind, and gives its value if it has one.

    Syntax that has no such method is taken to make a value from all that is in it, so that no flow is lost there.
    """

    CONSTANT: ClassVar[str]
    """The kinds of node that hold no value and run no code."""
    TRANSPARENT: ClassVar[str]
    """The kinds that run their children in turn, and have the value of the last."""

    _HANDLERS: ClassVar[dict[str, Callable[[Any, Node], int | None]]]

    def __init_subclass__(cls) -> None:
        named = {name.removeprefix("on_"): getattr(cls, name) for name in dir(cls) if name.startswith("on_")}
        ignored = dict.fromkeys(cls.CONSTANT.split(), lambda walk, node: CLEAN)
        cls._HANDLERS = ignored | dict.fromkeys(cls.TRANSPARENT.split(), cls.last) | named

    def __init__(self, source: bytes) -> None:
        super().__init__()
        self._source = source
        self._is_ascii = source.isascii()
        self._handlers = self._HANDLERS
        self._last_column = (0, 0, 0)
        self._label: str | None = None

    @classmethod
    def parse(cls, path: str, source: bytes) -> Node:
        raise NotImplementedError

    def file(self, root: Node) -> None:
        self.last(root)

    def value(self, node: Node | None) -> int:
        if node is None:
            return CLEAN
        handler = self._handlers.get(node.type)
        if handler is None:
            return self.derive(self.at(node), self.values(node.named_children))
        return handler(self, node) or CLEAN

    def values(self, nodes: Iterable[Node]) -> list[int]:
        return [self.value(node) for node in nodes if not node.is_extra]

    def field(self, node: Node, name: str) -> int:
        return self.value(node.child_by_field_name(name))

    def later(self, node: Node, name: str) -> Callable[[], int]:
        return partial(self.field, node, name)

    def last(self, node: Node) -> int:
        if len(self.operations) > MAX_OPERATIONS:
            raise _TooLarge
        value = CLEAN
        for child in node.named_children:
            if not child.is_extra or child.is_error:
                value = self.value(child)
        return value

    def scoped(self, node: Node) -> int:
        with self.block():
            return self.last(node)

    def maybe(self, node: Node | None) -> int:
        """Lowers an expression that is not always evaluated."""
        return self.either([partial(self.value, node)], exhaustive=False)

    def choice(self, node: Node) -> int:
        """Lowers an `if` or a conditional expression, in the grammars that name their parts alike."""
        with self.block():
            self.field(node, "initializer")
            self.field(node, "condition")
            return self.either([self.later(node, "consequence"), self.later(node, "alternative")])

    def name(self, node: Node) -> int:
        return self.read(self.text(node), self.at(node))

    def literal(self, node: Node, start: int, end: int) -> int:
        """Lowers the string between two offsets. One that has an escape in it is not taken at its word."""
        content = self._source[start:end]
        if len(content) > MAX_TEXT_BYTES or b"\\" in content:
            return self.emit(flow.TEXT, 0, None)
        return self.emit(flow.TEXT, 0, content.decode("utf-8", "replace"))

    def key(self, node: Node | None) -> tuple[str, int]:
        """Returns the key that an index picks, and the index's value unless it is a literal."""
        if node is not None and self._source[node.start_byte : node.end_byte].isdigit():
            return flow.item(self.text(node).lstrip("0") or "0"), CLEAN
        value = self.value(node)
        operation = self.operations[value]
        is_literal = operation[0] == flow.TEXT and operation[3] is not None
        return (flow.item(operation[3]), CLEAN) if is_literal else (ANY_ITEM, value)

    def sequence(self, items: Iterable[tuple[int, bool]]) -> int:
        """Builds a list or a tuple from each item's value and whether it is spread. Places are known up to a spread."""
        parts: list[tuple[str | None, str | None, int]] = []
        placed = True
        for position, (value, is_spread) in enumerate(items):
            placed = placed and not is_spread
            parts.append((ANY_ITEM if is_spread else None, flow.item(position) if placed else ANY_ITEM, value))
        return self.build(parts)

    def slice_of(self, owner: int) -> int:
        return self.build([(ANY_ITEM, ANY_ITEM, owner)])

    def iterated(self, at: int, items: int, start: str, step: str) -> int:
        """Returns what a loop takes from a container, or from an object that has methods of these names."""
        implicit = flow.Style.METHOD | flow.Style.IMPLICIT
        iterator = self.join([items, self.call(at, implicit, start, items)])
        return self.join([self.load(at, iterator, ANY_ITEM), self.call(at, implicit, step, iterator)])

    def operators(self, node: Node, combine: Callable[[Node, str, int], int]) -> int:
        """Lowers a chain of binary operators, which can be far longer than the stack is deep."""
        chain = [node]
        while (left := chain[-1].child_by_field_name("left")) is not None and left.type == node.type:
            chain.append(left)
        value = self.value(left)
        for link in reversed(chain):
            value = combine(link, self.text(link.child_by_field_name("operator")), value)
        return value

    def on_binary_expression(self, node: Node) -> int:
        return self.operators(node, self.binary)

    def binary(self, node: Node, operator: str, left: int) -> int:
        right = node.child_by_field_name("right")
        if operator in ("&&", "||", "??", "and", "or"):
            return self.join([left, self.maybe(right)])
        operands = [left, self.value(right)]
        is_test = operator in ("==", "!=", "===", "!==", "<", "<=", ">", ">=", "in", "instanceof")
        return CLEAN if is_test else self.derive(self.at(node), operands, operator)

    def labelled(self, label: str, statement: Node | None) -> int:
        """Lowers a statement that `break` can name. If it is a loop, it takes the label for `continue`."""
        with self.breakable(label, takes_bare_break=False) as leaving:
            is_loop = statement is not None and any(word in statement.type for word in ("for", "while", "do_"))
            self._label = label if is_loop else None
            value = self.value(statement)
        return self.join([value, *leaving.values])

    def cases(self, cases: Iterable[tuple[Callable[[], object], Callable[[], object]]], *, has_default: bool) -> None:
        """Lowers a `switch` from each case's test and body. A body that does not leave runs on into the next."""
        with self.breakable() as leaving:
            untested = self.fork()
            falling: list[Locals] = []
            for test, body in cases:
                self.resume(untested)
                test()
                untested = self.fork()
                self.merge([untested, *falling])
                body()
                falling = self.reached()
            leaving.breaks += [] if has_default else [untested]

    def on_while_statement(self, node: Node) -> None:
        endless = self.text(node.child_by_field_name("condition")) == "(true)"
        self.loop(self.later(node, "condition"), self.later(node, "body"), label=self.take_label(), endless=endless)

    def on_do_statement(self, node: Node) -> None:
        def test_last() -> None:
            self.field(node, "condition")
            leaving.breaks += [self.fork()]

        with self.breakable(takes_bare_break=False) as leaving:
            self.loop(lambda: None, self.later(node, "body"), step=test_last, label=self.take_label(), endless=True)

    def on_throw_statement(self, node: Node) -> None:
        self.throw(self.at(node), self.last(node))

    def take_label(self) -> str | None:
        label, self._label = self._label, None
        return label

    def on_break_statement(self, node: Node) -> None:
        self.leave(self.text(first(node)) or None)

    def on_continue_statement(self, node: Node) -> None:
        self.leave(self.text(first(node)) or None, again=True)

    def on_return_statement(self, node: Node) -> None:
        self.give_back(self.at(node), self.last(node))

    def text(self, node: Node | None) -> str:
        return self._source[node.start_byte : node.end_byte].decode("utf-8", "replace") if node else ""

    def at(self, node: Node) -> int:
        row, column = node.start_point
        return flow.place(row + 1, (column if self._is_ascii else self._code_points(node.start_byte, column)) + 1)

    def span(self, node: Node, name: Node | None = None) -> tuple[int, int, int]:
        row, column = node.end_point
        end = flow.place(row + 1, (column if self._is_ascii else self._code_points(node.end_byte, column)) + 1)
        return self.at(name or node), self.at(node), end

    def _code_points(self, offset: int, byte_column: int) -> int:
        """Counts on from the last answer, so that one very long line is not decoded again for each of its names."""
        line_start, known, column = self._last_column
        if line_start != offset - byte_column:
            line_start, known, column = offset - byte_column, offset - byte_column, 0
        between = len(self._source[min(known, offset) : max(known, offset)].decode("utf-8", "replace"))
        column += between if offset >= known else -between
        self._last_column = (line_start, offset, column)
        return column


def parts(node: Node | None) -> list[Node]:
    """Returns a node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def first(node: Node | None) -> Node | None:
    return next(iter(parts(node)), None)


def has_token(node: Node, token: str) -> bool:
    return any(child.type == token for child in node.children)
