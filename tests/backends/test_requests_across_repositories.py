"""A request in one repository of a workspace reaches a route in another."""

import pytest


def service(*paths):
    handlers = "".join(f'@app.get("{path}")\ndef get{path.replace("/", "_")}():\n    return 1\n' for path in paths)
    return f"from fastapi import FastAPI\napp = FastAPI()\n{handlers}"


REPOSITORIES = {
    "callsite-workspace.toml": '[repositories]\nweb = "web"\norders = "orders"\nusers = "users"\n',
    "orders/api.py": service("/orders", "/health"),
    "users/api.py": service("/users", "/health"),
    "users/test_api.py": """
        from fastapi.testclient import TestClient
        from api import app

        def test_has_no_orders():
            TestClient(app).get("/orders")
        """,
    "web/load.ts": """
        export function loadOrders() { return fetch("/orders") }
        export function ping() { return fetch("/health") }
        export function lost() { return fetch("/nowhere") }
        export function showOrders() { return loadOrders() }
        export function anything() { return fetch(location.hash) }
        """,
}


@pytest.fixture(scope="module")
def ask(make_tree):
    tree = make_tree().write(REPOSITORIES)
    return lambda *words: tree.json(*words, "--workspace", str(tree.root))


def sites(rows):
    return [(row["enclosing"], row["repository"], row.get("resolution")) for row in rows]


def test_a_route_is_requested_from_another_repository_but_not_by_its_test_client(ask):
    answer = ask("callers", "route:GET /orders")
    assert sites(answer["results"]) == [("loadOrders", "web", "exact")]
    assert sites(answer["undecided"]) == [("anything", "web", None)]


def test_a_path_that_two_repositories_serve_may_be_either(ask):
    rows = [row for row in ask("callees", "ping")["results"] if row["relationKind"] == "requests"]
    assert sorted((row["target"]["repository"], row["resolution"]) for row in rows) == [
        ("orders", "overload"),
        ("users", "overload"),
    ]
    assert [row["reason"] for row in ask("callees", "lost")["undecided"]] == ["no route has this path"]


def test_walks_cross_between_repositories(ask):
    names = [row["qualifiedName"] for row in ask("impact", "get_orders")["results"]]
    assert names == ["GET /orders", "loadOrders", "showOrders"]
    assert ask("path", "showOrders", "get_orders")["total"] == 1
    assert ask("path", "showOrders", "get_users")["total"] == 0
