"""The files whose exports Nuxt uses because of where they are, and the strings that name such files."""

from __future__ import annotations

import re

from callsite.facts.files import Site
from callsite.languages.folders import join
from callsite.languages.typescript.spellings import kebab_case
from callsite.models.nuxt import components
from callsite.models.nuxt.auto_imports import default_name
from callsite.models.nuxt.layers import Layer, default_exports, files_in, inside, layers_with
from callsite.models.nuxt.names import SCRIPT
from callsite.models.script_literals import Source
from callsite.resolve.model_rows import ModelRows

_IN_SOURCE = {
    r"app|error": "is a root component of a Nuxt application",
    r"layouts/.*": "is a Nuxt layout",
    r"middleware/.*": "is a Nuxt route middleware",
    r"plugins/(?:[^/]*|[^/]*/index)": "is a Nuxt plugin",
    r"(?:app/)?router\.options|app\.config": "configures Nuxt",
}
_IN_ROOT = {
    r"modules/(?:[^/]*|[^/]*/index)": "is a Nuxt module",
    r"(?:.*/)?[\w-]+\.config": "configures Nuxt or a tool",
}
_IN_SERVER = {r"(?:middleware|plugins|tasks)/.*": "is loaded by Nuxt's server"}
_SUFFIX = re.compile(f"{SCRIPT}$")


def add_file(rows: ModelRows, layer: Layer) -> None:
    unit, reason = rows.unit, _reason(layer, rows.unit.path)
    for symbol in default_exports(rows.w, unit):
        placement = next((each for each in rows.body.placements if unit.symbol(each.definition) is symbol), None)
        if placement is None:
            continue
        if reason is not None:
            rows.used_by_convention(symbol, placement, reason, by_name=False)
        elif symbol.name == default_name(unit.path) and re.search("(?:^|/)(?:composables|utils)/", unit.path):
            rows.used_by_convention(symbol, placement, "is imported by Nuxt under the name of its file")


def _reason(layer: Layer, path: str) -> str | None:
    if components.may_have_any_name(layer, path):
        return "is a component that Nuxt may look up by a name in data"
    stem = _SUFFIX.sub("", path)
    places = [(layer.source, _IN_SOURCE), (layer.root, _IN_ROOT), *((each, _IN_SERVER) for each in layer.servers)]
    for folder, reasons in places:
        for pattern, reason in reasons.items():
            if re.fullmatch(pattern, inside(stem, folder) or ""):
                return reason
    return None


def add_page_meta(rows: ModelRows, own: Layer, site: Site, meta: Source) -> None:
    """Showing a page runs the middleware and the layout that it names."""
    for key, kind in (("middleware", "middleware"), ("layout", "layouts")):
        names = {kebab_case(name) for name in meta.entry(key).texts()}
        for layer in layers_with(rows.w, own) if names else ():
            folder = join(layer.source, kind)
            for rest in files_in(rows.w, folder):
                name = kebab_case(_SUFFIX.sub("", rest).removesuffix("/index").replace("/", "-")).replace("--", "-")
                if name in names and (unit := rows.w.unit(join(folder, rest))) is not None:
                    for symbol in default_exports(rows.w, unit):
                        rows.runs(site, symbol)
