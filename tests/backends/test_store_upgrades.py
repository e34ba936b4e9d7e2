"""Stores that an earlier or a later release wrote."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NamedTuple

import pytest

from callsite.backends.surreal.connection import Store
from callsite.backends.surreal.publisher import insert
from callsite.schema.fields import RECORD_TYPES, fields_of
from callsite.schema.published import OBJECT, RELATION, ROW_TABLES, SNAPSHOT, definitions
from callsite.schema.records import About

HERE = Path(__file__).parent
RELEASED = (HERE / "store-0.1.0.surql").read_text("utf-8")
# What a store lacks when the schema has grown since: tables, fields, an index and kinds.
OUTGROWN = """
    REMOVE TABLE code_string;
    REMOVE TABLE code_open_site;
    REMOVE INDEX by_name ON code_object;
    REMOVE FIELD docstring ON code_object;
    UPDATE code_object UNSET docstring;
    REMOVE FIELD alias ON code_relation;
    DEFINE FIELD OVERWRITE objectKind ON code_object TYPE string ASSERT $value IN ['root', 'file', 'symbol'];
    DEFINE FIELD OVERWRITE relationKind ON code_relation TYPE string ASSERT $value IN ['contains', 'defines', 'calls'];
"""


def write_as_released(url):
    with Store(url, create=True) as store:
        # The one spelling that SurrealDB 3 does not take from 2.
        is_version_3 = "sequences" in store.ask("INFO FOR DB")
        store.ask(RELEASED.replace("FLEXIBLE TYPE object", "TYPE object FLEXIBLE") if is_version_3 else RELEASED)


@pytest.fixture(params=["as released", "outgrown"])
def old_store(request, url):
    write_as_released(url)
    if request.param == "outgrown":
        with Store(url) as store:
            store.ask(OUTGROWN)
    return url


def contents(url, repository):
    """Every row of a repository's snapshots, as text."""
    with Store(url) as store:
        tables = [table.name for table in (SNAPSHOT, *ROW_TABLES) if store.has_table(table.name)]
        rows = "SELECT VALUE <string> $this FROM {} WHERE repository = $name OR snapshotId.repository = $name"
        return sorted(row for table in tables for row in store.ask(rows.format(table), name=repository))


def layout(url):
    with Store(url) as store:
        return {name: store.ask(f"INFO FOR TABLE {name}") for name in store.ask("INFO FOR DB")["tables"]}


def answers(tree, url):
    questions = (["callers", "total"], ["callees", "pay"], ["impact", "total"], ["search", "basket"], ["show", "pay"])
    found = [tree.json(*question, "--store", url, "--at", "till") for question in questions]
    assert not [one for one in found if "error" in one]
    return found


def test_an_old_store_is_read_and_pruned_as_it_is(old_store, tree):
    before = layout(old_store)
    callers, _, _, search, _ = answers(tree, old_store)
    assert [(one["path"], one["line"]) for one in callers["results"]] == [("till.py", 7)]
    assert search["total"] == 1
    (snapshot,) = tree.json("snapshots", "--store", old_store)["results"]
    assert tree.run("snapshots", "--store", old_store, "--delete", snapshot["name"]).status == 0
    assert contents(old_store, "till") == []
    assert layout(old_store) == before


def test_publish_brings_an_old_store_up_to_date_with_its_snapshots_whole(old_store, shared_depot, tree):
    rows, before = contents(old_store, "till"), answers(tree, old_store)
    assert len(rows) > 20
    assert shared_depot.run("publish", old_store, "--name", "depot").status == 0
    assert (contents(old_store, "till"), answers(tree, old_store)) == (rows, before)
    for question in (["show", "Store.save"], ["callers", "Store.save"], ["refs", "Store.save"], ["overview"]):
        assert tree.json(*question, "--store", old_store, "--at", "depot") == shared_depot.json(*question)


def test_a_repeated_publish_also_brings_the_store_up_to_date(shared_depot, url):
    shared_depot.run("publish", url)
    before = layout(url)
    with Store(url) as store:
        store.ask("REMOVE INDEX by_name ON code_object")
    assert shared_depot.json("publish", url)["results"][0]["rows"] == 0
    assert layout(url) == before


class LaterKind(StrEnum):
    DECORATES = "decorates"


class LaterRelation(NamedTuple):
    relation_kind: Annotated[LaterKind, About("A new kind.")]
    in_id: Annotated[int, About("", json="in")]
    out_id: Annotated[int, About("", json="out")]
    resolution: Annotated[str, About("")]
    confidence: Annotated[str, About("")]
    owner_id: Annotated[int | None, About("A new reference.")] = None
    decorators: Annotated[tuple[str, ...] | None, About("A new list.")] = None
    tallies: Annotated[dict[str, int] | None, About("A new mapping.")] = None


def test_a_declaration_is_all_that_a_new_kind_or_field_needs(url):
    write_as_released(url)
    later = RELATION._replace(record_type=LaterRelation)
    with Store(url) as store:
        snapshot, key = store.ask(f"SELECT VALUE id FROM {OBJECT.name} WHERE name = 'pay'")[0].id
        pay = int.from_bytes(bytes.fromhex(key), signed=True)
        store.define(definitions([later]))
        relation = LaterRelation(LaterKind.DECORATES, pay, pay, "exact", "exact", pay, ("cache", "a\0"), {"seen": 2})
        insert(store, later, snapshot, [(999, relation)])
        new = "SELECT ownerId.name AS owner, decorators, tallies FROM code_relation WHERE relationKind = 'decorates'"
        assert store.ask(new) == [{"owner": "pay", "decorators": ["cache", "a\ufffd"], "tallies": {"seen": 2}}]


def test_a_field_that_a_later_release_gave_the_snapshots_is_passed_over(url, tree):
    write_as_released(url)
    with Store(url) as store:
        store.ask(f"DEFINE FIELD branch ON {SNAPSHOT.name} TYPE string; UPDATE {SNAPSHOT.name} SET branch = 'main'")
    assert tree.json("callers", "total", "--store", url)["total"] == 1


def declared_fields(statements):
    """The type of each field, and the words that its assertion allows."""
    pattern = r"(?m)^DEFINE FIELD OVERWRITE `(\w+)` ON (\w+) (?:FLEXIBLE )?TYPE ([\w<>]+)(.*)"
    return {
        (table, name): (held, set(re.findall(r"'([^']+)'", rest)))
        for name, table, held, rest in re.findall(pattern, statements)
    }


def test_the_schema_only_grows_in_ways_that_need_no_migration():
    before, now = declared_fields(RELEASED), declared_fields("\n".join(definitions()))
    assert len(before) > 90
    for field, (held, words) in before.items():
        assert now[field][0] in (held, f"option<{held}>"), f"{field} changed its type: add a new field instead"
        assert words <= now[field][1] or not now[field][1], f"{field} lost a word or a kind"
    old_tables = {table for table, _ in before}
    for field in now.keys() - before.keys():
        assert field[0] not in old_tables or now[field][0].startswith("option<"), f"{field} must be optional"


def test_every_field_of_every_record_type_is_defined():
    """SurrealDB 2 drops a field that is not, and says nothing."""
    tables = {table.record_type: table for table in (SNAPSHOT, *ROW_TABLES)}
    defined = declared_fields("\n".join(definitions()))
    wanted = {(tables[kind].name, field.json_name) for kind in RECORD_TYPES.values() for field in fields_of(kind)}
    assert wanted - defined.keys() == {(SNAPSHOT.name, "id"), (RELATION.name, "in"), (RELATION.name, "out")}
