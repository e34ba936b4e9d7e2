"""Loads an exported file as a snapshot. It is built as a draft, so a refusal leaves all as it was."""

from __future__ import annotations

import gzip
import io
import json
import os
import sqlite3
import zlib
from collections.abc import Collection, Iterator
from typing import NamedTuple

from callsite.query import full_text
from callsite.schema.interchange import from_json
from callsite.schema.records import CodeIndexSnapshot, CodeText, Record
from callsite.schema.refusals import Refusal
from callsite.store import state
from callsite.store.building import new_index
from callsite.store.importing import Loader
from callsite.store.layers import Layer
from callsite.sync.index import Index, Visit
from callsite.sync.lowering import neighbourhood
from callsite.sync.snapshots import Imported, commit_index
from callsite.sync.stratum import all_strata, in_order
from callsite.workspace.source import Source, content_hash
from callsite.workspace.text import Unreadable, decode

MAX_RECORD_CHARS = 32 * 2**20
MAX_NAME_CHARS = 200
_GZIP = b"\x1f\x8b"
_UTF16 = (b"\xff\xfe", b"\xfe\xff")


class Loaded(NamedTuple):
    name: str
    snapshot: CodeIndexSnapshot
    is_whole: bool


def import_file(tree: Index, location: str, name: str | None) -> Loaded:
    """By default the snapshot is named for its commit, or else for the file."""
    records = _records(location)
    snapshot = next(records, None)
    if not isinstance(snapshot, CodeIndexSnapshot):
        raise Refusal("invalid_file", f"{location} does not start with a snapshot, as `callsite export` does")
    name = name or snapshot.revision or os.path.basename(location).partition(".")[0]
    if not (0 < len(name) <= MAX_NAME_CHARS and name.isprintable()):
        raise Refusal("invalid_name", f"a snapshot's name has 1 to {MAX_NAME_CHARS} printable characters. Use --name")
    visit = Visit(Imported(tree, name))
    with visit.lock(), new_index(visit.location, snapshot.id, snapshot.revision) as db:
        loader = Loader(db, snapshot, neighbourhood)
        for record in records:
            loader.add(record)
        if not loader.is_whole:
            _borrow_texts(loader, _likeliest_source(tree, snapshot.revision))
        loader.finish(name)
        for stratum_name, stratum in in_order(all_strata()).items():
            Layer(db, stratum_name).reset(stratum.tables, ())
        full_text.update(_Everything(db, loader.files))
    return Loaded(name, snapshot, loader.is_whole)


def _records(location: str) -> Iterator[Record]:
    number = 0
    try:
        with open(location, "rb") as file:
            data = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
            # PowerShell's `>` writes UTF-16.
            encoding = "utf-16" if data.peek(2).startswith(_UTF16) else "utf-8-sig"
            with io.TextIOWrapper(data, encoding) as lines:
                while line := lines.readline(MAX_RECORD_CHARS):
                    number += 1
                    if len(line) == MAX_RECORD_CHARS:
                        raise Refusal("limit_exceeded", f"a record has at most {MAX_RECORD_CHARS} characters")
                    if line.strip():
                        yield from_json(json.loads(line))
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{location}:{number}: {refusal.message}") from None
    except (ValueError, RecursionError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Refusal(
            "invalid_file", f"{location}:{max(number, 1)}: this is not a line of an export: {error}"
        ) from None


def _likeliest_source(tree: Index, revision: str | None) -> Source:
    try:
        return Visit(commit_index(tree, revision) if revision else tree).source
    except Refusal:
        return Visit(tree).source


def _borrow_texts(loader: Loader, source: Source) -> None:
    """Only from files that count here and are the very ones exported, since an export could name any path."""
    scan = source.scan(None)
    for path in sorted(loader.files.keys() & (scan.paths or () if scan else ())):
        try:
            if content_hash(data := source.read(path)) == loader.files[path].content_hash:
                loader.add(CodeText(path, decode(data).text))
        except Unreadable:
            continue


class _Everything(NamedTuple):
    """All files, as the changes that full text is brought up to date with."""

    db: sqlite3.Connection
    changed: Collection[str]
    removed: Collection[str] = ()

    def text(self, path: str) -> str | None:
        return state.kept_text(self.db, path)
