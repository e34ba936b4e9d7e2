"""The rule `request-without-route`."""

API = """
    from fastapi import FastAPI

    app = FastAPI()

    @app.get("/users/{id}")
    def user(id): ...
    """
WEB = """
    export function load(id: string) {
      fetch("/users/7")
      fetch("/usres/7")
      fetch("/users/7", { method: "DELETE" })
      fetch(`/teams/${location.hash}/members`)
      fetch(`/users/${id}`)
      fetch(location.hash)
      fetch("/proxied/users/7")
      fetch("/manifest.json")
      fetch("https://example.com/elsewhere")
      fetch("/metrics") // callsite: ignore[request-without-route]
    }
    """


def findings(tree, *arguments):
    return [(row["line"], row["message"]) for row in tree.json("check", *arguments)["findings"]]


def test_only_a_request_that_surely_has_no_route_is_a_finding(tree):
    tree.write({"api.py": API, "web/load.ts": WEB, "web/load.test.ts": 'fetch("/missing")\n'})
    assert findings(tree) == []
    assert findings(tree, "--rule", "request-without-route") == [
        (3, "GET /usres/7: no route has this path"),
        (4, "DELETE /users/7: no route of this path takes the method"),
        (5, "GET /teams/{?}/members: a part of the path is not known"),
    ]


def test_a_name_is_a_finding_only_in_a_namespace_of_the_project(tree):
    source = """
        from flask import Flask, url_for

        app = Flask(__name__)

        @app.get("/")
        def home():
            return url_for("home"), url_for("hmoe"), url_for("admin.index"), url_for("static", filename="a")
        """
    assert findings(tree.write({"app.py": source}), "--rule", "request-without-route") == [
        (7, '"hmoe": no route has this name')
    ]


def test_a_project_with_no_routes_is_the_client_of_another(tree):
    assert findings(tree.write({"web/load.ts": WEB}), "--rule", "request-without-route") == []


def test_a_removed_route_makes_a_new_finding(tree):
    tree.write({"api.py": API, "web/load.ts": 'fetch("/users/7")\nfetch("/old")\n'}).commit()
    tree.write({"api.py": API.replace("/users/", "/people/")})
    found = findings(tree, "--rule", "request-without-route", "--since", "HEAD")
    assert found == [(1, "GET /users/7: no route has this path")]
