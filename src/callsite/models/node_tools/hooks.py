"""Marks the exports of the files that tools load."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from callsite.models.es_modules import DEFAULT, use_exports
from callsite.models.node_tools.files import LOADED_FILES, path_pattern
from callsite.models.npm_packages import package_folder
from callsite.resolve.hooks import Hooks

if TYPE_CHECKING:
    from callsite.resolve.model_rows import ModelRows


class ToolHooks(Hooks):
    def add_file(self, rows: ModelRows) -> None:
        w, unit = rows.w, rows.unit
        what = next(what for end, what in LOADED_FILES.items() if re.fullmatch(path_pattern(end), unit.path))
        # Applications name their own modules `app.config.ts` too, but keep those among their sources.
        is_among_sources = ".conf" in posixpath.basename(unit.path) and "src" in unit.folder.split("/")
        is_own_module = is_among_sources and package_folder(w, unit.folder) != unit.folder
        names = [DEFAULT] if is_own_module else w.member_names(unit.symbol(0))
        use_exports(rows, unit, [name for name in names if name.isidentifier()], f"is an export of {what}")
