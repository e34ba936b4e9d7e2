"""Which tests can reach a symbol.

A walk backwards from the symbols gathers rules of the form "whoever reaches this, and can construct that class, reaches
that". Solving them forwards, with one bit for each test, is a rapid type analysis of every test at once. Where the
graph is unsure, the rules take the side of reaching.
"""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence

from callsite.features.tests.spellings import Spellings
from callsite.graph.decorators import decorators_of, is_provider
from callsite.graph.exposure.relation import Exposures
from callsite.graph.exposure.rows import Cause
from callsite.graph.families import family_of_site
from callsite.graph.hierarchy import members_of
from callsite.graph.names import module_name
from callsite.graph.nodes import CLASS_KINDS, FOLDER, USE_RELATIONS, Edge, Node, folder_node
from callsite.graph.reads import Reads
from callsite.languages.catalogue import conventions_at, is_test_path
from callsite.models.templates.files import may_be_template
from callsite.schema.flags import Flag
from callsite.schema.vocabulary import OpenReason

_RUNNING = tuple(kind for kind in USE_RELATIONS if kind != "imports")
_UNTYPED = (OpenReason.UNTYPED_RECEIVER, OpenReason.PARAMETER, OpenReason.UNKNOWN_VALUE)
_EVERY_TEST = Node(0, "", "root", "", "")


