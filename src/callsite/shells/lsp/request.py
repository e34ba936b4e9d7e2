"""What every handler is given: a session on the editor's buffers, and the way from a cursor to the graph."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple, cast

from lsprotocol import types

from callsite.graph.nodes import USE_RELATIONS, Edge, Node
from callsite.operations.session import Session
from callsite.schema.refusals import Refusal
from callsite.shells.lsp.places import Places, Spot
from callsite.shells.lsp.unseen import UnseenEdits

LINK_RELATIONS = ("mentions", "ref")
MAX_RESULTS = 10_000


class Cursor(NamedTuple):
    """A name under the cursor. `sites` are its relations, or its open site; a definition has none."""

    spot: Spot
    name: str
    sites: list[Edge]
    targets: list[Node]
    """The main definition of each thing that it names."""

    @property
    def selector(self) -> str:
        """A selector for the name under the cursor. A link in a document has no token that a selector could name."""
        is_link = any(site.kind in LINK_RELATIONS for site in self.sites)
        return self.targets[0].key if is_link else self.spot.selector


class Request(NamedTuple):
    session: Session
    places: Places
    versions: Mapping[str, int | None]
    """The versions of the open buffers, by path."""
    updates: Mapping[str, int]
    """How many times the editor has sent each file's text."""
    unseen: UnseenEdits
    client: types.ClientCapabilities
    tell: Callable[[str], None]
    """Shows the user a remark on the answer."""

    def capability(self, dotted_name: str) -> Any:
        """What the editor said that it can do, or None."""
        return reduce(lambda found, name: getattr(found, name, None), dotted_name.split("."), cast(Any, self.client))

    def cursor(self, document: types.TextDocumentIdentifier, position: types.Position) -> Cursor | None:
        """The name that the position is in or, failing that, just after."""
        if (spot := self.places.spot(document.uri, position)) is None:
            return None
        reads = self.session.reads
        is_code = any(node.kind == "file" for node in reads.objects_in([spot.path]))
        if not is_code:
            reads.prepare("notes")
        nodes = reads.objects_in([spot.path])
        around = [node.id for node in nodes if node.is_place or node.start_line <= spot.line <= node.end_line]
        sites = reads.relations_from(around, USE_RELATIONS if is_code else LINK_RELATIONS) + reads.open_from(around)
        names = [(node.column, node.name) for node in nodes if node.kind == "symbol" and node.line == spot.line]
        names += sorted((site.column, site.name) for site in sites if site.line == spot.line)
        if (token := _name_at(names, spot.column)) is None:
            return None
        start, name = token
        here = Spot(spot.path, spot.line, start)
        found = [site for site in sites if site.site == here]
        targets = self._named_at(here) if is_code else list(reads.objects(site.target for site in found).values())
        return Cursor(here, name, found, targets)

    def _named_at(self, spot: Spot) -> list[Node]:
        try:
            return self.session.select(spot.selector)[:1]
        except Refusal as refusal:
            if refusal.code == "ambiguous_selector":
                return [node for one in refusal.candidates for node in self.nodes(str(one["selector"]))]
            if refusal.code == "unknown_selector":
                return []  # its candidates are namesakes, and an editor would show those as if they were known
            raise

    def nodes(self, selector: str, line: int | None = None) -> list[Node]:
        """Returns the node that a row names, or nothing if it is gone. `line` tells overloads apart."""
        try:
            found = self.session.select(selector)
        except Refusal as refusal:
            if refusal.code in ("unknown_selector", "ambiguous_selector"):
                return []
            raise
        return ([node for node in found if line and node.start_line <= line <= node.end_line] or found)[:1]


def selector_of(node: Node) -> str:
    """Returns a selector for a node. It goes by position where there is one, since overloads share a name."""
    return Spot(node.path, node.line, node.column).selector if node.column and node.kind == "symbol" else node.key


def _name_at(names: list[tuple[int, str]], cursor: int) -> tuple[int, str] | None:
    """Returns the name, with its first column, that the cursor's column is in or else just after."""
    for column in (cursor, cursor - 1):
        for start, name in names:
            if start <= column < start + len(name) and name != "<anonymous>":
                return start, name
    return None
