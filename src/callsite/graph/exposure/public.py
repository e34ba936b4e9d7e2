"""Who can see a symbol: which modules offer it, and whether code outside the repository can have it."""

from __future__ import annotations

import re

from callsite.graph.edges_by_end import EdgesByEnd
from callsite.graph.exposure.applications import Applications
from callsite.graph.nodes import CLASS_KINDS
from callsite.languages.catalogue import conventions_at
from callsite.schema.flags import Flag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.graph.reads import Edge, Node, Reads

_PRIVATE_PATH = r"(^|/)(_(?!_)[^/]*|internal)(/|$)"


class Audience:
    def __init__(self, reads: Reads) -> None:
        self.reads = reads
        self.applications = Applications(reads)
        self._exposed: dict[int, bool] = {}
        self._closed: dict[int, bool] = {}
        self._has_pages: bool | None = None
        self._wildcards: dict[int, list[Edge]] = {}
        self._packages: dict[str | None, tuple[str, ...]] = {}
        self._imports = EdgesByEnd(reads, ["imports"])

    def read(self, nodes: Iterable[Node]) -> None:
        """Reads in one go the imports of top-level symbols and of their files."""
        self._imports.read(id for node in nodes for id in (node.id, node.parent or 0))

    def modules_with(self, node: Node) -> list[int]:
        """Returns the files of which a top-level symbol is a member: its own, and those that import it."""
        found, imports = {node.parent or 0: None}, self._imports_of(node)
        while imports:
            files = [one.id for one in self.reads.objects(edge.source for edge in imports).values() if one.is_place]
            new = [id for id in files if id not in found]
            found.update(dict.fromkeys(new))
            self._imports.read(new)
            imports = [edge for id in new for edge in self._wildcards_of(id)]
        return list(found)

    def is_public(self, node: Node) -> bool:
        parent = self.reads.object(node.parent)
        if parent is None or node.flags & Flag.PRIVATE:
            return False
        if parent.is_place:
            return bool(node.flags & Flag.EXPORTED) and self._is_exposed(node, parent)
        if node.name.startswith(("_", "#")) and not node.is_constructor:
            return False
        if node.conventions.marks_public_methods and node.symbol_kind == "method" and not node.flags & Flag.EXPORTED:
            return False
        # A library hands its users objects of classes that they cannot name.
        escapes = parent.symbol_kind in CLASS_KINDS and self._is_released(node) and not self.applications.holds(node)
        return escapes or (parent.symbol_kind in (*CLASS_KINDS, "namespace", "variable") and self.is_public(parent))

    def _is_exposed(self, node: Node, file: Node) -> bool:
        """Whether an export can be had from outside: from its own file, or through one that takes it up."""
        if self.applications.is_inner_module(file):
            return self._is_exported_again(file)
        if node.id not in self._exposed:
            is_open = not re.search(_PRIVATE_PATH, node.path)
            if node.conventions.exports_by_default:
                is_open = is_open and (_is_package_file(node.path) or self._is_released(node))
            elif is_open:
                is_open = not self._offers_nothing(file)
            imports = [] if is_open else self._imports_of(node)
            self._exposed[node.id] = is_open or any(
                edge.target == file.id or self._passes_on(node, edge) for edge in imports
            )
        return self._exposed[node.id]

    def _is_exported_again(self, file: Node) -> bool:
        """Whether wildcard exports lead from an application's inner module to one that may be loaded from outside."""
        if file.id not in self._exposed:
            self._exposed[file.id] = False  # wildcards may lead round in a circle
            inside, wildcards = self.applications, self._wildcards_of(file.id)
            sources = [
                edge.source for edge in wildcards if "import" not in self.reads.line(edge.path, edge.line).split()
            ]
            self._exposed[file.id] = any(
                not (inside.is_inner_module(one) or inside.is_barrel(one)) or self._is_exported_again(one)
                for one in self.reads.objects(sources).values()
                if one.is_place
            )
        return self._exposed[file.id]

    def _offers_nothing(self, file: Node) -> bool:
        if file.id not in self._closed:
            reads, conventions = self.reads, file.conventions
            text = reads.text(file.path) or ""
            if (manifest := self.applications.manifest_of(file)) is not None:
                is_closed = conventions.offers_nothing(file.path, text, manifest)
            else:
                is_closed = conventions.is_script(file.path, text) and not self._may_be_loaded(file)
            self._closed[file.id] = is_closed
        return self._closed[file.id]

    def _may_be_loaded(self, script: Node) -> bool:
        """Whether something could share a script's globals: a page, or another file that names it."""
        if self._has_pages is None:
            suffixes = script.conventions.document_suffixes
            self._has_pages = any(file.path.endswith(suffixes) for file in self.reads.files(""))
        name = script.path.rpartition("/")[2]
        return self._has_pages or any(
            file.id != script.id and name in (self.reads.text(file.path) or "")
            for file in self.reads.files_with(re.findall(r"\w+", name)[:1])
        )

    def _imports_of(self, node: Node) -> list[Edge]:
        """Returns the imports of a top-level symbol, and the wildcard imports of its file."""
        return [*self._imports.of(node.id), *self._wildcards_of(node.parent or 0)]

    def _wildcards_of(self, file: int) -> list[Edge]:
        if file not in self._wildcards:
            imports = self._imports.of(file)
            self._wildcards[file] = [edge for edge in imports if "*" in self.reads.line(edge.path, edge.line)]
        return self._wildcards[file]

    def _passes_on(self, node: Node, edge: Edge) -> bool:
        return not node.conventions.exports_by_default or _is_package_file(edge.path)

    def _is_released(self, node: Node) -> bool:
        """Whether it lies in a package for others to install: under a manifest, or under a module with a version."""
        if node.family not in self._packages:
            marks = self.reads.objects_named(node.conventions.release_marks)
            self._packages[node.family] = tuple({f"{mark.folder}/".lstrip("/") for mark in marks if mark.path})
        return node.path.startswith(self._packages[node.family])


def _is_package_file(path: str) -> bool:
    return path.rpartition("/")[2].partition(".")[0] in conventions_at(path).folder_modules
