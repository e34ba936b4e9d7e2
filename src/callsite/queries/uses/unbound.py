"""The occurrences of a symbol's names that are no site: text, and words of code that the lowering did not explain."""

from __future__ import annotations

from callsite.graph.nodes import CLASS_KINDS, FUNCTION_KINDS, Edge
from callsite.graph.occurrences import TELLING_KINDS, TEXT_KINDS, OccurrenceKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.graph.occurrences import Occurrence
    from callsite.graph.reads import Node, Reads
    from callsite.queries.uses.results import Mention

UNEXPLAINED = "its syntax was not understood"
_ORDER = (*TELLING_KINDS, OccurrenceKind.KEY, *TEXT_KINDS[len(TELLING_KINDS) :])


def mentions(main: Node, found: Sequence[Occurrence]) -> list[Occurrence]:
    """Returns the text, most telling first. A key or a keyword argument can stand only for a member that holds data."""
    keys_count = main.symbol_kind in ("field", "property")
    text = [one for one in found if one.kind in TEXT_KINDS or (keys_count and one.kind == OccurrenceKind.KEY)]
    return sorted(text, key=lambda one: (one.kind not in TELLING_KINDS, one.file.is_test, _ORDER.index(one.kind)))


def mention_rows(reads: Reads, found: Sequence[Occurrence]) -> list[Mention]:
    return [
        {
            "path": one.path,
            "line": one.line,
            "column": one.column,
            "name": one.name,
            "kind": one.kind.value,
            "source": reads.source(*one.site),
            "test": one.file.is_test,
        }
        for one in found
    ]


def as_undecided(reads: Reads, aliases: Sequence[Occurrence]) -> list[Edge]:
    """Returns the open sites that spell a member by one of its aliases."""
    places = {one.site for one in aliases}
    return [edge for edge in reads.open_named({one.name for one in aliases}) if edge.site in places]


def unexplained(reads: Reads, found: Sequence[Occurrence]) -> list[Edge]:
    """Returns the unexplained words as open sites. A file that gave no symbol at all is only listed as unread."""
    words = [one for one in found if one.kind == OccurrenceKind.UNEXPLAINED]
    holders: dict[str, list[Node]] = {}
    for node in reads.objects_in({one.path for one in words}):
        if node.symbol_kind in FUNCTION_KINDS or node.symbol_kind in CLASS_KINDS:
            holders.setdefault(node.path, []).append(node)
    skipped = {path for path, _ in reads.unread() if path not in holders} if words else ()
    edges = []
    for one in (one for one in words if one.path not in skipped):
        around = [node for node in holders.get(one.path, ()) if node.start_line <= one.line <= node.end_line]
        source = max(around, key=lambda node: (node.start_line, node.column), default=one.file)
        edges.append(Edge("references", source.id, 0, one.name, *one.site, reason=UNEXPLAINED))
    return edges
