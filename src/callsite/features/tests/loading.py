"""The rules for what makes a file's top level run, and for what renders a template."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from callsite.features.tests.enclosers import CODE_KINDS, Enclosers
from callsite.features.tests.plugins import Plugins
from callsite.features.tests.rules import EVERY_TEST, Link, Role, Rule, Vertex, used
from callsite.features.tests.sites import RUNNING
from callsite.features.tests.spellings import Spellings
from callsite.graph.names import module_name
from callsite.graph.nodes import FOLDER, Node, folder_node
from callsite.graph.reads import Reads
from callsite.models.templates.files import may_be_template
from callsite.models.under_test import Runtime, runtimes_of


class Loading:
    def __init__(self, reads: Reads, enclosers: Enclosers, spellings: Spellings, plugins: Plugins) -> None:
        self._reads, self._enclosers, self._spellings, self._plugins = reads, enclosers, spellings, plugins
        self._is_in_use = cache(self._is_named_anywhere)

    def into(self, places: list[Vertex]) -> Iterator[Rule]:
        """Yields the ways into files and folders. Each role is handed on from an importer as it is."""
        files = [vertex for vertex in places if vertex.node.kind != FOLDER]
        self._enclosers.read(node.path for node, _ in files)
        for role in Role:
            yield from self._by_imports([vertex.node for vertex in files if vertex.role is role], role)
        for vertex in places:
            node, role = vertex
            if node.kind == FOLDER:
                loaders = (file for file in self._reads.files(node.path) if _loads_folder(file, node))
                yield from (Rule(Vertex(file, role), Link.IMPORT, vertex) for file in loaders)
                continue
            if _is_loaded_with_folder(node):
                yield Rule(Vertex(folder_node(node.folder), role), Link.SAME, vertex)
            yield from self._plugins.into_file(vertex)
            yield from self._into_used(node) if role is Role.USED else [Rule(used(node), Link.SAME, vertex)]

    def _by_imports(self, files: list[Node], role: Role) -> Iterator[Rule]:
        holders = {node.id: file for file in files for node in (file, *self._enclosers.symbols_in(file.path))}
        edges = self._reads.relations_to(holders, ["imports"])
        sources = self._reads.objects({edge.source for edge in edges})
        for edge in edges:
            if not edge.is_type_only and edge.path in self._enclosers.files:
                source = sources.get(edge.source)
                importer = source if source and source.symbol_kind in CODE_KINDS else self._enclosers.files[edge.path]
                place = edge.path, edge.line
                yield Rule(Vertex(importer, role), Link.IMPORT, Vertex(holders[edge.target], role), place)

    def _into_used(self, file: Node) -> Iterator[Rule]:
        if may_be_template(file.path) and not file.language:
            yield from self._into_template(file)
        yield from namers(self._enclosers, self._spellings, module_name(file.path, file.conventions), used(file))
        if any(
            re.fullmatch(each.loaded_files, file.path) and self._is_in_use(each) for each in runtimes_of(file.family)
        ):
            yield Rule(EVERY_TEST, Link.IMPORT, used(file))
        for node in self._enclosers.symbols_in(file.path):
            if not node.conventions.runs_on_import and node.parent == file.id:
                yield Rule(used(node), Link.IMPORT, used(file))

    def _is_named_anywhere(self, runtime: Runtime) -> bool:
        return bool(self._reads.files_with(runtime.packages.split()))

    def _into_template(self, template: Node) -> Iterator[Rule]:
        """One that nothing names is a library's to render, in any test."""
        edges = self._reads.relations_to([template.id], RUNNING)
        users = self._reads.objects(edge.source for edge in edges)
        for edge in edges:
            if edge.source in users:
                yield Rule(used(users[edge.source]), Link.USE, used(template), (edge.path, edge.line))
        if not users:
            yield Rule(EVERY_TEST, Link.UNSEEN, used(template))


def namers(enclosers: Enclosers, spellings: Spellings, dotted: str, named: Vertex) -> Iterator[Rule]:
    """Yields the ways through the strings that are a dotted name. Outside functions and tests that is a setting."""
    for path, line in spellings.equal_to(dotted) if "." in dotted else ():
        for holder in enclosers.at(path, line):
            if holder.symbol_kind in (*CODE_KINDS, "class"):
                source = used(holder)
            else:
                source = used(enclosers.files[path]) if enclosers.files[path].is_test else EVERY_TEST
            yield Rule(source, Link.STRING, named, (path, line))


def _is_loaded_with_folder(file: Node) -> bool:
    conventions = file.conventions
    return file.name in conventions.folder_files or (conventions.folder_is_scope and not file.is_test)


def _loads_folder(file: Node, folder: Node) -> bool:
    """Whether loading a file runs what is loaded with a folder that it lies under."""
    conventions = file.conventions
    return conventions.runs_enclosing_folders or (conventions.folder_is_scope and file.folder == folder.path)
