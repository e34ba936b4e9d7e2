"""The questions that resolving has put to the libraries, kept with their answers so that a sync can ask them again."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from callsite.facts.library_paths import is_in_workspace
from callsite.libraries import watch
from callsite.libraries.disk import Disk, Entry
from callsite.libraries.mounts import Mounts
from callsite.libraries.repositories import Repositories
from callsite.schema.refusals import Damaged
from callsite.store import state
from callsite.workspace.source import content_hash
from callsite.workspace.stamps import MISSING, UNSURE, Stamper

_INCONSISTENT = b"?"
"""Stands for two answers to one probe, and so differs from whatever it is answered next."""


class Question(IntEnum):
    PRESENCE = 0
    CONTENT = 1
    NAMES = 2


class Probe(NamedTuple):
    question: Question
    path: str


Answer = tuple[Probe, bytes]
"""A probe with a digest of what it found, which is empty for nothing."""


def presence_digest(entry: Entry | None) -> bytes:
    return b"" if entry is None else _encoded(entry.path + ("/" if entry.is_folder else ""))


def content_digest(data: bytes | None) -> bytes:
    return b"" if data is None else content_hash(data).encode()


def names_digest(names: list[str]) -> bytes:
    return content_digest(_encoded("\0".join(names)) or None)


def workspace_digest(repositories: Repositories, probe: Probe) -> bytes:
    if probe.question == Question.PRESENCE:
        return bytes(repositories.presence(probe.path))
    if probe.question == Question.CONTENT:
        return content_digest(repositories.content(probe.path))
    return names_digest(repositories.names_in(probe.path))


def record(db: sqlite3.Connection, answers: Iterable[Answer]) -> None:
    """Stores the answers that rows were made from, and watches the places on which the new ones rest."""
    stored_before = db.total_changes
    asker = _Asker(state.library_mounts(db))
    is_sure = True
    for probe, answer in answers:
        key = probe.question, _encoded(probe.path)
        row = db.execute("SELECT answer FROM library_probe WHERE question = ? AND path = ?", key).fetchone()
        if row is None:
            db.execute("INSERT INTO library_probe VALUES (?, ?, ?)", (*key, answer))
            is_sure &= asker.ask(probe) == answer
        elif row[0] != answer:
            db.execute("REPLACE INTO library_probe VALUES (?, ?, ?)", (*key, _INCONSISTENT))
            is_sure = False
    if db.total_changes != stored_before:
        # An older stamp is kept, since older answers rest on it.
        stamps = asker.stamps() | watch.watched(db)
        watch.save_watched(db, stamps if is_sure else stamps | {os.curdir: UNSURE})


def take_changed(db: sqlite3.Connection, mounts: Mounts) -> list[Probe]:
    """Asks every stored probe again, under these mounts. Returns those that have another answer, and forgets them."""
    asker = _Asker(mounts)
    changed = []
    for question, path, answer in db.execute("SELECT question, path, answer FROM library_probe").fetchall():
        try:
            probe = Probe(Question(question), str(path, "utf-8", "surrogatepass"))
        except (TypeError, ValueError):
            raise Damaged from None
        if asker.ask(probe) != answer:
            changed.append(probe)
            db.execute("DELETE FROM library_probe WHERE question = ? AND path = ?", (question, path))
    state.save_library_mounts(db, mounts)
    watch.save_watched(db, asker.stamps())
    return changed


class _Asker:
    """Answers probes, and collects the few locations of which one must get a new stamp before any answer can change."""

    def __init__(self, mounts: Mounts) -> None:
        self._stamper = Stamper("")  # made before the first answer, so that any later change is too young to trust
        self._disk, self._repositories = Disk(mounts), Repositories(mounts)
        self._watched: set[str] = set()
        """The library paths whose own stamps matter."""
        self._present: set[str] = set()
        """Those that only have to stay there, which the stamp of anything below them shows as well."""
        self._passed: set[str] = set()
        """The folders above the paths that were asked about."""

    def ask(self, probe: Probe) -> bytes:
        disk, path = self._disk, probe.path
        if is_in_workspace(path):
            return workspace_digest(self._repositories, probe)  # their mount changes with them, so nothing is watched
        if not disk.is_in_environment(path):
            return b""
        self._watch_the_way_to(path)
        if entry := disk.find(path):
            (self._present if probe.question == Question.PRESENCE else self._watched).add(path)
        if probe.question == Question.PRESENCE:
            return presence_digest(entry)
        if probe.question == Question.CONTENT:
            return content_digest(disk.read(path))
        return names_digest(disk.names_in(path))

    def stamps(self) -> dict[str, int]:
        paths = sorted(self._watched | (self._present - self._passed))
        locations = list(map(self._disk.written_location, paths))
        return {
            location: UNSURE if stamp == MISSING and self._disk.find(path) else stamp
            for path, location, stamp in zip(paths, locations, self._stamper.anywhere(locations), strict=True)
        }

    def _watch_the_way_to(self, path: str) -> None:
        """Watches the environment, each link, and the folder in which the first missing part would appear."""
        disk, above = self._disk, path.rpartition("/")[0]
        if not disk.is_in_environment(above):
            self._watched.add(path)
            return
        if above not in self._passed:
            self._passed.add(above)
            self._watch_the_way_to(above)
        if disk.find(above) is None:
            return
        if disk.find(path) is None:
            self._watched.add(above)
        if os.path.islink(disk.written_location(path)):
            self._watched.add(path)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
