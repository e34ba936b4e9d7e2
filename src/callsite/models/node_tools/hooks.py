"""Marks the exports of the files that tools load."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from callsite.models.es_modules import DEFAULT, exported, use_exports, use_own
from callsite.models.node_tools.files import LOADED_FILES, path_pattern
from callsite.models.npm_packages import dependencies, package_folder
from callsite.resolve.hooks import Hooks

if TYPE_CHECKING:
    from callsite.resolve.model_rows import ModelRows


class ToolHooks(Hooks):
    def add_file(self, rows: ModelRows) -> None:
        w, unit = rows.w, rows.unit
        what = next((what for end, what in LOADED_FILES.items() if re.fullmatch(path_pattern(end), unit.path)), None)
        if what is None:
            _add_email_template(rows)
            return
        # Applications name their own modules `app.config.ts` too, but keep those among their sources.
        is_among_sources = ".conf" in posixpath.basename(unit.path) and "src" in unit.folder.split("/")
        is_own_module = is_among_sources and package_folder(w, unit.folder) != unit.folder
        names = [DEFAULT] if is_own_module else w.member_names(unit.symbol(0))
        use_exports(rows, unit, [name for name in names if name.isidentifier()], f"is an export of {what}")


def _add_email_template(rows: ModelRows) -> None:
    """React Email passes over the folders whose names start with an underscore."""
    w, unit = rows.w, rows.unit
    package = package_folder(w, unit.folder)
    if package is None or "react-email" not in dependencies(w, package) or "/_" in unit.folder.rpartition("emails")[2]:
        return
    use_exports(rows, unit, [DEFAULT], "is a template that React Email renders")
    previews = {each for template in exported(w, unit, DEFAULT) for each in w.own_members(template, "PreviewProps")}
    use_own(rows, previews, "is read by React Email for its preview")
