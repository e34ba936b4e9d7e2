"""The working tree as an editor has it: each open buffer stands in for its file, whether or not that exists yet."""

from __future__ import annotations

import marshal
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from callsite.workspace.options import IndexOptions
from callsite.workspace.settings import Settings
from callsite.workspace.source import Scan, Source, content_hash
from callsite.workspace.text import MAX_FILE_BYTES, UNSAVED, locate
from callsite.workspace.worktree import WorkingTree

_MEMORY_TAG = b"buffers"
_SAVED_ONLY = ("callsite.toml", ".gitignore")
"""These decide what is indexed, and are not obeyed while they are half typed."""


class Buffers(Source):
    def __init__(self, root: str) -> None:
        self._root = root
        self._tree = WorkingTree(root)
        self._contents: dict[str, bytes] = {}

    @contextmanager
    def holding(self, texts: Mapping[str, str]) -> Iterator[None]:
        """Within the block, every reader of the tree in this thread gets these texts for these paths."""
        contents = {path: text.encode(errors="replace") for path, text in texts.items()}
        self._contents = {
            path: content
            for path, content in contents.items()
            if len(content) <= MAX_FILE_BYTES and path.rpartition("/")[2] not in _SAVED_ONLY
        }
        before = UNSAVED.set(
            {os.path.normpath(locate(self._root, path)): data for path, data in self._contents.items()}
        )
        try:
            yield
        finally:
            UNSAVED.reset(before)

    def scan(self, memory: bytes | None) -> Scan | None:
        tree_memory, saved, last_hashes = None, [], {}
        if memory and memory.startswith(_MEMORY_TAG):
            tree_memory, saved, last_hashes = marshal.loads(memory[len(_MEMORY_TAG) :])
        options = IndexOptions(Settings(self._root))
        self._tree = WorkingTree(self._root, options.include, options.exclude)
        scan = self._tree.scan(tree_memory)
        if scan and (scan.paths is not None or tree_memory is None):
            saved = list(scan.paths or ())
        # A file that is there and does not count, such as an ignored one, does not come to count by being opened.
        counted = set(saved)
        hashes = {
            path: content_hash(content)
            for path, content in self._contents.items()
            if path in counted or not os.path.lexists(locate(self._root, path))
        }
        if scan is None and hashes == last_hashes:
            return None
        paths = counted | hashes.keys()
        suspects = {path for path, _ in hashes.items() ^ last_hashes.items()}.union(scan.suspects if scan else ())
        remembered = marshal.dumps((scan.memory if scan else tree_memory, saved, hashes), 2)
        return Scan(sorted(suspects & paths), sorted(paths), _MEMORY_TAG + remembered)

    def read(self, path: str) -> bytes:
        return self._tree.read(path)
