"""A plan's changes as a unified diff: one to read, and one of the files' own bytes for `git apply` and `patch`."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Callable, Iterator, Sequence

from callsite.edits.plan import Change
from callsite.workspace.root import worktree_of
from callsite.workspace.text import decode

_NEEDS_QUOTES = re.compile(r'["\\\x00-\x1f\x7f]')


def readable_diff(root: str, changes: Sequence[Change]) -> str:
    return "".join(_diff(root, changes, _decoded))


def exact_patch(root: str, changes: Sequence[Change]) -> bytes:
    """Returns a patch of the files' own bytes.

    It equals the readable diff in UTF-8, unless a file has another encoding or a lone CR for its line ends.
    """
    lines = _diff(root, changes, lambda data: data.decode(errors="surrogateescape"))
    return "".join(lines).encode(errors="surrogateescape")


def _decoded(data: bytes) -> str:
    source = decode(data)
    mark = "\ufeff" if source.mark else ""
    return mark + (source.original if "\n" in source.original else source.text)


def _diff(root: str, changes: Sequence[Change], as_text: Callable[[bytes], str]) -> Iterator[str]:
    # Git reads a plain header from the current folder, but one with `diff --git` from the top of the worktree.
    below_top = os.path.relpath(root, worktree_of(root) or root).replace(os.sep, "/")
    # It would also take a plain header for the rest of a move that has no edits, so moves come last.
    for change in sorted(changes, key=lambda change: change.path != change.new_path):
        old, new = change.path, change.new_path
        if old != new:
            if below_top != ".":
                old, new = f"{below_top}/{old}", f"{below_top}/{new}"
            yield f"diff --git {_quoted('a/' + old)} {_quoted('b/' + new)}\n"
            yield f"rename from {_quoted(old)}\nrename to {_quoted(new)}\n"
        if change.before != change.after:
            before, after = (re.findall(r"[^\n]*\n|[^\n]+", as_text(data)) for data in (change.before, change.after))
            for line in difflib.unified_diff(before, after, _header_name("a/" + old), _header_name("b/" + new)):
                yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"


def _header_name(path: str) -> str:
    """Writes a path for a diff's header, where a tab marks the end of a name that has spaces."""
    return _quoted(path) + ("\t" if " " in path else "")


def _quoted(path: str) -> str:
    """A path as git writes it: in C's quotes, if it has a character that would end or escape it."""
    escaped = _NEEDS_QUOTES.sub(lambda found: f"\\{ord(found[0]):03o}", path)
    return path if escaped == path else f'"{escaped}"'
