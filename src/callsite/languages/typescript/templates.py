"""What the lowerings of Vue and Svelte components share: code in markup, its scopes, and tags that are calls."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import ClassVar

from tree_sitter import Node

from callsite.facts.definitions import Flag, Kind, Parameter, Passing
from callsite.facts.expressions import ANYTHING, Call, Expected, Expr, Member, Spread
from callsite.facts.files import Site, Use
from callsite.languages.builder import MAX_SYNTAX_DEPTH
from callsite.languages.syntax import Grammar, is_nested_deeper, operands
from callsite.languages.typescript.calls import callee
from callsite.languages.typescript.components import ATTRIBUTES, blocks, markup_of
from callsite.languages.typescript.lowering import Lowering
from callsite.languages.typescript.markup import Closing, Code, Opening, Scanner, Span, UnclosedError
from callsite.languages.typescript.parsing import parse_span
from callsite.languages.typescript.patterns import destructure
from callsite.languages.typescript.types import type_parameters

MAX_NESTING = 200
"""Markup with more scopes inside each other is not read."""
_GENERICS = re.compile(rb"""\sgenerics?\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ROOM = b" " * 16
"""What can be written after a piece of code that ends the file."""
_ARGUMENTS = (ANYTHING, Spread(ANYTHING))
"""A component is given its properties, and whatever the framework adds."""


