"""Applies changes all or none. The old contents are saved first, so that the next run can undo a killed one.

Whoever calls into this module holds the index's writer lock, which the system frees when its holder dies. So a journal
that another process finds is always a dead one's.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from callsite.edit.plan import Change, changed
from callsite.schema.refusals import Refusal
from callsite.workspace.saving import PARTIAL_SUFFIX, inside, remove, save

if TYPE_CHECKING:
    from callsite.sync.index import Index

JOURNAL = os.path.join(".callsite", "journal")
FORMAT_VERSION = 1
_MANIFEST = "manifest.json"
_in_progress: set[Path] = set()


@contextmanager
def applied(root: str, changes: Sequence[Change]) -> Iterator[None]:
    """Makes the changes. They are undone unless the block ends well."""
    folder = Path(inside(root, JOURNAL))
    for change in changes:
        _check(root, change)
    _in_progress.add(folder)
    try:
        _begin(folder, changes)
        try:
            for change in changes:
                _make(root, change)
            yield
        except BaseException:
            _undo(root, folder)
            raise
        _end(folder)
    except OSError as error:
        outcome = "The next run will undo what was written" if folder.exists() else "Nothing was changed"
        raise Refusal("io_error", f"cannot write {error.filename or 'a file'}: {error.strerror}. {outcome}") from error
    finally:
        _in_progress.discard(folder)


def recover(index: Index, warn: Callable[[str], None]) -> None:
    """Undoes the changes of a process that was killed before it had finished."""
    with index.lock():
        try:
            folder = Path(inside(index.root, JOURNAL))
            if folder in _in_progress or not folder.exists():
                return
            if not (folder / _MANIFEST).exists():  # it had not begun to write, or had finished
                shutil.rmtree(folder)
                return
            kept = _undo(index.root, folder)
        except (OSError, Refusal, ValueError, LookupError, TypeError) as error:
            warn(f"an unfinished rename in {JOURNAL} cannot be undone ({error}). Review that folder, then delete it.")
            return
    warn(
        "an unfinished rename was undone."
        + "".join(f" {path} was edited since, so it is as you left it." for path in kept)
    )


def _check(root: str, change: Change) -> None:
    location = inside(root, change.path)
    if _content(location) != change.before:
        raise changed(change.path)
    if not os.access(location, os.W_OK):
        raise Refusal("io_error", f"{change.path} is read-only. Nothing was changed")


def _begin(folder: Path, changes: Sequence[Change]) -> None:
    folder.mkdir(mode=0o700, parents=True)
    try:
        (folder / ".gitignore").write_text("*\n")
        for number, change in enumerate(changes):
            save(str(folder / str(number)), change.before)
        files = [[change.path, change.new_path, sha256(change.after).hexdigest()] for change in changes]
        manifest = {"version": FORMAT_VERSION, "seal": _seal(folder), "files": files}
        save(str(folder / _MANIFEST), json.dumps(manifest).encode())
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _seal(folder: Path) -> list[int]:
    """What no clone or archive can reproduce: a repository must not be able to ship a journal that rewrites files."""
    status = (folder / ".gitignore").stat()
    return [status.st_ino, status.st_mtime_ns]


def _make(root: str, change: Change) -> None:
    _check(root, change)
    old, new = inside(root, change.path), inside(root, change.new_path)
    if change.after != change.before:
        save(old, change.after, os.stat(old))
    if new != old:
        os.makedirs(os.path.dirname(new), exist_ok=True)
        os.rename(old, new)


def _undo(root: str, folder: Path) -> list[str]:
    """Returns the files that someone has edited since, which are left alone."""
    manifest = json.loads((folder / _MANIFEST).read_bytes())
    if manifest["version"] != FORMAT_VERSION or manifest["seal"] != _seal(folder):
        raise ValueError("it was written elsewhere, or by a newer callsite")
    kept = []
    for number, (path, new_path, after) in enumerate(manifest["files"]):
        old, new = inside(root, path), inside(root, new_path)
        remove(old + PARTIAL_SUFFIX)
        if new != old and os.path.exists(new) and (not os.path.exists(old) or os.path.samefile(old, new)):
            os.rename(new, old)
        before, now = (folder / str(number)).read_bytes(), _content(old)
        if now != before and now is not None and sha256(now).hexdigest() == after:
            save(old, before, os.stat(old))
        elif now != before:
            kept.append(path)
    _end(folder)
    return kept


def _end(folder: Path) -> None:
    (folder / _MANIFEST).unlink()
    shutil.rmtree(folder, ignore_errors=True)


def _content(location: str) -> bytes | None:
    try:
        return Path(location).read_bytes()
    except FileNotFoundError:
        return None
