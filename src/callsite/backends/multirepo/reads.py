"""The reads of a workspace. Each repository is a folder of one graph, so every query runs across them unchanged."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from copy import copy
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from callsite.backends.multirepo.joins import Joins, Located, Member
from callsite.graph.nodes import BASE_RELATIONS, FILE_KINDS, REQUEST_RELATIONS, USE_RELATIONS, Edge, Node
from callsite.graph.reads import Reads
from callsite.schema.keys import object_id
from callsite.schema.vocabulary import UNDECIDED

if TYPE_CHECKING:
    from callsite.backends.multirepo.packages import Offers
    from callsite.features.requests.rows import StoredRoute
    from callsite.graph.reads import Filter, Kinds, Match

T = TypeVar("T")


class JoinedReads(Reads):
    """A name outside them all is one object for all. Any other id is its repository's own, mixed with that name."""

    def __init__(
        self, members: Sequence[Member], offers: Offers, warn: Callable[[str], None], close: Callable[[], None]
    ) -> None:
        super().__init__()
        self._members = {member.name: member for member in members}
        self._salts = {member: object_id(member.name) for member in members}
        self._joins = Joins(members, offers, warn)
        self._close = close
        self._homes: dict[int, Member | None] = {}
        """The repository of every id that was given out. An outside name has None, since all share it."""
        self._requests_by: dict[str, dict[object, list[Edge]]] = {}

    def close(self) -> None:
        self._close()

    def labelled(self, answer: T) -> T:
        rows: list[Any] = [answer]
        while rows:
            row = rows.pop()
            if isinstance(row, dict):
                rows += row.values()
                if isinstance(path := row.get("path"), str) and (name := path.partition("/")[0]) in self._members:
                    row["repository"] = name
            elif isinstance(row, list):
                rows += row
        return answer

    def repository_of(self, node: Node) -> str:
        return node.path.partition("/")[0]

    def prepare(self, *strata: str) -> None:
        for member in self._members.values():
            member.reads.prepare(*strata)

    def fetch_lines(self, path: str) -> Sequence[str] | None:
        return next((member.reads.lines(inner[0]) for member, inner in self._by_path([path])), None)

    def fetch_objects(self, ids: Collection[int]) -> list[Node]:
        return self._gathered((member, member.reads.objects(own).values()) for member, own in self._by_id(ids))

    def objects_named(self, names: Collection[str]) -> list[Node]:
        return self._gathered((member, member.reads.objects_named(names)) for member in self._members.values())

    def objects_of_kind(self, kind: str) -> list[Node]:
        return self._gathered((member, member.reads.objects_of_kind(kind)) for member in self._members.values())

    def objects_in(self, paths: Collection[str]) -> list[Node]:
        return self._gathered((member, member.reads.objects_in(inner)) for member, inner in self._by_path(paths))

    def children(self, ids: Collection[int]) -> list[Node]:
        return self._gathered((member, member.reads.children(own)) for member, own in self._by_id(ids))

    def members_elsewhere(self, ids: Collection[int]) -> list[Node]:
        return self._gathered((member, member.reads.members_elsewhere(own)) for member, own in self._by_id(ids))

    def children_owned_elsewhere(self, ids: Collection[int]) -> list[Node]:
        return self._gathered((member, member.reads.children_owned_elsewhere(own)) for member, own in self._by_id(ids))

    def files(self, folder: str) -> list[Node]:
        return self._gathered((member, member.reads.files(inner)) for member, inner in self._under(folder))

    def files_with(self, words: Collection[str]) -> list[Node]:
        return self._gathered((member, member.reads.files_with(words)) for member in self._members.values())

    def locals_in(self, path: str) -> dict[str, list[tuple[int, int]]] | None:
        return next((member.reads.locals_in(inner[0]) for member, inner in self._by_path([path])), None)

    def names(self) -> list[str]:
        return list({name for member in self._members.values() for name in member.reads.names()})

    def relations_from(self, ids: Collection[int], kinds: Kinds) -> list[Edge]:
        found, kinds = self._requests_with(kinds, "source", ids)
        for member, own in self._by_id(ids):
            found += self._edges(member, member.reads.relations_from(own, kinds))
            if "overrides" in kinds:
                wanted = set(own)
                found += (self._edge(member, *one) for one in self._joins.overrides(member) if one[0].source in wanted)
        return found

    def relations_to(self, ids: Collection[int], kinds: Kinds) -> list[Edge]:
        requests, kinds = self._requests_with(kinds, "target", ids)
        asked: dict[Member, set[int]] = {}
        for member, own in self._by_id(ids):
            asked.setdefault(member, set()).update(own)
            users = self._joins.users(member)
            for user, outside in (user for id in own for user in users.get(id, ())):
                asked.setdefault(user, set()).add(outside.id)
        found = [edge for one, own in asked.items() for edge in self._edges(one, one.reads.relations_to(own, kinds))]
        if "overrides" in kinds:
            for member in self._members.values():
                found += (self._edge(member, *one) for one in self._joins.overrides(member))
        wanted = set(ids)
        return [edge for edge in found if edge.target in wanted] + requests

    def relations_named(self, names: Collection[str], kinds: Kinds) -> list[Edge]:
        found, kinds = self._requests_with(kinds, "name", names)
        for member in self._members.values():
            found += self._edges(member, member.reads.relations_named(names, kinds))
        return found

    def _requests_with(self, kinds: Kinds, field: str, values: Collection[object]) -> tuple[list[Edge], Kinds]:
        """Returns the requests that have one of the values, if that kind is asked for, and the other kinds."""
        others = [kind for kind in kinds if kind not in REQUEST_RELATIONS]
        if len(others) == len(kinds) or not values:
            return [], others
        if field not in self._requests_by:
            self._requests_by[field] = {}
            for edge in self._requests:
                self._requests_by[field].setdefault(getattr(edge, field), []).append(edge)
        return [edge for value in dict.fromkeys(values) for edge in self._requests_by[field].get(value, ())], others

    @cached_property
    def _requests(self) -> list[Edge]:
        from callsite.backends.multirepo.requests import joined_requests
        from callsite.features.requests.rows import StoredSites

        requests: list[Edge] = []
        routes: list[StoredRoute] = []
        for name, member in self._members.items():
            own = StoredSites(member.tables_of("requests")).routes()
            edges = member.reads.relations_to([route.id for route in own], REQUEST_RELATIONS)
            requests += self._edges(member, edges + member.reads.relations_named([UNDECIDED], REQUEST_RELATIONS))
            routes += (route._replace(id=self._id(member, route.id), path=f"{name}/{route.path}") for route in own)
        return joined_requests(requests, routes)

    def open_from(self, ids: Collection[int]) -> list[Edge]:
        return [self._edge(member, site) for member, own in self._by_id(ids) for site in member.reads.open_from(own)]

    def open_named(self, names: Collection[str]) -> list[Edge]:
        return [
            self._edge(member, site) for member in self._members.values() for site in member.reads.open_named(names)
        ]

    def usage(self, folder: str) -> list[tuple[int, str, int]]:
        counts: dict[tuple[int, str], int] = {}
        for member, inner in self._under(folder):
            for id, path, count in member.reads.usage(inner):
                counts[self._id(member, id), f"{member.name}/{path}"] = count
            for id, users in self._joins.users(member).items():
                if (node := member.reads.object(id)) and f"{node.path}/".startswith(f"{inner}/".lstrip("/")):
                    for user, outside in users:
                        for edge in user.reads.relations_to([outside.id], USE_RELATIONS):
                            key = self._id(member, id), f"{user.name}/{edge.path}"
                            counts[key] = counts.get(key, 0) + 1
        return [(id, path, count) for (id, path), count in counts.items()]

    def unread(self) -> list[tuple[str, str]]:
        return [(f"{name}/{path}", why) for name, one in self._members.items() for path, why in one.reads.unread()]

    def digests(self) -> dict[str, str]:
        members = self._members.items()
        return {f"{name}/{path}": digest for name, one in members for path, digest in one.reads.digests().items()}

    def matches(self, terms: Sequence[str], every: bool, among: Filter, limit: int) -> list[Match]:
        kind, language, glob = among
        first, _, rest = (glob or "").partition("/")
        found: list[Match] = []
        for name, member in self._members.items():
            if glob is None or glob.startswith("*") or fnmatchcase(name, first):
                inner = glob if glob is None or glob.startswith("*") else rest or None
                own = member.reads.matches(terms, every, (kind, language, inner), limit)
                found += ((self._id(member, id), matched, line, score) for id, matched, line, score in own)
        return sorted(found, key=lambda match: (-match[3], match[0], match[2]))[:limit]

    def strings(self, parts: Sequence[str]) -> list[tuple[str, int, str]]:
        members = self._members.items()
        return [
            (f"{name}/{path}", line, text) for name, one in members for path, line, text in one.reads.strings(parts)
        ]

    def _by_id(self, ids: Iterable[int]) -> Iterator[tuple[Member, list[int]]]:
        groups: dict[Member, list[int]] = {}
        for id in ids:
            if home := self._homes.get(id):
                groups.setdefault(home, []).append(id ^ self._salts[home])
            elif id in self._homes:
                for member in self._members.values():
                    groups.setdefault(member, []).append(id)
        return iter(groups.items())

    def _by_path(self, paths: Iterable[str]) -> Iterator[tuple[Member, list[str]]]:
        groups: dict[Member, list[str]] = {}
        for name, _, inner in (path.partition("/") for path in paths):
            if name in self._members:
                groups.setdefault(self._members[name], []).append(inner)
        return iter(groups.items())

    def _under(self, folder: str) -> list[tuple[Member, str]]:
        if not folder:
            return [(member, "") for member in self._members.values()]
        return [(member, inner[0]) for member, inner in self._by_path([folder])]

    def _id(self, member: Member, own: int) -> int:
        id = own ^ self._salts[member]
        self._homes[id] = member
        return id

    def _gathered(self, found: Iterable[tuple[Member, Iterable[Node]]]) -> list[Node]:
        """Maps the repositories' nodes, and leaves out each outside name that is joined to a target."""
        nodes = (
            self._node(Located(member, node))
            for member, own in found
            for node in own
            if not (node.is_outside and self._joins.targets(member, node))
        )
        return list(dict.fromkeys(nodes))

    def _node(self, located: Located) -> Node:
        member, own = located
        if own.is_outside:
            self._homes[own.id] = None
            return self._nodes.setdefault(own.id, own)
        id = self._id(member, own.id)
        if id not in self._nodes:
            node = self._nodes[id] = copy(own)
            prefix, _, rest = own.key.partition(":")
            node.id, node.key, node.path = (
                id,
                f"{prefix}:{member.name}/{rest}",
                own.path and f"{member.name}/{own.path}",
            )
            node.parent = None if own.parent is None else self._id(member, own.parent)
            node.owner = None if own.owner is None else self._id(member, own.owner)
            node.ancestors = tuple(self._id(member, ancestor) for ancestor in own.ancestors)
            node.qualified_name = node.path if own.kind in FILE_KINDS else own.qualified_name
        return self._nodes[id]

    def _edges(self, member: Member, edges: list[Edge]) -> Iterator[Edge]:
        targets = member.reads.objects({edge.target for edge in edges})
        for edge in edges:
            own = targets[edge.target]
            joined = self._joins.targets(member, own) if own.is_outside else []
            if len({target.node.is_place for target in joined}) > 1:
                needs_value = edge.is_call or edge.kind in BASE_RELATIONS
                joined = [target for target in joined if target.node.is_place != needs_value]
            for target in joined or [Located(member, own)]:
                found = self._edge(member, edge, target)
                if joined and found.kind == "calls" and target.node.symbol_kind == "class":
                    found.kind = "instantiates"
                if len(joined) > 1 and found.resolution == "exact":
                    found.resolution = "overload"
                yield found

    def _edge(self, member: Member, own: Edge, target: Located | None = None) -> Edge:
        edge = copy(own)
        edge.source, edge.path = self._id(member, own.source), own.path and f"{member.name}/{own.path}"
        edge.target = self._node(target).id if target else 0
        edge.constructor = None if own.constructor is None else self._id(member, own.constructor)
        return edge
