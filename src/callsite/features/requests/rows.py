"""What the search for requests reads from the index, and what it keeps between updates."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from callsite.languages import catalogue
from callsite.schema.flags import Flag
from callsite.schema.tables import codes
from callsite.schema.vocabulary import RelationKind, Resolution

Positions = dict[str, list[tuple[int, int]]]
"""Lines and columns, by path."""
Key = tuple[str, str]
"""A chain of wrappers, which is empty for a file's own requests, and the file's path."""

_CALLS = ", ".join(str(codes(RelationKind)[kind]) for kind in (RelationKind.CALLS, RelationKind.INSTANTIATES))
_AMONG = "IN (SELECT value FROM json_each(?))"
_SITES = (
    'SELECT f.path, s.line, s."column" FROM {} s JOIN source_file f ON f.id = s.file_id WHERE +s.relation_kind IN ({})'
)
_BOUND = _SITES.format("code_relation", _CALLS) + " AND +s.stratum IS NULL"
_CALLS_AND_READS = f"{_CALLS}, {codes(RelationKind)[RelationKind.REFERENCES]}"
_USES = _SITES.format("code_relation", _CALLS_AND_READS) + " AND +s.stratum IS NULL"
_OPEN = _SITES.format("open_site", _CALLS)


class StoredRoute(NamedTuple):
    id: int
    method: str
    route_path: str
    name: str | None
    framework: str
    language: str | None
    path: str
    line: int


class StoredSites:
    """The resolver's own rows, tests included. What other strata add or hide is ignored, so that none is needed."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def families(self) -> set[str]:
        """Returns the families of the languages of the project's files, and of the scripts in its pages."""
        files = self._db.execute("SELECT path, language FROM source_file WHERE NOT is_skipped")
        languages = {language or catalogue.embedded_language(path) for path, language in files}
        return {catalogue.family_of(language) for language in languages if language}

    def outside_names(self, family: str) -> list[tuple[int, str, str]]:
        """Returns the id, the last part and the whole of each outside name that a family's code uses."""
        query = """SELECT id, name, qualified_name FROM code_object o
                   WHERE path IS NULL AND symbol_kind = 'outside' AND instr(key, ?) = 1
                   AND EXISTS (SELECT 1 FROM code_relation WHERE out_id = o.id AND +stratum IS NULL)"""
        return self._db.execute(query, (f"outside:{family}:",)).fetchall()

    def calls_of(self, targets: Collection[int], paths: Collection[str] | None = None) -> set[tuple[str, int, int]]:
        return self._positions(_BOUND, "s.out_id", targets, paths)

    def uses_of(self, targets: Collection[int]) -> set[tuple[str, int, int]]:
        """Returns the calls of these targets, and the other sites that name them."""
        return self._positions(_USES, "s.out_id", targets, None)

    def open_calls(self, names: Collection[str], paths: Collection[str] | None) -> set[tuple[str, int, int]]:
        return self._positions(_OPEN, "s.name", names, paths)

    def open_calls_with_paths(self, functions: Collection[int]) -> set[tuple[str, int, int]]:
        """Returns the open calls that have the name of one of these, with a string that starts with a slash."""
        query = f"""{_OPEN} AND s.name IN (SELECT name FROM code_object WHERE id {_AMONG}) AND EXISTS (
                        SELECT 1 FROM string_literal t WHERE t.file_id = s.file_id
                        AND t.line BETWEEN s.line AND s.end_line AND t.text GLOB '/?*')"""
        return set(self._db.execute(query, [json.dumps(list(functions))]))

    def calls_of_products(self, makers: Collection[int], paths: Collection[str] | None) -> set[tuple[str, int, int]]:
        """Returns the calls that may be of what these makers return: those of the variables of the files that use a
        maker, and the open calls in such files."""
        if not makers:
            return set()
        query = f"SELECT DISTINCT file_id FROM code_relation WHERE out_id {_AMONG} AND +stratum IS NULL"
        files = [file for (file,) in self._db.execute(query, [json.dumps(list(makers))])]
        query = f"""SELECT id FROM code_object WHERE +symbol_kind IN ('variable', 'constant', 'field')
                    AND path IN (SELECT path FROM source_file WHERE id {_AMONG})"""
        variables = [variable for (variable,) in self._db.execute(query, [json.dumps(files)])]
        return self.calls_of(variables, paths) | self._positions(_OPEN, "s.file_id", files, paths)

    def sites_named(self, names: Collection[str], paths: Collection[str] | None) -> set[tuple[str, int, int]]:
        """Returns the calls and the reads of these names, whatever they are bound to."""
        queries = (_USES, _SITES.format("open_site", _CALLS_AND_READS))
        return {each for query in queries for each in self._positions(query, "s.name", names, paths)}

    def abstract_methods(self, names: Collection[str]) -> list[int]:
        """Returns those of classes and traits, which a library's base may implement."""
        query = f"""SELECT o.id FROM code_object o JOIN code_object owner ON owner.id = o.parent_id
                    WHERE o.name {_AMONG} AND o.flags & {Flag.ABSTRACT} AND owner.symbol_kind = 'class'"""
        return [id_ for (id_,) in self._db.execute(query, [json.dumps(list(names))])]

    def _positions(
        self, query: str, column: str, values: Collection[Any], paths: Collection[str] | None
    ) -> set[tuple[str, int, int]]:
        if paths is None:
            return set(self._db.execute(f"{query} AND {column} {_AMONG}", [json.dumps(list(values))]))
        given = [json.dumps(list(each)) for each in (values, paths)]
        return set(self._db.execute(f"{query} AND +{column} {_AMONG} AND f.path {_AMONG}", given))

    def published_keys(self, paths: Collection[str]) -> list[str]:
        query = (
            f"SELECT DISTINCT key FROM publication WHERE file_id IN (SELECT id FROM source_file WHERE path {_AMONG})"
        )
        return [key for (key,) in self._db.execute(query, [json.dumps(list(paths))])]

    def routes(self) -> list[StoredRoute]:
        query = """SELECT id, method, route_path, route_name, framework, language, path, name_line FROM code_object
                   WHERE stratum = 'entries' AND object_kind = 'route' ORDER BY path, name_line, name_column, id"""
        return [StoredRoute(*row) for row in self._db.execute(query)]

    def handlers(self) -> list[tuple[int, int]]:
        """Returns each handler of a route and the class that it is in, each with that route."""
        query = """SELECT r.in_id, c.id, r.out_id FROM code_relation r JOIN code_object o ON o.id = r.in_id
                   LEFT JOIN code_object c ON c.id = o.parent_id AND c.symbol_kind = 'class'
                   WHERE r.stratum = 'entries' AND r.relation_kind = ?"""
        rows = self._db.execute(query, [codes(RelationKind)[RelationKind.HANDLES_ROUTE]])
        return [(each, route) for handler, parent, route in rows for each in (handler, parent) if each is not None]

    def callers_of(self, target: int) -> dict[int, bool]:
        """Returns what calls an object outside tests, and whether surely. A nested function counts as its maker's."""
        query = f"""SELECT s.in_id, max(s.resolution = ?) FROM code_relation s JOIN source_file f ON f.id = s.file_id
                    WHERE s.out_id = ? AND +s.relation_kind IN ({_CALLS}) AND +s.stratum IS NULL AND NOT f.is_test
                    GROUP BY 1 ORDER BY 1"""
        maker = """SELECT p.id, 1 FROM code_object o JOIN code_object p ON p.id = o.parent_id
                   WHERE o.id = ? AND p.symbol_kind = 'function'"""
        rows = self._db.execute(query, (codes(Resolution)[Resolution.EXACT], target)).fetchall()
        return {caller: bool(is_exact) for caller, is_exact in rows or self._db.execute(maker, (target,))}

    def has_script_that_aims(self, form_id: str) -> bool:
        """Whether a script names the form with this id, and also the attribute `action`."""
        query = """SELECT 1 FROM string_literal t WHERE t.text IN (?1, '#' || ?1, 'form#' || ?1) AND (
                       EXISTS (SELECT 1 FROM string_literal WHERE file_id = t.file_id AND text = 'action')
                       OR EXISTS (SELECT 1 FROM open_site WHERE file_id = t.file_id AND name = 'action')
                       OR EXISTS (SELECT 1 FROM code_relation WHERE file_id = t.file_id AND name = 'action'
                                  AND +stratum IS NULL))"""
        return self._db.execute(query, (form_id,)).fetchone() is not None


