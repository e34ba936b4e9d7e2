"""The tags of JSDoc comments. Their types are parsed in place by the TypeScript grammar, so their names are sites."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Expr
from callsite.languages.typescript.lowering import TYPESCRIPT, Lowering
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


@dataclass(slots=True)
class Tag:
    word: str
    start: int
    braces: tuple[int, int] | None
    name: str = ""
    name_at: int = 0
    more_names: tuple[str, ...] = ()
    is_optional: bool = False


class Comments:
    """Reads the comments of one JavaScript file."""

    def __init__(self, b: Lowering) -> None:
        self._b = b
        self._scratch = bytearray(b.source)

    def tags(self, start: int, end: int) -> list[Tag]:
        source, found = self._b.source, []
        for match in _TAG.finditer(source, start, end):
            word = match[1].decode()
            tag = Tag(_SYNONYMS.get(word, word), match.start(), self._braces(match.end(), end))
            if name := _NAME.match(source, tag.braces[1] + 1 if tag.braces else match.end(), end):
                tag.name, tag.name_at, tag.is_optional = name[2].decode(), name.start(2), bool(name[1])
                tag.more_names = tuple(name[3].decode().replace(",", " ").split())
            found.append(tag)
        return found

    def _braces(self, start: int, end: int) -> tuple[int, int] | None:
        depth = 0
        if self._b.source.startswith(b"{", start):
            for brace in _BRACE.finditer(self._b.source, start, end):
                depth += 1 if brace[0] == b"{" else -1
                if not depth:
                    return start + 1, brace.start()
        return None

    def type_node(self, start: int, end: int) -> Node | None:
        written = _CLOSURE.sub(lambda match: blank(match[0]), self._b.source[start:end]).replace(b"*", b"_")
        root = self._parse(start - len(_LEAD), _LEAD + written.replace(b"\n", b" "))
        if root.has_error or root.named_child_count != 1:
            return None
        cast = root.named_children[0].named_children[0]
        return cast.children[-1] if cast.type == "as_expression" and cast.children[-1].is_named else None

    def import_node(self, tag: Tag, end: int) -> Node | None:
        last = _IMPORT_END.search(self._b.source, tag.start, end)
        if last is None:
            return None
        written = self._b.source[tag.start + 1 : last.end()]
        root = self._parse(tag.start + 1, re.sub(rb"(?<=\n)[ \t]*\*", lambda match: blank(match[0]), written))
        return None if root.has_error else root.named_children[0]

    def _parse(self, start: int, text: bytes) -> Node:
        self._scratch[start : start + len(text)] = text
        return parse_span(TYPESCRIPT, self._scratch, start, start + len(text))


def tags_before(b: Lowering, node: Node) -> list[Tag]:
    """The tags that describe a declaration. Those from a `@typedef` or `@callback` on describe that instead."""
    if b.comments is None or (found := b.comment_before(b.span(node))) is None:
        return []
    tags = b.comments.tags(*found)
    return [] if any(tag.word in ("typedef", "callback", "overload") for tag in tags) else tags


def tag_type(b: Lowering, tag: Tag | None) -> Expr | None:
    """None if the tag gives no type, or one that says nothing, so that inference goes on as without it."""
    if tag is None or tag.braces is None or b.comments is None:
        return None
    found = b.type_of(b.comments.type_node(*tag.braces))
    return None if found == ANYTHING else found


def tagged(tags: list[Tag], word: str) -> Tag | None:
    return next((tag for tag in tags if tag.word == word), None)


def commented_type(b: Lowering, node: Node) -> Expr | None:
    """The `@type` in front of a declaration or of an expression in parentheses."""
    return None if b.comments is None else tag_type(b, tagged(tags_before(b, node), "type"))


def add_templates(b: Lowering, tags: list[Tag]) -> None:
    for tag in tags:
        if tag.word == "template" and tag.name:
            b.add_type_parameter(tag.name).bound = tag_type(b, tag)
            for name in tag.more_names:
                b.add_type_parameter(name)
