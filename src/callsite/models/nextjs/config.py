"""The settings in `next.config.js` that decide which files are routes, and at which paths."""

from __future__ import annotations

import posixpath
from typing import NamedTuple

from callsite.models.npm_packages import dependencies
from callsite.models.script_literals import configured, remembered
from callsite.resolve.units import World

_FILES = ("next.config.js", "next.config.mjs", "next.config.ts", "next.config.mts", "next.config.cjs")


class Config(NamedTuple):
    base_path: str = ""
    """It is also empty where only a deployment sets it."""
    page_extensions: tuple[str, ...] = ()
    """With none, they are not set or not all known, and any script counts."""

    def stem(self, file_name: str) -> str | None:
        """Returns a file's name without its extension, or None if Next.js passes over files of that extension."""
        if not self.page_extensions:
            return posixpath.splitext(file_name)[0]
        stems = [file_name.removesuffix(f".{each}") for each in self.page_extensions if file_name.endswith(f".{each}")]
        return min(stems, key=len, default=None)


def config_of(w: World, folder: str) -> Config | None:
    """Returns the settings of the Next.js project whose root is this folder, if there is one."""
    return remembered(w, ("nextjs config", folder), lambda: _read(w, folder))


def _read(w: World, folder: str) -> Config | None:
    for name in _FILES:
        if w.is_file(path := posixpath.join(folder, name)):
            if (unit := w.unit(path)) is None:
                return Config()
            listed = [each.text() for each in configured(w, unit, "pageExtensions").items() if not each.is_unknown]
            extensions = () if None in listed else tuple(filter(None, listed))
            return Config(configured(w, unit, "basePath").text() or "", extensions)
    return Config() if "next" in dependencies(w, folder) else None
