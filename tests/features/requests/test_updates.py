"""An edit at either end of a request, or on the way between them, leaves the graph as a fresh index has it."""

import sqlite3
from contextlib import closing

import pytest

SERVER = """import express from "express"
const app = express()
app.get("/api/users", () => 1)
app.get("/api/teams", () => 2)
app.get("/v2/users", () => 3)
"""
FILES = {
    "server.ts": SERVER,
    "settings.ts": 'export let base = "/api"\n',
    "http.ts": 'import { base } from "./settings"\nexport const get = (path: string) => fetch(base + path)\n',
    "users.ts": 'import { get } from "./http"\nget("/users")\n',
    "teams.ts": 'import { get } from "./http"\nget("/teams")\n',
}
NOTE_EACH_READING = """CREATE TABLE read_again (path);
    CREATE TRIGGER noting AFTER INSERT ON request_findings BEGIN INSERT INTO read_again VALUES (new.path); END"""
USERS, TEAMS = ("users.ts", "GET /api/users"), ("teams.ts", "GET /api/teams")


def joined(tree):
    query = """SELECT r.path, iif(r.reason IS NULL, o.name, '?') FROM relations r JOIN objects o ON o.id = r.out_id
               WHERE r.relation_kind = 'requests'"""
    return set(tree.rows(query, strata=["requests"]))


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"server.ts": SERVER.replace("/api/teams", "/api/crews")}, {USERS, ("teams.ts", "?")}),
        ({"server.ts": "// moved\n" + SERVER}, {USERS, TEAMS}),
        ({"server.ts": None}, {("users.ts", "?"), ("teams.ts", "?")}),
        ({"settings.ts": 'export let base = "/v2"\n'}, {("users.ts", "GET /v2/users"), ("teams.ts", "?")}),
        ({"http.ts": "export const get = (path: string) => path\n"}, set()),
        ({"teams.ts": FILES["users.ts"]}, {USERS, ("teams.ts", "GET /api/users")}),
        ({"users.ts": None, "teams.ts": None}, {("http.ts", "?")}),
    ],
    ids=["route", "moved route", "no routes", "constant", "wrapper", "caller", "no callers"],
)
def test_an_edit_and_its_undoing_update_the_requests(tree, edit, expected):
    assert joined(tree.write(FILES)) == {USERS, TEAMS}
    assert joined(tree.write(edit)) == expected
    tree.assert_converged()
    assert joined(tree.write(FILES)) == {USERS, TEAMS}


def test_an_edit_to_one_caller_of_a_wrapper_reads_no_other_file(tree):
    barrel = 'export * from "./teams"\nexport * from "./http"\n'
    joined(tree.write(FILES | {"all.ts": barrel, "users.ts": FILES["users.ts"].replace("./http", "./all")}))
    with closing(sqlite3.connect(tree.rows("PRAGMA database_list")[0][2])) as db:
        db.executescript(NOTE_EACH_READING)
    assert joined(tree.write({"teams.ts": "// moved\n" + FILES["teams.ts"]})) == {USERS, TEAMS}
    assert tree.rows("SELECT DISTINCT path FROM read_again") == [("teams.ts",)]


def test_a_barrel_that_leads_to_another_constant_changes_the_request(tree):
    files = {"settings.ts": 'export * from "./one"\nexport * from "./two"\n', "one.ts": "export const other = 1\n"}
    assert joined(tree.write(FILES | files | {"two.ts": FILES["settings.ts"]})) == {USERS, TEAMS}
    tree.write({"one.ts": 'export let base = "/v2"\n', "two.ts": "export const other = 1\n"})
    assert joined(tree) == {("users.ts", "GET /v2/users"), ("teams.ts", "?")}


def test_requests_come_back_from_an_export(tree, tmp_path_factory):
    export = tmp_path_factory.mktemp("exports") / "graph.jsonl"
    tree.write(FILES | {"any.ts": 'import { get } from "./http"\nget(window.name)\n'})
    export.write_text(tree.run("export", "--whole").out, encoding="utf-8")
    assert tree.run("import", str(export), "--name", "kept").status == 0
    answer = tree.run("callers", "route:GET /api/users", "--at", "kept").out
    assert "users.ts:2" in answer and "any.ts:2" in answer and "teams.ts" not in answer


def test_a_plain_index_does_not_look_for_requests(tree):
    tree.write(FILES).run("index")
    assert tree.rows("SELECT count(*) FROM relations WHERE relation_kind = 'requests'") == [(0,)]
