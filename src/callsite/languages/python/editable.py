"""Which packages of an environment are editable installs, by what installers record. No path in it is followed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from callsite.facts.locating import LibraryReader


def editable_packages(root: str, libraries: LibraryReader) -> Iterator[str]:
    """Yields their import names. Where the installer did not list them, the distribution's name stands for them."""
    for entry in libraries.names_in(root):
        if entry.endswith(".egg-link"):
            yield _import_name(entry.removesuffix(".egg-link"))
        elif entry.endswith(".dist-info") and _is_editable(libraries.text(f"{root}/{entry}/direct_url.json")):
            listed = (libraries.text(f"{root}/{entry}/top_level.txt") or "").split()
            yield from listed or [_import_name(entry.partition("-")[0])]


def _is_editable(direct_url: str | None) -> bool:
    try:
        return json.loads(direct_url or "{}")["dir_info"]["editable"] is True
    except (ValueError, LookupError, TypeError, RecursionError):
        return False


def _import_name(distribution: str) -> str:
    return re.sub(r"[-_.]+", "_", distribution).lower()