class Reach:
    def __init__(self, reads: Reads, targets: Iterable[Node]) -> None:
        self._reads = reads
        self._exposures = Exposures(reads)
        self._dispatch = self._exposures.dispatch
        self._spellings = Spellings(reads.strings([""]))
        self._files = {file.path: file for file in reads.files("")}
        self._method_names: dict[str, bool] = {}
        self._variables: dict[int, list[Node]] = {}
        self._rules: dict[int, set[tuple[int, int | None]]] = defaultdict(set)
        self._ever_made: set[int] = set()
        self._targets = list(targets)
        seen, level = set(self._targets), self._targets
        while level:
            found: set[Node] = set()
            for node, source, gate in self._ways_into(level):
                self._rules[source.id].add((node.id, gate.id if gate else None))
                self._ever_made.add(node.id)
                found.update(filter(None, [source, gate]))
            level = list(found - seen)
            seen |= found

    def tests(self, starts: Sequence[Sequence[int]], *, narrow: bool) -> set[int]:
        """Returns the positions of the tests that reach a target. Each is given as the ids of what its runner calls."""
        bits: dict[int, int] = defaultdict(int)
        bits[_EVERY_TEST.id] = (1 << len(starts)) - 1
        for position, ids in enumerate(starts):
            for id in ids:
                bits[id] |= 1 << position
        _spread(bits, self._by_input(narrow))
        reached = 0
        for target in self._targets:
            reached |= bits[target.id]
        return {position for position in range(len(starts)) if reached >> position & 1}

    def _by_input(self, narrow: bool) -> dict[int, list[tuple[int, int]]]:
        """Returns, for each object, what it leads to and the other object that a test must reach as well."""
        leads = defaultdict(list)
        for source, rules in self._rules.items():
            for node, gate in rules:
                # A class that nothing names is found and constructed by means that we cannot see.
                if narrow and gate in self._ever_made:
                    leads[source].append((node, gate))
                    leads[gate].append((node, source))
                else:
                    leads[source].append((node, source))
        return leads

    def _ways_into(self, nodes: list[Node]) -> Iterator[tuple[Node, Node, Node | None]]:
        """Yields each node with what leads to it, and the class that must have been constructed for that."""
        self._reads.objects({node.parent for node in nodes if node.parent is not None})
        symbols = []
        for node in nodes:
            if node.kind == "symbol" and (maker := self._maker(node)):
                yield node, maker, None
            elif node.kind == "symbol":
                symbols.append(node)
        yield from self._sites_into(symbols)
        yield from ((node, source, None) for node in symbols for source in self._unseen_users(node))
        yield from ((node, source, None) for node, source in self._loaders([n for n in nodes if n.is_place]))

    def _maker(self, node: Node) -> Node | None:
        """Returns the function that a closure or a local class is written in, since every caller got it from there."""
        parent = self._reads.object(node.parent)
        is_local = parent and parent.symbol_kind in ("function", "method", "property")
        return parent if is_local or node.is_anonymous else None

    def _sites_into(self, nodes: list[Node]) -> Iterator[tuple[Node, Node, Node | None]]:
        members = self._dispatch.members
        members.above(node.id for node in nodes)
        by_target, by_name = defaultdict(list), defaultdict(list)
        for node in nodes:
            by_target[node.id].append(node)
            if not node.is_constructor:
                by_name[node.family, node.name].append(node)
                for base in members.above([node.id]):
                    by_target[base].append(node)
        edges = self._reads.relations_to(by_target, _RUNNING)
        sites = [site for site in self._reads.open_named({name for _, name in by_name}) if site.kind != "imports"]
        sources = self._reads.objects({edge.source for edge in edges + sites})
        gates = {node: self._gate(node) for node in nodes}
        used = set()
        for edge in edges + sites:
            named = by_target[edge.target] if edge.target else by_name[family_of_site(self._reads, edge), edge.name]
            for node in named:
                if edge.source in sources and self._may_run(edge, node):
                    used.add(node)
                    yield from ((node, user, gates[node]) for user in self._users(edge, sources[edge.source]))
        # A variable that no code reads, such as `urlpatterns`, is there for a framework.
        for node in nodes:
            if node.symbol_kind == "variable" and node not in used and not re.match(r"_[^_]", node.name):
                yield node, self._files[node.path], None

    def _gate(self, node: Node) -> Node | None:
        owner = self._dispatch.class_of(node)
        needs_instance = node.symbol_kind not in CLASS_KINDS and not node.flags & Flag.STATIC
        return owner if owner and owner.symbol_kind == "class" and needs_instance else None

    def _may_run(self, edge: Edge, node: Node) -> bool:
        if edge.is_callback_to(node):
            return False  # it counts where it is handed over
        if not edge.target and node.symbol_kind == "function" and self._is_likelier_a_method(edge):
            return False
        if node.symbol_kind not in CLASS_KINDS or edge.kind != "references" or node.conventions.declaring_makes_value:
            return True
        before = self._reads.line(edge.path, edge.line)[: edge.column - 1][-200:]
        return not (edge.is_type_only or re.search(conventions_at(edge.path).type_test, before))

    def _is_likelier_a_method(self, site: Edge) -> bool:
        """Whether a site such as `thing.get()`, whose receiver has no known type, has a name that methods have."""
        if site.reason not in _UNTYPED or not self._reads.line(site.path, site.line)[: site.column - 1].endswith("."):
            return False
        if site.name not in self._method_names:
            namesakes = self._reads.objects_named([site.name])
            self._method_names[site.name] = any(node.symbol_kind == "method" or node.is_builtin for node in namesakes)
        return self._method_names[site.name]

    def _users(self, edge: Edge, source: Node) -> list[Node]:
        """Returns who uses a site. At the top level that is the variable which holds it, and for a call the file."""
        if not source.is_place:
            return [source]
        if not edge.is_call and self._reads.line(edge.path, edge.line)[: edge.column - 1].endswith(("'", '"')):
            return []  # to list a name for export, as `__all__` does, is not to use it
        if source.id not in self._variables:
            self._variables[source.id] = [n for n in self._reads.children([source.id]) if n.symbol_kind == "variable"]
        holders = [node for node in self._variables[source.id] if node.start_line <= edge.line <= node.end_line]
        return [*holders, source] if edge.kind == "calls" or not holders else holders

    def _unseen_users(self, node: Node) -> Iterator[Node]:
        """Yields the objects that stand for a symbol's users with no site: the language, a framework or a string."""
        owner = self._dispatch.class_of(node)
        home = owner or self._reads.object(node.parent) or self._files[node.path]
        if node.flags & Flag.SETTER:
            yield from (twin for twin in members_of(self._reads, home) if twin.name == node.name)
        if is_provider(self._reads, node):
            yield from self._users_of_provider(node, home)
        elif home.is_place:
            yield from self._users_of_top_level(node, home)
        else:
            is_unseen = node.is_constructor or node.is_test or owner is None
            if is_unseen or self._spellings.has(node.name) or self._is_exposed(node):
                yield home

    def _is_exposed(self, node: Node) -> bool:
        """An entry point and a test have starters of their own, and a field is reached by the sites that name it."""
        known = [Cause.ENTRY_POINT, Cause.TEST, *([Cause.DATA] if node.symbol_kind == "field" else [])]
        return any(one.is_use and one.cause not in known for one in self._exposures.in_code(node))

    def _users_of_provider(self, node: Node, home: Node) -> Iterator[Node]:
        yield from (self._files[path] for path in self._spellings.paths_with(node.name) if is_test_path(path))
        if any(decorator.may_be_given("autouse") for decorator in decorators_of(self._reads, node)):
            yield home

    def _users_of_top_level(self, node: Node, file: Node) -> Iterator[Node]:
        if node.name == node.conventions.module_fallback and node not in self._targets:
            # It runs for the names that the module lacks, and has to spell those to tell them apart.
            sites = self._reads.open_named(self._spellings.names_in(node.path))
            yield from self._reads.objects(site.source for site in sites if site.reason not in _UNTYPED).values()
        elif not (node.is_test and node.name.startswith("test")):
            yield from self._namers(f"{module_name(node.path, node.conventions)}.{node.name}")
            is_hidden = self._is_exposed(node) and not self._is_lone_command(node)
            if node.name.startswith(node.conventions.test_hooks) or is_hidden:
                yield file

    def _is_lone_command(self, node: Node) -> bool:
        """Whether it is a command that no group of the project takes in, so that only those who name it run it."""
        if not self._reads.relations_from([node.id], ["handles_command"]):
            return False
        first_names = {decorator.written.partition(".")[0] for decorator in decorators_of(self._reads, node)}
        for edge in self._reads.relations_from([node.id], _RUNNING):
            is_first_name = edge.name in first_names and edge.line < node.line
            if is_first_name and (target := self._reads.object(edge.target)) and target.path:
                return False
        return not any(site.line < node.line for site in self._reads.open_from([node.id]))

    def _namers(self, dotted: str) -> Iterator[Node]:
        """Yields the test files that have this name in a string. Elsewhere it is a setting, which concerns all."""
        if "." not in dotted:
            return
        for path in self._spellings.paths_with(dotted):
            yield self._files[path] if self._files[path].is_test else _EVERY_TEST

    def _renderers(self, templates: list[Node]) -> Iterator[tuple[Node, Node]]:
        """Yields each template with what names it. One that nothing names is a library's to render, in any test."""
        for template in templates:
            edges = self._reads.relations_to([template.id], _RUNNING)
            users = self._reads.objects(edge.source for edge in edges).values()
            yield from ((template, user) for user in users or [_EVERY_TEST])

    def _loaders(self, places: list[Node]) -> Iterator[tuple[Node, Node]]:
        """Yields each file or folder with what makes its top level run."""
        files = {node.path: node for node in places if node.kind != FOLDER}
        held = {node.id: node for node in self._reads.objects_in(files)}
        for edge in self._reads.relations_to(held, ["imports"]):
            if not edge.is_type_only and edge.path in self._files:
                yield files[held[edge.target].path], self._files[edge.path]
        yield from self._renderers(
            [file for file in files.values() if may_be_template(file.path) and not file.language]
        )
        for file in files.values():
            if _is_loaded_with_folder(file):
                yield file, folder_node(file.path.rpartition("/")[0])
            yield from ((file, namer) for namer in self._namers(module_name(file.path, file.conventions)))
        for node in held.values():
            if not node.conventions.runs_on_import and node.parent == files[node.path].id:
                yield files[node.path], node
        for folder in places:
            if folder.kind == FOLDER:
                yield from ((folder, file) for file in self._reads.files(folder.path) if _loads_folder(file, folder))


def _is_loaded_with_folder(file: Node) -> bool:
    conventions = file.conventions
    return file.name in conventions.folder_files or (conventions.folder_is_scope and not file.is_test)


def _loads_folder(file: Node, folder: Node) -> bool:
    """Whether loading a file runs what is loaded with a folder that it lies under."""
    conventions = file.conventions
    return conventions.runs_enclosing_folders or (conventions.folder_is_scope and file.folder == folder.path)


def _spread(bits: dict[int, int], leads: Mapping[int, list[tuple[int, int]]]) -> None:
    queue, queued = deque(bits), set(bits)
    while queue:
        source = queue.popleft()
        queued.remove(source)
        for node, other in leads.get(source, ()):
            if (grown := bits[node] | (bits[source] & bits[other])) != bits[node]:
                bits[node] = grown
                if node not in queued:
                    queued.add(node)
                    queue.append(node)
