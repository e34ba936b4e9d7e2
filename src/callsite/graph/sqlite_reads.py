"""The reads of a local index, with source lines from the files that it was made of."""

from __future__ import annotations

from callsite.graph.nodes import Edge, Node
from callsite.graph.reads import MIN_PREFIX_CHARS, Reads, is_storable
from callsite.graph.statements import Statements
from callsite.schema.flags import Flag
from callsite.schema.vocabulary import STRATUM_OF_KIND
from callsite.store.local_names import scopes_by_name
from callsite.store.word_hashes import hash_of
from callsite.workspace.text import Unreadable, may_hold_any

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Sequence
    from sqlite3 import Connection
    from typing import Any

    from callsite.graph.reads import Filter, Kinds, Match
    from callsite.workspace.text import SourceText

BATCH = 500
MAX_WORDS_HASHED = 64
"""For more words than this, reading the files costs no more than going through their hashes for each word."""
_sql = Statements(__file__, "reads.sql")


class SqliteReads(Reads):
    def __init__(
        self, read: Callable[[str], SourceText], connect: Callable[..., Connection], root: str | None = None
    ) -> None:
        """`read` gives a file's text, and `connect` the answer's connection, with the strata it is given up to date.

        `root` is where the files are, if they are those of a working tree.
        """
        super().__init__()
        self._read = read
        self._root = root
        self._connect = connect
        self._files: dict[str, list[Node]] = {}
        self._outside: list[Node] | None = None

    def prepare(self, *strata: str) -> None:
        self._connect(*strata)

    def text(self, path: str) -> str | None:
        try:
            return self._read(path).text
        except Unreadable:
            return None

    def may_hold(self, path: str, words: Collection[str]) -> bool:
        return self._root is None or len(words) > MAX_WORDS_HASHED or may_hold_any(self._root, path, words)

    def fetch_lines(self, path: str) -> Sequence[str] | None:
        text = self.text(path)
        return None if text is None else text.removesuffix("\n").split("\n")

    def fetch_objects(self, ids: Collection[int]) -> list[Node]:
        return self._objects("by_id", ids)

    def objects_named(self, names: Collection[str]) -> list[Node]:
        return self._objects("by_name", names)

    def outside_named(self, names: Collection[str]) -> list[Node]:
        return self._objects("outside_by_name", names)

    def outside_within(self, packages: Collection[tuple[str, str]]) -> list[Node]:
        """The outside names that start with one of these, each given after its family of languages."""
        if self._outside is None:
            self._outside = self._objects("outside_of_kind", ["symbol"])
        starts = tuple(f"outside:{family}:{name}{mark}" for family, name in packages for mark in "./")
        return [node for node in self._outside if f"{node.key}.".startswith(starts)]

    def objects_of_kind(self, kind: str) -> list[Node]:
        self._prepare_for([kind])
        return self._objects("by_kind_in_strata" if kind in STRATUM_OF_KIND else "by_kind", [kind])

    def objects_in(self, paths: Collection[str]) -> list[Node]:
        return self._objects("by_path", paths)

    def children(self, ids: Collection[int]) -> list[Node]:
        return self._objects("by_parent", ids)

    def members_elsewhere(self, ids: Collection[int]) -> list[Node]:
        return self._objects("by_owner", ids)

    def children_owned_elsewhere(self, ids: Collection[int]) -> list[Node]:
        return self._objects("by_parent_with_owner", ids)

    def files(self, folder: str) -> list[Node]:
        if folder not in self._files:
            rows = self._connect().execute(_nodes() + _sql("files_between"), _range(folder))
            self._files[folder] = [Node(*row) for row in rows]
        return self._files[folder]

    def files_with(self, words: Collection[str]) -> list[Node]:
        hashes = [hash_of(word) for word in words] if len(words) <= MAX_WORDS_HASHED else []
        if not (hashes and all(hashes)):
            return super().files_with(words)
        condition = _sql("files_with_words").replace("?any", " OR ".join(["instr(w.hashes, ?)"] * len(hashes)))
        return [Node(*row) for row in self._connect().execute(_nodes() + condition, hashes)]

    def locals_in(self, path: str) -> dict[str, list[tuple[int, int]]] | None:
        row = self._connect().execute(_sql("locals"), (path,)).fetchone()
        return None if row is None else scopes_by_name(row[0])

    def names(self) -> list[str]:
        return [name for (name,) in self._connect().execute(_sql("names"))]

    def relations_from(self, ids: Collection[int], kinds: Kinds) -> list[Edge]:
        return self._relations("by_source", ids, kinds)

    def relations_to(self, ids: Collection[int], kinds: Kinds) -> list[Edge]:
        return self._relations("by_target", ids, kinds)

    def relations_named(self, names: Collection[str], kinds: Kinds) -> list[Edge]:
        return self._relations("by_name", names, kinds)

    def open_from(self, ids: Collection[int]) -> list[Edge]:
        return [Edge(*row) for row in self._batched(_sql("open_sites") + _sql("by_source"), ids)]

    def open_named(self, names: Collection[str]) -> list[Edge]:
        return [Edge(*row) for row in self._batched(_sql("open_sites") + _sql("by_name"), names)]

    def usage(self, folder: str) -> list[tuple[int, str, int]]:
        low, high = _range(folder)
        return self._connect().execute(_sql("usage"), {"path": folder, "low": low, "high": high}).fetchall()

    def unread(self) -> list[tuple[str, str]]:
        return self._connect().execute(_sql("unread")).fetchall()

    def digests(self) -> dict[str, str]:
        return dict(self._connect().execute(_sql("digests")))

    def matches(self, terms: Sequence[str], every: bool, among: Filter, limit: int) -> list[Match]:
        quoted = {term: '"' + term.replace('"', '""') + '"' for term in terms}
        phrases = [f"({one} OR {one}*)" if len(term) >= MIN_PREFIX_CHARS else one for term, one in quoted.items()]
        query = f"({(' AND ' if every else ' OR ').join(phrases)}) AND {{name body}}: ({' OR '.join(phrases)})"
        values = dict(zip(("kind", "language", "glob"), among, strict=True), query=query, limit=limit)
        return self._connect("search").execute(_sql("matches"), values).fetchall()

    def strings(self, parts: Sequence[str]) -> list[tuple[str, int, str]]:
        sql = _sql("strings").replace("?any", " OR ".join(["instr(text, ?)"] * len(parts)))
        return self._connect().execute(sql, list(parts)).fetchall()

    def _objects(self, condition: str, values: Collection[Any]) -> list[Node]:
        return [self._nodes.setdefault(row[0], Node(*row)) for row in self._batched(_nodes() + _sql(condition), values)]

    def _relations(self, condition: str, values: Collection[Any], kinds: Kinds) -> list[Edge]:
        if values:
            self._prepare_for(kinds)
        sql = _sql("relations").replace("?kinds", _marks(kinds)) + _sql(condition)
        return [Edge(*row) for row in self._batched(sql, values, kinds)]

    def _prepare_for(self, kinds: Kinds) -> None:
        self._connect(*{STRATUM_OF_KIND[kind] for kind in kinds if kind in STRATUM_OF_KIND})

    def _batched(self, sql: str, values: Collection[Any], first: Sequence[str] = ()) -> Iterator[Any]:
        listed = [value for value in dict.fromkeys(values) if is_storable(value)]
        for start in range(0, len(listed), BATCH):
            batch = listed[start : start + BATCH]
            yield from self._connect().execute(sql.replace("?*", _marks(batch)), [*first, *batch])


def _nodes() -> str:
    return _sql("nodes").replace("?test_flag", str(Flag.TEST))


def _marks(values: Sequence[object]) -> str:
    return ",".join("?" * len(values))


def _range(folder: str) -> tuple[str, str]:
    """The bounds of the paths under a folder: `0` is the character after `/`."""
    if not is_storable(folder):
        return "", ""
    return (folder + "/", folder + "0") if folder else ("", "\U0010ffff")
