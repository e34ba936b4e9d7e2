"""`impact --diff`: what changed between two snapshots, the sites that it broke, and what depends on it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable

from callsite.features.changes.results import Changed
from callsite.features.changes.symbols import Change, Rebound, changed_row, changes_in, rebound
from callsite.graph.hierarchy import Dispatch
from callsite.graph.nodes import CALL_RELATIONS, CLASS_KINDS, USE_RELATIONS, Node
from callsite.graph.reads import Reads
from callsite.graph.results import OpenSite
from callsite.graph.sites import in_order, open_rows
from callsite.graph.steps import Step, Stepper
from callsite.queries.neighbours.query import whole
from callsite.queries.walks.query import DEPENDING, Walker, overriding, spread
from callsite.queries.walks.results import Walk

Misfits = Callable[[Collection[int]], Iterable[tuple[str, int, int, str]]]
"""Gives the place and the fault of each call that does not fit one of these targets."""


class Diff:
    def __init__(self, before: Reads, after: Reads, paths: Collection[str]) -> None:
        self._before = before
        self._after = after
        self._dispatch = Dispatch(after)
        self._changes, self.other_files = changes_in(before, after, paths)
        self._rebound = rebound(before, after, self._changes)

    def changed(self) -> list[Changed]:
        return [changed_row(change) for change in sorted(self._changes, key=lambda change: change.node.order)]

    def changed_nodes(self) -> list[Node]:
        return [node for change in self._changes for node in change.new]

    def broken(self, misfits: Misfits) -> list[OpenSite]:
        """The sites whose name is gone, and the calls that a new signature does not take."""
        sites = [one.site.doubted(_loss(one)) for one in self._rebound if one.is_lost]
        signed = [node for change in self._changes if change.how != "body" for node in change.new]
        signed += (owner for change in self._changes if not change.new for owner in self._replacements(change))
        classes = self._dispatch.constructed_by([node for node in signed if node.is_constructor])
        ids = {node.id for node in (*signed, *classes) if node.kind == "symbol"}
        faults = {(path, line, column): fault for path, line, column, fault in misfits(ids)} if ids else {}
        calls = {edge.site: edge for edge in self._after.relations_to(ids if faults else (), CALL_RELATIONS)}
        sites += (edge.doubted(faults[site]) for site, edge in calls.items() if site in faults)
        return open_rows(self._after, in_order(self._after, sites))

    def dependents(self, place: Node, *, depth: int, floor: str, limit: int | None, no_tests: bool) -> Walk:
        stepper = Stepper(self._after, floor)
        changes = [change for change in self._changes if not change.node.is_test]
        roots = {node: change.node for change in changes for node in self._subjects(change)}
        # A symbol with a change of its own is listed for that, and not as a part of what holds it.
        roots |= {node: change.node for change in changes for node in (*change.old, *change.new)}
        walker = Walker(stepper, place, roots, no_tests)
        signed = [node for change in changes if change.how == "signature" for node in change.new]
        first = [*self._steps_to_users(stepper, changes), *self._steps_to_rebound_sites()]
        return spread(walker, first, overriding(stepper, signed), depth, limit)

    def _steps_to_users(self, stepper: Stepper, changes: list[Change]) -> list[Step]:
        subjects = [node for change in changes for node in self._subjects(change)]
        steps = stepper.dependents([node for node in subjects if not node.is_place], DEPENDING)
        return steps + stepper.dependents([node for node in subjects if node.is_place], USE_RELATIONS)

    def _steps_to_rebound_sites(self) -> list[Step]:
        sources = self._after.objects(one.site.source for one in self._rebound)
        moved = [one for one in self._rebound if not one.is_lost and one.site.resolution and one.site.source in sources]
        return [Step(one.change.node, sources[one.site.source], one.site) for one in moved]

    def affected(self) -> list[Node]:
        """Returns the objects that a test must reach to notice any of the changes."""
        nodes = [node for change in self._changes for node in self._subjects(change)]
        nodes += self._after.objects(one.site.source for one in self._rebound).values()
        for change in self._changes:
            # Constructors, serialisers and frameworks go by what a class has, and name none of it.
            if change.node.symbol_kind == "field" or not change.new:
                nodes += self._owners(change)
        return list(dict.fromkeys(nodes))

    def _subjects(self, change: Change) -> list[Node]:
        """Returns the objects of the later snapshot whose users are affected by the change."""
        if change.how == "removed":
            return self._replacements(change)
        if change.how == "imports":
            return []
        is_whole = change.how != "body" or change.node.symbol_kind not in CLASS_KINDS
        return whole(self._after, change.new) if is_whole else list(change.new)

    def _replacements(self, change: Change) -> list[Node]:
        """Returns the members that run in place of one that was removed."""
        if change.node.is_constructor:
            return self._owners(change)
        bases = Dispatch(self._before).members.above(node.id for node in change.old)
        return [node for node in self._after.objects(bases).values() if not node.is_outside]

    def _owners(self, change: Change) -> list[Node]:
        owner = self._after.object(change.node.owner)
        return [owner] if owner and owner.kind == "symbol" else []


def _loss(lost: Rebound) -> str:
    change = lost.change
    if change.how == "removed":
        return f"{change.node.qualified_name} was removed"
    return lost.site.reason or ""
