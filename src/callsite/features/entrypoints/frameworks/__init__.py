"""One module for each family of languages, named for it, that lists its `FRAMEWORKS`."""

from __future__ import annotations

from callsite.features.entrypoints.frameworks import csharp, go, javascript, jvm, python, rust
from callsite.features.entrypoints.patterns import Framework

_BY_FAMILY: dict[str, tuple[Framework, ...]] = {
    "csharp": csharp.FRAMEWORKS,
    "go": go.FRAMEWORKS,
    "javascript": javascript.FRAMEWORKS,
    "jvm": jvm.FRAMEWORKS,
    "python": python.FRAMEWORKS,
    "rust": rust.FRAMEWORKS,
}


def frameworks_of(family: str) -> tuple[Framework, ...]:
    return _BY_FAMILY.get(family, ())
