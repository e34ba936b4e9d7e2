"""Reads a `.proto` file into its definitions, and into the sites where it names a message or an enum.

A site's expression is a `Tuple` of the full names that it may stand for, from the innermost scope outwards.
"""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.files import Body, FileFacts, Interface, Placement, Site, Use, shared_key
from callsite.models.protobuf.files import LANGUAGE
from callsite.schema.keys import local_key

TYPES = "<protobuf types>"
"""The namespace of messages and enums, by their full names."""
SERVICES = "<protobuf services>"
"""The namespace of services, by their own names. One has its full name as its `value`, and the file's
`go_package` as its `target`."""
MAX_NESTING = 32
MAX_SIGNATURE = 400

_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|(?P<token>"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|[\w.]+|[^\s\ufeff])""", re.S
)
_KINDS = {"service": Kind.INTERFACE, "rpc": Kind.METHOD, "message": Kind.CLASS, "enum": Kind.ENUM}
_SCALAR = re.compile(r"double|float|[su]?int(32|64)|s?fixed(32|64)|bool|string|bytes")
_NAME = re.compile(r"\.?[^\W\d][\w.]*")
_NOT_FIELDS = ("option", "reserved", "extensions")


class _Token(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class _Block(NamedTuple):
    """What is between braces. One that defines nothing, such as a `oneof`, has the definition around it."""

    keyword: str
    owner: Definition
    placement: Placement | None = None


def lower_schema(path: str, text: str) -> FileFacts:
    return _Reader(path, text).read()


class _Reader:
    def __init__(self, path: str, text: str) -> None:
        module = Definition(0, 0, "", Kind.MODULE, "", members={})
        line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._interface, self._body = Interface(path, LANGUAGE, [module], [], {}), Body([], [], [], line_starts, None)
        self._text, self._blocks = text, [_Block("", module)]
        self._package = self._go_package = ""
        self._ordinals = Counter[tuple[str, str]]()
        self._named: list[tuple[_Token, Definition]] = []

    def read(self) -> FileFacts:
        statement: list[_Token] = []
        for found in _TOKEN.finditer(self._text):
            if found["token"] in ("{", ";"):
                self._statement(statement, found.end(), opens=found["token"] == "{")
                statement = []
            elif found["token"] == "}":
                if len(self._blocks) > 1 and (placement := self._blocks.pop().placement):
                    placement.end = found.end()
                statement = []
            elif found["token"]:
                statement.append(_Token(found["token"], found.start()))
        # The package may be stated anywhere in the file.
        for definition in self._interface.definitions[1:]:
            self._publish(definition)
        self._body.model_sites = [self._site(token, owner) for token, owner in self._named]
        return FileFacts(self._interface, self._body)

    def _statement(self, tokens: list[_Token], end: int, *, opens: bool) -> None:
        around, words = self._blocks[-1], [token.text for token in tokens]
        block = _Block("option", around.owner)
        match words:
            case _ if around.keyword in ("option", "enum") or len(self._blocks) > MAX_NESTING:
                pass
            case ["package", name] if not around.keyword:
                self._package = name
            case ["option", "go_package", "=", quoted]:
                self._go_package = quoted[1:-1].partition(";")[0]
            case ["service" | "message" | "enum", name] if opens and name.isidentifier():
                block = self._define(tokens, end)
            case ["rpc", name, "(", *_] if around.keyword == "service" and name.isidentifier():
                block = self._define(tokens, end)
                pairs = zip(tokens[2:], words[3:], strict=False)
                self._name([token for token, following in pairs if following == ")"], block.owner)
            case ["oneof" | "extend" as keyword, _] if opens:
                block = _Block(keyword, around.owner)
                self._name(tokens[1:] if keyword == "extend" else [], around.owner)
            case [first, *_] if around.keyword and first not in _NOT_FIELDS and "=" in words[2:]:
                # The type comes last before a field's name, or before the `>` of a map.
                typed = [token for token in tokens[: words.index("=", 2) - 1] if token.text != ">"]
                self._name(typed[-1:], around.owner)
        if opens:
            self._blocks.append(block)

    def _define(self, tokens: list[_Token], end: int) -> _Block:
        keyword, name = tokens[:2]
        parent, kind, definitions = self._blocks[-1].owner, _KINDS[keyword.text], self._interface.definitions
        qualified = _dotted(parent.qualified_name, name.text)
        self._ordinals[qualified, kind] += 1
        key = local_key(qualified, kind, self._ordinals[qualified, kind])
        made = Definition(len(definitions), parent.index, name.text, kind, key, Flag.EXPORTED, is_symbol=True)
        definitions.append(made)
        signature = " ".join(self._text[keyword.start : tokens[-1].end].split())[:MAX_SIGNATURE]
        placement = Placement(made.index, parent.index, name.start, keyword.start, end, signature, None)
        self._body.placements.append(placement)
        return _Block(keyword.text, made, placement)

    def _name(self, tokens: list[_Token], owner: Definition) -> None:
        self._named += [
            (each, owner) for each in tokens if _NAME.fullmatch(each.text) and not _SCALAR.fullmatch(each.text)
        ]

    def _publish(self, definition: Definition) -> None:
        full_name, published = _dotted(self._package, definition.qualified_name), self._interface.published
        keys = [] if definition.kind == Kind.METHOD else [shared_key(TYPES, full_name)]
        if definition.kind == Kind.INTERFACE:
            definition.value, definition.target = x.Literal("string", full_name), x.Literal("string", self._go_package)
            keys = [shared_key(SERVICES, definition.name)]
        for key in keys:
            published[key] = (*published.get(key, ()), definition.index)

    def _site(self, token: _Token, owner: Definition) -> Site:
        scope = [] if token.text.startswith(".") else _dotted(self._package, owner.qualified_name).split(".")
        names = [_dotted(*scope[:depth], token.text.lstrip(".")) for depth in range(len(scope), -1, -1)]
        expr, last = x.Tuple(tuple(x.Literal("string", name) for name in names)), token.text.rpartition(".")[2]
        return Site(Use.TYPE, expr, owner.index, last, token.end - len(last), token.start, token.end)


def _dotted(*parts: str) -> str:
    return ".".join(filter(None, parts))
