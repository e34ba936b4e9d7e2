"""Which files count, and what must be watched to know when that changes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from unicodedata import normalize

from callsite.schema.refusals import Refusal
from callsite.workspace.git import LINK_MODE, SUBMODULE_MODE, GitFailed, Staged, list_files, run_git, split_paths
from callsite.workspace.globs import Globs
from callsite.workspace.options import MAX_GLOBS
from callsite.workspace.root import common_git_folder, git_folder, is_linked_worktree, worktree_of
from callsite.workspace.source import NOT_CHECKED_OUT, SUBMODULE_NOT_CHECKED_OUT
from callsite.workspace.stamps import NEVER_LISTED, entries_of, names_stamp
from callsite.workspace.text import LINK, Unreadable, decode, read_bytes

MAX_FILES = 1_000_000
_IGNORE_FILE = ".gitignore"
_INSTALLED_PACKAGES = "node_modules"
_NOT_SOURCE = NEVER_LISTED | {_INSTALLED_PACKAGES, "__pycache__", ".hg", ".svn", ".jj"}
_MARKS_OF_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
_MARKS_OF_NOT_SOURCE = {*_MARKS_OF_ENVIRONMENT, "CACHEDIR.TAG"}
_IN_ENVIRONMENT = re.compile(
    rf"(?:.*?/)??{_INSTALLED_PACKAGES}/|.*?/(?=(?:{'|'.join(map(re.escape, _MARKS_OF_ENVIRONMENT))})(?:/|$))", re.DOTALL
)
"""Matches the folder of the environment that a path is in, or that it marks."""


class Listing:
    """The files that count, and what to watch. A folder's path ends in `/`, and the root's is empty."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.files: list[str] = []
        self.absent: dict[str, str] = {}
        """The files and submodules that count and are not checked out, each with the reason for not reading it."""
        self.folders: dict[str, int] = {}
        """Each folder in which a file that counts could appear, with the stamp of its names."""
        self.rules: set[str] = set()
        """The full paths of the files that decide which files count. Some may not exist yet."""

    def enter(self, folder: str) -> list[os.DirEntry[str]]:
        entries = entries_of(os.path.join(self.root, folder))
        self.folders[folder] = names_stamp(entries)
        if folder and not entries and not os.access(os.path.join(self.root, folder), os.R_OK | os.X_OK):
            self.files.append(folder[:-1])  # reading it fails, and so it is listed as skipped
        self.rules.update(entry.path for entry in entries if entry.name == _IGNORE_FILE)
        if len(self.files) > MAX_FILES or len(self.folders) > MAX_FILES:
            message = f"{self.root} has more than {MAX_FILES:,} files. Name a smaller folder with --root."
            raise Refusal("limit_exceeded", message)
        return entries


class Selection:
    """Selects the paths that `include` matches and `exclude` does not."""

    def __init__(self, include: Sequence[str], exclude: Sequence[str]) -> None:
        self._include = include
        self._included, self._excluded = Globs(include or ["*"]), Globs(exclude)

    def has_file(self, path: str) -> bool:
        return self._included.covers(path) and not self._excluded.covers(path)

    def has_submodule(self, path: str) -> bool:
        """Whether a submodule whose files are unknown counts: `include` names it, a part of it, or files anywhere."""
        any_file = f"{path}/*"
        may_match = any(glob.lstrip("/").startswith(("*", f"{path}/")) for glob in self._include)
        return (may_match or self._included.covers(any_file)) and not self._excluded.covers(any_file)


def list_tree(root: str, include: Sequence[str], exclude: Sequence[str]) -> Listing:
    """Lists the files that git counts, or else those that a walk finds, and applies `include` and `exclude`."""
    listing = Listing(root)
    if not _add_repository(listing, ""):
        _add_by_walking(listing)
    if include or exclude:
        selection = Selection(include, exclude)
        listing.files = list(filter(selection.has_file, listing.files))
        listing.absent = {
            path: reason
            for path, reason in listing.absent.items()
            if (selection.has_submodule(path) if reason == SUBMODULE_NOT_CHECKED_OUT else selection.has_file(path))
        }
    return listing


def _add_repository(listing: Listing, top: str) -> bool:
    """Adds the tracked files under a folder, and the untracked ones that are not ignored. False if git cannot."""
    folder = os.path.join(listing.root, top)
    worktree = worktree_of(os.path.normpath(folder))
    if worktree is None:
        return False
    try:
        listing.rules.update(_git_rules(worktree, os.path.normpath(folder)))
        tracked, untracked = list_files(folder, with_untracked=True)
        counted = {*tracked, *untracked}
        if not counted and not top and worktree != listing.root:
            return False  # the user named a folder that its repository ignores
        submodules = _add_counted(listing, top, counted, _untracked_environments(tracked, untracked))
    except GitFailed:
        return False
    checked_out = {submodule[:-1] for submodule in submodules if _add_repository(listing, submodule)}
    _add_absent(listing, top, tracked, checked_out)
    return True


def _untracked_environments(tracked: Iterable[str], untracked: Iterable[str]) -> set[str]:
    """Returns the folders of installed libraries in which git tracks nothing, though it does not ignore them."""
    folders = {found[0] for found in map(_IN_ENVIRONMENT.match, untracked) if found}
    return folders and folders - {folder for path in tracked for folder in _folders_above(path)}


