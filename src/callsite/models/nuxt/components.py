"""The components that templates use with no import. Each is named after its folders and its file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from callsite.facts.expressions import NOTHING
from callsite.languages.folders import join
from callsite.models.nuxt.layers import Layer, exported, files_in, inside, layers_with
from callsite.models.nuxt.names import SCRIPT
from callsite.models.script_literals import Source, remembered
from callsite.resolve.units import World
from callsite.resolve.values import UNKNOWNS, Values, merge

_FILE = re.compile(rf"(?P<stem>[^.]*)(?:\.(?:client|server|global|island))*{SCRIPT}")
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")
_OWN_FOLDERS = ("components/islands", "components/global", "components/content", "components")


class _Folder(NamedTuple):
    path: str
    prefix: str = ""
    has_path_prefix: bool | None = True
    """None stands for a setting that is given, and so may be either."""


def component(w: World, layer: Layer, name: str) -> Values:
    known = remembered(w, ("nuxt components", layer.root), lambda: _by_name(w, layer)) or {}
    paths = known.get(name) or known.get(name.removeprefix("Lazy"), [])
    return merge([exported(w, w.unit(path), "default") or UNKNOWNS for path in paths])


def may_have_any_name(layer: Layer, path: str) -> bool:
    """Whether a file may be a component under a name that no template spells, or that is not known."""
    rest = inside(path, join(layer.source, "components"))
    if rest is None:
        return False
    is_global = rest.startswith(("global/", "content/", "islands/")) or ".global." in rest
    settings = [layer.config.entry("components"), *_settings(layer)]
    is_unknown = any(_path_of(each) is None for each in _settings(layer))
    return is_global or is_unknown or any(not each.entry("global").is_null for each in settings)


def _settings(layer: Layer) -> list[Source]:
    given = layer.config.entry("components")
    listed = given if given.entry("dirs").is_null else given.entry("dirs")
    return [each for each in listed.items() if not each.is_unknown]


def _path_of(setting: Source) -> str | None:
    return setting.text() or setting.entry("path").text()


def _folders(layer: Layer) -> Iterator[_Folder]:
    for setting in _settings(layer):
        if (path := _path_of(setting)) is not None:
            has_path_prefix = True if setting.entry("pathPrefix").expr == NOTHING else None
            yield _Folder(layer.folder(path), setting.entry("prefix").text() or "", has_path_prefix)
    yield from (_Folder(join(layer.source, each)) for each in _OWN_FOLDERS)


def _by_name(w: World, own: Layer) -> dict[str, list[str]]:
    """A name has several files where there is one for the client and one for the server."""
    found: dict[str, list[str]] = {}
    for layer in layers_with(w, own):
        in_layer: dict[str, dict[str, None]] = {}
        for folder in _folders(layer):
            for rest in files_in(w, folder.path):
                for name in _names(folder, rest):
                    in_layer.setdefault(name, {})[join(folder.path, rest)] = None
        found = {name: list(paths) for name, paths in in_layer.items()} | found
    return found


def _names(folder: _Folder, rest: str) -> Iterator[str]:
    above, _, file_name = rest.rpartition("/")
    if (file := _FILE.fullmatch(file_name)) is not None:
        is_index = file["stem"].lower() == "index"
        yield _joined(f"{folder.prefix}/{above}", "" if is_index else file["stem"])
        if folder.has_path_prefix is None:
            yield _joined(folder.prefix, above.rpartition("/")[2] if is_index else file["stem"])


def _joined(prefix: str, stem: str) -> str:
    """Returns the words of both in Pascal case. Those that end the prefix and start the stem are written once."""
    before, own = ([word[0].upper() + word[1:] for word in _WORD.findall(text)] for text in (prefix, stem))
    kept = next(at for at in range(len(before) + 1) if before[at:] == own[: len(before) - at])
    return "".join([*before[:kept], *own])
