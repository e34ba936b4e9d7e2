"""Where the user's Go keeps its standard library and its module cache, found as `go env` would, without running it.

Every question asks this, so it imports nothing heavy.
"""

from __future__ import annotations

import os
import sys

GOROOT, MODULE_CACHE = "go", "go-modules"
"""The names of the two places, in the user's settings and in their mounts."""


def find_goroot(tree: str) -> str:
    return _variable("GOROOT") or _goroot_on_path(tree)


def find_module_cache() -> str:
    gopath = _variable("GOPATH") or os.path.join(os.path.expanduser("~"), "go")
    first = gopath.split(os.pathsep)[0]
    return _variable("GOMODCACHE") or (first and os.path.join(first, "pkg", "mod"))


def _variable(name: str) -> str:
    """Returns a variable of the environment, or else what `go env -w` has stored for it."""
    if value := os.environ.get(name):
        return value
    location = os.environ.get("GOENV") or os.path.join(_configuration_folder(), "go", "env")
    if not os.path.isabs(location) or not os.path.isfile(location):
        return ""
    try:
        with open(location, encoding="utf-8-sig", errors="surrogateescape") as file:
            values = [line.partition("=")[2].strip() for line in file if line.startswith(f"{name}=")]
    except OSError:
        return ""
    return values[-1] if values else ""


def _configuration_folder() -> str:
    if os.name == "nt":
        return os.environ.get("APPDATA", "")
    if sys.platform == "darwin":
        return os.path.expanduser("~/Library/Application Support")
    return os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")


def _goroot_on_path(tree: str) -> str:
    """The first `go` on the path is `GOROOT/bin/go` once links are followed, unless it is a version manager's shim.

    A `go` in the tree is passed over, since the repository says where it links to.
    """
    inside_tree = os.path.join(os.path.realpath(tree), "")
    for folder in filter(os.path.isabs, os.environ.get("PATH", "").split(os.pathsep)):
        program = os.path.join(folder, "go.exe" if os.name == "nt" else "go")
        if os.path.isfile(program) and not _passes_through(folder, inside_tree):
            goroot = os.path.dirname(os.path.dirname(os.path.realpath(program)))
            return goroot if os.path.isdir(os.path.join(goroot, "src", "builtin")) else ""
    return ""


def _passes_through(folder: str, tree: str) -> bool:
    """Whether a folder, or one above it as it is written, is in the tree."""
    while not os.path.join(os.path.realpath(folder), "").startswith(tree):
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return False
    return True
