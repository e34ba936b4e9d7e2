"""The packages that a repository's manifests offer to others."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from callsite.graph.reads import Reads
from callsite.languages.catalogue import declarations

_NOT_SHIPPED = frozenset({"docs", "doc", "examples", "example", "benchmarks", "scripts", "tools", "vendor", "testdata"})


class Package(NamedTuple):
    """`name` is what an import of it starts with, and `folder` one from which its own code would find it."""

    family: str
    name: str
    folder: str


def packages_of(reads: Reads) -> Iterator[Package]:
    def sources(folder: str) -> list[str]:
        return [file.path for file in reads.files(folder) if not file.is_test and _is_shipped(file.path)]

    readers = {name: conventions for conventions in declarations() for name in conventions.package_manifests}
    for manifest in sorted(reads.objects_named(list(readers)), key=lambda node: node.path):
        if manifest.is_place and not manifest.is_test and _is_shipped(manifest.path):
            conventions, text = readers[manifest.name], "\n".join(reads.lines(manifest.path) or ())
            for package in conventions.offered_packages(manifest.path, text, sources):
                yield Package(conventions.family, package.name, package.folder)


def _is_shipped(path: str) -> bool:
    return _NOT_SHIPPED.isdisjoint(path.split("/"))
