"""The packages that a repository's manifests offer to others."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from callsite.graph.reads import Reads
from callsite.graph.sqlite_reads import SqliteReads
from callsite.languages.catalogue import declarations

_NOT_SHIPPED = frozenset({"docs", "doc", "examples", "example", "benchmarks", "scripts", "tools", "vendor", "testdata"})


class Package(NamedTuple):
    """`name` is what an import of it starts with, and `folder` one from which its own code would find it."""

    family: str
    name: str
    folder: str


class Offers:
    """Who offers each package. One that several repositories offer has no provider: we cannot tell which is used."""

    def __init__(self, repositories: Mapping[str, Reads]) -> None:
        offers: dict[tuple[str, str], dict[str, Package]] = {}
        for name, reads in repositories.items():
            for package in _packages_of(reads):
                offers.setdefault(package[:2], {}).setdefault(name, package)
        self.providers = {key: next(iter(found.items())) for key, found in offers.items() if len(found) == 1}
        """The name of the repository, and what it offers, by the family and the name of the package."""
        self.contested = {key: list(found) for key, found in offers.items() if len(found) > 1}

    def imported_by(self, reads: Reads) -> set[str]:
        """The repositories whose packages a repository's outside names start with."""
        assert isinstance(reads, SqliteReads)
        names = reads.outside_within(list(self.providers)) if self.providers else []
        keys = {key for node in names for key in packages_holding(node.family or "", node.qualified_name)}
        return {self.providers[key][0] for key in keys & self.providers.keys()}


def packages_holding(family: str, dotted: str) -> list[tuple[str, str]]:
    """The keys of the packages that an outside name may belong to, the longest first."""
    ends = [len(dotted), *(at for at in reversed(range(len(dotted))) if dotted[at] in "./")]
    return [(family, dotted[:end]) for end in ends]


def _packages_of(reads: Reads) -> Iterator[Package]:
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
