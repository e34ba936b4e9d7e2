"""What a code host needs to mark a place: where it ends, and where the root lies in the repository."""

from __future__ import annotations

import os
import re

from callsite.workspace.root import worktree_of

_TOKEN = r"""[\w$]+|"[^"]*"|'[^']*'|!?\[\[.*?\]\]|!?\[.*?\]\(.*?\)"""


def end_column(text: str, column: int) -> int:
    """The column after the name, string or link that starts at this one, or else after the line's last character."""
    token = re.compile(_TOKEN).match(text, column - 1)
    return token.end() + 1 if token else max(column, len(text.rstrip()) + 1)


def root_prefix(root: str) -> str:
    """What makes a path from the root one from the top of its git worktree: `services/api/`, or nothing."""
    folder = os.path.relpath(root, worktree_of(root) or root)
    return "" if folder == os.curdir else folder.replace(os.sep, "/") + "/"
