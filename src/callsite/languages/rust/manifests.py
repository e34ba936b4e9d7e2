"""Reads `Cargo.toml`."""

from __future__ import annotations

import tomllib
from functools import lru_cache
from typing import Any

_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies")

Table = dict[str, Any]


@lru_cache(maxsize=1024)
def read_manifest(text: str) -> Table:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}


def table(found: Table, *keys: str) -> Table:
    """A nested table, which is empty if it is missing or is something else."""
    for key in keys:
        inner = found.get(key)
        found = inner if isinstance(inner, dict) else {}
    return found


def dependencies(manifest: Table) -> dict[str, Table]:
    targets = table(manifest, "target")
    holders = [manifest, *(table(targets, target) for target in targets)]
    tables = [table(holder, name) for holder in holders for name in _DEPENDENCY_TABLES]
    return {key: table(listed, key) for listed in tables for key in listed}


def library_name(manifest: Table) -> str:
    return str(table(manifest, "lib").get("name") or table(manifest, "package").get("name")).replace("-", "_")


def package_name(text: str) -> str | None:
    name = table(read_manifest(text), "package").get("name")
    return name if isinstance(name, str) else None
