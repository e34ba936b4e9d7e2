"""What differs between two snapshots, symbol by symbol, and which sites that leaves bound to something else."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from callsite.features.changes.results import Changed
from callsite.graph.names import things
from callsite.graph.nodes import DATA_KINDS, FUNCTION_KINDS, USE_RELATIONS, Edge, Node
from callsite.graph.outline import signature_of
from callsite.graph.reads import Reads
from callsite.languages.catalogue import conventions_of
from callsite.schema.flags import Flag
from callsite.schema.vocabulary import OpenReason

How = Literal["removed", "signature", "body", "imports", "added"]
_BODIES = (*FUNCTION_KINDS, "property")
# An import that is there for its effect alone, as `import "./polyfill"` is, counts as code.
_IMPORT = r"""\s*(from\s+\S+\s+import\b|import\s+[^"'\s]|export\s+(type\s+)?[{*]|(pub\s+)?use\s|using\s[\w. =]+;)"""
_NOT_FOUND = (OpenReason.UNDEFINED_NAME, OpenReason.UNRESOLVED_IMPORT, OpenReason.MISSING_MEMBER)


class Change(NamedTuple):
    """A change to a symbol, or to a file's top level. What is written inside a function counts as a part of it."""

    how: How
    old: Sequence[Node]
    new: Sequence[Node]
    names: Collection[str] = ()
    """The names that may mean something else now."""

    @property
    def node(self) -> Node:
        return (self.new or self.old)[0]


class Rebound(NamedTuple):
    """A site whose name has another target since the change, or if `is_lost`, none."""

    change: Change
    site: Edge
    is_lost: bool


def changed_row(change: Change) -> Changed:
    old, new = (_signature(nodes) if change.how == "signature" else None for nodes in (change.old, change.new))
    return {**change.node.described(), "change": change.how, "oldSignature": old, "signature": new}


def _signature(nodes: Sequence[Node]) -> str:
    return signature_of(nodes[0], most=1000)


def changes_in(before: Reads, after: Reads, paths: Collection[str]) -> tuple[list[Change], list[str]]:
    """The changes in these files, and the files that differ but are not code which we read."""
    versions = [_by_path(reads.objects_in(paths)) for reads in (before, after)]
    changes: list[Change] = []
    others = []
    for path in sorted(paths):
        old, new = (_Version(reads, nodes[path], path) for reads, nodes in zip((before, after), versions, strict=True))
        if old.lines == new.lines and old.lines is not None:
            continue  # only its line ends or its encoding
        if (old.is_code or new.is_code) and not (old.is_unread or new.is_unread):
            changes += _compared(old, new)
        else:
            others.append(path)
    return changes, others


def _by_path(nodes: Iterable[Node]) -> dict[str, list[Node]]:
    found = defaultdict(list)
    for node in nodes:
        found[node.path].append(node)
    return found


class _Version:
    """One file in one snapshot."""

    def __init__(self, reads: Reads, nodes: list[Node], path: str) -> None:
        self.file = next((node for node in nodes if node.is_place), None)
        self.lines = reads.lines(path) if self.file else None
        self.is_code = bool(self.file and self.file.is_parsed and self.lines is not None)
        self.is_unread = self.file is not None and self.lines is None
        """Whether the file exists but was not read, so that its symbols must not count as removed."""
        self._code = dict(_code_lines(self.lines or (), self.file.language if self.file else None))
        self._inside: dict[int | None, list[Node]] = defaultdict(list)
        for node in nodes:
            if node.kind == "symbol" and not node.is_anonymous:
                self._inside[node.parent].append(node)

    def members(self, owners: Sequence[Node]) -> dict[str, list[Node]]:
        nodes = [node for owner in owners if owner.symbol_kind not in _BODIES for node in self._inside[owner.id]]
        return {thing[0].qualified_name: thing for thing in things(nodes)}

    def own_text(self, thing: Sequence[Node]) -> list[str]:
        """Returns a node's lines of code, without the lines of its members."""
        numbers = {number for node in thing for number in range(node.start_line, node.end_line + 1)}
        for member in (node for nodes in self.members(thing).values() for node in nodes):
            numbers.difference_update(range(member.start_line, member.end_line + 1))
        numbers.update(node.line for node in thing)
        return [self._code[number] for number in sorted(numbers) if number in self._code]


def _code_lines(lines: Sequence[str], language: str | None) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor only a comment. Inside a long string, every line counts."""
    conventions = conventions_of(language)
    comment, long_quotes = conventions.comment_line, "|".join(conventions.long_quotes)
    quote, in_block = None, False
    for number, line in enumerate(lines, 1):
        text = line.strip()
        if in_block or (quote is None and (not text or re.match(comment, text))):
            in_block = (in_block or text.startswith("/*")) and "*/" not in text
            continue
        yield number, line.rstrip()
        for mark in re.findall(long_quotes, line):
            if quote in (None, mark):
                quote = None if quote else mark


def _compared(old: _Version, new: _Version) -> Iterator[Change]:
    was, now = ([version.file] if version.file else [] for version in (old, new))
    if not (was and now):
        names = {name.rpartition(".")[2] for name in old.members(was) | new.members(now)}
        yield Change("added" if now else "removed", was, now, {(was or now)[0].name.partition(".")[0], *names})
        return
    (old_imports, old_code), (new_imports, new_code) = _parted(old.own_text(was)), _parted(new.own_text(now))
    if old_code != new_code or sorted(old_imports) != sorted(new_imports):
        words = {word for text in set(old_imports) ^ set(new_imports) for word in re.findall(r"[\w$]+", text)}
        yield Change("imports" if old_code == new_code else "body", was, now, words)
    yield from _compared_members(old, new, was, now)


def _compared_members(old: _Version, new: _Version, was: Sequence[Node], now: Sequence[Node]) -> Iterator[Change]:
    old_members, new_members = old.members(was), new.members(now)
    for name in new_members | old_members:
        before, after = old_members.get(name, []), new_members.get(name, [])
        main = (after or before)[0]
        if main.flags & Flag.ON_INSTANCE and main.symbol_kind == "field" and after:
            continue  # it is a line of the method that sets it
        if not (before and after):
            yield Change("added" if after else "removed", before, after, names=[main.name])
            continue
        if main.symbol_kind not in DATA_KINDS and _signatures(before) != _signatures(after):
            yield Change("signature", before, after)
        elif old.own_text(before) != new.own_text(after):
            yield Change("body", before, after)
        yield from _compared_members(old, new, before, after)


def _signatures(thing: Sequence[Node]) -> list[str]:
    return [re.sub(r"\s|,(?=\s*[)\]>])", "", node.signature or "") for node in thing]


def _parted(lines: list[str]) -> tuple[list[str], list[str]]:
    """Splits a file's lines into those of import statements and the rest."""
    imports, code, depth = [], [], 0
    for line in lines:
        if depth > 0 or re.match(_IMPORT, line):
            imports.append(line)
            depth += sum(map(line.count, "({")) - sum(map(line.count, ")}"))
        else:
            code.append(line)
    return imports, code


def rebound(before: Reads, after: Reads, changes: Sequence[Change]) -> list[Rebound]:
    """The sites, in any file, whose names these changes have given to something else or left with nothing."""
    causes = {name: change for change in sorted(changes, key=lambda one: not one.new) for name in change.names}
    was: dict[tuple[int, str], set[int]] = defaultdict(set)
    now: dict[tuple[int, str], list[Edge]] = defaultdict(list)
    for edge in before.relations_named(causes, USE_RELATIONS):
        was[edge.source, edge.name].add(edge.target)
    for edge in after.relations_named(causes, USE_RELATIONS):
        now[edge.source, edge.name].append(edge)
    found = [
        Rebound(causes[edge.name], edge, False)
        for key, edges in now.items()
        for edge in edges
        if key in was and edge.target not in was[key] and edge.kind != "imports"
    ]
    was_open = {(site.source, site.name) for site in before.open_named(causes)}
    for site in after.open_named(causes):
        key, cause = (site.source, site.name), causes[site.name]
        if key not in was_open and (site.reason in _NOT_FOUND or (key in was and not cause.new)):
            found.append(Rebound(cause, site, site.reason in _NOT_FOUND))
    return sorted(found, key=lambda one: one.site.site)
