"""Asking git about a repository that may be hostile."""

from __future__ import annotations

import os
import subprocess
from typing import NamedTuple

# A repository's own config could name a program to run for these, or a remote to fetch from.
_SAFE_OPTIONS = ("-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "--no-optional-locks")
# Set inside hooks, where they would point every call at the hook's repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
# `protocol.allow` yields to a repository's `protocol.<name>.allow`, and an empty list of protocols does not.
_NO_NETWORK = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
TIMEOUT_SECONDS = 300
LINK_MODE, SUBMODULE_MODE = "120000", "160000"


class GitFailed(Exception):
    """Git is not installed, or did not answer. The message is its complaint."""


def run_git(folder: str, *arguments: str, given: bytes = b"", fine: tuple[int, ...] = (0,)) -> bytes:
    """The output of a git command, which must end with one of the `fine` statuses."""
    environment = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    environment |= _NO_NETWORK
    command = [_program(), "-C", folder, *_SAFE_OPTIONS, *arguments]
    try:
        done = subprocess.run(
            command, input=given, capture_output=True, env=environment, timeout=TIMEOUT_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitFailed(f"git did not run: {error}") from error
    if done.returncode not in fine:
        raise GitFailed(done.stderr.decode(errors="replace").strip())
    return done.stdout


def split_paths(output: bytes) -> list[str]:
    """The paths in the output of a command that was given `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


class Staged(NamedTuple):
    """An entry of git's index."""

    mode: str
    object_id: str
    skips_worktree: bool
    """Git does not expect it on disk, as for what a sparse checkout leaves out."""


class GitFiles(NamedTuple):
    tracked: dict[str, Staged]
    untracked: list[str]


def list_files(folder: str, *, with_untracked: bool = False) -> GitFiles:
    """The files under a folder, by their paths from it. Git expands the folders of a sparse index."""
    options = ("--others", "--exclude-standard") if with_untracked else ()
    files = GitFiles({}, [])
    for line in split_paths(run_git(folder, "ls-files", "-z", "-t", "--stage", *options)):
        if line.startswith("? "):
            files.untracked.append(line[2:])
        else:
            about, _, path = line.partition("\t")
            tag, mode, object_id, _ = about.split()
            files.tracked[path] = Staged(mode, object_id, tag == "S")
    return files


def is_partial_clone(folder: str) -> bool:
    keys = r"^(extensions\.partialclone|remote\..*\.promisor)$"
    return bool(run_git(folder, "config", "--get-regexp", keys, fine=(0, 1)))


def _program() -> str:
    """Returns git's full path. Windows would look in the current folder first, and that may be the repository."""
    for folder in os.get_exec_path():
        location = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isabs(folder) and os.path.isfile(location) and os.access(location, os.X_OK):
            return location
    raise GitFailed("git is not installed")
