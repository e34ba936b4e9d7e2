"""Reads the snapshots that version 0.1.0 exported or published, whose records have no owners, receivers or decorators.

They cannot be resolved again, so these are recovered here from names and source lines, as that version did. Nothing
else guesses them. Their ancestors need no recovery: `Classes.lookup_order` places the bases that a record omits.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cached_property

from callsite.graph.nodes import CALL_RELATIONS, CLASS_KINDS, Edge, Node
from callsite.graph.reads import Reads
from callsite.graph.sqlite_reads import SqliteReads
from callsite.schema.signatures import ANY_KEYWORDS, UNRESOLVED
from callsite.schema.vocabulary import Receiver

_ON_SELF = r"(?<![\w.)\]])(?:self|this|cls)(?:\??\.|->)$"
_ON_SUPER = r"(?<![\w.])(?:super(?:\([^()]*\))?\.|base\.|parent::)$"
_MAX_RECEIVER_CHARS = 80
_DECORATOR = r"(?m)(?:@|#\[|^\s*\[|__attribute__\(\()([\w.:\\]+|\(\S+\))"


def decorators_in_source(reads: Reads, symbol: Node) -> list[tuple[str, str]]:
    """Returns the resolved and the written form of what looks like a decorator. Each has every keyword in sight."""
    first = symbol.start_line
    while (
        reads.line(symbol.path, first - 1).lstrip().startswith(("#[", "__attribute__"))
    ):  # these lie outside the symbol's span
        first -= 1
    above = [reads.line(symbol.path, line) for line in range(first, symbol.line)]
    head = "\n".join([*above, reads.line(symbol.path, symbol.line)[: symbol.column - 1]])
    names, keywords = re.findall(_DECORATOR, head), re.findall(r"(\w+)\s*=", head)
    if "**" in head:
        keywords.append(ANY_KEYWORDS)
    if above and not head.strip():  # the snapshot does not have the file's text
        names = ["..."]
    return [(_resolved(reads, symbol, name), " ".join([name, *keywords])) for name in names]


def _resolved(reads: Reads, symbol: Node, written: str) -> str:
    calls = reads.relations_from([symbol.id], CALL_RELATIONS)
    token = written.rpartition(".")[2]
    targets = reads.objects(call.target for call in calls if call.name == token and call.line <= symbol.line)
    if len(targets) != 1:
        return UNRESOLVED + written
    (target,) = targets.values()
    return target.qualified_name if target.is_outside else target.key


class ReleasedReads(Reads):
    """The reads that differ for such a snapshot. A store's own reads supply the rest."""

    def receiver_of(self, edge: Edge) -> str | None:
        if self._may_have_own_receiver(edge):
            return None
        before = self.line(edge.path, edge.line)[: edge.column - 1][-_MAX_RECEIVER_CHARS:]
        if edge.name == "super" or re.search(_ON_SUPER, before):
            return Receiver.SUPER
        return Receiver.SELF if re.search(_ON_SELF, before) else None

    def _may_have_own_receiver(self, edge: Edge) -> bool:
        """Whether a member of the project is used in a plain function, whose `this` need not be the method's."""
        caller, target = self.named_enclosers([edge.source]).get(edge.source), self.object(edge.target)
        return caller is not None and caller.symbol_kind == "function" and target is not None and not target.is_outside

    def owner_of(self, member: Node) -> int | None:
        """A method at the top of a file belongs to the one class of its folder that its qualified name starts with."""
        parent = self.object(member.parent)
        if member.symbol_kind != "method" or parent is None or not parent.is_place:
            return member.parent
        classes = self._classes_named(member.qualified_name.rpartition(".")[0])
        beside = [node for node in classes if node.folder == member.folder]
        return beside[0].id if len(beside) == 1 else member.parent

    def members_elsewhere(self, ids: Collection[int]) -> list[Node]:
        """A class that holds no methods has the symbols of its folder whose qualified names start with its own."""
        with_methods = {member.parent for member in self.children(ids) if member.symbol_kind == "method"}
        found: list[Node] = []
        for owner in self.objects(ids).values():
            if owner.symbol_kind in CLASS_KINDS and owner.id not in with_methods:
                found += (
                    node
                    for node in self._top_level(owner.folder)
                    if node.family == owner.family and node.qualified_name == f"{owner.qualified_name}.{node.name}"
                )
        return found

    def part_pairs(self, ids: Collection[int]) -> set[tuple[int, int]]:
        """That version took each part of a class for a class of its own."""
        return set()

    def _classes_named(self, qualified_name: str) -> list[Node]:
        if qualified_name not in self._classes:
            named = self.objects_named([qualified_name])
            self._classes[qualified_name] = [
                node for node in named if node.symbol_kind in CLASS_KINDS and node.qualified_name == qualified_name
            ]
        return self._classes[qualified_name]

    def _top_level(self, folder: str) -> list[Node]:
        if folder not in self._by_folder:
            self._by_folder[folder] = self.children([file.id for file in self.files(folder) if file.folder == folder])
        return self._by_folder[folder]

    @cached_property
    def _classes(self) -> dict[str, list[Node]]:
        return {}

    @cached_property
    def _by_folder(self) -> dict[str, list[Node]]:
        return {}


class ReleasedImport(ReleasedReads, SqliteReads):
    """An imported export of version 0.1.0."""
