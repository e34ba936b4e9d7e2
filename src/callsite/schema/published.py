"""The tables of a shared store, and their SurrealQL, which is generated from the record types."""

from collections.abc import Iterator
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


SNAPSHOT = Published("code_index_snapshot", CodeIndexSnapshot)
OBJECT = Published("code_object", CodeObject, ("name", "path", "objectKind", "parentId"))
RELATION = Published("code_relation", CodeRelation, ("name",))
OPEN_SITE = Published("code_open_site", CodeOpenSite, ("name", "in"))
STRING = Published("code_string", CodeString)
TEXT = Published("code_text", CodeText)
SEARCH_TEXT = Published("search_text", SearchText)
SEARCH_TERM = Published("search_term", SearchTerm)
ROW_TABLES = (OBJECT, RELATION, OPEN_SITE, STRING, TEXT, SEARCH_TEXT, SEARCH_TERM)
"""Each comes after those that it points at."""

_TYPES = {int: "int", bool: "bool", bytes: "bytes", tuple: "array<string>", dict: "object"}


def definitions() -> Iterator[str]:
    """They can be run again. A field's is overwritten, so that a later release can add to a vocabulary."""
    for table in (SNAPSHOT, *ROW_TABLES):
        shape = f"RELATION IN {OBJECT.name} OUT {OBJECT.name} ENFORCED" if table is RELATION else "NORMAL"
        yield f"DEFINE TABLE IF NOT EXISTS {table.name} TYPE {shape} SCHEMAFULL"
        if table is not SNAPSHOT:
            yield f"DEFINE FIELD OVERWRITE snapshotId ON {table.name} TYPE record<{SNAPSHOT.name}>"
        for field in fields_of(table.record_type):
            if field.name != "id" and not (table is RELATION and field.is_id):
                yield f"DEFINE FIELD OVERWRITE `{field.json_name}` ON {table.name} {_rules(table, field)}"
        for name in table.indexed:
            yield f"DEFINE INDEX IF NOT EXISTS by_{name} ON {table.name} FIELDS snapshotId, `{name}`"


def _rules(table: Published, field: Field) -> str:
    held = f"record<{OBJECT.name}>" if field.is_id else _TYPES.get(field.holds, "string")
    conditions = []
    if issubclass(field.holds, StrEnum):
        conditions.append(f"$value IN {[word.value for word in field.holds]!r}")
    if field.only:
        kind = next(one for one in fields_of(table.record_type) if one.name == KIND_FIELDS[table.record_type])
        conditions.append(f"$this.{kind.json_name} IN {[word.value for word in field.only]!r}")
    rules = "FLEXIBLE " * (field.holds is dict) + (f"TYPE option<{held}>" if field.optional else f"TYPE {held}")
    if not conditions:
        return rules
    return f"{rules} ASSERT {'$value = NONE OR ' * field.optional}({' AND '.join(conditions)})"
