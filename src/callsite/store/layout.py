"""The tables of an index. One file holds one snapshot. Readers use the views in `views.sql`, never these tables."""

from __future__ import annotations

import os
from collections.abc import Iterator
from enum import StrEnum
from string import Template

from callsite.schema.fields import fields_of
from callsite.schema.records import CodeIndexSnapshot, CodeObject, CodeRelation, Record
from callsite.schema.tables import Column, Table, codes, text_literal
from callsite.schema.vocabulary import Confidence, OpenReason, RelationKind, Resolution

LIST_SEPARATOR = "\t"
MAX_NAMESAKES = 32
"""A name that more symbols than this have is no hint at any of them, so it gives no heuristic relation."""


def _columns(record_type: type[Record], *, without: tuple[str, ...] = (), coded: bool = False) -> Iterator[Column]:
    for field in fields_of(record_type):
        if field.name not in without:
            holds = str if field.holds in (tuple, dict) else field.holds
            is_coded = coded and issubclass(holds, StrEnum)
            yield Column(field.name, holds, optional=field.optional, only=field.only, coded=is_coded)


_SNAPSHOT = Column("snapshot", int, default=1)
_STRATUM = Column("stratum", str, optional=True)
_HIDDEN_BY = Column("hidden_by", str, optional=True)
POSITIONS = ("line", "column", "start_line", "start_column", "end_line", "end_column")

SNAPSHOT = Table("code_index_snapshot", _SNAPSHOT, *_columns(CodeIndexSnapshot, without=("counts",)), key=["snapshot"])
OBJECT = Table(
    "code_object",
    Column("id", int),
    _SNAPSHOT,
    _STRATUM,
    Column("neighbourhood", int, optional=True),
    # A symbol's key repeats its path, name and kind, so the view spells it out unless it has more to say.
    Column("key", str, optional=True),
    *_columns(CodeObject, without=("key",)),
    key=["id"],
    kind="object_kind",
    indexes=[
        "name, neighbourhood",
        "path",
        "parent_id",
        "owner_id WHERE owner_id IS NOT NULL",
        "stratum WHERE stratum IS NOT NULL",
    ],
)
RELATION = Table(
    "code_relation",
    _SNAPSHOT,
    _STRATUM,
    _HIDDEN_BY,
    Column("file_id", int, optional=True),
    *_columns(CodeRelation, without=("path",), coded=True),
    kind="relation_kind",
    indexes=["out_id", "in_id", "name", "file_id", "stratum, file_id WHERE stratum IS NOT NULL"],
)
OPEN_SITE = Table(
    "open_site",
    _HIDDEN_BY,
    Column("file_id", int),
    Column("neighbourhood", int),
    Column("relation_kind", RelationKind, coded=True),
    Column("in_id", int),
    Column("name", str),
    *(Column(name, int) for name in POSITIONS),
    Column("reason", OpenReason, coded=True),
    Column("arg_count", int, optional=True),
    Column("kwarg_names", str, optional=True),
    indexes=["name", "in_id", "file_id"],
)
STRING = Table(
    "string_literal",
    Column("file_id", int),
    Column("line", int),
    Column("column", int),
    Column("text", str),
    key=["file_id", "line", "column"],
)
FILE = Table(
    "source_file",
    Column("id", int),
    Column("path", str),
    Column("language", str, optional=True),
    Column("content_hash", str, optional=True),
    Column("is_test", bool),
    Column("is_skipped", bool),
    Column("unread", str, optional=True),
    key=["id"],
    indexes=["path", "unread WHERE unread IS NOT NULL"],
)
FACTS = Table("file_facts", Column("file_id", int), Column("interface", bytes), Column("body", bytes), key=["file_id"])
WORDS = Table("file_words", Column("file_id", int), Column("hashes", bytes), key=["file_id"])
"""See `word_hashes`. A file with no row here may hold any word."""
LOCALS = Table("file_locals", Column("file_id", int), Column("scopes", str), key=["file_id"])
MANIFEST = Table("manifest", Column("file_id", int), Column("text", str), key=["file_id"])
KEPT_TEXT = Table("kept_text", Column("path", str), Column("text", str), key=["path"])
"""Only an imported snapshot has it, since that has no files to quote from."""
PUBLICATION = Table(
    "publication", Column("key", str), Column("file_id", int), key=["key", "file_id"], indexes=["file_id"]
)
LOOKUPS = Table("file_lookups", Column("file_id", int), Column("lookups", bytes), key=["file_id"])
DEFERRED = Table("file_deferred", Column("file_id", int), Column("deferred", bytes), key=["file_id"])
LATE_LOOKUPS = Table("file_late_lookups", Column("file_id", int), Column("lookups", bytes), key=["file_id"])
LATE_FAILURE = Table("file_late_failure", Column("path", str), Column("cause", str), key=["path"])
SUMMARY = Table(
    "summary",
    Column("key", str),
    Column("value", str),
    Column("file_id", int),
    key=["key", "value", "file_id"],
    indexes=["file_id"],
)
TOUCH = Table(
    "file_touch",
    Column("cause", str),
    Column("path", str),
    Column("generation", int),
    key=["cause", "path"],
    indexes=["generation"],
)
STRATUM = Table(
    "stratum", Column("name", str), Column("generation", int), Column("inputs", str, optional=True), key=["name"]
)
LIBRARY_PROBE = Table(
    "library_probe", Column("question", int), Column("path", bytes), Column("answer", bytes), key=["question", "path"]
)
"""What resolving has asked about the installed libraries, and a digest of each answer."""
STATE = Table("state", Column("name", str), Column("value", object), key=["name"])

TABLES = (
    SNAPSHOT, OBJECT, RELATION, OPEN_SITE, STRING, FILE, FACTS, WORDS, LOCALS, MANIFEST, PUBLICATION, LOOKUPS,
    DEFERRED, LATE_LOOKUPS, LATE_FAILURE, SUMMARY, TOUCH, STRATUM, STATE, LIBRARY_PROBE,
)  # fmt: skip


def views() -> list[str]:
    """The statements in `views.sql`, with the parts that follow from the schema filled in."""
    with open(os.path.join(os.path.dirname(__file__), "views.sql"), encoding="utf-8") as file:
        template = Template(file.read())
    script = template.substitute(
        object_columns=_selected(OBJECT, "o", "name"),
        relation_columns=_selected(RELATION, "r", "relation_kind"),
        open_site_columns=_selected(OPEN_SITE, "s", "relation_kind"),
        max_namesakes=MAX_NAMESAKES,
        heuristic=Resolution.HEURISTIC,
        same_module_rank=codes(Confidence)[Confidence.SAME_MODULE],
        fuzzy_name_rank=codes(Confidence)[Confidence.FUZZY_NAME],
    )
    return [statement for statement in script.split(";\n") if statement.strip()]


def _selected(table: Table, alias: str, first: str) -> str:
    """The columns from `first` on, with their codes spelled out."""
    names = list(table.columns)
    return ", ".join(_decoded(table.columns[name], alias) for name in names[names.index(first) :])


def _decoded(column: Column, alias: str) -> str:
    stored = f'{alias}."{column.name}"'
    if not (column.coded and issubclass(column.holds, StrEnum)):
        return stored
    cases = " ".join(f"WHEN {code} THEN {text_literal(word)}" for word, code in codes(column.holds).items())
    return f'CASE {stored} {cases} END AS "{column.name}"'