class ComponentLowering(Lowering):
    """Lowers a component's scripts as any module's, and then its markup."""

    SINGLE_BRACES: ClassVar[bool]

    def __init__(self, path: str, text: str, grammar: Grammar, language: str) -> None:
        super().__init__(path, text, grammar, language)
        self.scanner = Scanner(markup_of(self.source), single_braces=self.SINGLE_BRACES)
        self.open_names: list[str] = []
        """The elements and blocks around what is being lowered, outermost first."""
        self._open_counts: Counter[str] = Counter()
        self._endings: list[tuple[int, Callable[[int], None]]] = []
        self._scratch = bytearray(self.source + _ROOM)

    # What a framework says

    def before_markup(self, script: Node) -> Expr:
        """Take from the scripts what the markup needs. Returns the type of the component's properties."""
        raise NotImplementedError

    def on_opening(self, tag: Opening) -> None:
        raise NotImplementedError

    def on_closing(self, name: Span) -> None:
        raise NotImplementedError

    def on_code(self, span: Span) -> None:
        raise NotImplementedError

    # The file

    def lower_file(self, root: Node, lower: Callable[[Node], object] | None = None) -> None:
        self._declare_type_parameters()
        super().lower_file(root, lower)
        self._export_component(self.before_markup(root))
        try:
            for piece in self.scanner:
                self._lower_piece(piece)
        except UnclosedError as error:
            self.give_up(error.offset)
        self._close_down_to(0, len(self.source))

    def _lower_piece(self, piece: Opening | Closing | Code) -> None:
        if isinstance(piece, Code):
            self.on_code(piece.span)
        elif isinstance(piece, Closing):
            self.close(self.written(piece.name), piece.name.end)
            self.on_closing(piece.name)
        else:
            self.open(self.written(piece.name))
            self.on_opening(piece)
            if not piece.has_children:
                self.close(self.written(piece.name), piece.name.end)

    def _declare_type_parameters(self) -> None:
        for block in blocks(self.source, b"script"):
            if listed := _GENERICS.search(self.source, *block.span(ATTRIBUTES)):
                span = Span(*listed.span(listed.lastindex or 0))
                if function := self.parse(span, b"function<", b">(){}"):
                    type_parameters(self, function.children[0])

    def further_parameters(self) -> tuple[Parameter, ...]:
        """Returns what the component takes after its properties."""
        return ()

    def instance_type(self) -> Expr | None:
        """Returns what a parent's reference to the component holds, if that is known."""
        return None

    def _export_component(self, properties: Expr) -> None:
        if "default" not in self.exports and not any(each.public == "default" for each in self.exported_names):
            stem = self.path.rpartition("/")[2].rpartition(".")[0]
            made = self.define(Kind.FUNCTION, stem, parse_span(self.grammar, b"", 0, 0), flags=Flag.EXPORTED)
            made.parameters = (Parameter("props", Passing.POSITION, properties, None), *self.further_parameters())
            made.value = self.instance_type() or made.value
            self.exports["default"] = [made]

    def give_up(self, at: int) -> None:
        if self.unread is None:
            line = self.source.count(b"\n", 0, at) + 1
            self.unread = f"template read in part at line {line}"

    def written(self, span: Span) -> str:
        return self.source[span.start : span.end].decode("utf-8", "replace")

    # Elements, blocks and their scopes

    def open(self, name: str) -> None:
        self.open_names.append(name)
        self._open_counts[name] += 1

    def close(self, name: str, at: int) -> None:
        """End the innermost element or block of this name, and those inside it that have no end tag."""
        if self._open_counts[name]:
            depth = len(self.open_names) - 1
            while self.open_names[depth] != name:
                depth -= 1
            self._close_down_to(depth, at)

    def _close_down_to(self, depth: int, at: int) -> None:
        while self._endings and self._endings[-1][0] > depth:
            self._endings.pop()[1](at)
        self._open_counts.subtract(self.open_names[depth:])
        del self.open_names[depth:]

    def on_end(self, ending: Callable[[int], None], start: int) -> None:
        """Have a function called, with the offset, where the innermost element or block ends."""
        self._endings.append((len(self.open_names), ending))
        if len(self._endings) > MAX_NESTING:
            raise UnclosedError(start)

    def open_scope(self, start: int) -> None:
        """Start a scope that ends with the innermost element or block."""
        self.open_block()
        self.on_end(lambda _: self.close_block(), start)

    # Code

    def parse(self, span: Span, before: bytes = b"", after: bytes = b"") -> Node | None:
        """The one statement that a piece of code makes with some text around it."""
        statements = self._statements(span, before, after)
        if statements is None or len(statements) != 1:
            self.give_up(span.start)
            return None
        return statements[0]

    def _statements(self, span: Span, before: bytes, after: bytes) -> list[Node] | None:
        start, end = span.start - len(before), span.end + len(after)
        if start < 0:
            return None
        self._scratch[start:end] = before + self.source[span.start : span.end] + after
        root = parse_span(self.grammar, self._scratch, start, end)
        return None if root.has_error or is_nested_deeper(root, MAX_SYNTAX_DEPTH, self.CHAINS) else operands(root)

    def code(self, span: Span) -> Expr:
        """Lower an expression, or the statements of a handler. Brackets are tried first, so `{ a: b }` is no block."""
        statements = self._statements(span, b"(", b"\n)") or self._statements(span, b"", b"")
        if statements is None:
            self.give_up(span.start)
            return ANYTHING
        values = [self.lower(each.children[0] if each.type == "expression_statement" else each) for each in statements]
        return values[0] if values else ANYTHING

    def declare_variables(self, span: Span, values: Sequence[Expr] = ()) -> None:
        """Declare the markup's own variables, which are written as parameters are, in a new scope."""
        statement = self.parse(span, b"(", b")=>0")
        listed = statement and statement.children[0].child_by_field_name("parameters")
        self.open_scope(span.start)
        for position, parameter in enumerate(operands(listed) if listed else ()):
            value = values[position] if position < len(values) else ANYTHING
            pattern = parameter.child_by_field_name("pattern") or parameter
            self.lower(parameter.child_by_field_name("value"))
            value = self.declared_type(parameter) or value
            destructure(self, pattern, value, lambda name, part: self.declare(self.text(name), part))

    # Sites

    def site_at(self, use: int, span: Span, expr: Expr, name: str) -> None:
        """Record a site whose token is no node. It has the name that a script would use, however it is spelled."""
        self.sites.append(Site(use, expr, self.enclosing, name, span.start, *span))

    def call_component(self, tag: Span, component: Expr, name: str) -> Expr:
        """Record a tag as a call. Returns the type of the properties that the component takes."""
        call = Call(component, _ARGUMENTS, (), ())
        self.site_at(Use.CALL, tag, call, name)
        return self.slot(Expected(call, 0))

    def call_named_component(self, tag: Span) -> Expr:
        """The same, for a tag that is written as code is: `Row` or `Table.Row`."""
        statement = self.parse(tag)
        if statement is None or statement.type != "expression_statement":
            return ANYTHING
        function, token = callee(self, statement.children[0])
        return self.slot(Expected(self.call(statement.children[0], token, function, _ARGUMENTS), 0))

    def pass_property(self, properties: Expr, key: Span, name: str) -> None:
        self.site_at(Use.WRITE, key, Member(properties, name), name)
