"""What a change took away, and who used it. No site of the later snapshot leads there, so the earlier one is asked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy

from callsite.features.changes.symbols import Change
from callsite.features.tests.selection import select_tests
from callsite.graph.nodes import HANDLER_RELATIONS, Edge, Node
from callsite.graph.reads import Reads
from callsite.graph.steps import ENTRY_KINDS, Step, Stepper
from callsite.queries.neighbours.query import whole
from callsite.queries.walks.query import DEPENDING


class FormerUsers:
    def __init__(self, before: Reads, after: Reads, changes: Sequence[Change]) -> None:
        self._before, self._after = before, after
        self._lost = {
            node: change.node
            for change in changes
            if change.old and (not change.new or change.is_redecorated)
            for node in whole(before, change.old)
        }
        """The objects that are gone or are registered otherwise now, each with the change that it is listed under."""
        self.new_handlers: list[Node] = []
        """The entry points that came or have another handler, and their handlers."""
        suspects = [change for change in changes if change.may_unregister or not (change.old and change.new)]
        if suspects := [change for change in suspects if not change.node.is_test]:
            self._compare_entry_points(suspects)

    def _compare_entry_points(self, suspects: Sequence[Change]) -> None:
        old, new = _handled(self._before), _handled(self._after)
        for pair in old - new:
            entry, handler = pair if pair[0].kind in ENTRY_KINDS else pair[::-1]
            near = [change.node for change in suspects if change.node.path in (entry.path, handler.path)]
            cause = self._lost.get(handler) or (near or [suspects[0].node])[0]
            self._lost.update(dict.fromkeys(pair, cause))
        self.new_handlers = [node for pair in new - old for node in pair]

    def steps(self, floor: str) -> Iterator[Step]:
        """Yields a step to each object that still exists, and had a site which led to what is gone."""
        gone = [node for node in self._lost if self._after.object(node.id) is None]
        steps = Stepper(self._before, floor).dependents(gone, DEPENDING) if gone else []
        users = self._after.objects(step.reached.id for step in steps)
        for step in steps:
            if (user := users.get(step.reached.id)) and (site := self._as_now(step.edge, user)):
                yield Step(self._lost[step.origin], user, site)

    def _as_now(self, site: Edge, user: Node) -> Edge | None:
        """Returns a site on the line that has its text now. If that was edited, the user has a change of its own."""
        text, lines = self._before.line(site.path, site.line), self._after.lines(site.path) or ()
        numbers = range(1, len(lines) + 1) if user.is_place else range(user.start_line, user.end_line + 1)
        same = [number for number in numbers if self._after.line(site.path, number) == text]
        if not same:
            return None
        moved = copy(site)
        moved.line = min(same, key=lambda number: abs(number - site.line))
        return moved

    def tests(self) -> list[Node]:
        """Returns the tests, or their files, that reached what was lost."""
        found = []
        for chosen in select_tests(self._before, list(self._lost), wide=False)["files"] if self._lost else ():
            nodes = self._after.objects_in([chosen["path"]])
            by_name = {node.qualified_name: node for node in nodes}
            names = [name.replace("::", ".") for name in chosen["names"] or ()]
            old_names = {node.qualified_name for node in self._before.objects_in([chosen["path"]])}
            if names and old_names.issuperset(names):
                found += whole(self._after, [by_name[name] for name in names if name in by_name])
            else:
                found += (node for node in nodes if node.is_place)
        return found


def _handled(reads: Reads) -> set[tuple[Node, Node]]:
    """Returns the two ends of each relation between an entry point and its handler."""
    ids = [node.id for kind in ENTRY_KINDS for node in reads.objects_of_kind(kind)]
    edges = reads.relations_from(ids, HANDLER_RELATIONS) + reads.relations_to(ids, HANDLER_RELATIONS)
    ends = reads.objects(end for edge in edges for end in (edge.source, edge.target))
    return {(ends[edge.source], ends[edge.target]) for edge in edges if edge.source in ends and edge.target in ends}
