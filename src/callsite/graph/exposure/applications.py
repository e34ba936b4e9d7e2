"""Applications: the packages that no other repository imports, so that an export needs a user in this one."""

from __future__ import annotations

import posixpath
import re
from itertools import takewhile

from callsite.graph.exposure.rows import Cause, Exposure, Pin, at
from callsite.languages.catalogue import is_test_path
from callsite.schema.flags import Flag
from callsite.schema.vocabulary import Way

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.graph.exposure.rows import Place
    from callsite.graph.reads import Node, Reads

_BY_A_MODEL = (Way.FOUND_BY_NAME, Way.REGISTERED)
MAX_PATH = 260
_BEFORE_PATH = re.compile(r"[^\w./@~#$-]")
_IMPORT = re.compile(r"\bfrom\s*[\"'][^\"']*$")
_FOLDER_VARIABLE = re.compile(r"(?i)dir|root|cwd|folder")


def _shared_folders(folders: list[str], file: Node) -> int:
    """Returns how many of the last of these folders are the last ones of a file's path."""
    pairs = zip(reversed(folders), reversed(file.path.split("/")[:-1]), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


class Applications:
    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self._manifests: dict[str, dict[str, str]] = {}
        self._inner: dict[int, bool] = {}
        self._mentions: dict[int, Place | None] = {}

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
        packages = self._manifests[file.conventions.naming_manifest or ""]
        return folder not in packages and not (
            posixpath.basename(folder) == "src" and posixpath.dirname(folder) in packages
        )

    def named_by_path(self, node: Node) -> Iterator[Exposure]:
        """Yields the text that gives the path of an export's file, where no import that was read leads to that file."""
        file = self._reads.object(node.parent) if node.flags & Flag.EXPORTED else None
        if file is None or not file.is_place or not self.holds(file):
            return
        if file.id not in self._mentions:
            self._mentions[file.id] = None if self._is_imported(file) else self._mention_of(file)
        if (place := self._mentions[file.id]) is not None:
            yield Exposure(Cause.TEXT, place, f"is in a file whose path is given {at(place)}", Pin.NEVER)

    def _mention_of(self, file: Node) -> Place | None:
        stem, suffix = posixpath.splitext(posixpath.basename(file.path))
        if stem in file.conventions.folder_modules:
            return None
        ending = re.compile(rf"/{re.escape(stem)}(?:({re.escape(suffix)})\b|(?=[\"'`]))")
        for other in sorted(self._reads.files_with(re.findall(r"\w+", stem)[:1]), key=lambda each: each.path):
            if other.id == file.id or other.path.endswith(".md") or is_test_path(other.path):
                continue
            for number, line in enumerate((self._reads.text(other.path) or "").split("\n"), 1):
                for found in ending.finditer(line):
                    before = line[max(0, found.start() - MAX_PATH) : found.start()]
                    if other.family == file.family and _IMPORT.search(before):
                        continue
                    if self._may_lead_to(file, other, before, has_suffix=found[1] is not None):
                        return other.path, number, 1
        return None

    def _may_lead_to(self, file: Node, writer: Node, before: str, *, has_suffix: bool) -> bool:
        """Whether a path that ends in a file's name may be that file's. `before` is the text up to its last slash."""
        written = _BEFORE_PATH.split(before)[-1]
        if not has_suffix:
            # Most of these are URLs, so all the folders must be the file's, and a leading slash must follow a folder.
            if written[:1] in ("", "/") and not _FOLDER_VARIABLE.search(before):
                return False
            folders = [each for each in written.split("/") if each.strip(".@~")]
            return _shared_folders(folders, file) >= len(folders) - written.startswith(("@", "~", "#", "$"))
        # A build or a container may have moved the file, so only a namesake that fits better rules it out.
        namesakes = [one for one in self._reads.objects_named([posixpath.basename(file.path)]) if one.is_place]
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(writer.path), written))
        if written.startswith(".") and any((posixpath.dirname(one.path) or ".") == beside for one in namesakes):
            return (posixpath.dirname(file.path) or ".") == beside
        folders = written.split("/")
        return all(_shared_folders(folders, one) <= _shared_folders(folders, file) for one in namesakes)

    def _is_imported(self, file: Node) -> bool:
        """Whether code imports a file, or a framework does whose model says which exports it reads."""
        targets = [file.id, *(child.id for child in self._reads.children([file.id]))]
        return any(
            edge.way in _BY_A_MODEL
            if edge.kind == "exposes"
            else edge.path != file.path and not is_test_path(edge.path)
            for edge in self._reads.relations_to(targets, ["imports", "exposes"])
        )
