"""An application's layers: the folders that have a configuration file, and what that says of their layout."""

from __future__ import annotations

import re
from typing import NamedTuple

from callsite.facts.expressions import NOTHING, Call, Want
from callsite.languages.folders import join
from callsite.models import es_modules
from callsite.models.script_literals import Source, remembered
from callsite.resolve import modules
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Values

CONFIGS = tuple(f"{tool}.config.{suffix}" for tool in ("nuxt", "nitro") for suffix in ("ts", "js", "mjs"))
_IN_APP = ("app.vue", "pages", "components", "composables", "layouts", "middleware", "plugins", "utils")
_ALIAS = re.compile(r"(?P<root>~~|@@)/|[~@]/")


class Layer(NamedTuple):
    root: str
    source: str
    """The folder of the pages, the components and the composables."""
    servers: tuple[str, ...]
    """The folders in which the server's code may be."""
    config: Source

    def folder(self, written: str) -> str:
        """Returns the path of a folder that the configuration names."""
        alias = _ALIAS.match(written)
        return join(self.root if alias and alias["root"] else self.source, written[alias.end() if alias else 0 :])


def inside(path: str, folder: str) -> str | None:
    """Returns the rest of a path that lies in a folder."""
    return path if not folder else path[len(folder) + 1 :] if path.startswith(f"{folder}/") else None


def exported(w: World, unit: Unit | None, name: str, want: int = Want.VALUE) -> Values:
    return () if unit is None else modules.in_file(w, unit, name, want, False)


def default_exports(w: World, unit: Unit) -> list[Symbol]:
    return es_modules.exported(w, unit, es_modules.DEFAULT)


def layer_of(w: World, unit: Unit) -> Layer | None:
    """Returns the innermost layer around a file, or None if the file is in no Nuxt application."""
    configs = w.memo.get("nuxt configs", _configs, w)
    around = (path for path in configs if inside(unit.path, path.rpartition("/")[0]) is not None)
    return next((layer for path in around if (layer := _configured_by(w, path)) is not None), None)


def _configs(w: World) -> tuple[str, ...]:
    """Returns the configuration files, the deepest first. Most repositories have none, and pay only for this."""
    return tuple(sorted((path for name in CONFIGS for path in w.named(name)), key=lambda path: -path.count("/")))


def _configured_by(w: World, path: str) -> Layer | None:
    unit = w.unit(path)
    return None if unit is None else remembered(w, ("nuxt layer", path), lambda: _layer(w, unit))


def _layer(w: World, unit: Unit) -> Layer:
    root, config = unit.folder, Source(w, unit, NOTHING)
    for symbol in default_exports(w, unit):
        made = Source(w, symbol.unit, symbol.definition.value or NOTHING)
        config = made.argument(0) if type(made.expr) is Call else made
    written = config.entry("srcDir").text()
    has_app = any(w.is_folder(path := join(root, "app", name)) or w.is_file(path) for name in _IN_APP)
    source = join(root, written if written is not None else "app" if has_app else "")
    if unit.path.rpartition("/")[2].startswith("nitro"):
        return Layer(root, source, (source,), config)
    server = config.entry("serverDir").text()
    servers = (join(root, server),) if server else tuple(dict.fromkeys((join(root, "server"), join(source, "server"))))
    return Layer(root, source, servers, config)


def layers_with(w: World, own: Layer) -> list[Layer]:
    """Returns a layer and the others that an application may have with it, those that take precedence first."""
    paths = [path for name in CONFIGS[:3] for path in w.named(name)]
    known = {layer.root: layer for path in paths if (layer := _configured_by(w, path)) is not None}
    extended = {root: _extended(layer, list(known)) for root, layer in known.items()}
    found = [*(root for root in known if own.root in extended[root]), own.root]
    for root in found:
        found += [each for each in extended.get(root, ()) if each not in found]
    return [known.get(root, own) for root in found]


def _extended(layer: Layer, roots: list[str]) -> list[str]:
    listed = [join(layer.root, each) for each in layer.config.entry("extends").texts() if each.startswith(".")]
    return [root for root in roots if root in listed or root.rpartition("/")[0] == join(layer.root, "layers")]


def files_in(w: World, folder: str) -> list[str]:
    """Returns the paths of the files in a folder and below it, from that folder."""
    paths = w.named(folder.rpartition("/")[2] + "/")
    return [rest for path in paths if (rest := inside(path, folder)) is not None]
