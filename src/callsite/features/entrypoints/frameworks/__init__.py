"""One module for each family of languages, named for it, that lists its `FRAMEWORKS`."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec

from callsite.features.entrypoints.patterns import Framework


def frameworks_of(family: str) -> tuple[Framework, ...]:
    module = f"{__name__}.{family}"
    return import_module(module).FRAMEWORKS if find_spec(module) else ()
