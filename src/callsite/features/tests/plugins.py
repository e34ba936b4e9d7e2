"""The rules for modules and symbols that are loaded by a computed name.

Whoever runs the loader loads all that fit. A plug-in whose class declares the name of its own module, as in
`id = "github"`, is chosen by that name. So it is put to use only by the tests that import it or reach a string with it.
"""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from callsite.features.tests.enclosers import CODE_KINDS, Enclosers
from callsite.features.tests.rules import Link, Role, Rule, Vertex, fact, imported, used
from callsite.features.tests.served import Served
from callsite.features.tests.spellings import Place, Spellings
from callsite.graph.exposure import patterns
from callsite.graph.exposure.reflected import EXPOSES
from callsite.graph.nodes import Edge, Node
from callsite.graph.reads import Reads
from callsite.schema.vocabulary import HOLE, Way


class Plugins:
    def __init__(self, reads: Reads, enclosers: Enclosers, spellings: Spellings, served: Served) -> None:
        self._reads, self._enclosers, self._spellings, self._served = reads, enclosers, spellings, served
        self._keys: dict[str, Vertex | None] = {}
        self._names: dict[Vertex, str] = {}

    @cached_property
    def _all_loads(self) -> list[Edge]:
        roots = [node.id for node in self._reads.objects_named(["."]) if node.kind == "root"]
        return [edge for edge in self._reads.relations_to(roots, EXPOSES) if edge.way == Way.LOADED]

    @cached_property
    def _loads(self) -> list[Edge]:
        """The loads of whose name some part is known."""
        return [edge for edge in self._all_loads if (edge.detail or "").strip(f"{HOLE}./")]

    @cached_property
    def blind_loads(self) -> set[tuple[str, int, int]]:
        """The sites of the others. What they load has its name in a string, or comes from outside the project."""
        return {edge.site for edge in self._all_loads} - {edge.site for edge in self._loads}

    def loads_of(self, file: Node) -> list[Edge]:
        return [edge for edge in self._loads if patterns.loads(edge.detail or "", edge.path, file.path)]

    def into_file(self, vertex: Vertex) -> Iterator[Rule]:
        file, role = vertex
        for edge in self.loads_of(file):
            loader = self._reads.object(edge.source)
            if not loader or loader.family != file.family:
                continue
            place = edge.path, edge.line
            if loader.symbol_kind not in CODE_KINDS:
                loader = self._enclosers.files[edge.path]
            yield Rule(used(loader), Link.IMPORT, vertex, place, self.key_of(file.path) if role is Role.USED else None)
            if role is Role.IMPORTED:
                yield Rule(imported(loader), Link.IMPORT, vertex, place)

    def by_computed_path(self, node: Node, dotted: str) -> Iterator[Rule]:
        """Yields the ways to a symbol whose dotted path is computed. It may be what a route's unknown handler is."""
        for path, line in self._spellings.computed_as(dotted):
            for holder in self._enclosers.at(path, line):
                routes = [route for route in self._served.declared_in(holder) if not self._served.handlers.get(route)]
                for source in routes or [holder]:
                    yield Rule(used(source), Link.STRING, used(node), (path, line), self.key_of(node.path))

    def key_of(self, path: str) -> Vertex | None:
        """Returns the fact that a test asks for the plug-in that a file is, or lies in, if that declares its name."""
        if path not in self._keys:
            homes = posixpath.splitext(path)[0], posixpath.dirname(path)
            self._keys[path] = next(filter(None, map(self._key_of_home, homes)), None)
        return self._keys[path]

    def _key_of_home(self, home: str) -> Vertex | None:
        name = posixpath.basename(home)
        if not any(self._declarations(name, home)):
            return None
        key = fact(f'the plug-in "{name}"', home)
        self._names[key] = name
        return key

    def _declarations(self, name: str, home: str) -> Iterator[Node]:
        for path, line in self._spellings.equal_to(name):
            if path.startswith((f"{home}/", f"{home}.")):
                yield from (node for node in self._enclosers.at(path, line) if node.symbol_kind == "field")

    def into_fact(self, key: Vertex) -> Iterator[Rule]:
        if (name := self._names.get(key)) is None:
            return
        for field in self._declarations(name, key.node.path):
            if cls := self._reads.object(field.parent):
                yield Rule(used(cls), Link.SAME, key)
        places = [*self._spellings.equal_to(name), *self._words_in_tests.get(name, ())]
        self._enclosers.read(path for path, _ in places)
        for path, line in dict.fromkeys(places):
            for holder in self._enclosers.at(path, line):
                yield Rule(used(holder), Link.STRING, key, (path, line))

    @cached_property
    def _words_in_tests(self) -> dict[str, list[Place]]:
        """The segments of the URLs in tests, and the starts of their names, such as `github` in `github_login`."""
        found = defaultdict(list)
        for path, line, text in self._spellings.strings:
            if "." not in text and (file := self._enclosers.files.get(path)) and file.is_test:
                for word in re.findall(r"\w+", text):
                    for end in re.finditer("_|$", word):
                        found[word[: end.start()]].append((path, line))
        return found
