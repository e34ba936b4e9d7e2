"""The expressions inside a template's tags. One reader takes both dialects, which agree wherever both have a form."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, Site, Use
from callsite.models.templates.parts import DJANGO, FILTERS, JINJA, MACRO_CALLS, TESTS, Parts, alternatives

MAX_NESTING = 24
MAX_TEXT = 300
_TOKEN = re.compile(r"""\w+|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[=!<>]=|\*\*|//|\S""", re.S)
_OPERATORS = frozenset(
    ["+", "-", "*", "/", "//", "%", "**", "~", "==", "!=", "<", ">", "<=", ">=", "in", "and", "or", "not", "is"]
)
_CONSTANTS = frozenset(["true", "false", "none", "True", "False", "None"])
_APPLYING = {"map": FILTERS, "select": TESTS, "reject": TESTS}
"""The filters whose first argument names a filter or a test."""
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    text: str
    start: int
    is_name: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class TooDeep(Exception):
    """The rest of a tag is nested too deeply to read, and stays text."""


def registered(namespace: str, name: str) -> Expr:
    """Returns a filter, a test or a tag."""
    return x.Member(x.Namespace(namespace), name)


class Expressions:
    """Reads one tag at a time, and records its sites. It passes over what it does not understand."""

    def __init__(self, parts: Parts, variable: Callable[[str], Expr]) -> None:
        self._parts, self._variable = parts, variable
        self.sites: list[Site] = []
        self.calls: list[Site] = []
        """Those of named functions, each with its arguments."""
        self.enclosing = 0
        self.dialects: set[str] = set()
        """Those whose own syntax has been met."""
        self._tokens: list[Token] = []
        self._at = self._depth = 0

    def start(self, text: str, start: int, end: int) -> None:
        found = _TOKEN.finditer(text, start, end)
        self._tokens = [Token(each[0], each.start(), each[0].isidentifier()) for each in found]
        self._at = self._depth = 0

    def peek(self, ahead: int = 0) -> Token:
        """Past the end of the tag, it returns a token with no text."""
        at = self._at + ahead
        return self._tokens[at] if at < len(self._tokens) else Token("", 0, False)

    def take(self) -> Token:
        token = self.peek()
        self._at += bool(token.text)
        return token

    def skip(self, *texts: str) -> bool:
        is_next = self.peek().text in texts
        self._at += is_next
        return is_next

    def site(self, use: int, expr: Expr, token: Token, start: int | None = None) -> None:
        start = token.start if start is None else start
        self.sites.append(Site(use, expr, self.enclosing, token.text, token.start, start, token.end))

    def add_call(self, call: Expr, name: Token, start: int) -> None:
        """Records a call that ends with the last token that was taken."""
        end = self._tokens[self._at - 1].end
        self.calls.append(Site(Use.CALL, call, self.enclosing, name.text, name.start, start, end))

    def _touches(self) -> bool:
        """Whether no space comes before the next token. Django separates a tag's arguments by nothing else."""
        return self._tokens[self._at - 1].end == self.peek().start

    def expression(self) -> Expr:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise TooDeep
        value = self.operation()
        if self.skip("if"):
            self.operation()
            value = x.union([value, self.expression() if self.skip("else") else x.NOTHING])
        self._depth -= 1
        return value

    def operation(self) -> Expr:
        value = self._operand()
        while self.peek().text in _OPERATORS:
            operator = self.take().text
            if operator == "is":
                self._test()
                value = x.ANYTHING
                continue
            self.skip("in")
            right = self._operand()
            if operator in ("and", "or"):
                value = self._parts.slot(x.union([value, right]))
            elif operator in ("~", "+") and (type(value) is x.Literal or type(right) is x.Literal):
                texts = [each.text or HOLE if type(each) is x.Literal else HOLE for each in (value, right)]
                value = x.Literal("str", "".join(texts)[:MAX_TEXT])
            else:
                value = x.ANYTHING
        return value

    def _test(self) -> None:
        self.skip("not")
        if self.peek().is_name and self.peek(1).text != ".":
            name = self.take()
            self.site(Use.CALL, registered(TESTS, name.text), name)
            if self.skip("("):
                self._items(")")
        else:
            self._operand()

    def _operand(self) -> Expr:
        while self.skip("not", "-", "+"):
            pass
        value = self._chain()
        while self.skip("|"):
            value = self.filtered(value)
        return value

    def filtered(self, value: Expr) -> Expr:
        name, first_argument = self.take(), self.peek(1)
        callee, arguments = registered(FILTERS, name.text), list[Expr]()
        if name.is_name:
            self.site(Use.CALL, callee, name)
        if self.peek().text == ":" and self._touches() and self.peek(1).start == self.peek().end:
            self.take()
            self.dialects.add(DJANGO)
            arguments.append(self._chain())
        elif self.skip("("):
            self.dialects.add(JINJA)
            arguments = self._items(")")[0]
            if name.text in _APPLYING and first_argument.text[1:-1].isidentifier() and not first_argument.is_name:
                applied = Token(first_argument.text[1:-1], first_argument.start + 1, True)
                self.site(Use.CALL, registered(_APPLYING[name.text], applied.text), applied)
        return self._parts.slot(x.Call(callee, (value, *arguments), (), ()))

    def _chain(self) -> Expr:
        start, value = self.peek().start, self._atom()
        while self.peek().text in (".", "(", "["):
            mark = self.take().text
            if mark == "(":
                name = self._tokens[self._at - 2]
                value = self._called(value)
                self.add_call(value, name, start)
            elif mark == "[":
                self._items("]")
                value = x.Index(value, x.ANYTHING)
            elif (name := self.take()).is_name:
                value = x.Member(value, name.text)
                self.site(Use.CALL if self.peek().text == "(" else Use.READ, value, name, start)
            else:
                value = x.Index(value, int(name.text[:9]) if name.text.isdecimal() else x.ANYTHING)
            if self.peek().text != "(" or type(value) is not x.Member:
                value = self._parts.slot(value)
        return value

    def _called(self, callee: Expr) -> Expr:
        if type(callee) is not x.Name or callee.name != "_":  # Django has this one call too
            self.dialects.add(JINJA)
        positional, named = self._items(")")
        call = x.Call(callee, (*positional, *named.values()), tuple(named), ())
        for name in dict.fromkeys(map(self._name_of, alternatives(self._parts.interface.slots, callee))):
            if name and call.arguments:
                self._parts.publish(MACRO_CALLS, name, self._parts.add("<call>", call))
        return call

    def _name_of(self, callee: Expr) -> str:
        if type(callee) is x.Defined:
            return self._parts.interface.definitions[callee.definition].name
        return callee.name if isinstance(callee, x.Name | x.Member) else ""

    def _atom(self) -> Expr:
        token = self.take()
        if token.is_name and token.text not in _CONSTANTS:
            value = self._variable(token.text)
            self.site(Use.CALL if self.peek().text == "(" else Use.READ, value, token)
            return value
        if token.text[:1] in ('"', "'") and len(token.text) > 1:
            return x.Literal("str", token.text[1:-1])
        if token.text not in _CLOSERS:
            return x.NOTHING if token.text.lower() == "none" else x.ANYTHING
        items = self._items(_CLOSERS[token.text])[0]
        if token.text == "(" and len(items) == 1:
            return items[0]
        return x.ANYTHING if token.text == "{" else x.Tuple(tuple(items))

    def _items(self, closer: str) -> tuple[list[Expr], dict[str, Expr]]:
        found = self.arguments(closer)
        self.skip(closer)
        return found

    def arguments(self, *ends: str) -> tuple[list[Expr], dict[str, Expr]]:
        """Reads up to one of these tokens, and returns the values that have no keyword and those that have."""
        positional: list[Expr] = []
        named: dict[str, Expr] = {}
        while (token := self.peek()).text and token.text not in ends:
            if self.skip(",", ":"):
                continue
            if self.skip("*", "**"):
                positional.append(x.Spread(self.expression()))
                continue
            if token.is_name and self.peek(1).text == "=":
                self._at += 2
                named[token.text] = self.expression()
            else:
                positional.append(self.expression())
        return positional, named
