"""The folders of this machine under which libraries are looked for. Only the user can name one outside the root."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.workspace.settings import Section

Mounts = dict[str, str]
"""The location of each mount of `facts.library_paths`. That of a variable or a setting which is not set is empty."""


def all_mounts() -> list[str]:
    """Returns the name of every mount that any language has."""
    from callsite.facts.library_paths import SETTING, TREE, VARIABLE
    from callsite.languages import catalogue

    names = [TREE]
    for conventions in catalogue.declarations():
        if conventions.library_variables:
            names += [SETTING + conventions.family, *(VARIABLE + name for name in conventions.library_variables)]
    return list(dict.fromkeys(names))


def locate_mounts(names: Iterable[str], root: str, user_settings: Section) -> Mounts:
    """Says where these mounts are now, by the process's environment and the user's own settings."""
    section = user_settings.table("libraries").only("enabled", "roots")
    if not section.flag("enabled", True):
        return dict.fromkeys(names, "")
    roots = section.table("roots")
    own = next((roots.table(key) for key in roots if _absolute(key) == os.path.realpath(root)), None)
    mounts = {}
    for name in names:
        if name.startswith("/$"):
            mounts[name] = _absolute(os.environ.get(name[2:], ""))
        elif name.startswith("/@"):
            written = own.text(name[2:], "") if own else ""
            mounts[name] = _absolute(written)
            if own and written and not mounts[name]:
                raise own.invalid(name[2:], "must be an absolute path")
        else:
            mounts[name] = os.path.realpath(root)
    return mounts


def _absolute(written: str) -> str:
    """A relative path would lead wherever the current folder's content says, so it names nothing."""
    location = os.path.expanduser(written)
    return os.path.realpath(location) if os.path.isabs(location) and "\0" not in location else ""
