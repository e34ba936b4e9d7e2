"""Follows a changed file that no import leads to, such as a template or a manifest, to the code that loads it."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Iterable, Iterator

from callsite.features.changes.symbols import Change
from callsite.features.tests.file_loaders import FileLoaders, Load, is_loaded_whole
from callsite.graph.nodes import Node
from callsite.graph.reads import Reads
from callsite.models.tool_files import is_setting

_UNREADABLE = object()


class DataFiles:
    def __init__(self, before: Reads, after: Reads, paths: Iterable[str], code: Iterable[Change]) -> None:
        self.changes: list[Change] = []
        self.unfollowed: list[str] = []
        """The files that nothing is known to load."""
        self.loads: list[tuple[Node, Load]] = []
        """Each changed file with what loads it, directly or through other such files."""
        self._before, self._after = before, after
        self._direct: dict[str, list[Load]] = {}
        paths = [path for path in paths if not self._is_only_reformatted(path)]
        changes = [change for change in code if change.node.is_place or is_loaded_whole(change.node.path)]
        if not (paths or changes):
            return
        self._loaders = FileLoaders(after)
        for path in paths:
            self._follow(path)
        for change in changes:
            loads = self._loaders.of_folder(change.node.path) if _came_or_went(change) else []
            if change.node.is_place and change.old:
                loads += self._loaders.of_lost_names(change.node, change.names)
            self.loads += ((change.node, load) for load in loads + self._loaders.of_code(change.node.path))

    def _is_only_reformatted(self, path: str) -> bool:
        """Whether a tool's settings say what they did. Of any other file, a test may compare the very text."""
        if not is_setting(path):
            return False
        old, new = (_settings_in(path, reads.text(path)) for reads in (self._before, self._after))
        return old == new and old is not _UNREADABLE

    def _follow(self, path: str) -> None:
        old, new = ([n for n in reads.objects_in([path]) if n.is_place] for reads in (self._before, self._after))
        loads = list(self._all_loads(path)) if old or new else []
        if not any(load.loader.kind == "symbol" or load.loader.is_parsed for load in loads):
            self.unfollowed.append(path)
            return
        change = Change("content" if old and new else "added" if new else "removed", old, new)
        if change.node.is_parsed:
            self.unfollowed.append(path)  # it is code that could not be read, whose importers may not be all its users
        else:
            self.changes.append(change)
        self.loads += ((change.node, load) for load in loads)

    def _all_loads(self, path: str) -> Iterator[Load]:
        seen, ahead = {path}, [path]
        while ahead:
            current = ahead.pop()
            if current not in self._direct:
                self._direct[current] = self._loaders.of_document(current)
            for load in self._direct[current]:
                yield load
                if load.loader.is_place and not load.loader.is_parsed and load.loader.path not in seen:
                    seen.add(load.loader.path)
                    ahead.append(load.loader.path)


def _came_or_went(change: Change) -> bool:
    return change.node.is_place and not (change.old and change.new)


def _settings_in(path: str, text: str | None) -> object:
    """Returns what a file of settings says, in its order and without its comments."""
    if text is None:
        return _UNREADABLE
    try:
        if path.endswith(".json"):
            return repr(json.loads(text))
        if path.endswith(".toml"):
            return repr(tomllib.loads(text))
    except (ValueError, RecursionError):
        return _UNREADABLE
    return [line.rstrip() for line in text.split("\n") if line.strip() and not line.lstrip().startswith(("# ", "// "))]
