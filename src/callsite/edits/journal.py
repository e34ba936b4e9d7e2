"""Applies changes all or none. The old contents are saved first, so that the next run can undo a killed one.

A journal exists only while its writer holds the tree's edit lock, which the system frees when its holder dies. So a
journal that is found under that lock is a dead one's.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256

from callsite.edits.lock import edit_lock
from callsite.edits.plan import Change, changed
from callsite.schema.refusals import Refusal
from callsite.workspace.destination import Destination, inside, keep_out_of_git
from callsite.workspace.root import OWN_FOLDER

JOURNAL = f"{OWN_FOLDER}/journal"
FORMAT_VERSION = 1
_MANIFEST = f"{JOURNAL}/manifest.json"
_in_progress: set[str] = set()
"""The roots that this process is editing. Only the thread that holds a root's lock looks at its entry."""


@contextmanager
def applied(root: str, changes: Sequence[Change]) -> Iterator[None]:
    """Makes the changes. They are undone unless the block ends well."""
    with edit_lock(root):
        folder = inside(root, JOURNAL)
        if os.path.lexists(folder):
            advice = "Review that folder, then delete it. Nothing was changed"
            raise Refusal("io_error", f"{JOURNAL} holds an unfinished rename. {advice}")
        for change in changes:
            _check(root, change)
        _in_progress.add(root)
        try:
            _begin(root, changes)
            try:
                for change in changes:
                    _make(root, change)
                yield
            except BaseException:
                _undo(root)
                raise
            _end(root)
        except OSError as error:
            outcome = "The next run will undo what was written" if os.path.lexists(folder) else "Nothing was changed"
            file = error.filename2 or error.filename or "a file"
            raise Refusal("io_error", f"cannot write {file}: {error.strerror}. {outcome}") from error
        finally:
            _in_progress.discard(root)


def recover(root: str, warn: Callable[[str], None]) -> None:
    """Waits for a live edit to end, and undoes the changes of a process that was killed before it had finished."""
    try:
        with edit_lock(root):
            folder = inside(root, JOURNAL)
            if root in _in_progress or not os.path.exists(folder):
                return
            if not os.path.exists(inside(root, _MANIFEST)):  # it had not begun to write, or had finished
                shutil.rmtree(folder)
                return
            kept = _undo(root)
    except (OSError, Refusal, ValueError, LookupError, TypeError) as error:
        warn(f"an unfinished rename in {JOURNAL} cannot be undone ({error}). Review that folder, then delete it.")
        return
    warn(
        "an unfinished rename was undone."
        + "".join(f" {path} was edited since, so it is as you left it." for path in kept)
    )


def _check(root: str, change: Change) -> None:
    file = Destination(root, change.path)
    if file.content() != change.before:
        raise changed(change.path)
    if not os.access(file.location, os.W_OK):
        raise Refusal("io_error", f"{change.path} is read-only. Nothing was changed")


def _begin(root: str, changes: Sequence[Change]) -> None:
    folder = inside(root, JOURNAL)
    os.makedirs(folder, mode=0o700)
    try:
        keep_out_of_git(root, JOURNAL)
        for number, change in enumerate(changes):
            Destination(root, f"{JOURNAL}/{number}").save(change.before)
        files = [[change.path, change.new_path, sha256(change.after).hexdigest()] for change in changes]
        manifest = {"version": FORMAT_VERSION, "seal": _seal(root), "files": files}
        Destination(root, _MANIFEST).save(json.dumps(manifest).encode())
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _seal(root: str) -> list[int]:
    """Returns a stamp that no clone or archive can reproduce, so that a repository cannot ship a working journal."""
    status = os.stat(inside(root, f"{JOURNAL}/.gitignore"))
    return [status.st_ino, status.st_mtime_ns]


def _make(root: str, change: Change) -> None:
    _check(root, change)
    file = Destination(root, change.path)
    if change.after != change.before:
        file.save(change.after)
    if change.new_path != change.path:
        file.move_to(Destination(root, change.new_path))


def _undo(root: str) -> list[str]:
    """Undoes the journal's changes, and returns the files that it left alone because someone has edited them since."""
    manifest = json.loads(Destination(root, _MANIFEST).content() or b"")
    if manifest["version"] != FORMAT_VERSION or manifest["seal"] != _seal(root):
        raise ValueError("it was written elsewhere, or by a newer callsite")
    kept, failures = [], []
    for number, (path, new_path, after_hash) in enumerate(manifest["files"]):
        before = Destination(root, f"{JOURNAL}/{number}").content()
        if before is None:
            raise ValueError(f"its copy of {path} is gone")
        try:
            if not _put_back(Destination(root, path), Destination(root, new_path), before, after_hash):
                kept.append(path)
        except OSError as error:
            failures.append(error)  # the others are put back all the same, and the journal stays for this one
    if failures:
        raise failures[0]
    _end(root)
    return kept


def _put_back(old: Destination, new: Destination, before: bytes, after_hash: str) -> bool:
    """Restores one file, and returns whether it could. A file that someone has edited since is left alone."""
    old.remove_partial()
    if new.location != old.location and os.path.exists(new.location):
        if not os.path.exists(old.location) or os.path.samefile(old.location, new.location):
            new.move_to(old)
    now = old.content()
    if now is not None and now != before and sha256(now).hexdigest() == after_hash:
        old.save(before)
        return True
    return now == before


def _end(root: str) -> None:
    Destination(root, _MANIFEST).remove()
    shutil.rmtree(inside(root, JOURNAL), ignore_errors=True)
