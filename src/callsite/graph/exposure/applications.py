"""Applications: the packages that no other repository imports, so that an export needs a user in this one."""

from __future__ import annotations

import posixpath
import re

from callsite.languages.catalogue import is_test_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.reads import Node, Reads


class Applications:
    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self._manifests: dict[str, dict[str, str]] = {}
        self._inner: dict[int, bool] = {}

    def manifest_of(self, node: Node) -> str | None:
        """Returns the text of the nearest manifest that names a package."""
        name, folder = node.conventions.naming_manifest, node.path
        if not name:
            return None
        if name not in self._manifests:
            files = [one for one in self._reads.objects_named([name]) if one.is_place]
            self._manifests[name] = {posixpath.dirname(one.path): self._reads.text(one.path) or "" for one in files}
        while folder:
            folder = posixpath.dirname(folder)
            if folder in self._manifests[name]:
                return self._manifests[name][folder]
        return None

    def holds(self, node: Node) -> bool:
        manifest = self.manifest_of(node)
        return manifest is not None and node.conventions.is_application(manifest)

    def is_inner_module(self, file: Node) -> bool:
        """Whether only imports lead into a file. One that nothing imports may be loaded by a tool that has no model."""
        if file.id not in self._inner:
            self._inner[file.id] = self.holds(file) and (
                re.fullmatch(file.conventions.imported_only_paths, file.path) is not None or self._is_imported(file)
            )
        return self._inner[file.id]

    def is_barrel(self, file: Node) -> bool:
        """Whether a file stands for a folder inside an application. Imports through it lead past it, to the symbols."""
        folder, name = posixpath.split(file.path)
        if name.partition(".")[0] not in file.conventions.folder_modules or not self.holds(file):
            return False
        packages = self._manifests[file.conventions.naming_manifest]
        return folder not in packages and not (
            posixpath.basename(folder) == "src" and posixpath.dirname(folder) in packages
        )

    def _is_imported(self, file: Node) -> bool:
        targets = [file.id, *(child.id for child in self._reads.children([file.id]))]
        imports = self._reads.relations_to(targets, ["imports"])
        return any(edge.path != file.path and not is_test_path(edge.path) for edge in imports)