def by_file(positions: Iterable[tuple[str, int, int]]) -> Positions:
    found: Positions = defaultdict(list)
    for path, line, column in sorted(positions):
        found[path].append((line, column))
    return found


class StoredFindings:
    """The side tables of the `requests` stratum."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def all(self) -> dict[Key, tuple[bytes, bytes]]:
        """Returns the packed findings and lookups under each key."""
        rows = self._db.execute("SELECT wrapper, path, findings, lookups FROM request_findings")
        return {(wrapper, path): (findings, lookups) for wrapper, path, findings, lookups in rows}

    def save(self, key: Key, findings: bytes, lookups: bytes) -> None:
        self._db.execute("REPLACE INTO request_findings VALUES (?, ?, ?, ?)", (*key, findings, lookups))

    def drop(self, keys: Iterable[Key]) -> None:
        self._db.executemany("DELETE FROM request_findings WHERE wrapper = ? AND path = ?", keys)

    def digests(self) -> dict[str, bytes]:
        return dict(self._db.execute("SELECT path, digest FROM request_rows"))

    def save_digest(self, path: str, digest: bytes | None) -> None:
        if digest is None:
            self._db.execute("DELETE FROM request_rows WHERE path = ?", (path,))
        else:
            self._db.execute("REPLACE INTO request_rows VALUES (?, ?)", (path, digest))
