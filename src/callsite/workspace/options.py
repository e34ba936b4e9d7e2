"""The `[index]` section of the settings: which files count, where the index is, and how fresh it is kept."""

from __future__ import annotations

import os

from callsite.workspace.settings import Settings

CAPTURES = ("io",)
MAX_GLOBS = 1000


class IndexOptions:
    def __init__(self, settings: Settings) -> None:
        section = settings.section("index").only("include", "exclude", "sync", "location", "capture")
        self.include = section.texts("include")
        self.exclude = section.texts("exclude")
        for key, globs in (("include", self.include), ("exclude", self.exclude)):
            if len(globs) > MAX_GLOBS:
                raise section.invalid(key, f"may have {MAX_GLOBS} globs at most")
        self.captures = frozenset(section.texts("capture", choices=CAPTURES))
        self.in_tree = section.text("location", "tree", ("tree", "cache")) == "tree"

        self.interval: float
        """The seconds for which a query may trust the last sync."""
        if type(section.values.get("sync")) in (int, float):
            self.interval = section.number("sync", 0)
        else:
            self.interval = 0 if section.text("sync", "always", ("always", "manual")) == "always" else float("inf")

        own = settings.user.table("index").only("folder")
        self.folder = os.path.expanduser(os.environ.get("CALLSITE_INDEX_DIR") or own.text("folder", ""))
        """Where the user keeps all indexes. A repository cannot say, since it may name no path outside its root."""
