"""`impact --diff`: what changed between two snapshots, the sites that it broke, and what depends on it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable

from callsite.features.changes.data_files import DataFiles
from callsite.features.changes.former_users import FormerUsers
from callsite.features.changes.implementations import Implementations, Parameters
from callsite.features.changes.results import Changed
from callsite.features.changes.symbols import Change, Rebound, changed_row, changes_in, rebound
from callsite.graph.hierarchy import Dispatch
from callsite.graph.nodes import CALL_RELATIONS, CLASS_KINDS, FUNCTION_KINDS, USE_RELATIONS, Edge, Node
from callsite.graph.reads import Reads
from callsite.graph.results import OpenSite
from callsite.graph.sites import in_order, open_rows
from callsite.graph.steps import Step, Stepper
from callsite.models.templates.files import may_be_template
from callsite.queries.neighbours.query import whole
from callsite.queries.walks.query import DEPENDING, Walker, overriding, spread
from callsite.queries.walks.results import Walk

Misfits = Callable[[Collection[int]], Iterable[tuple[str, int, int, str]]]
"""Gives the place and the fault of each call that does not fit one of these targets."""
_SHAPES = ("interface", "type")


class Diff:
    def __init__(self, before: Reads, after: Reads, paths: Collection[str], parameters: Parameters) -> None:
        self._before = before
        self._after = after
        self._dispatch = Dispatch(after)
        code, others = changes_in(before, after, paths)
        self._data = DataFiles(before, after, others, code)
        self._changes = [*code, *self._data.changes]
        self.other_files = self._data.unfollowed
        self._rebound = rebound(before, after, code)
        self._former = FormerUsers(before, after, code)
        self._at_odds = Implementations(before, after, parameters).misfits(code)
        self._misfit_calls: list[Edge] = []

    def changed(self) -> list[Changed]:
        return [changed_row(change) for change in sorted(self._changes, key=lambda change: change.node.order)]

    def changed_nodes(self) -> list[Node]:
        return [node for change in self._changes for node in change.new]

    def broken(self, misfits: Misfits) -> list[OpenSite]:
        """Returns the syntax errors, the sites whose name is gone, and the calls and overrides that no longer fit."""
        sites = [one.site.doubted(_loss(one)) for one in self._rebound if one.is_lost]
        sites += (_syntax_error(change) for change in self._changes if change.fault)
        sites += self._at_odds
        signed = [node for change in self._changes if change.how != "body" for node in change.new]
        signed += self._takers_of_changed_types()
        signed += (owner for change in self._changes if not change.new for owner in self._replacements(change))
        classes = self._dispatch.constructed_by([node for node in signed if node.is_constructor])
        ids = {node.id for node in (*signed, *classes) if node.kind == "symbol"}
        faults = {(path, line, column): fault for path, line, column, fault in misfits(ids)} if ids else {}
        calls = {edge.site: edge for edge in self._after.relations_to(ids if faults else (), CALL_RELATIONS)}
        self._misfit_calls = [edge.doubted(faults[site]) for site, edge in calls.items() if site in faults]
        return open_rows(self._after, in_order(self._after, sites + self._misfit_calls))

    def _takers_of_changed_types(self) -> list[Node]:
        """Returns the functions that name a type whose members changed, or a type that is made from it."""
        nodes = [node for change in self._changes for node in (*change.new, *self._owners(change))]
        level = {node.id for node in nodes if node.symbol_kind in _SHAPES}
        seen, found = set(level), list[Node]()
        while level:
            edges = self._after.relations_to(level, ("references", "extends"))
            users = self._after.objects({edge.source for edge in edges} - seen).values()
            seen.update(node.id for node in users)
            found += (node for node in users if node.symbol_kind in FUNCTION_KINDS)
            # The type of a variable that holds a function is written outside that function.
            lines = {(edge.path, edge.line) for edge in edges}
            beside = self._after.children([node.id for node in users if node.is_place])
            found += (node for node in beside if node.symbol_kind in FUNCTION_KINDS and (node.path, node.line) in lines)
            level = {node.id for node in users if node.symbol_kind in _SHAPES}
        return found

    def dependents(self, place: Node, *, depth: int, floor: str, limit: int | None, no_tests: bool) -> Walk:
        stepper = Stepper(self._after, floor)
        changes = [change for change in self._changes if not change.node.is_test]
        roots = {node: change.node for change in changes for node in self._subjects(change)}
        # A symbol with a change of its own is listed for that, and not as a part of what holds it.
        roots |= {node: change.node for change in changes for node in (*change.old, *change.new)}
        walker = Walker(stepper, place, roots, no_tests)
        signed = [node for change in changes if change.how == "signature" for node in change.new]
        first = [*self._steps_to_users(stepper, changes), *self._steps_to_rebound_sites()]
        first += self._steps_to_importers(changes)
        first += (Step(file, load.loader, load.site) for file, load in self._data.loads if load.site)
        # A site that is listed as broken need not be listed again.
        lost = {one.site.site for one in self._rebound if one.is_lost}
        first += (step for step in self._former.steps(floor) if step.edge.site not in lost)
        return spread(walker, first, overriding(stepper, signed), depth, limit)

    def _steps_to_users(self, stepper: Stepper, changes: list[Change]) -> list[Step]:
        subjects = [node for change in changes for node in self._subjects(change)]
        steps = stepper.dependents([node for node in subjects if not node.is_place], DEPENDING)
        return steps + stepper.dependents([node for node in subjects if node.is_place], USE_RELATIONS)

    def _steps_to_importers(self, changes: list[Change]) -> list[Step]:
        """Other imports may fail, or have other effects, for whoever loads the file."""
        files = {change.node.path: change.node for change in changes if change.how == "imports"}
        held = {node.id: files[node.path] for node in self._after.objects_in(files)}
        edges = [edge for edge in self._after.relations_to(held, ["imports"]) if not edge.is_type_only]
        sources = self._after.objects(edge.source for edge in edges)
        return [Step(held[edge.target], sources[edge.source], edge) for edge in edges if edge.source in sources]

    def _steps_to_rebound_sites(self) -> list[Step]:
        sources = self._after.objects(one.site.source for one in self._rebound)
        moved = [one for one in self._rebound if not one.is_lost and one.site.resolution and one.site.source in sources]
        return [Step(one.change.node, sources[one.site.source], one.site) for one in moved]

    def affected(self) -> list[Node]:
        """Returns the objects that a test must reach to notice any of the changes. Ask for what is `broken` first."""
        nodes = [node for change in self._changes for node in self._subjects(change)]
        nodes += self._after.objects(one.site.source for one in self._rebound).values()
        nodes += (load.loader for _, load in self._data.loads)
        nodes += self._former.new_handlers + self._former.tests()
        # A site that no longer compiles, or an abstract method that is missing, fails more than the code around it.
        broken = [*self._at_odds, *self._misfit_calls, *(one.site for one in self._rebound if one.is_lost)]
        users = self._after.objects(site.source for site in broken).values()
        nodes += users
        nodes += self._files({node.path for node in users if not node.conventions.runs_on_import})
        nodes += self._files({change.node.path for change in self._changes if change.runs_on_loading})
        nodes += self._files(self._unedited_callers())
        for change in self._changes:
            # Constructors, serialisers and frameworks go by what a class has, and name none of it.
            if change.node.symbol_kind == "field" or not change.new:
                nodes += self._owners(change)
        # What renders a changed template is known by now, and is among these.
        return [node for node in dict.fromkeys(nodes) if not (node.kind == "document" and may_be_template(node.path))]

    def _unedited_callers(self) -> set[str]:
        """Returns the files that may no longer compile with a new signature, where each folder is built by itself."""
        signed = [node for change in self._changes if change.how == "signature" for node in change.new]
        edges = self._after.relations_to(
            [node.id for node in signed if node.conventions.folder_is_scope], USE_RELATIONS
        )
        edited = {node.id for node in self.changed_nodes()}
        users = self._after.named_enclosers({edge.source for edge in edges})
        return {user.path for user in users.values() if user.id not in edited}

    def _files(self, paths: Collection[str]) -> list[Node]:
        return [node for node in self._after.objects_in(paths) if node.is_place]

    def _subjects(self, change: Change) -> list[Node]:
        """Returns the objects of the later snapshot whose users are affected by the change."""
        if change.how == "removed":
            return self._replacements(change)
        if change.how == "imports":
            return []
        if change.how == "order":
            # Whoever constructs a class, or goes through an enumeration, sees the order of its members.
            return [*(node for node in change.new if not node.is_place), *change.parts]
        if change.parts:
            return whole(self._after, change.parts)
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


def _syntax_error(change: Change) -> Edge:
    line = re.search(r"(?<=at line )\d+", change.fault or "")
    file = change.node
    return Edge("references", file.id, 0, "", file.path, int(line[0]) if line else 1, 1, reason=change.fault)


def _loss(lost: Rebound) -> str:
    change = lost.change
    if change.how == "removed":
        return f"{change.node.qualified_name} was removed"
    return lost.site.reason or ""
