"""What tells this extractor from every other, so that an index is rebuilt when the code or a grammar changes."""

from __future__ import annotations

import os
import sys
from zlib import crc32

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
WRITE_NO_ROWS = {"admin", "backends", "edits", "formats", "queries", "refactor", "shells", "text"}
"""The packages that no sync and no stratum imports. A test holds them to that."""
_known: list[str] = []


def extractor_version() -> str:
    """Returns a digest of callsite's code and grammars, without reading any file's content.

    It is computed once, since a process goes on with the code that it has loaded.
    """
    if not _known:
        marks = [sys.version, *sorted(_code_stamps(_PACKAGE, WRITE_NO_ROWS)), *sorted(_parser_releases())]
        _known.append(f"{crc32(os.fsencode(' '.join(marks))):08x}")
    return _known[0]


def _code_stamps(folder: str, left_out: set[str]) -> list[str]:
    stamps = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name == "__pycache__" or entry.name in left_out:
                continue
            if entry.is_dir():
                stamps += _code_stamps(entry.path, set())
            else:
                status = entry.stat(follow_symlinks=False)
                stamps.append(f"{entry.name} {status.st_size} {status.st_mtime_ns}")
    return stamps


def _parser_releases() -> set[str]:
    """The names of the `.dist-info` folders of the parsers and of the bundled libraries, which hold their versions."""
    names: set[str] = set()
    for folder in sys.path:
        try:
            names.update(os.listdir(folder) if folder else ())
        except OSError:
            continue
    return {
        name for name in names if name.startswith(("tree_sitter", "chardet", "typeshed")) and name.endswith("-info")
    }
