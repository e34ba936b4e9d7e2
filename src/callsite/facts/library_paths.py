"""How the files of installed libraries are named.

A library path starts with `/`, which no path of the project does. Its first part is a *mount*, which stands for a
folder of the machine: `/tree/web/node_modules/react/index.d.ts`, or
`/$VIRTUAL_ENV/lib/python3.12/site-packages/six.py`.
"""

from __future__ import annotations

TREE = "/tree"
"""The mount of the project's root."""
VARIABLE, SETTING = "/$", "/@"
"""What precedes the name of an environment variable, and of a family in the user's settings, in the name of a mount."""


def is_library_path(path: str) -> bool:
    return path.startswith("/")


def in_tree(path: str) -> str:
    """Returns the library path of a place in the project. A library path is returned as it is."""
    if is_library_path(path):
        return path
    return f"{TREE}/{path}" if path else TREE


def mount_of(path: str) -> str:
    return "/" + path[1:].partition("/")[0]
