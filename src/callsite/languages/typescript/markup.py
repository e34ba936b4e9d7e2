"""Splits the markup of a component into tags and pieces of code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_TAG = re.compile(rb"<(/?)([A-Za-z_$\x80-\xff][^\s/>{]*)")
_TAG_END = re.compile(rb"[\s/]*+>|\s*+\Z")
_SPACE = re.compile(rb"[\s/]*")
_ATTRIBUTE_NAME = re.compile(rb"=?(?:\[[^\[\]\s]*\]|[^\s=/>])*")
_EQUALS = re.compile(rb"""\s*=\s*(["']?)""")
_MARK = re.compile(rb"[<{]")
_VALUE_ENDS = {b'"': re.compile(rb'["{]'), b"'": re.compile(rb"['{]"), b"": re.compile(rb"[\s>{]|/>")}
_IN_CODE = re.compile(
    rb"""[{}`]|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"""
    rb"""|[(,=:] */(?![/*])(?:\\.|\[[^\]\n]*\]|[^/\n\\\[])++/"""
)
_IN_TEMPLATE_STRING = re.compile(rb"\\.|\$\{|`")
_VOID_ELEMENTS = frozenset(b"area base br col embed hr img input link meta param source track wbr".split())


class Span(NamedTuple):
    start: int
    end: int


class Attribute(NamedTuple):
    name: Span
    """It is empty for `{...rest}` and `{value}`."""
    value: Span | None
    """Without its quotes."""
    code: list[Span]
    """What stands between braces in the value, where single braces mark code."""


class Opening(NamedTuple):
    name: Span
    attributes: list[Attribute]
    has_children: bool


class Closing(NamedTuple):
    name: Span


class Code(NamedTuple):
    """What stands between braces in text."""

    span: Span


class UnclosedError(Exception):
    """A brace or a quote is never closed."""

    def __init__(self, offset: int) -> None:
        self.offset = offset


class Scanner:
    def __init__(self, markup: bytes, *, single_braces: bool) -> None:
        """Code is marked `{so}` in text and in attributes if `single_braces` is true, and else `{{ so }}` in text."""
        self._markup = markup
        self._single_braces = single_braces
        self._at = 0

    def __iter__(self) -> Iterator[Opening | Closing | Code]:
        markup = self._markup
        while mark := _MARK.search(markup, self._at):
            start, self._at = mark.span()
            if tag := _TAG.match(markup, start):
                self._at = tag.end()
                yield Closing(Span(*tag.span(2))) if tag[1] else self._opening(Span(*tag.span(2)))
            elif mark[0] == b"{" and self._single_braces:
                yield Code(self._braced(start))
            elif markup.startswith(b"{{", start):
                yield Code(self._double_braced(start))

    def skip_to(self, text: bytes) -> None:
        """Pass over what is no markup, up to this text."""
        found = self._markup.find(text, self._at)
        self._at = len(self._markup) if found < 0 else found

    def _opening(self, name: Span) -> Opening:
        attributes = []
        while not (end := _TAG_END.match(self._markup, self._at)):
            self._take(_SPACE)
            attributes.append(self._attribute())
        self._at = end.end()
        is_empty = end[0].endswith(b"/>") or self._markup[name.start : name.end] in _VOID_ELEMENTS
        return Opening(name, attributes, has_children=not is_empty)

    def _attribute(self) -> Attribute:
        if self._single_braces and self._markup.startswith(b"{", self._at):
            return Attribute(Span(self._at, self._at), None, [self._braced(self._at)])
        name = self._take(_ATTRIBUTE_NAME)
        equals = _EQUALS.match(self._markup, self._at)
        if equals is None:
            return Attribute(name, None, [])
        self._at, quote, code = equals.end(), equals[1], []
        while (stop := _VALUE_ENDS[quote].search(self._markup, self._at)) and stop[0] == b"{":
            self._at = stop.end()
            if self._single_braces:
                code.append(self._braced(stop.start()))
        if stop is None:
            raise UnclosedError(name.start)
        self._at = stop.start() + len(quote)
        return Attribute(name, Span(equals.end(), stop.start()), code)

    def _take(self, pattern: re.Pattern[bytes]) -> Span:
        start = self._at
        if found := pattern.match(self._markup, start):
            self._at = found.end()
        return Span(start, self._at)

    def _double_braced(self, start: int) -> Span:
        end = self._markup.find(b"}}", start)
        if end < 0:
            raise UnclosedError(start)
        self._at = end + 2
        return Span(start + 2, end)

    def _braced(self, start: int) -> Span:
        """The code up to the brace that closes this one. Those in strings, comments and patterns do not count."""
        opened, at = [b"{"], start + 1
        while opened:
            token = (_IN_TEMPLATE_STRING if opened[-1] == b"`" else _IN_CODE).search(self._markup, at)
            if token is None:
                raise UnclosedError(start)
            at = token.end()
            if token[0] == b"}" or token[0] == opened[-1] == b"`":
                opened.pop()
            elif token[0] in (b"{", b"${", b"`"):
                opened.append(token[0])
        self._at = at
        return Span(start + 1, at - 1)
