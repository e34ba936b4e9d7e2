"""Turns a SCIP index into verdicts on our own symbols. What does not fit the files as they are gives no verdict."""

from __future__ import annotations

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from callsite.facts.definitions import Flag
from callsite.features.compilers.findings import FileVerdicts, Verdict
from callsite.features.compilers.scip import Document, Index, code_points, parse_symbol
from callsite.store.sites import Symbol, content_hashes, symbols_in
from callsite.workspace.text import Unreadable, read_source

Token = tuple[int, int, str]
"""Line, column and text."""


class Matcher:
    """Matches one SCIP index against one state of the graph."""

    def __init__(self, db: sqlite3.Connection, root: str, index: Index, written_ns: int) -> None:
        self._db = db
        self._root = root
        self._index = index
        self._written_ns = written_ns
        self._hashes = content_hashes(db)
        self._parse = cache(parse_symbol)
        self._declared: dict[tuple[str, str], set[Symbol | None]] = defaultdict(set)
        self._own_packages: set[str] = set()
        self.stale: list[str] = []
        """The files that have changed since the index was written."""

    def findings(self) -> list[FileVerdicts]:
        folder = self._folder()
        documents: dict[str, dict[Token, list[str]]] = {}
        for document in self._index.documents:
            path = os.path.normpath(os.path.join(folder, document.path)).replace(os.sep, "/")
            self._own_packages.update(self._packages(document) if path in self._hashes else ())
            # A file that several projects share is indexed by each. The first has the file's own settings.
            if path in self._hashes and path not in documents and (tokens := self._read(path, document)) is not None:
                documents[path] = tokens
        return [self._verdicts(path, tokens) for path, tokens in documents.items()]

    def _folder(self) -> str:
        """The folder of the repository that was indexed: the one under which most of the index's paths exist."""
        parts = [part for part in self._index.folder.replace("\\", "/").split("/") if part]
        folders = ["", *("/".join(parts[start:]) + "/" for start in reversed(range(len(parts))))]
        stated = os.path.relpath(os.path.realpath(self._index.folder or self._root), os.path.realpath(self._root))
        folders.insert(0, "" if stated == "." else stated.replace(os.sep, "/") + "/")
        return max(folders, key=lambda folder: sum(folder + one.path in self._hashes for one in self._index.documents))

    def _packages(self, document: Document) -> Iterator[str]:
        for occurrence in document.occurrences():
            if occurrence.is_definition and (symbol := self._parse(occurrence.symbol)):
                yield symbol.package

    def _read(self, path: str, document: Document) -> dict[Token, list[str]] | None:
        """Returns the symbols at each token, and records what the file declares.

        Returns None if the file is not the one that was indexed.
        """
        try:
            source = read_source(self._root, path)
            is_newer = os.stat(os.path.join(self._root, path)).st_mtime_ns > self._written_ns
        except (Unreadable, OSError):
            return None
        lines = source.text.split("\n")
        tokens: dict[Token, list[str]] = defaultdict(list)
        definitions: list[tuple[str, Token]] = []
        for occurrence in document.occurrences():
            line = lines[occurrence.line] if occurrence.line < len(lines) else ""
            offsets = occurrence.start, occurrence.end
            start, end = (code_points(line, at, document.encoding) for at in offsets)
            if source.mark and occurrence.line == 0 and not _is_whole(line, start, end):  # some indexers count the mark
                start, end = (code_points("\ufeff" + line, at, document.encoding) - 1 for at in offsets)
            token = (occurrence.line + 1, start + 1, line[start:end])
            if is_newer and not self._is_spelled(occurrence.symbol, line[start:end]):
                self.stale.append(path)
                return None
            if _is_whole(line, start, end):
                tokens[token].append(occurrence.symbol)
                definitions += [(occurrence.symbol, token)] if occurrence.is_definition else []
        ours = {(one.name_line, one.name_column, one.name): one for one in symbols_in(self._db, path)}
        for symbol, token in definitions:
            self._declared[_scoped(path, symbol)].add(ours.get(token))
        return tokens

    def _is_spelled(self, symbol: str, text: str) -> bool:
        """Whether a function or a type is written where the index has it, under its own name."""
        parsed = self._parse(symbol)
        if parsed is None or parsed.suffixes[-1] not in "(#" or not parsed.names[-1].isidentifier():
            return True
        return text in (parsed.names[-1], "this", "super", "self", "Self")

    def _verdicts(self, path: str, tokens: dict[Token, list[str]]) -> FileVerdicts:
        verdicts = []
        for token, symbols in tokens.items():
            # Several plausible targets are no better than none.
            found = {self._verdict(path, token, symbol) for symbol in symbols}
            if len(found) == 1 and (verdict := found.pop()):
                verdicts.append(verdict)
        relied_on = sorted({path, *(verdict.target_path for verdict in verdicts if verdict.target_path)})
        return FileVerdicts(path, self._index.tool, {one: self._hashes[one] for one in relied_on}, verdicts)

    def _verdict(self, path: str, token: Token, symbol: str) -> Verdict | None:
        line, column, text = token
        parsed = self._parse(symbol)
        if parsed and parsed.names[-1] == "<constructor>":
            symbol = symbol[: symbol.rindex("`<constructor>`")]
            parsed = self._parse(symbol)
        if declared := self._declared.get(_scoped(path, symbol)):
            target = _one_of(declared)
            if target is None or (target.path, target.name_line, target.name_column) == (path, line, column):
                return None
            return Verdict(line, column, len(text), target.path, target.key)
        # A symbol of the project's own package that nothing declares is in a file that was left out: not outside.
        if parsed is None or parsed.package in self._own_packages or parsed.suffixes[-1] not in "(#.!":
            return None
        named = zip(parsed.names, parsed.suffixes, strict=True)
        is_by_file = any(name.endswith((".ts", ".js", ".mts", ".cts")) for name in parsed.names)
        names = [name for name, suffix in named if not (is_by_file and suffix == "/")]
        prefix = [parsed.package] if is_by_file and parsed.package != "typescript" else []
        dotted = ".".join(prefix + names)
        package = names[0].partition(".")[0] if parsed.package.endswith("stdlib") else parsed.package
        return Verdict(line, column, len(text), "", dotted, package, parsed.suffixes[-1] != ".")


def _scoped(path: str, symbol: str) -> tuple[str, str]:
    return path if symbol.startswith("local ") else "", symbol


def _one_of(declared: set[Symbol | None]) -> Symbol | None:
    """The one thing that these declarations are: overload signatures and prototypes stand for their body."""
    known = [symbol for symbol in declared if symbol is not None]
    bodies = [symbol for symbol in known if not symbol.flags & (Flag.DECLARATION | Flag.SETTER)] or known
    return bodies[0] if len(bodies) == 1 and len(known) == len(declared) else None


def _is_whole(line: str, start: int, end: int) -> bool:
    """Whether a range covers exactly one whole name."""
    text = line[start:end].lstrip("#$@").replace("$", "_").rstrip("?!")
    neighbours = line[max(0, start - 1) : start] + line[end : end + 1]
    return len(line) >= end and text.isidentifier() and not any(one.isalnum() or one == "_" for one in neighbours)
