"""The one relation from a symbol to its exposures.

What only inference can tell is stored, as `exposes` relations. The rest follows from the stored symbols, bases,
decorators and words, so it takes no space and holds for a snapshot of any release.
"""

from __future__ import annotations

from itertools import chain

from callsite.graph.edges_by_end import EdgesByEnd
from callsite.graph.exposure import declared, decorated
from callsite.graph.exposure.bases import Bases
from callsite.graph.exposure.name_readers import NameReaders
from callsite.graph.exposure.namesakes import Namesakes
from callsite.graph.exposure.public import Audience
from callsite.graph.exposure.reflected import Reflected
from callsite.graph.exposure.rows import Cause, Exposure, Pin, place_of
from callsite.graph.exposure.symbol import Symbol
from callsite.graph.hierarchy import Dispatch
from callsite.graph.nodes import HANDLER_RELATIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator, Sequence

    from callsite.graph.occurrences import Occurrence
    from callsite.graph.reads import Node, Reads

MAX_REASONS_OF_A_CAUSE = 2
_MERE_FORMS = (Cause.DATA, Cause.PROTOCOL)
"""The causes that hold of every field, or of every method with some common name."""


class Exposures:
    """Finds the exposures of symbols. An instance caches its reads, so one should serve a whole answer."""

    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self.dispatch = Dispatch(reads)
        self._audience = Audience(reads)
        self._name_readers = NameReaders(reads)
        self._bases = Bases(self.dispatch, self._name_readers)
        self._namesakes = Namesakes(reads)
        self._reflected = Reflected(reads, self._audience)
        self._handling = EdgesByEnd(reads, HANDLER_RELATIONS, outgoing=True)
        self._handled = EdgesByEnd(reads, HANDLER_RELATIONS)

    def read(self, nodes: Collection[Node]) -> None:
        """Reads in a few batches what `in_code` would read for these symbols one by one."""
        ids = [node.id for node in nodes]
        self._handling.read(ids)
        self._handled.read(ids)
        parents = self._reads.objects({node.parent for node in nodes if node.parent is not None})
        self._reflected.rows_to([*ids, *parents])
        top_level = [node for node in nodes if node.parent in parents and parents[node.parent].is_place]
        self._audience.read(top_level)
        self._namesakes.read({node.name for node in top_level if node.conventions.runs_on_import})

    def in_code(self, node: Node, name: str | None = None) -> Iterator[Exposure]:
        """Yields a symbol's exposures that need no search of text. With a `name`, it is taken to be renamed so."""
        symbol = Symbol(self.dispatch, node, name)
        yield from declared.as_entry_point(symbol, self._handling.of(node.id) + self._handled.of(node.id))
        yield from declared.by_name(symbol)
        yield from self._bases.exposures(symbol)
        yield from declared.by_form(symbol)
        yield from self._namesakes.exposures(symbol)
        yield from decorated.exposures(symbol, self._name_readers)
        yield from self._reflected.exposures(symbol)

    def in_text(
        self, nodes: Collection[Node], words: Iterable[Occurrence] | None = None
    ) -> Iterator[tuple[Node, Iterator[Exposure]]]:
        """Yields each symbol with its exposures by text.

        The files that hold the names are read, unless their `words` are given. So ask for many symbols at once.
        """
        from callsite.graph.exposure.named import Named
        from callsite.graph.occurrences import aliases_of, occurrences

        named = Named(self._reads, self._reflected, self._name_readers)
        for family in dict.fromkeys(node.family for node in nodes):
            own = [node for node in nodes if node.family == family]
            names = {name for node in own for name in (node.name, *aliases_of(node))}
            by_name: dict[str, list[Occurrence]] = {}
            for word in occurrences(self._reads, names, family) if words is None else words:
                by_name.setdefault(word.name, []).append(word)
            for node in own:
                found = by_name.get(node.name, [])
                if aliases := [word for name in aliases_of(node) for word in by_name.get(name, ())]:
                    found = found + aliases
                by_path = self._audience.applications.named_by_path(node)
                yield node, chain(named.exposures(Symbol(self.dispatch, node), found), by_path)

    def as_public(self, node: Node) -> list[Exposure]:
        reason = "is public, so code outside the repository may use it"
        is_public = not node.is_test and self._audience.is_public(node)
        return [Exposure(Cause.PUBLIC, place_of(node), reason, Pin.NEVER)] if is_public else []


def users(reads: Reads, subject: Sequence[Node], words: Iterable[Occurrence] | None = None) -> list[Exposure]:
    """Returns the ways in which a symbol, given as its parts, may be used. An entry point needs no other in code."""
    exposures = Exposures(reads)
    found = [one for node in subject for one in exposures.in_code(node)]
    if any(one.cause == Cause.ENTRY_POINT for one in found):
        found = [one for one in found if one.cause in (Cause.ENTRY_POINT, Cause.TEST)]
    found += (one for _, in_text in exposures.in_text(subject[:1], words) for one in in_text)
    return _distinct_uses([*found, *exposures.as_public(subject[0])])


def likely_users(reads: Reads, subject: Sequence[Node]) -> list[Exposure]:
    """Returns those ways in code that are worth a look even for a symbol that sites name."""
    exposures = Exposures(reads)
    found = (one for node in subject for one in exposures.in_code(node))
    return _distinct_uses(one for one in found if one.pin is Pin.ALWAYS and one.cause not in _MERE_FORMS)


def reasons(exposures: Sequence[Exposure]) -> list[str]:
    """Returns what an answer says of them. A cause that holds at many places gives its first few."""
    times: dict[Cause, int] = {}
    kept = []
    for exposure in exposures:
        times[exposure.cause] = times.get(exposure.cause, 0) + 1
        if times[exposure.cause] <= MAX_REASONS_OF_A_CAUSE:
            kept.append(exposure.reason)
    more = len(exposures) - len(kept)
    return [*kept, f"has {more} more such {'places' if more > 1 else 'place'}"] if more else kept


def _distinct_uses(exposures: Iterable[Exposure]) -> list[Exposure]:
    by_reason: dict[str, Exposure] = {}
    for exposure in exposures:
        if exposure.is_use:
            by_reason.setdefault(exposure.reason, exposure)
    return list(by_reason.values())
