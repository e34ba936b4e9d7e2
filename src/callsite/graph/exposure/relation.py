"""The one relation from a symbol to its exposures.

What only inference can tell is stored, as `exposes` relations. The rest follows from the stored symbols, bases,
decorators and words, so it takes no space and holds for a snapshot of any release.
"""

from __future__ import annotations

from callsite.graph.exposure import declared, decorated
from callsite.graph.exposure.bases import Bases
from callsite.graph.exposure.name_readers import NameReaders
from callsite.graph.exposure.public import Audience
from callsite.graph.exposure.reflected import Reflected
from callsite.graph.exposure.rows import Cause, Exposure, Pin, place_of
from callsite.graph.exposure.symbol import Symbol
from callsite.graph.hierarchy import Dispatch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Sequence

    from callsite.graph.occurrences import Occurrence
    from callsite.graph.reads import Node, Reads


class Exposures:
    """It remembers what it reads, so one should serve all the symbols of an answer."""

    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self.dispatch = Dispatch(reads)
        self._audience = Audience(reads)
        self._name_readers = NameReaders(reads)
        self._bases = Bases(self.dispatch, self._name_readers)
        self._reflected = Reflected(reads, self._audience)

    def of(self, nodes: Collection[Node]) -> dict[Node, list[Exposure]]:
        """Returns all the exposures of each symbol."""
        in_text = self.in_text(nodes)
        return {node: [*self.in_code(node), *in_text[node], *self.as_public(node)] for node in nodes}

    def in_code(self, node: Node, name: str | None = None) -> Iterator[Exposure]:
        """Yields those that need no search of the files. With a `name`, they are those that it would have under it."""
        symbol = Symbol(self.dispatch, node, name)
        yield from declared.as_entry_point(symbol)
        yield from declared.by_name(symbol)
        yield from self._bases.exposures(symbol)
        yield from declared.by_form(symbol)
        yield from decorated.exposures(symbol, self._name_readers)
        yield from self._reflected.exposures(symbol)

    def in_text(self, nodes: Collection[Node]) -> dict[Node, list[Exposure]]:
        """It reads each file that has one of the names, so ask for many symbols at once."""
        from callsite.graph.exposure.named import Named
        from callsite.graph.occurrences import occurrences

        by_name: dict[str, list[Occurrence]] = {}
        for word in occurrences(self._reads, {node.name for node in nodes}):
            by_name.setdefault(word.name, []).append(word)
        named = Named(self._reads, self._reflected)
        return {node: list(named.exposures(Symbol(self.dispatch, node), by_name.get(node.name, ()))) for node in nodes}

    def as_public(self, node: Node) -> list[Exposure]:
        reason = "is public, so code outside the repository may use it"
        is_public = not node.is_test and self._audience.is_public(node)
        return [Exposure(Cause.PUBLIC, place_of(node), reason, Pin.NEVER)] if is_public else []


def users(reads: Reads, subject: Sequence[Node], *, has_sites: bool = False) -> list[Exposure]:
    """Returns the ways in which the parts of one symbol may be used, one for each reason, as an answer lists them.

    An entry point needs no other reason. Of a symbol that sites name, only the likely ways in code are of interest.
    """
    exposures = Exposures(reads)
    if has_sites:
        found = [one for node in subject for one in exposures.in_code(node) if _is_likely(one)]
    else:
        found = [one for group in exposures.of(subject).values() for one in group]
    if any(one.cause == Cause.ENTRY_POINT for one in found):
        found = [one for one in found if one.cause in (Cause.ENTRY_POINT, Cause.TEXT, Cause.TEST, Cause.PUBLIC)]
    return list({one.reason: one for one in reversed(found) if one.is_use}.values())[::-1]


def _is_likely(exposure: Exposure) -> bool:
    return exposure.pin is Pin.ALWAYS and exposure.cause not in (Cause.DATA, Cause.PROTOCOL)
