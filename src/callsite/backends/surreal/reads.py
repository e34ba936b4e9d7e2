"""The reads of one published snapshot. Each is one step from known ids or names, so none can run away."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from callsite.backends.surreal import catalogue, full_text
from callsite.backends.surreal.connection import RecordID, Store
from callsite.features.search.query import passes
from callsite.graph.nodes import FILE_KINDS, USE_RELATIONS, Edge, Node
from callsite.graph.reads import Reads, is_storable
from callsite.graph.released import ReleasedReads
from callsite.schema.flags import Flag
from callsite.schema.keys import id_from_text, id_text
from callsite.schema.published import OBJECT, OPEN_SITE, RELATION, SEARCH_TERM, SEARCH_TEXT, SNAPSHOT, STRING, TEXT
from callsite.schema.records import CodeIndexSnapshot
from callsite.schema.refusals import Refusal

if TYPE_CHECKING:
    from callsite.graph.reads import Filter, Kinds, Match

BATCH = 500
MAX_WORDS_SEARCHED = 16
MAX_ROWS = 1_000_000
"""The most rows that one read may return."""

Row = dict[str, Any]


def open_published(url: str, name: str | None, default_repository: str) -> Reads:
    with ExitStack() as exits:
        store = exits.enter_context(Store(url))
        snapshot = catalogue.chosen(store, name, default_repository)
        reads_type = PublishedReads if snapshot.has_hierarchy else _ReleasedPublication
        return reads_type(store, snapshot, exits.pop_all())


class PublishedReads(Reads):
    def __init__(self, store: Store, snapshot: CodeIndexSnapshot, exits: ExitStack) -> None:
        super().__init__()
        self._store = store
        self._snapshot = snapshot
        self._exits = exits

    def close(self) -> None:
        self._exits.close()

    def fetch_lines(self, path: str) -> Sequence[str] | None:
        return next((row["text"].removesuffix("\n").split("\n") for row in self._by_key(TEXT.name, [path])), None)

    def fetch_objects(self, ids: Collection[int]) -> list[Node]:
        return self._made(self._by_key(OBJECT.name, [*map(id_text, ids)]))

    def objects_named(self, names: Collection[str]) -> list[Node]:
        return self._made(self._indexed(OBJECT.name, "name", names))

    def objects_of_kind(self, kind: str) -> list[Node]:
        return self._made(self._indexed(OBJECT.name, "objectKind", [kind]))

    def objects_in(self, paths: Collection[str]) -> list[Node]:
        return self._made(self._indexed(OBJECT.name, "path", paths))

    def children(self, ids: Collection[int]) -> list[Node]:
        return self._made(self._indexed(OBJECT.name, "parentId", self._records(ids)))

    def members_elsewhere(self, ids: Collection[int]) -> list[Node]:
        return self._made(self._indexed(OBJECT.name, "ownerId", self._records(ids)))

    def files(self, folder: str) -> list[Node]:
        return self._made(row for row in self._files if not folder or row["path"].startswith(folder + "/"))

    def files_with(self, words: Collection[str]) -> list[Node]:
        """The store searches its texts, so that only those with a word have to be sent."""
        wanted = [word for word in words if is_storable(word)]
        if not 0 < len(wanted) <= MAX_WORDS_SEARCHED:
            return super().files_with(wanted)
        source = f"{TEXT.name}:{catalogue.WHOLE_SNAPSHOT} WHERE {_holds_any(wanted)}"
        paths = {row["path"] for row in self._select(TEXT.name, "path", source, wanted)}
        return self._made(row for row in self._files if row["path"] in paths)

    def names(self) -> list[str]:
        return list({row["name"] for row in self._indexed(OBJECT.name, "objectKind", ["symbol"], "name")})

    def relations_from(self, ids: Collection[int], kinds: Kinds) -> list[Edge]:
        return self._along("->", ids, kinds)

    def relations_to(self, ids: Collection[int], kinds: Kinds) -> list[Edge]:
        return self._along("<-", ids, kinds)

    def relations_named(self, names: Collection[str], kinds: Kinds) -> list[Edge]:
        return [_edge(row) for row in self._indexed(RELATION.name, "name", names) if row["relationKind"] in kinds]

    def open_from(self, ids: Collection[int]) -> list[Edge]:
        return [*map(_edge, self._indexed(OPEN_SITE.name, "in", self._records(ids)))]

    def open_named(self, names: Collection[str]) -> list[Edge]:
        return [*map(_edge, self._indexed(OPEN_SITE.name, "name", names))]

    def usage(self, folder: str) -> list[tuple[int, str, int]]:
        nodes = {node.id: node for node in self.objects_in([folder, *(file.path for file in self.files(folder))])}
        counts = Counter(
            (edge.target, edge.path)
            for edge in self.relations_to(nodes, USE_RELATIONS)
            if edge.path not in ("", nodes[edge.target].path) and edge.resolution != "heuristic"
            if edge.resolution != "overload" or edge.name == nodes[edge.target].name
        )
        return [(target, path, count) for (target, path), count in counts.items()]

    def unread(self) -> list[tuple[str, str]]:
        return [(row["path"], row["unread"]) for row in self._files if row.get("unread") and row.get("language")]

    def digests(self) -> dict[str, str]:
        return {row["path"]: row.get("contentHash", "") for row in self._files}

    def matches(self, terms: Sequence[str], every: bool, among: Filter, limit: int) -> list[Match]:
        counts = self._snapshot.counts
        scores = full_text.scores(cache(self._postings), terms, every, counts["searchTexts"], counts["searchWords"])
        ranked = sorted(scores, key=lambda number: -scores[number])
        found: list[Match] = []
        for start in range(0, len(ranked), BATCH):
            # Texts with one score are told apart by their objects, so all that tie with the last are fetched.
            if len(found) >= limit and scores[ranked[start]] < sorted(match[3] for match in found)[-limit]:
                break
            rows = list(self._by_key(SEARCH_TEXT.name, ranked[start : start + BATCH]))
            batch = [(_id(row["objectId"]), row["matched"], row["line"], scores[row["id"].id[1]]) for row in rows]
            nodes = self.objects({match[0] for match in batch}) if any(among) else None
            found += (match for match in batch if nodes is None or passes(nodes[match[0]], match[1], among))
        return sorted(found, key=lambda match: (-match[3], match[0], match[2]))[:limit]

    def strings(self, parts: Sequence[str]) -> list[tuple[str, int, str]]:
        holds = _holds_any(parts)
        source = f"{STRING.name}:{catalogue.WHOLE_SNAPSHOT} WHERE !string::contains(text, ' ') AND ({holds})"
        return [(row["path"], row["line"], row["text"]) for row in self._select(STRING.name, "*", source, list(parts))]

    @cached_property
    def _files(self) -> list[Row]:
        return sorted(self._indexed(OBJECT.name, "objectKind", FILE_KINDS), key=lambda row: row["path"])

    def _postings(self, stem: str, is_prefix: bool) -> list[bytes]:
        stems = f"{SEARCH_TERM.name}:[$snapshot, $values[0]]..=[$snapshot, $values[1]]"
        last = stem + "\U0010ffff" if is_prefix else stem
        return [row["postings"] for row in self._select(SEARCH_TERM.name, "postings", stems, [stem, last])]

    def _made(self, rows: Iterator[Row]) -> list[Node]:
        return [self._nodes.setdefault(node.id, node) for node in map(_node, rows)]

    def _records(self, ids: Collection[int]) -> list[RecordID]:
        return [RecordID(OBJECT.name, [self._snapshot.id, id_text(id)]) for id in set(ids)]

    def _along(self, arrow: str, ids: Collection[int], kinds: Kinds) -> list[Edge]:
        source = f"array::flatten($values{arrow}{RELATION.name}) WHERE relationKind IN {[*map(str, kinds)]!r}"
        return [*map(_edge, self._batched(RELATION.name, "*", source, self._records(ids)))]

    def _by_key(self, table: str, keys: Sequence[str | int]) -> Iterator[Row]:
        records = [RecordID(table, [self._snapshot.id, key]) for key in keys if is_storable(key)]
        return self._batched(table, "*", "$values", records)

    def _indexed(self, table: str, field: str, values: Collection[Any], columns: str = "*") -> Iterator[Row]:
        source = f"{table} WITH INDEX by_{field} WHERE snapshotId = $owner AND `{field}` IN $values"
        distinct = {repr(value): value for value in values if is_storable(value)}  # a record id has no hash
        return self._batched(table, columns, source, list(distinct.values()))

    def _batched(self, table: str, columns: str, source: str, values: Sequence[Any]) -> Iterator[Row]:
        for start in range(0, len(values), BATCH):
            yield from self._select(table, columns, source, values[start : start + BATCH])

    def _select(self, table: str, columns: str, source: str, values: Sequence[Any]) -> list[Row]:
        """Rows of `table`. A store of an earlier release may lack the table, and its rows any optional field."""
        if not self._store.has_table(table):
            return []
        snapshot = self._snapshot.id
        given = {"snapshot": snapshot, "owner": RecordID(SNAPSHOT.name, snapshot), "values": values}
        rows: list[Row] = self._store.ask(f"SELECT {columns} FROM {source} LIMIT {MAX_ROWS + 1}", **given)
        if len(rows) > MAX_ROWS:
            raise Refusal("limit_exceeded", f"one read of a store gives at most {MAX_ROWS} rows. Narrow the question")
        return rows


class _ReleasedPublication(ReleasedReads, PublishedReads):
    """A snapshot that version 0.1.0 published."""


def _holds_any(values: Sequence[str]) -> str:
    return " OR ".join(f"string::contains(text, $values[{number}])" for number in range(len(values)))


def _id(record: Any) -> int:
    return id_from_text(record.id[1])


def _joined(items: list[str] | None) -> str | None:
    return None if items is None else "\t".join(items)


def _node(row: Row) -> Node:
    get: Any = row.get
    kind, line = row["objectKind"], get("nameLine", 0)
    qualified_name = get("qualifiedName", row["path" if kind in FILE_KINDS else "name"])
    flags = get("flags", 0) | (Flag.TEST if get("isTest") else 0)
    return Node(
        _id(row["id"]), row["key"], kind, row["name"], qualified_name,
        get("path", ""), get("symbolKind"), get("language"), _id(row["parentId"]) if get("parentId") else None,
        flags, line, get("nameColumn", 0), get("startLine", line),
        get("endLine", line), get("signature"), get("docstring"), get("package"), get("summary"), get("noteType"),
        get("noteStatus"), _id(row["ownerId"]) if get("ownerId") else None, "\t".join(get("ancestorIds", ())),
        _joined(get("decorators")), _joined(get("writtenDecorators")), _joined(get("parameterTypes")),
        _joined(get("indifferentBases")),
    )  # fmt: skip


def _edge(row: Row) -> Edge:
    get = row.get
    return Edge(
        row["relationKind"], _id(row["in"]), _id(row["out"]) if "out" in row else 0, get("name", ""), get("path", ""),
        get("line", 0), get("column", 0), get("resolution"), get("confidence"), get("reason"), get("boundBy"),
        get("staticResolution"), get("weight"), "\t".join(get("workloads", ())) or None, get("isTypeOnly"),
        get("order"), get("field"), get("isModelMade"), get("receiver"), _joined(get("filledParameters")),
        _id(row["constructorId"]) if get("constructorId") else None, get("way"), get("detail"), get("manner"),
    )  # fmt: skip
