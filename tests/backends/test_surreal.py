"""The shared store, on SurrealDB 2 and 3, embedded and over `ws://`."""

import asyncio
import os
import socket
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from callsite import Refusal
from callsite.api.registry import operation_named
from callsite.api.table import WIRING
from callsite.backends.surreal.connection import Store
from callsite.operations.session import Session
from callsite.schema.published import ROW_TABLES, definitions


@pytest.fixture(scope="module")
def published(shared_depot, make_tree, module_url):
    """The store also holds a repository with the same names in it."""
    url = module_url
    decoy = make_tree().write({"depot/stores.py": "class Store:\n    def save(self): ...\nStore().save()\n"})
    assert shared_depot.json("publish", url, "--name", "depot")["results"][0]["rows"] > 0
    decoy.run("publish", url, "--name", "decoy")
    return url


def row_counts(url):
    with Store(url) as store:
        return [len(store.ask(f"SELECT id FROM {table.name}")) for table in ROW_TABLES]


def test_a_store_answers_as_sqlite_does_with_no_checkout(shared_depot, published, tree, question):
    assert tree.json(*question, "--store", published, "--at", "depot") == shared_depot.json(*question)
    assert not list(tree.root.iterdir())


def test_a_store_has_the_requests_of_a_route_and_those_that_may_reach_it(tree, tmp_path):
    server = 'const app = require("express")()\napp.get("/tides", () => 1)\n'
    tree.write({"server.js": server, "web.js": 'fetch("/tides")\nfetch(window.name)\n'})
    store = f"surrealkv://{tmp_path.with_name(tmp_path.name + '-store')}"
    tree.run("publish", store, "--name", "tides")
    answer = tree.json("callers", "route:GET /tides", "--store", store)
    assert answer == tree.json("callers", "route:GET /tides")
    assert [[row["line"] for row in answer[part] if row["path"] == "web.js"] for part in ("results", "undecided")] == [
        [1],
        [2],
    ]


def test_a_store_of_several_repositories_asks_which(published, tree):
    refusal = tree.json("callers", "Store.save", "--store", published)["error"]
    assert [one["selector"] for one in refusal["candidates"]] == ["decoy", "depot"]
    assert tree.json("callers", "Store.save", "--store", published, "--at", "decoy")["total"] == 1


def test_mcp_serves_a_store_with_the_tools_that_work_there(published, tree):
    async def converse():
        program, *arguments = tree.command("mcp", "--store", published, "--at", "depot")
        async with Client(StdioServerParameters(command=program, args=arguments, env=dict(os.environ))) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            return names, (await client.call_tool("callers", {"symbol": "Store.save"})).content[0].text

    names, text = asyncio.run(converse())
    assert "depot/cli.py:7" in text
    assert "impact" in names and "rename" not in names


def test_the_store_holds_a_real_graph_and_rejects_what_the_schema_does(published):
    with Store(published) as store:
        callers = "SELECT VALUE <-code_relation[WHERE relationKind = 'calls'].in.name FROM code_object WHERE name = $n"
        assert store.ask(callers, n="deliver") == [["main"]]
        assert store.ask("SELECT VALUE snapshotId.repository FROM code_object WHERE name = 'main'") == ["depot"]
        for change in ("objectKind = 'gadget'", "routePath = '/'", "snapshotId = 'text'"):
            with pytest.raises(Refusal, match="field"):
                store.ask(f"UPDATE code_object SET {change} WHERE name = 'main'")


def test_a_repeat_changes_nothing_and_old_snapshots_are_pruned(depot, url):
    first = depot.commit().json("publish", url, "--at", "HEAD")["results"][0]
    listed, counts = depot.json("snapshots", "--store", url), row_counts(url)
    depot.run("clean")
    assert depot.json("publish", url, "--at", "HEAD")["results"][0]["rows"] == 0
    assert (depot.json("snapshots", "--store", url), row_counts(url)) == (listed, counts)

    depot.write({"more.py": "from depot.cli import deliver\ndeliver(1)"}).run("publish", url)
    assert depot.json("callers", "deliver", "--store", url)["total"] == 2
    assert depot.json("callers", "deliver", "--store", url, "--at", f"tree@{first['revision'][:7]}")["total"] == 1

    depot.run("publish", url, "--at", "HEAD")
    assert [one["name"] for one in depot.json("snapshots", "--store", url, "--prune")["results"]] == [first["snapshot"]]
    assert row_counts(url) == counts


KILLED_PUBLISH = """
import os, sys
from callsite.api.registry import operation_named
from callsite.api.table import WIRING
from callsite.operations.session import Session

def die(stage, done, total):
    if stage == "publishing" and done > total // 2:
        os._exit(9)

Session(sys.argv[1], wiring=WIRING, progress=die).run(operation_named("publish"), {"url": sys.argv[2]})
"""


def test_a_killed_publish_leaves_the_last_snapshot_whole_and_can_be_taken_up(depot, url):
    depot.run("publish", url)
    before = depot.json("callers", "deliver")
    depot.write({"more.py": "from depot.cli import deliver\ndeliver(1)"})
    assert subprocess.run([sys.executable, "-c", KILLED_PUBLISH, depot.root, url]).returncode == 9
    assert [one["kind"] for one in depot.json("snapshots", "--store", url)["results"]] == ["unfinished", "published"]
    assert depot.json("callers", "deliver", "--store", url) == before
    depot.run("publish", url)
    assert depot.json("callers", "deliver", "--store", url) == depot.json("callers", "deliver")


def test_a_store_of_a_newer_format_is_neither_read_nor_written(depot, url):
    depot.run("publish", url)
    with Store(url) as store:
        store.ask("UPDATE code_index_snapshot SET formatVersion = 2")
    for command in (["callers", "deliver", "--store", url], ["publish", url], ["snapshots", "--store", url, "--prune"]):
        assert depot.json(*command)["error"]["code"] == "newer_format"


def test_a_bad_address_is_refused_and_no_credential_is_printed(depot, tmp_path, monkeypatch):
    monkeypatch.setenv("CALLSITE_STORE_USER", "ci")
    monkeypatch.setenv("CALLSITE_STORE_PASSWORD", "s3cret")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{unanswered.getsockname()[1]}"
        for address in (
            f"ws://{host}",
            f"http://{host}",
            f"ws://ci:s3cret@{host}",
            "ftp://s3cret",
            f"surrealkv://{depot.root}",
        ):
            outcome = depot.run("publish", address)
            assert outcome.status == 1 and "s3cret" not in outcome.out + outcome.err
    assert depot.json("callers", "deliver", "--store", f"surrealkv://{tmp_path}/none")["error"]["code"] == "not_found"


def test_a_store_with_no_tables_has_no_snapshots(depot, url):
    with Store(url, create=True):
        pass
    assert depot.json("snapshots", "--store", url)["results"] == []
    assert "nothing is published" in depot.json("callers", "deliver", "--store", url)["error"]["message"]


def test_a_row_that_the_store_rejects_fails_the_publish(depot, url):
    with Store(url, create=True) as store:
        store.define([*definitions(), "DEFINE FIELD approval ON code_relation TYPE string"])
    assert "approval" in depot.json("publish", url)["error"]["message"]
    assert [one["kind"] for one in depot.json("snapshots", "--store", url)["results"]] == ["unfinished"]


def test_an_operation_that_needs_the_files_refuses_a_store(depot):
    with pytest.raises(Refusal, match="check does not work with --store"):
        Session(str(depot.root), wiring=WIRING, store="surrealkv://none").run(operation_named("check"), {})
