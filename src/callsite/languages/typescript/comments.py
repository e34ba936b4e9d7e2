"""Reads the tags of JSDoc comments. Their types are parsed in place, so that their names can be sites."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from callsite.languages.syntax import Grammar
from callsite.languages.typescript.parsing import blank, parse_span

_TAG = re.compile(
    rb"(?<=[\s*])@(param|arg|argument|returns?|type|typedef|callback|property|prop|template|this|extends|augments"
    rb"|implements|satisfies|import|overload)\b[ \t]*"
)
_SYNONYMS = {"arg": "param", "argument": "param", "return": "returns", "prop": "property", "augments": "extends"}
_BRACE = re.compile(rb"[{}]")
_NAME = re.compile(rb"[\s*]*?[ \t]*(\[?)([\w$.]+(?:\[\][\w$.]*)?)((?:\s*,\s*[\w$]+)*)")
_IMPORT_END = re.compile(rb"""from\s*["'][^"'\n]*["']""")
# What only Closure's dialect has: the margin, `...T`, `T=`, `?T`, `!T`, and the dot of `Array.<T>`.
_CLOSURE = re.compile(rb"(?<=\n)[ \t]*\*|^\.\.\.|=$|(?:^|(?<=[<|(,]))\s*[?!](?=[\w({])|\.(?=<)|(?<=\w)[?!]$")
_LEAD = b"_ as "


class Braces(NamedTuple):
    """The offsets of the type between a tag's braces."""

    start: int
    end: int


@dataclass(slots=True)
class Tag:
    word: str
    start: int
    braces: Braces | None
    name: str = ""
    name_at: int = 0
    more_names: tuple[str, ...] = ()
    is_optional: bool = False


class Comments:
    """Reads the comments of one JavaScript file."""

    def __init__(self, source: bytes, type_grammar: Grammar) -> None:
        self._source, self._type_grammar = source, type_grammar
        self._scratch = bytearray(source)

    def tags(self, start: int, end: int) -> list[Tag]:
        source, found = self._source, []
        for match in _TAG.finditer(source, start, end):
            word = match[1].decode()
            tag = Tag(_SYNONYMS.get(word, word), match.start(), self._braces(match.end(), end))
            if name := _NAME.match(source, tag.braces.end + 1 if tag.braces else match.end(), end):
                tag.name, tag.name_at, tag.is_optional = name[2].decode(), name.start(2), bool(name[1])
                tag.more_names = tuple(name[3].decode().replace(",", " ").split())
            found.append(tag)
        return found

    def _braces(self, start: int, end: int) -> Braces | None:
        depth = 0
        if self._source.startswith(b"{", start):
            for brace in _BRACE.finditer(self._source, start, end):
                depth += 1 if brace[0] == b"{" else -1
                if not depth:
                    return Braces(start + 1, brace.start())
        return None

    def type_node(self, start: int, end: int) -> Node | None:
        written = _CLOSURE.sub(lambda match: blank(match[0]), self._source[start:end]).replace(b"*", b"_")
        root = self._parse(start - len(_LEAD), _LEAD + written.replace(b"\n", b" "))
        if root.has_error or root.named_child_count != 1:
            return None
        cast = root.named_children[0].named_children[0]
        return cast.children[-1] if cast.type == "as_expression" and cast.children[-1].is_named else None

    def import_node(self, tag: Tag, end: int) -> Node | None:
        last = _IMPORT_END.search(self._source, tag.start, end)
        if last is None:
            return None
        written = self._source[tag.start + 1 : last.end()]
        root = self._parse(tag.start + 1, re.sub(rb"(?<=\n)[ \t]*\*", lambda match: blank(match[0]), written))
        return None if root.has_error else root.named_children[0]

    def _parse(self, start: int, text: bytes) -> Node:
        self._scratch[start : start + len(text)] = text
        return parse_span(self._type_grammar, self._scratch, start, start + len(text))
