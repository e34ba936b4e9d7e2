"""What the operations about value flow share: the stored rows, and the searches that a symbol calls for."""

from __future__ import annotations

import marshal

from callsite.features.flow.rows import FlowRows
from callsite.schema.refusals import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from callsite.features.flow.analysis.verdicts import Reach
    from callsite.graph.nodes import Node
    from callsite.operations.session import Session


def captured_rows(session: Session) -> FlowRows:
    if session.index.is_derived and "io" not in session.index.captures():
        raise Refusal("not_captured", "value flow is not captured. Turn it on with: callsite index --capture io")
    return FlowRows(session.tables_of("flow"))


def stored_reaches(rows: FlowRows) -> Callable[[str], list[Reach]]:
    return lambda source: [marshal.loads(reach) for reach in rows.reaches(source)]


def end_of(session: Session, selector: str) -> list[Node]:
    """The symbol that a source or a sink names."""
    nodes = session.select(selector)
    if nodes[0].kind != "symbol" or nodes[0].symbol_kind in ("namespace", "type"):
        wanted = "a resource such as ENV::TOKEN, a function, a class or a variable"
        raise Refusal("invalid_argument", f"{nodes[0].selector} holds no value. A source or a sink is {wanted}")
    return nodes


def searched_reaches(
    session: Session, rows: FlowRows, sources: Sequence[Node], sinks: Sequence[Node]
) -> Callable[[str], list[Reach]]:
    """Searches from symbols. Only resources are searched ahead of time, so their families are linked again."""
    from callsite.features.flow.analysis.reaches import Ends, reach_of
    from callsite.features.flow.analysis.search import search
    from callsite.features.flow.indexer import linked_families
    from callsite.workers.executor import tuned_for_bulk_work

    families = {node.family or "" for node in (*sources, *sinks)}
    with tuned_for_bulk_work():
        programs = [linked for _, linked in linked_families(rows, session.settings, families)]
    stops = [Ends(linked, [node.id for node in sinks]).stops(sinks[0].selector) if sinks else {} for linked in programs]
    stored = stored_reaches(rows)

    def reaches(source: str) -> list[Reach]:
        is_symbol = bool(sources) and source == sources[0].selector
        found = []
        for linked, more in zip(programs, stops, strict=True):
            seeds = Ends(linked, [node.id for node in sources]).seeds() if is_symbol else linked.seeds.get(source, [])
            with tuned_for_bulk_work():
                found.append(reach_of(search(linked, seeds, more)))
        return found + stored(source)

    return reaches
