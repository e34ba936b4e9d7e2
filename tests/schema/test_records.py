"""Records, and the DDL, JSON Schema and validation that are generated from them."""

import json
import random
import sqlite3
from enum import StrEnum
from pathlib import Path

import jsonschema
import pytest

from callsite import Refusal
from callsite.schema.fields import RECORD_TYPES, fields_of
from callsite.schema.interchange import from_json, json_schema, to_json
from callsite.store.export import json_records, records

SOURCE = {
    "lib.py": "import os\nclass A:\n    def run(self, n):\n        'Runs.'\n        return os.getenv('X', default=n)\n",
    "app.py": "from lib import A as B\ndef main(thing):\n    B().run(n=1)\n    thing.run()\n",
    "README.md": "Words.\n",
}
SYMBOL = {"record": "object", "id": "0" * 16, "snapshotId": "s", "key": "k", "objectKind": "symbol", "name": "f"}
CALL = {
    "record": "relation", "id": "0" * 16, "snapshotId": "s", "relationKind": "calls", "in": "0" * 16, "out": "f" * 16,
    "resolution": "exact", "confidence": "exact",
}  # fmt: skip
VALIDATOR = jsonschema.Draft202012Validator(json_schema())


def test_an_export_fits_the_json_schema_and_reads_back_as_the_same_records(tree):
    VALIDATOR.check_schema(json_schema())
    typed, printed = tree.write(SOURCE).index.read(lambda db: (list(records(db)), list(json_records(db))))
    printed = json.loads(json.dumps(printed))
    for record in printed:
        VALIDATOR.validate(record)
    assert [from_json(record) for record in printed] == typed
    assert len({record["id"] for record in printed}) == len(printed)
    assert printed[0]["counts"]["objects"] + printed[0]["counts"]["relations"] == len(printed) - 1


def test_relations_carry_their_sites_and_details(tree):
    exported = tree.write(SOURCE).records()
    keys = {record["id"]: record["key"] for record in exported if record["record"] == "object"}
    found = {
        (record["relationKind"], keys[record["in"]], keys[record["out"]], record["resolution"]): record
        for record in exported
        if record["record"] == "relation"
    }
    main, run = "symbol:app.py#main:function", "symbol:lib.py#A.run:method"
    call = found["calls", main, run, "exact"]
    assert [call[name] for name in ("line", "column", "argCount", "kwargNames")] == [3, 9, 1, ["n"]]
    assert found["calls", main, run, "heuristic"]["confidence"] == "same_module"
    assert found["imports", "file:app.py", "symbol:lib.py#A:class", "exact"]["alias"] == "B"
    assert {
        ("contains", "root:", "file:README.md", "exact"),
        ("defines", "file:lib.py", "symbol:lib.py#A:class", "exact"),
        ("contains", "symbol:lib.py#A:class", run, "exact"),
        ("calls", run, "outside:python:os.getenv", "exact"),
    } <= found.keys()


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"record": "edge"}, "record"),
        (SYMBOL | {"objectKind": "widget"}, "objectKind"),
        (SYMBOL | {"routePath": "/x"}, "not allowed for the kind symbol"),
        (SYMBOL | {"colour": "red"}, "colour"),
        (SYMBOL | {"startLine": "1"}, "startLine"),
        (SYMBOL | {"startLine": True}, "startLine"),
        (CALL | {"alias": "x"}, "not allowed for the kind calls"),
        (CALL | {"out": "f"}, "out"),
        (CALL | {"confidence": None}, "confidence"),
    ],
)
def test_a_record_of_an_unknown_kind_or_with_a_foreign_field_is_rejected(record, cause):
    assert not VALIDATOR.is_valid(record)
    with pytest.raises(Refusal, match=cause):
        from_json(record)


def test_a_newer_format_is_refused_as_such():
    with pytest.raises(Refusal) as refused:
        from_json({"record": "snapshot", "formatVersion": 99, "fieldOfTheFuture": 1})
    assert refused.value.code == "newer_format"


def test_any_json_is_a_record_or_is_refused():
    rng = random.Random(1)
    values = [None, True, -1, 2**70, 1.5, "", "calls", "\ud800", "0" * 16, [], [1], ["a"], {}, {"a": None}]
    accepted = 0
    for _ in range(2000):
        record = dict(rng.choice([SYMBOL, CALL]))
        record[rng.choice([*record, "line", "kwargNames", "parentId", "counts", "isTest"])] = rng.choice(values)
        try:
            json.dumps(to_json(from_json(record), "s"), ensure_ascii=False).encode()
            accepted += 1
        except Refusal as refusal:
            assert refusal.code == "invalid_record"
    assert 0 < accepted < 2000


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE code_object SET object_kind = 'widget'",
        "UPDATE code_object SET route_path = '/x'",
        "UPDATE code_relation SET relation_kind = 99",
        "UPDATE code_relation SET alias = 'x'",
    ],
)
def test_the_tables_reject_what_the_records_do_not_allow(tree, change):
    assert tree.write(SOURCE).rows("PRAGMA integrity_check") == [("ok",)]
    with pytest.raises(sqlite3.IntegrityError, match="CHECK"):
        tree.rows(change)


def test_the_manual_describes_every_field_and_every_word():
    manual = (Path(__file__).parents[2] / "docs" / "schema.md").read_text(encoding="utf-8")
    for field in (field for record_type in RECORD_TYPES.values() for field in fields_of(record_type)):
        assert f"| `{field.json_name}`" in manual and field.meaning in manual
        if issubclass(field.holds, StrEnum) and field.name != "status":
            assert [word for word in field.holds if f"`{word}`" not in manual] == []
