"""The folders of this machine under which libraries are looked for. Only the user can name one outside the root."""

from __future__ import annotations

import os

from callsite.facts.library_paths import PLACE, SETTING, TREE, VARIABLE, WORKSPACE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from callsite.workspace.settings import Section

Mounts = dict[str, str]
"""The location of each mount of `facts.library_paths`. That of a variable or a setting which is not set is empty.

`WORKSPACE` is no folder, and has the description that `workspace_mount` makes."""


def all_mounts() -> list[str]:
    """Returns the name of every mount that any language has."""
    from callsite.languages import catalogue

    names = [TREE, WORKSPACE]
    for conventions in catalogue.declarations():
        if conventions.library_variables:
            names += [SETTING + conventions.family, *(VARIABLE + name for name in conventions.library_variables)]
        names += [PLACE + name for name in conventions.library_places]
    return list(dict.fromkeys(names))


def workspace_mount(offers: Iterable[tuple[str, str, str]], indexes: Mapping[str, tuple[str, str]]) -> str:
    """Describes the repositories that one reads as libraries, in a text that changes whenever one of them is synced.

    An offer is a package's family, its name and the library path of its folder. `indexes` has each repository's index
    file and the mark of its last sync.
    """
    import json

    locations = {name: location for name, (location, _) in indexes.items()}
    marks = {name: mark for name, (_, mark) in indexes.items()}
    return json.dumps({"offers": sorted(offers), "indexes": locations, "marks": marks}, sort_keys=True)


def locate_mounts(names: Iterable[str], root: str, user_settings: Section, workspace: str = "") -> Mounts:
    """Says where these mounts are now, by the process's environment and the user's own settings."""
    section = user_settings.table("libraries").only("enabled", "roots")
    if not section.flag("enabled", True):
        return dict.fromkeys(names, "")
    roots = section.table("roots")
    own = next((roots.table(key) for key in roots if _absolute(key) == os.path.realpath(root)), None)
    return {name: workspace if name == WORKSPACE else _folder_of(name, root, own) for name in names}


def _folder_of(mount: str, root: str, own_settings: Section | None) -> str:
    if mount.startswith(VARIABLE):
        return _absolute(os.environ.get(mount.removeprefix(VARIABLE), ""))
    if mount.startswith(SETTING):
        return _chosen(mount.removeprefix(SETTING), own_settings)
    if mount.startswith(PLACE):
        place = mount.removeprefix(PLACE)
        return _chosen(place, own_settings) or _absolute(_found_place(place, root))
    return os.path.realpath(root)


def _chosen(key: str, own_settings: Section | None) -> str:
    """Returns the folder that the user's settings name for this root. It is empty if they name none."""
    if own_settings is None or not (written := own_settings.text(key, "")):
        return ""
    if not (location := _absolute(written)):
        raise own_settings.invalid(key, "must be an absolute path")
    return location


def _found_place(name: str, root: str) -> str:
    from callsite.languages.catalogue import conventions_of

    return conventions_of(name.partition("-")[0]).find_library_place(name, root)


def _absolute(written: str) -> str:
    """A relative path would lead wherever the current folder's content says, so it names nothing."""
    location = os.path.expanduser(written)
    return os.path.realpath(location) if os.path.isabs(location) and "\0" not in location else ""
