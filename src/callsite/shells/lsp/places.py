"""Converts between the editor's URIs and positions, and the graph's paths, lines and columns."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path

from callsite.graph.nodes import Node
from callsite.graph.reads import Reads

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
"""For each position encoding: its codec, and the bytes in one of its units."""
_WORD = re.compile(r"[\w$#]+")


class Spot(NamedTuple):
    """A position as the graph counts it: from 1, and in code points."""

    path: str
    line: int
    column: int

    @property
    def selector(self) -> str:
        return f"./{self.path}:{self.line}:{self.column}"


class Addresses(NamedTuple):
    """Converts between URIs and paths. `spelled_root` is the root as the editor writes it, perhaps through a link."""

    root: str
    spelled_root: str

    def path(self, uri: str) -> str | None:
        """Returns a URI's path from the root, or None if it is not a file under the root."""
        location = to_fs_path(uri)
        if location is None or "\0" in location:
            return None
        prefix = os.path.join(self.root, "")
        real = os.path.realpath(location)
        return real[len(prefix) :].replace(os.sep, "/") if real.startswith(prefix) else None

    def uri(self, path: str) -> str:
        return from_fs_path(os.path.join(self.spelled_root, *path.split("/"))) or ""


class Places:
    """Converts positions for one answer. `open_uris` are the editor's own spellings for the files that it has open."""

    def __init__(self, addresses: Addresses, open_uris: Mapping[str, str], encoding: str, reads: Reads) -> None:
        self.path = addresses.path
        self._addresses = addresses
        self._open_uris = open_uris
        self._codec, self._unit = _UNITS[encoding]
        self._reads = reads

    def uri(self, path: str) -> str:
        return self._open_uris.get(path) or self._addresses.uri(path)

    def spot(self, uri: str, position: types.Position) -> Spot | None:
        if (path := self.path(uri)) is None:
            return None
        encoded = self._reads.line(path, position.line + 1).encode(self._codec)
        before = encoded[: position.character * self._unit].decode(self._codec, "ignore")
        return Spot(path, position.line + 1, len(before) + 1)

    def position(self, path: str, line: int, column: int) -> types.Position:
        before = self._reads.line(path, line)[: max(column, 1) - 1]
        return types.Position(max(line, 1) - 1, len(before.encode(self._codec)) // self._unit)

    def token(self, path: str, line: int, column: int, name: str | None = None) -> types.Range:
        """Returns the range of a name at a position.

        With no name, it is that of the word there, or the rest of the line.
        """
        text, start = self._reads.line(path, line), max(column, 1) - 1
        if name is None or not text.startswith(name, start):
            word = _WORD.match(text, start)
            name = word[0] if word else text[start:] if name is None else ""
        return types.Range(self.position(path, line, column), self.position(path, line, start + 1 + len(name)))

    def location(self, path: str, line: int, column: int, name: str | None = None) -> types.Location:
        return types.Location(self.uri(path), self.token(path, line, column, name))

    def definition(self, node: Node) -> types.Location:
        if node.column:
            return self.location(node.path, node.line, node.column, node.name)
        start = self.position(node.path, node.line, 1)
        return types.Location(self.uri(node.path), types.Range(start, start))

    def extent(self, node: Node) -> types.Range:
        """Returns the range of the whole lines of a node, which always hold its name."""
        last = max(node.end_line, node.line)
        end = self.position(node.path, last, len(self._reads.line(node.path, last)) + 1)
        return types.Range(self.position(node.path, min(node.start_line, node.line), 1), end)
