"""The root of a workspace, and what can be told about its git repository without running git."""

from __future__ import annotations

import os

from callsite.schema.refusals import Refusal

OWN_FOLDER = ".callsite"
_MAX_POINTER_BYTES = 4096
_HEAD_UNDER_REFTABLE = "ref: refs/heads/.invalid"


def find_root(given: str | os.PathLike[str] | None = None) -> str:
    """The given folder; else the enclosing git worktree; else the current folder."""
    try:
        folder = os.path.realpath(given or os.getcwd())
    except (OSError, ValueError) as error:
        raise Refusal("invalid_argument", f"the root cannot be found: {error}. Name one with --root.") from None
    if not os.path.isdir(folder):
        raise Refusal("invalid_argument", f"the root is not a folder: {given}")
    return folder if given else worktree_of(folder) or folder


def worktree_of(folder: str) -> str | None:
    """The top of the git worktree that holds a folder."""
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def git_folder(worktree: str) -> str:
    """Where a worktree keeps its HEAD and its index. In a linked worktree or a submodule, `.git` points there."""
    marker = os.path.join(worktree, ".git")
    pointer = _first_line(marker)
    return os.path.join(worktree, pointer.removeprefix("gitdir:").strip()) if pointer.startswith("gitdir:") else marker


def common_git_folder(worktree: str) -> str:
    """What the worktrees of one repository share."""
    own = git_folder(worktree)
    shared = _first_line(os.path.join(own, "commondir"))
    return os.path.join(own, shared) if shared else own


def is_linked_worktree(folder: str) -> bool:
    return common_git_folder(folder) != git_folder(folder)


def branch_of(root: str) -> str | None:
    """Returns the current branch, or None outside git and when HEAD is detached."""
    worktree = worktree_of(root)
    if worktree is None:
        return None
    folder = git_folder(worktree)
    head = _first_line(os.path.join(folder, "HEAD"))
    if head == _HEAD_UNDER_REFTABLE:
        from callsite.workspace.reftable import head_target

        target = head_target(folder)
        return target and target.removeprefix("refs/heads/")
    return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else None


def _first_line(location: str) -> str:
    if not os.path.isfile(location):
        return ""
    try:
        with open(location, "rb") as file:
            return os.fsdecode(file.readline(_MAX_POINTER_BYTES)).replace("\0", "").strip()
    except (OSError, ValueError):
        return ""
