"""The rules for what a framework runs on demand: handlers, hooks of requests, commands, tasks and receivers.

To register one of these is not to run it. So what is written in a route's declaration counts for the route, and not for
whoever loads the file.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from callsite.features.tests.enclosers import Enclosers
from callsite.features.tests.registrations import Registrations, is_declared_name, sites_of_declared
from callsite.features.tests.rules import ANY_REQUEST, UNROUTED_REQUEST, Link, Rule, Vertex, fact, used
from callsite.features.tests.spellings import Spellings
from callsite.graph.decorators import decorators_of
from callsite.graph.hierarchy import Dispatch
from callsite.graph.nodes import CALL_RELATIONS, CLASS_KINDS, HANDLER_RELATIONS, Edge, Node
from callsite.graph.reads import Reads

_NO_TEST = fact("nothing")


class Served:
    def __init__(self, reads: Reads, enclosers: Enclosers, dispatch: Dispatch, spellings: Spellings) -> None:
        self._reads, self._enclosers, self._dispatch, self._spellings = reads, enclosers, dispatch, spellings
        self._registrations = Registrations(reads, spellings)
        self._rules: dict[Node, list[Rule]] = {}
        self.routes = reads.objects_of_kind("route")
        others = [*reads.objects_of_kind("command"), *reads.objects_of_kind("task")]
        entries = {node.id: node for node in (*self.routes, *others)}
        edges = reads.relations_to(entries, HANDLER_RELATIONS)
        handlers = reads.objects({edge.source for edge in edges})
        self._entries: dict[int, list[tuple[Node, Edge]]] = defaultdict(list)
        self.handlers: dict[Node, list[Node]] = defaultdict(list)
        for edge in edges:
            if edge.source in handlers:
                self._entries[edge.source].append((entries[edge.target], edge))
                self.handlers[entries[edge.target]].append(handlers[edge.source])
        self._pages = {route for route in self.routes if self._is_page(route)}
        self._declared: dict[str, list[Node]] = defaultdict(list)
        for route in self.routes:
            if route not in self._pages:
                self._declared[route.path].append(route)

    def _is_page(self, route: Node) -> bool:
        """A test can show a page of components with no request, by rendering the router that has it."""
        paths = {route.path, *(handler.path for handler in self.handlers.get(route, ()))}
        return any(is_declared_name(route.family, path, lambda runtime: runtime.component_files) for path in paths)

    def rules(self, node: Node) -> list[Rule]:
        """Returns the ways in which a framework is asked to run a symbol."""
        if node not in self._rules:
            self._rules[node] = [*self._by_routes(node), *self._by_other_entries(node), *self._by_registration(node)]
        return self._rules[node]

    def is_run_on_demand(self, node: Node) -> bool:
        """Whether its rules and its sites are all the ways in which the framework that has it may run it."""
        entries = [entry for entry, _ in self._entries.get(node.id, ())]
        if any(entry in self._pages for entry in entries):
            return False
        if any(entry.kind == "command" for entry in entries):
            has_group = any(self._by_decorators(node, ("function", "variable")))
            return has_group or not any(site.line < node.line for site in self._reads.open_from([node.id]))
        return bool(entries or self.rules(node))

    def is_request_hook(self, node: Node) -> bool:
        return any(rule.source == ANY_REQUEST for rule in self.rules(node))

    def handles_route(self, node: Node) -> bool:
        return any(entry.kind == "route" for entry, _ in self._entries.get(node.id, ()))

    def is_sent_by_name(self, node: Node) -> bool:
        """Whether it handles a command or a task, whose senders do not spell the function's own name."""
        return any(entry.kind != "route" for entry, _ in self._entries.get(node.id, ()))

    def _by_routes(self, node: Node) -> Iterator[Rule]:
        for id in (node.id, *self._dispatch.members.above([node.id])):
            for route, edge in self._entries.get(id, ()):
                # What implements an interface's handler runs in its place. An override in a subclass is listed itself.
                if route.kind == "route" and (id == node.id or not self._lists_class(route)):
                    yield Rule(used(route), Link.HANDLER, used(node), (route.path, route.line))
                    if edge.path != route.path or not route.start_line <= edge.line <= route.end_line:
                        # It is middleware, which also sees what no route takes.
                        yield Rule(UNROUTED_REQUEST, Link.ANY_REQUEST, used(node), (edge.path, edge.line))
        for entry in self._entries_of_owners.get(node.id, ()):
            if entry.kind == "route" and not self._lists_class(entry):
                yield Rule(used(entry), Link.HANDLER, used(node), (entry.path, entry.line))
        if (maker := self._enclosers.maker(node)) is not None:
            for route in self._declared_around(maker, node.path, node.line, node.column):
                yield Rule(used(route), Link.HANDLER, used(node), (route.path, route.line))

    def _lists_class(self, route: Node) -> bool:
        return any(handler.symbol_kind in CLASS_KINDS for handler in self.handlers[route])

    @cached_property
    def _entries_of_owners(self) -> dict[int, list[Node]]:
        """For each class, the entry points that its members handle. The framework constructs it for those."""
        found = defaultdict(list)
        for entry, handlers in self.handlers.items():
            for owner in dict.fromkeys(filter(None, map(self._dispatch.class_of, handlers))):
                found[owner.id].append(entry)
        return found

    def _by_other_entries(self, node: Node) -> Iterator[Rule]:
        if self._enclosers.maker(node):
            return
        entries = [entry for entry, _ in self._entries.get(node.id, ()) if entry.kind != "route"]
        for entry in entries:
            for path, line in self._spellings.equal_to(entry.name.replace(":", ".")):
                if path != node.path:
                    holders = self._enclosers.at(path, line)
                    yield from (Rule(used(holder), Link.STRING, used(node), (path, line)) for holder in holders)
            if node.symbol_kind in CLASS_KINDS:
                members = (handler for handler in self.handlers[entry] if handler != node)
                yield from (Rule(used(member), Link.SAME, used(node)) for member in members)
        if any(entry.kind == "command" for entry in entries):
            yield from self._by_decorators(node, ("function", "variable"))
            for site, source in self._unknown_commands:
                yield Rule(used(source), Link.GUESS, used(node), (site.path, site.line))

    @cached_property
    def _unknown_commands(self) -> list[tuple[Edge, Node]]:
        """The calls that run a command whose name is not written in them."""
        sites = sites_of_declared(self._reads, self._enclosers, lambda runtime: runtime.command_runners)
        handlers = [id for id, entries in self._entries.items() if entries[0][0].kind == "command"]
        known = {edge.site for edge in self._reads.relations_to(handlers, CALL_RELATIONS)}
        return [
            (site, source)
            for site, source in sites
            if site.site not in known and not self._registrations.has_string_argument(site)
        ]

    def _by_decorators(self, node: Node, kinds: tuple[str, ...]) -> Iterator[Rule]:
        """Yields the ways from the project's objects that its decorators name: a group of commands, or a signal."""
        edges = [edge for edge in self._reads.relations_from([node.id], ["references"]) if edge.line < node.line]
        for edge in edges:
            target = self._reads.object(edge.target)
            if target and target.path and target.symbol_kind in kinds and self._registrations.is_subject(edge):
                yield Rule(used(target), Link.UNSEEN, used(node), (edge.path, edge.line))

    def _by_registration(self, node: Node) -> Iterator[Rule]:
        if place := self._registrations.as_request_hook(node):
            yield Rule(ANY_REQUEST, Link.ANY_REQUEST, used(node), place)
        if self._is_served_by_library(node):
            yield Rule(UNROUTED_REQUEST, Link.HANDLER, used(node), (node.path, node.line))
        decorators = decorators_of(self._reads, node)
        if len(decorators) == 1 and is_declared_name(
            node.family, decorators[0].resolved.removesuffix("()"), lambda runtime: runtime.subscribing_decorators
        ):
            yield from self._by_decorators(node, ("variable",))

    def _is_served_by_library(self, node: Node) -> bool:
        if node.symbol_kind != "class":
            return False
        names = (base.qualified_name for base in self._dispatch.outside_bases(node))
        return any(is_declared_name(node.family, name, lambda runtime: runtime.served_bases) for name in names)

    def users_in_place_of(self, edge: Edge, source: Node) -> list[Vertex]:
        """Returns what stands for the holder of a site, if the site registers its target with a framework."""
        if routes := self._declared_around(source, *edge.site):
            return list(map(used, routes))
        if self._registrations.registers_request_hook(edge, source):
            return [ANY_REQUEST]
        return []

    def _declared_around(self, holder: Node, path: str, line: int, column: int) -> list[Node]:
        """Returns the routes that an object declares, and in whose declarations a place lies."""
        return [
            route
            for route in self._declared.get(path, ())
            if (route.line, route.column) <= (line, column) and line <= route.end_line
            if holder.is_place or (holder.line, holder.column) < (route.line, route.column)
            if holder not in self.handlers.get(route, ())
        ]

    def requesters_of_test_route(self, edge: Edge, holders: list[Node]) -> list[Vertex]:
        """The graph lacks the routes that tests declare. A site in one counts for what spells its path or name."""
        is_listed = any(
            holder.is_test and is_declared_name(holder.family, holder.name, lambda runtime: runtime.route_variables)
            for holder in holders
        )
        words = self._registrations.words_of_route(edge) if is_listed else []
        places = (
            [(path, line) for path, line, text in self._spellings.strings if any(word in text for word in words)]
            if words
            else []
        )
        users = (user for path, line in places if path != edge.path for user in self._enclosers.users_at(path, line))
        return [_NO_TEST, *map(used, users)] if words else []

    def is_only_registered(self, edge: Edge, node: Node) -> bool:
        """Whether a reference at the top level does no more than tell the framework of what it runs on demand."""
        entries = self._entries.get(node.id, ())
        if any(entry not in self._pages and (own.path, own.line) == (edge.path, edge.line) for entry, own in entries):
            return all(entry.kind == "route" for entry, _ in entries)
        return not self._enclosers.files[edge.path].is_test and self._is_served_by_library(node)

    def holds_handler(self, variable: Node) -> bool:
        """Whether a route's declaration names it, or a string with a computed start does."""
        return variable.id in self._named_by_routes or self._spellings.has_computed(variable.name)

    @cached_property
    def _named_by_routes(self) -> set[int]:
        self._enclosers.read(self._declared)
        holders = [node for path in self._declared for node in self._enclosers.symbols_in(path)]
        holders += (self._enclosers.files[path] for path in self._declared if path in self._enclosers.files)
        by_id = {node.id: node for node in holders}
        edges = self._reads.relations_from(by_id, ["references"])
        return {edge.target for edge in edges if self._declared_around(by_id[edge.source], *edge.site)}

    def declared_in(self, function: Node) -> list[Node]:
        routes = self._declared.get(function.path, ()) if not function.is_place else ()
        return [route for route in routes if function.line < route.line <= function.end_line]