def _add_absent(listing: Listing, top: str, tracked: Mapping[str, Staged], submodules: set[str]) -> None:
    """Adds what git tracks and has not put on disk, as opposed to what the user deleted."""
    expected = {
        top + path: staged for path, staged in tracked.items() if staged.skips_worktree or staged.mode == SUBMODULE_MODE
    }
    if not expected:
        return
    for path in expected.keys() - submodules - set(listing.files):
        staged = expected[path]
        if not NEVER_LISTED.isdisjoint(path.split("/")):
            continue
        if staged.mode != SUBMODULE_MODE:
            listing.absent[path] = LINK if staged.mode == LINK_MODE else NOT_CHECKED_OUT
        elif os.path.isdir(os.path.join(listing.root, path)):
            listing.enter(path + "/")
            listing.absent[path] = SUBMODULE_NOT_CHECKED_OUT
        elif staged.skips_worktree:
            listing.absent[path] = SUBMODULE_NOT_CHECKED_OUT


def _add_counted(listing: Listing, top: str, counted: set[str], environments: set[str]) -> list[str]:
    """Adds what git named and is really there, with no link on the way to it. Returns the submodules."""
    known = {""} | {folder for path in counted for folder in _folders_above(path)}
    found, submodules, ahead = [], [], [""]
    spellings = _Spellings(os.path.join(listing.root, top), counted)
    while ahead:
        doubtful: list[str] = []
        while ahead:
            folder = ahead.pop()
            for entry in listing.enter(top + folder):
                path = folder + entry.name
                if entry.name in NEVER_LISTED or folder in environments:
                    continue
                if not entry.is_dir(follow_symlinks=False):
                    if path in counted or spellings.has(path):
                        found.append(top + path)
                elif os.path.lexists(os.path.join(entry.path, ".git")) and path + "/" not in known:
                    listing.enter(top + path + "/")
                    submodules += [top + path + "/"] if path in counted else []
                else:
                    (ahead if path + "/" in known else doubtful).append(path + "/")
        ahead = _not_ignored(os.path.join(listing.root, top), doubtful)
    listing.files += found
    return submodules


class _Spellings:
    """Git's paths, for file systems that take two spellings for one name: on macOS and Windows, disk and git differ."""

    def __init__(self, top: str, paths: set[str]) -> None:
        self._top = top
        self._paths = paths
        self._folded: dict[str, str] | None = None

    def has(self, path: str) -> bool:
        if self._folded is None:
            self._folded = {_fold(known): known for known in self._paths}
        other = self._folded.get(_fold(path))
        try:
            return other is not None and os.path.samefile(self._top + path, self._top + other)
        except OSError:
            return False


def _fold(path: str) -> str:
    return normalize("NFC", path).casefold()


def _folders_above(path: str) -> Iterator[str]:
    """Yields the folders above a path. A nested repository, which git names with a final `/`, is not above itself."""
    end = path.rfind("/", 0, -1)
    while end > 0:
        yield path[: end + 1]
        end = path.rfind("/", 0, end)


def _not_ignored(top: str, folders: list[str]) -> list[str]:
    """Returns those of the folders in which a new file would count, though none does now."""
    if not folders:
        return []
    asked = b"".join(os.fsencode(f"./{folder[:-1]}") + b"\0" for folder in folders)
    ignored = set(split_paths(run_git(top, "check-ignore", "-z", "--stdin", "--no-index", given=asked, fine=(0, 1))))
    return [folder for folder in folders if f"./{folder[:-1]}" not in ignored]


def _git_rules(worktree: str, folder: str) -> Iterator[str]:
    own, shared = git_folder(worktree), common_git_folder(worktree)
    yield from (os.path.join(own, name) for name in ("index", "config.worktree"))
    yield from (os.path.join(shared, name) for name in ("config", "info/exclude"))
    home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    yield from (os.path.expanduser("~/.gitconfig"), os.path.join(home, "git", "config"))
    chosen = os.fsdecode(run_git(folder, "config", "--path", "core.excludesFile", fine=(0, 1))).strip()
    yield os.path.join(worktree, chosen) if chosen else os.path.join(home, "git", "ignore")
    while len(folder) > len(worktree):
        folder = os.path.dirname(folder)
        yield os.path.join(folder, _IGNORE_FILE)


def _add_by_walking(listing: Listing) -> None:
    """Adds all files but dependencies, caches, linked worktrees and what a `.gitignore` names."""
    ahead: list[tuple[str, list[tuple[str, Globs]]]] = [("", [])]
    while ahead:
        folder, ignores = ahead.pop()
        entries = listing.enter(folder)
        names = {entry.name for entry in entries}
        location = os.path.join(listing.root, folder)
        if folder and (names & _MARKS_OF_NOT_SOURCE or (".git" in names and is_linked_worktree(location))):
            continue
        if _IGNORE_FILE in names:
            ignores = [(folder, _ignore_globs(location + _IGNORE_FILE)), *ignores]
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            path = f"{folder}{entry.name}/" if is_folder else folder + entry.name
            if entry.name in _NOT_SOURCE or _is_ignored(path, ignores):
                continue
            if is_folder:
                ahead.append((path, ignores))
            else:
                listing.files.append(path)


def _is_ignored(path: str, ignores: list[tuple[str, Globs]]) -> bool:
    """Whether a path is ignored. The innermost `.gitignore` that matches it decides."""
    verdicts = (globs.verdict(path[len(folder) :]) for folder, globs in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _ignore_globs(location: str) -> Globs:
    """Reads the globs of an ignore file. Like git, it passes over a file that cannot be read."""
    try:
        return Globs(decode(read_bytes(location)).text.split("\n")[:MAX_GLOBS])
    except Unreadable:
        return Globs(())
