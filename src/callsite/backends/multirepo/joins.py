"""Joins the outside names of each repository to the objects that another one exports under them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from sqlite3 import Connection
from typing import NamedTuple

from callsite.backends.multirepo.packages import Offers, Package, packages_holding
from callsite.graph.nodes import BASE_RELATIONS, Edge, Node
from callsite.graph.sqlite_reads import SqliteReads
from callsite.schema.keys import SYMBOL_PREFIX, object_id

Targets = Callable[[str, str, str, str], list[int]]
"""See `resolve.exports.Exports.targets`."""


class Member:
    """One repository of a workspace."""

    def __init__(
        self, name: str, reads: SqliteReads, exports: Callable[[], Targets], tables_of: Callable[[str], Connection]
    ) -> None:
        self.name = name
        self.reads = reads
        self.tables_of = tables_of
        self._exports = exports

    @cached_property
    def targets(self) -> Targets:
        return self._exports()


class Located(NamedTuple):
    member: Member
    node: Node


class Joins:
    """An outside name is either as the importer wrote it, or is the key of the symbol that inference has led to."""

    def __init__(self, members: Sequence[Member], offers: Offers, warn: Callable[[str], None]) -> None:
        self._members = {member.name: member for member in members}
        self._providers = {key: (self._members[name], package) for key, (name, package) in offers.providers.items()}
        self._contested = dict(offers.contested)
        self._warn = warn
        self._resolved: dict[str, list[Located]] = {}
        self._samples: dict[tuple[Member, Package], str] = {}
        self._users: dict[Member, dict[int, list[Located]]] = {}
        self._overrides: dict[Member, list[tuple[Edge, Located]]] = {}

    def targets(self, user: Member, outside: Node) -> list[Located]:
        """What an outside name is in the workspace. Nothing, if it stays outside."""
        return self._named(user, outside.family or "", outside.qualified_name)

    def users(self, provider: Member) -> dict[int, list[Located]]:
        """Maps the id of each object of a repository to the other repositories' outside names for it."""
        if provider not in self._users:
            found = self._users[provider] = {}
            packages = [package for member, package in self._providers.values() if member is provider]
            starts = {(one.family, start) for one in packages for start in (one.name, SYMBOL_PREFIX + provider.name)}
            for user in self._members.values():
                for outside in user.reads.outside_within(starts):
                    for target in self.targets(user, outside):
                        if target.member is provider:
                            found.setdefault(target.node.id, []).append(Located(user, outside))
        return self._users[provider]

    def overrides(self, user: Member) -> list[tuple[Edge, Located]]:
        """The methods of a repository that override one of another, which it could not know by itself."""
        if user not in self._overrides:
            self._overrides[user] = list(self._find_overrides(user))
        return self._overrides[user]

    def _find_overrides(self, user: Member) -> Iterator[tuple[Edge, Located]]:
        reads = user.reads
        bases = {node.id: node for node in reads.outside_within(list(self._providers))}
        for first in reads.relations_to(bases, BASE_RELATIONS):
            base, level, seen = bases[first.target], {first.source}, set()
            while level:
                seen |= level
                members = reads.children(level) + reads.members_elsewhere(level)
                methods = [node for node in members if node.symbol_kind in ("method", "property")]
                known = {edge.source for edge in reads.relations_from([node.id for node in methods], ["overrides"])}
                for method in (node for node in methods if node.id not in known and not node.is_constructor):
                    for target in self._named(user, base.family or "", f"{base.qualified_name}.{method.name}"):
                        site = method.name, method.path, method.line, method.column
                        yield Edge("overrides", method.id, 0, *site, "exact", "import_resolved"), target
                level = {edge.source for edge in reads.relations_to(level, BASE_RELATIONS)} - seen

    def _named(self, user: Member, family: str, dotted: str) -> list[Located]:
        if dotted.startswith(SYMBOL_PREFIX):
            return self._with_key(dotted)
        for key in packages_holding(family, dotted):
            if names := self._contested.pop(key, None):
                self._warn(f"{' and '.join(names)} each offer the package {key[1]}, so its users are joined to neither")
            if key in self._providers and self._providers[key][0] is not user:
                if (full := f"{family}:{dotted}") not in self._resolved:
                    self._resolved[full] = self._resolve(*self._providers[key], dotted)
                return self._resolved[full]
        return []

    def _with_key(self, key: str) -> list[Located]:
        name, _, rest = key.removeprefix(SYMBOL_PREFIX).partition("/")
        provider = self._members.get(name)
        node = provider.reads.object(object_id(SYMBOL_PREFIX + rest)) if provider else None
        return [Located(provider, node)] if provider and node else []

    def _resolve(self, provider: Member, package: Package, dotted: str) -> list[Located]:
        if (provider, package) not in self._samples:
            files = (file for file in provider.reads.files(package.folder) if file.family == package.family)
            readable = {file.path for file in files} - {path for path, _ in provider.reads.unread()}
            self._samples[provider, package] = min(readable, default="")
        ids = provider.targets(dotted, package.name, package.folder, self._samples[provider, package])
        return [Located(provider, node) for node in provider.reads.objects(ids).values()]
