"""The rules that come from the sites which name a symbol, bound or not."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from callsite.features.tests.enclosers import CODE_KINDS, Enclosers
from callsite.features.tests.guesses import Guesses, text_before
from callsite.features.tests.rules import Link, Rule, Vertex, imported, used
from callsite.features.tests.served import Served
from callsite.graph.families import family_of_site
from callsite.graph.hierarchy import Dispatch
from callsite.graph.nodes import BASE_RELATIONS, CLASS_KINDS, USE_RELATIONS, Edge, Node
from callsite.graph.reads import Reads
from callsite.languages.catalogue import conventions_at
from callsite.schema.flags import Flag

RUNNING = tuple(kind for kind in USE_RELATIONS if kind != "imports")


class Sites:
    def __init__(
        self, reads: Reads, enclosers: Enclosers, dispatch: Dispatch, served: Served, guesses: Guesses
    ) -> None:
        self._reads, self._enclosers, self._dispatch, self._served = reads, enclosers, dispatch, served
        self._sites: dict[Node, list[tuple[Edge, Node]]] = {}
        self._guesses = guesses
        self._variables: dict[int, list[Node]] = {}
        # An open site is asked about once for each symbol that has its name.
        self._users_in_place_of = cache(served.users_in_place_of)

    def read(self, nodes: Iterable[Node]) -> None:
        """Reads in one go the sites that may lead to these, each with the object that holds it."""
        missing = [node for node in dict.fromkeys(nodes) if node not in self._sites]
        members = self._dispatch.members
        members.above(node.id for node in missing)
        by_target, by_name = defaultdict(list), defaultdict(list)
        for node in missing:
            self._sites[node] = []
            by_target[node.id].append(node)
            if not node.is_constructor:
                by_name[node.family, node.name].append(node)
                for base in members.above([node.id]):
                    by_target[base].append(node)
        edges = self._reads.relations_to(by_target, RUNNING)
        edges += (site for site in self._reads.open_named({name for _, name in by_name}) if site.kind != "imports")
        sources = self._reads.objects({edge.source for edge in edges})
        for edge in edges:
            named = by_target[edge.target] if edge.target else by_name[family_of_site(self._reads, edge), edge.name]
            for node in named:
                if edge.source in sources and self._may_run(edge, sources[edge.source], node):
                    self._sites[node].append((edge, sources[edge.source]))

    def name(self, node: Node) -> bool:
        """Whether any site may name a symbol."""
        return any(not edge.is_callback_to(node) for edge, _ in self._sites[node])

    def into(self, node: Node) -> Iterator[Rule]:
        owner, reached = self._class_needed(node), used(node)
        for edge, source in self._sites[node]:
            link, place = _link(edge, node), (edge.path, edge.line)
            if edge.is_callback_to(node):
                # A callback counts where it is handed over, and not for each caller of the helper that is given it.
                if self._served.is_sent_by_name(node):
                    yield Rule(used(source), link, reached, place)
                continue
            needed = self._dispatch.class_of(node) if edge.target != node.id and not owner else owner
            condition = used(needed) if needed and needed.symbol_kind == "class" else None
            if not edge.target and needed is None:
                condition = self._guesses.condition_of(node)
            for user in self._users_in_place_of(edge, source) or self._users(edge, source, node):
                yield Rule(user, link, reached, place, condition)

    def at_import(self, node: Node) -> Iterator[Rule]:
        """Yields the ways in which a function runs, or a class is constructed, while some module is imported."""
        owner, reached = self._class_needed(node), imported(node)
        if node.is_constructor and owner:
            yield Rule(imported(owner), Link.PART, reached)
        if node.is_anonymous and (maker := self._enclosers.maker(node)) and maker.symbol_kind in CODE_KINDS:
            yield Rule(imported(maker), Link.PART, reached)
        for edge, source in self._sites[node]:
            place = edge.path, edge.line
            if edge.kind in BASE_RELATIONS:
                yield Rule(imported(source), Link.USE, reached, place)
            elif self._runs_at_once(edge, source, node):
                is_in_body = source.symbol_kind in CODE_KINDS and edge.line >= source.line
                runner = source if is_in_body else self._enclosers.maker(source) or self._enclosers.files[source.path]
                link = _link(edge, node) if is_in_body else Link.AT_IMPORT
                yield Rule(imported(runner), link, reached, place, imported(owner) if owner else None)

    def _runs_at_once(self, edge: Edge, source: Node, node: Node) -> bool:
        if edge.path not in self._enclosers.files or not source.conventions.runs_on_import:
            return False
        if edge.is_callback_to(node):  # only the decorator that a factory returns
            return edge.line < source.line and self._enclosers.maker(node) is not None
        if edge.is_call or node.symbol_kind == "property":
            return True
        # A function that is passed on may be called at once, unless it is returned or registered.
        is_passed_on = node.symbol_kind in CODE_KINDS and (source.symbol_kind in CODE_KINDS or edge.line < source.line)
        is_returned = self._reads.line(edge.path, edge.line).lstrip().startswith("return ")
        return is_passed_on and not is_returned and not self._served.rules(node)

    def _class_needed(self, node: Node) -> Node | None:
        """Returns the class that must have been constructed for a member to run."""
        owner = self._dispatch.class_of(node)
        needs_instance = node.symbol_kind not in CLASS_KINDS and not node.flags & Flag.STATIC
        return owner if owner and owner.symbol_kind == "class" and needs_instance else None

    def _may_run(self, edge: Edge, source: Node, node: Node) -> bool:
        if not edge.target and not self._guesses.may_mean(edge, node):
            return False
        if edge.target not in (0, node.id) and not self._dispatch.may_run(edge, node):
            return False
        if node.symbol_kind not in CLASS_KINDS or edge.kind != "references" or node.conventions.declaring_makes_value:
            return True
        if edge.is_type_only:
            return self._may_be_built_from_annotation(source, node)
        return not re.search(conventions_at(edge.path).type_test, text_before(self._reads, edge))

    def _may_be_built_from_annotation(self, holder: Node, named: Node) -> bool:
        """A framework builds a handler's parameters and result, and the fields of those, from their declared types.

        A library may do so wherever its own subclass is declared, as for the parameter of a handler's dependency.
        """
        if named.symbol_kind != "class":
            return False
        if holder.symbol_kind in ("field", "class") or self._served.handles_route(holder):
            return True
        return any(not base.is_builtin for base in self._dispatch.outside_bases(named))

    def _users(self, edge: Edge, source: Node, node: Node) -> list[Vertex]:
        """Returns who uses a site. At the top level that is the variable which holds it, and for a call the file."""
        if not source.is_place:
            return [used(source)]
        if not edge.is_call and text_before(self._reads, edge).endswith(("'", '"')):
            return []  # to list a name for export, as `__all__` does, is not to use it
        if source.id not in self._variables:
            self._variables[source.id] = [n for n in self._reads.children([source.id]) if n.symbol_kind == "variable"]
        holders = [each for each in self._variables[source.id] if each.start_line <= edge.line <= each.end_line]
        if not holders and not edge.is_call and self._served.is_only_registered(edge, node):
            return []
        if requesters := self._served.requesters_of_test_route(edge, holders):
            return requesters
        # What makes a handler, as `as_view()` does, only runs on import. The handler itself runs when it is requested.
        has_effects = edge.kind == "calls" and not any(map(self._served.holds_handler, holders))
        return list(map(used, [*holders, source] if has_effects or not holders else holders))


def _link(edge: Edge, node: Node) -> Link:
    if edge.workloads:
        return Link.RECORDED
    if not edge.target:
        return Link.GUESS
    if edge.target != node.id:
        return Link.OVERRIDE
    return Link.CALL if edge.is_call else Link.USE
