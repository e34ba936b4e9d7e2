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
PLACE = "/&"
"""What precedes, in the name of a mount, one of a language's `library_places`."""
WORKSPACE = "/workspace"
"""The mount of a workspace's other repositories. The next part of a path is a repository's name."""
NAMED, PUBLISHERS = "named", "publishers"
"""The searches of a repository, which are those of `facts.locating.Reader`."""
BUNDLED = "/+"
"""What precedes a family in the mount of its standard library, where that comes with callsite."""


def is_bundled(path: str) -> bool:
    """Whether a library path is part of callsite's build, so that it cannot change while an index lasts."""
    return path.startswith(BUNDLED)


def is_library_path(path: str) -> bool:
    return path.startswith("/")


def in_tree(path: str) -> str:
    """Returns the library path of a place in the project. A library path is returned as it is."""
    if is_library_path(path):
        return path
    return f"{TREE}/{path}" if path else TREE


def mount_of(path: str) -> str:
    return "/" + path[1:].partition("/")[0]


def is_in_workspace(path: str) -> bool:
    """Whether a library path is another repository's, or is their mount."""
    return path == WORKSPACE or path.startswith(f"{WORKSPACE}/")


def in_repository(repository: str, path: str) -> str:
    """Returns the library path of a place in a repository of the workspace."""
    return f"{WORKSPACE}/{repository}/{path}" if path else f"{WORKSPACE}/{repository}"


def search_in(repository: str, search: str, subject: str) -> str:
    """Returns the path of a folder that does not exist, and whose names are what a search of a repository finds."""
    return in_repository(f"{repository}#{search}", subject)


def split_repository(path: str) -> tuple[str, str]:
    """Returns the name of the repository that holds a library path, and the path from that repository's root."""
    repository, _, inner = path[len(WORKSPACE) + 1 :].partition("/")
    return repository, inner
