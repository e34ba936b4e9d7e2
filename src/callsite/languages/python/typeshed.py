"""Where typeshed declares a module of Python's standard library.

Its files come with the `typeshed-client` package, which is never imported. They are part of callsite's build, so what
is found here is no question to the machine, and is remembered.
"""

from __future__ import annotations

import os
import re
from functools import cache
from importlib.util import find_spec

from callsite.facts.library_paths import BUNDLED

MOUNT = BUNDLED + "python"
Version = tuple[int, ...]


@cache
def folder() -> str:
    spec = find_spec("typeshed_client")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("callsite needs the package typeshed-client: install it with pip")
    return os.path.realpath(os.path.join(os.path.dirname(spec.origin), "typeshed"))


@cache
def module_path(dotted: str, version: Version | None) -> str | None:
    """Returns the library path of a module's stub, if that version of Python has the module. None is any version."""
    parts = dotted.split(".")
    names = (".".join(parts[:length]) for length in range(len(parts), 0, -1))
    lifetime = next(filter(None, map(_lifetimes().get, names)), None)
    if lifetime is None or not all(part.isidentifier() for part in parts):
        return None
    first, last = lifetime
    if version is not None and not first <= version <= (last or version):
        return None
    stem = "/".join(parts)
    return next((f"{MOUNT}/{file}" for file in (f"{stem}/__init__.pyi", f"{stem}.pyi") if _is_file(file)), None)


@cache
def public_name(module: str, name: str) -> str:
    """Returns the dotted name by which users know a definition: `io.BytesIO`, and not `_io.BytesIO`."""
    package, _, last = module.rpartition(".")
    facade = package or module.removeprefix("_")
    path = module_path(facade, None) if facade != module else None
    if path is not None:
        top = re.escape(name.partition(".")[0])
        source = rf"from (?:\.{last}|{re.escape(module)}) import (?:\*|(?:\([^)]*|.*)\b{top} as {top}\b)"
        if re.search(source, _text(path)):
            return f"{facade}.{name}"
    return f"{module}.{name}"


@cache
def _text(path: str) -> str:
    with open(folder() + path.removeprefix(MOUNT), encoding="utf-8") as stub:
        return stub.read()


def _is_file(path: str) -> bool:
    """A listing decides, since a disk that ignores case would find `queue.pyi` as `Queue.pyi`."""
    above, _, name = path.rpartition("/")
    return name in _names_in(above)


@cache
def _names_in(path: str) -> frozenset[str]:
    above, _, name = path.rpartition("/")
    is_there = not path or name in _names_in(above)
    return frozenset(os.listdir(os.path.join(folder(), path)) if is_there else ())


@cache
def _lifetimes() -> dict[str, tuple[Version, Version]]:
    """Returns the first and the last version that has each module. The last is empty while the module lasts."""
    lifetimes = {}
    with open(os.path.join(folder(), "VERSIONS"), encoding="utf-8") as lines:
        for line in lines:
            module, _, versions = line.partition("#")[0].partition(":")
            if versions:
                first, _, last = versions.partition(";")[0].strip().partition("-")
                lifetimes[module] = _version(first), _version(last)
    return lifetimes


def _version(text: str) -> Version:
    return tuple(map(int, text.split("."))) if text else ()
