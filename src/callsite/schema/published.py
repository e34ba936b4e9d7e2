"""The tables of a shared store, and their SurrealQL, which is generated from the record types.

No migration is written by hand: the definitions bring a store of any earlier release up to date, and touch no row.
That holds while the schema only grows, by tables, indexes, words of a vocabulary and optional fields.
"""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Annotated, NamedTuple

from callsite.schema.fields import KIND_FIELDS, Field, fields_of
from callsite.schema.records import (
    About,
    CodeIndexSnapshot,
    CodeObject,
    CodeOpenSite,
    CodeRelation,
    CodeString,
    CodeText,
)


class SearchText(NamedTuple):
    """One text that search can find. Its record's key is its number."""

    object_id: Annotated[int, About("What it is the text of.")]
    matched: Annotated[str, About("Which of that object's texts it is.")]
    line: Annotated[int, About("Where it is, unless on the object's own line.")]


class SearchTerm(NamedTuple):
    """Where a word stands. Its record's key is the word's stem."""

    postings: Annotated[bytes, About("For each place: the text's number, its length in words, a column and an offset.")]


class Published(NamedTuple):
    """A table. Every row's id is `[snapshot, key]`, so that one snapshot's rows are one range."""

    name: str
    record_type: type
    indexed: tuple[str, ...] = ()
    is_relation: bool = False


SNAPSHOT = Published("code_index_snapshot", CodeIndexSnapshot)
OBJECT = Published("code_object", CodeObject, ("name", "path", "objectKind", "parentId", "ownerId"))
RELATION = Published("code_relation", CodeRelation, ("name",), is_relation=True)
OPEN_SITE = Published("code_open_site", CodeOpenSite, ("name", "in"))
STRING = Published("code_string", CodeString)
TEXT = Published("code_text", CodeText)
SEARCH_TEXT = Published("search_text", SearchText)
SEARCH_TERM = Published("search_term", SearchTerm)
ROW_TABLES = (OBJECT, RELATION, OPEN_SITE, STRING, TEXT, SEARCH_TEXT, SEARCH_TERM)
"""The tables of rows, each after those that it points at."""

_TYPES = {int: "int", bool: "bool", str: "string", bytes: "bytes", tuple: "array<string>", dict: "object"}


def definitions(tables: Iterable[Published] = (SNAPSHOT, *ROW_TABLES)) -> Iterator[str]:
    """Yields the statements that define the tables in SurrealDB 2 and 3.

    Each field's definition is overwritten, since its vocabulary or its kinds may grow.
    """
    for table in tables:
        shape = f"RELATION IN {OBJECT.name} OUT {OBJECT.name} ENFORCED" if table.is_relation else "NORMAL"
        built_in = ("id", "in", "out") if table.is_relation else ("id",)
        yield f"DEFINE TABLE IF NOT EXISTS {table.name} TYPE {shape} SCHEMAFULL"
        if table is not SNAPSHOT:
            yield f"DEFINE FIELD OVERWRITE snapshotId ON {table.name} TYPE record<{SNAPSHOT.name}>"
        for field in fields_of(table.record_type):
            if field.json_name not in built_in:
                rules = f"TYPE {_type(field)}{_assertion(table, field)}"
                yield f"DEFINE FIELD OVERWRITE `{field.json_name}` ON {table.name} {rules}"
        for name in table.indexed:
            yield f"DEFINE INDEX IF NOT EXISTS by_{name} ON {table.name} FIELDS snapshotId, `{name}`"


def _type(field: Field) -> str:
    if field.is_id:
        held = f"record<{OBJECT.name}>"
    elif issubclass(field.holds, StrEnum):
        held = "string"
    else:
        held = _TYPES[field.holds]
    if field.optional:
        held = f"option<{held}>"
    # SurrealDB 2 takes FLEXIBLE on either side of the type, and 3 only after it.
    return f"{held} FLEXIBLE" if field.holds is dict else held


def _assertion(table: Published, field: Field) -> str:
    conditions = []
    if issubclass(field.holds, StrEnum):
        conditions.append(f"$value IN {[word.value for word in field.holds]!r}")
    if field.only:
        kind = next(one for one in fields_of(table.record_type) if one.name == KIND_FIELDS[table.record_type])
        conditions.append(f"$this.{kind.json_name} IN {[word.value for word in field.only]!r}")
    if not conditions:
        return ""
    condition = " AND ".join(conditions)
    return f" ASSERT $value = NONE OR ({condition})" if field.optional else f" ASSERT ({condition})"
