"""One file in one snapshot: its symbols, and the tokens that each has to itself."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from callsite.features.changes.tokens import LINE_BREAK, Token, tokens_of
from callsite.graph.names import things
from callsite.graph.nodes import FUNCTION_KINDS, Node
from callsite.graph.reads import Reads
from callsite.schema.flags import Flag

BODY_KINDS = (*FUNCTION_KINDS, "property")
_IMPORT = re.compile(
    r"""\s*(from\s+\S+\s+import\b|import\s*[^(.\s]|import \($|export\s+(type\s+)?[{*]|"""
    r"""(pub\s+)?use\s|using\s[\w. =]+;)"""
)


class Version:
    def __init__(self, reads: Reads, nodes: list[Node], path: str, fault: str | None) -> None:
        self.file = next((node for node in nodes if node.is_place), None)
        self.lines = reads.lines(path) if self.file else None
        self.fault = fault
        """Why the file was read only in part."""
        schemas = (node.language for node in nodes if node.is_in_schema)
        self._language = self.file.language if self.file and self.file.is_parsed else next(schemas, None)
        self.is_code = self._language is not None and self.lines is not None
        self.is_unread = self.file is not None and self.lines is None
        """Whether the file exists but was not read, so that its symbols must not count as removed."""
        self._symbols = [node for node in nodes if node.kind == "symbol"]
        self._inside: dict[int | None, list[Node]] = defaultdict(list)
        for node in self._symbols:
            if not node.is_anonymous and not (node.flags & Flag.ON_INSTANCE and node.symbol_kind == "field"):
                self._inside[node.parent].append(node)

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines or ())

    @cached_property
    def tokens(self) -> list[Token]:
        if self.file is None or not self.is_code:
            return []
        if self.file.conventions.is_encoded(self.file.path):
            return [Token(line.strip(), number) for number, line in enumerate(self.lines or (), 1)]
        return tokens_of(self.text, self._language or "")

    @cached_property
    def _by_line(self) -> dict[int, list[Token]]:
        found = defaultdict(list)
        for token in self.tokens:
            found[token.line].append(token)
        return found

    def members(self, owners: Sequence[Node]) -> dict[str, list[Node]]:
        """Returns the symbols that are written directly in these, in the order of their places."""
        nodes = [node for owner in owners if owner.symbol_kind not in BODY_KINDS for node in self._inside[owner.id]]
        ordered = sorted(things(nodes), key=lambda thing: min((node.line, node.column) for node in thing))
        return {thing[0].qualified_name: thing for thing in ordered}

    def instance_fields(self) -> dict[str, Node]:
        """Returns the fields that methods assign. Their text is a part of those methods."""
        fields = (node for node in self._symbols if node.flags & Flag.ON_INSTANCE and node.symbol_kind == "field")
        return {node.qualified_name: node for node in fields}

    def has(self, qualified_name: str) -> bool:
        return qualified_name in self._names

    @cached_property
    def _names(self) -> set[str]:
        return {node.qualified_name for node in self._symbols}

    def own_lines(self, thing: Sequence[Node]) -> list[int]:
        """Returns the lines of a symbol or a file, without those of its members."""
        numbers = set(self._by_line) if thing[0].is_place else _lines_of(thing)
        numbers -= _lines_of([node for nodes in self.members(thing).values() for node in nodes])
        return sorted(numbers | {node.line for node in thing if not node.is_place})

    def words(self, lines: Collection[int]) -> list[str]:
        """Returns the tokens of some lines. A line break at the end depends on what follows, and is left out."""
        found = [token.text for number in sorted(lines) for token in self._by_line.get(number, ())]
        return [word for at, word in enumerate(found, 1) if word != LINE_BREAK or at < len(found)]

    def all_words(self, thing: Sequence[Node]) -> list[str]:
        return _without_separator(self.words(_lines_of(thing)))

    def own_words(self, thing: Sequence[Node]) -> list[str]:
        return _without_separator(self.words(self.own_lines(thing)))

    def decorator_words(self, thing: Sequence[Node]) -> list[str]:
        return self.words({number for node in thing for number in range(node.start_line, node.line)})

    def words_run_on_loading(self, thing: Sequence[Node]) -> list[str]:
        """Returns the tokens of a symbol that are in no function's body. For a function these are its decorators."""
        if thing[0].symbol_kind in BODY_KINDS:
            return self.decorator_words(thing)
        return self.words(set(self.own_lines(thing)) - self._body_lines)

    @cached_property
    def _body_lines(self) -> set[int]:
        functions = [node for node in self._symbols if node.symbol_kind in BODY_KINDS]
        return {number for node in functions for number in range(node.line + 1, node.end_line)}

    def around_closures(self, file: Sequence[Node]) -> tuple[list[str], dict[Node, list[str]]]:
        """Returns the tokens of the top level outside its closures' bodies, and those of each such body."""
        rest, bodies = set(self.own_lines(file)), {}
        for node in sorted(self._symbols, key=lambda node: (node.line, node.column)):
            is_closure = node.is_anonymous and node.symbol_kind in BODY_KINDS and node.parent == file[0].id
            if is_closure and node.line in rest:
                inner = range(node.line + 1, node.end_line)
                bodies[node] = self.words(inner)
                rest.difference_update(inner)
        return self.words(rest), bodies

    def import_lines(self, lines: Sequence[int]) -> set[int]:
        """Returns those of the file's own lines that are in import statements."""
        found, depth = set(), 0
        for number in lines:
            if depth > 0 or _IMPORT.match((self.lines or ())[number - 1]):
                found.add(number)
                words = self.words([number])
                depth += sum(map(words.count, "({")) - sum(map(words.count, ")}"))
        return found

    def counted_places(self, owner: Sequence[Node]) -> dict[str, int]:
        """Returns a digest of the constants before each one that takes its value from its place among them."""
        own_lines, places = set(self.own_lines(owner)), {}
        digest, last_line = 0, 0
        for name, thing in self.members(owner).items():
            node = thing[0]
            if node.symbol_kind not in ("variable", "field"):
                continue
            if owner[0].is_place and not own_lines.isdisjoint(range(last_line + 1, node.start_line)):
                digest = 0
            words = [word for word in self.all_words(thing) if not word.startswith(LINE_BREAK)]
            if words == [node.name] or any(counter in words for counter in node.conventions.counters):
                places[name] = digest
            digest, last_line = hash((digest, *words)), node.end_line
        return places

    def outline(self, owner: Sequence[Node], names: Collection[str]) -> list[str]:
        """Returns a symbol's or a file's own tokens, with each of these members in its place among them."""
        placed = [(node.line, node.column, name) for name, thing in self.members(owner).items() for node in thing[:1]]
        placed = [member for member in placed if member[2] in names]
        own = [(number, 0, word) for number in self.own_lines(owner) for word in self.words([number])]
        ordered = sorted(own + placed, key=lambda entry: entry[:2])
        return [word for _, _, word in ordered if not word.startswith(LINE_BREAK)]


def _lines_of(nodes: Sequence[Node]) -> set[int]:
    return {number for node in nodes for number in range(node.start_line, node.end_line + 1)}


def _without_separator(words: list[str]) -> list[str]:
    """An item of a list gains a comma when another is put after it, and has not changed by that."""
    is_item = words[-1:] == [","] and not words[0].startswith(LINE_BREAK)
    return words[:-1] if is_item else words
