"""Takes an exported file in as a snapshot: checks it by building its index, and keeps it as an archive."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from typing import NamedTuple

from callsite.index.access import IndexAccess
from callsite.index.door import Index
from callsite.schema.interchange import to_json
from callsite.schema.records import CodeIndexSnapshot, CodeText
from callsite.schema.refusals import Refusal
from callsite.snapshots.catalogue import commit_index
from callsite.snapshots.export_files import read_export
from callsite.snapshots.imported import Imported, snapshot_of
from callsite.store.archives import Archives
from callsite.store.loader import Loader
from callsite.workspace.source import Source, content_hash
from callsite.workspace.text import Unreadable, decode

MAX_NAME_CHARS = 200


class Loaded(NamedTuple):
    name: str
    snapshot: CodeIndexSnapshot
    is_whole: bool


def import_file(tree: Index, location: str, name: str | None) -> Loaded:
    """Imports an export. By default the snapshot is named for its commit, or else for the file."""
    lines = read_export(location)
    snapshot = snapshot_of(lines, location)
    name = name or snapshot.revision or os.path.basename(location).partition(".")[0]
    if not (0 < len(name) <= MAX_NAME_CHARS and name.isprintable()):
        raise Refusal("invalid_name", f"a snapshot's name has 1 to {MAX_NAME_CHARS} printable characters. Use --name")
    archives = Archives(tree.root)
    archive = archives.new(name, snapshot)
    with archives.writing(archive) as keep, Imported(tree, archive).loading(snapshot) as loader:
        keep(json.dumps(to_json(snapshot, snapshot.id)))
        for line in lines:
            loader.add(line.record)
            keep(line.text)
        if not loader.is_whole:
            for text in _borrowed_texts(loader, _likeliest_source(tree, snapshot.revision)):
                loader.add(text)
                keep(json.dumps(to_json(text, snapshot.id)))
    return Loaded(name, snapshot, loader.is_whole)


def _likeliest_source(tree: Index, revision: str | None) -> Source:
    try:
        return IndexAccess(commit_index(tree, revision) if revision else tree).source
    except Refusal:
        return IndexAccess(tree).source


def _borrowed_texts(loader: Loader, source: Source) -> Iterator[CodeText]:
    """Yields the text of the local files that match the export by hash. Only indexed paths are read."""
    scan = source.scan(None)
    for path in sorted(loader.files.keys() & (scan.paths or () if scan else ())):
        try:
            if content_hash(data := source.read(path)) == loader.files[path].content_hash:
                yield CodeText(path, decode(data).text)
        except Unreadable:
            continue
