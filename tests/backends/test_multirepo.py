"""Questions across repositories."""

import pytest

from callsite import Graph

REPOSITORIES = {
    "lib/pyproject.toml": '[project]\nname = "acme-wire"\n',
    "lib/src/wire/__init__.py": "from .sending import Sender as Courier, send\n",
    "lib/src/wire/sending.py": """
        class Base:
            def post(self):
                return self.encode()

            def encode(self):
                return send()

        class Sender(Base):
            pass

        def send():
            return 1
        """,
    "app/main.py": """
        import os
        import wire
        from wire.sending import Sender

        def send():
            return os.getenv("A")

        class Loud(Sender):
            def encode(self):
                return send()

        def run():
            wire.send()
            wire.Courier().post()

        def unknown(thing):
            thing.send()
        """,
    "ui/package.json": '{"name": "@acme/ui", "main": "dist/index.js"}',
    "ui/src/index.ts": 'export { paint as draw } from "./paint";\nexport default function mount() {}\n',
    "ui/src/paint.ts": "export function paint() {}\n",
    "site/package.json": '{"name": "site", "dependencies": {"@acme/ui": "1"}}',
    "site/page.ts": 'import start, { draw } from "@acme/ui";\nexport function page() { draw(); start(); }\n',
    "kit/go.mod": "module example.com/kit\n",
    "kit/log/log.go": "package log\n\ntype Logger struct{}\n\nfunc (l *Logger) Info() {}\n",
    "server/go.mod": "module example.com/server\n\nrequire example.com/kit v1.0.0\n",
    "server/main.go": 'package main\n\nimport "example.com/kit/log"\n\nfunc serve(l *log.Logger) { l.Info() }\n',
    "callsite-workspace.toml": "[repositories]\n"
    + "".join(f'{name} = "{name}"\n' for name in ("lib", "app", "ui", "site", "kit", "server")),
}


@pytest.fixture(scope="module")
def graph(make_tree):
    tree = make_tree().write(REPOSITORIES)
    return Graph(tree.root, workspace=tree.root)


def users(answer):
    return sorted((site["repository"], site["enclosing"]) for site in answer["results"])


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("wire.send", [("app", "run"), ("lib", "Base.encode")]),
        ("app/main.py#send", [("app", "Loud.encode")]),
        ("Sender", [("app", "run")]),
        ("Base.post", [("app", "run")]),
        ("Loud.encode", [("lib", "Base.post")]),
        ("paint", [("site", "page")]),
        ("mount", [("site", "page")]),
        ("Logger.Info", [("server", "serve")]),
        ("os.getenv", [("app", "send")]),
    ],
)
def test_callers_cross_repositories_by_package(graph, symbol, expected):
    assert users(graph.callers(symbol)) == expected


def test_a_name_in_two_repositories_is_two_things_and_every_site_is_accounted_for(graph):
    with pytest.raises(Exception, match="names 2 symbols"):
        graph.callers("send")
    answer = graph.callers("lib/src/wire/sending.py#send")
    assert [(site["repository"], site["source"]) for site in answer["undecided"]] == [("app", "thing.send()")]
    assert answer["others"] == 1


def test_impact_search_and_trace_cross_too(graph):
    reached = {(row["repository"], row["qualifiedName"]) for row in graph.impact("Base.encode")["results"]}
    assert reached == {("lib", "Base.post"), ("app", "Loud.encode"), ("app", "run")}
    assert {row["repository"] for row in graph.search("encode")["results"]} == {"lib", "app"}
    assert {row["repository"] for row in graph.search("encode", path="lib")["results"]} == {"lib"}
    assert "os.getenv" in [row["qualifiedName"] for row in graph.trace("Base.post")["results"]]
    assert "lib/src/wire/sending.py" in [module["path"] for module in graph.overview()["modules"]]


def test_a_package_that_two_repositories_offer_is_joined_to_neither(tree):
    fork = {name.replace("lib/", "fork/"): text for name, text in REPOSITORIES.items() if name.startswith("lib/")}
    tree.write(REPOSITORIES | fork | {"all.toml": '[repositories]\nlib = "lib"\nfork = "fork"\napp = "app"'})
    outcome = tree.run("callees", "run", "--workspace", str(tree.root / "all.toml"))
    assert "lib and fork each offer the package wire" in outcome.err
    assert "outside: wire.send" in outcome.out


def test_an_edit_in_one_repository_shows_in_the_next_answer(tree):
    graph = Graph(tree.write(REPOSITORIES).root, workspace=tree.root)
    assert users(graph.callers("paint")) == [("site", "page")]
    tree.write({"ui/src/index.ts": "export function draw() {}\n"})
    assert users(graph.callers("paint")) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs 1 to"),
        ('[repositories]\na = "missing"', "repositories.a is not a folder"),
        ('[repositories]\na = "."\nb = "./"', "the same folder as a"),
        ('[repositories]\n"a/b" = "."', "cannot name a repository"),
        ('version = 2\n[repositories]\na = "."', "newer callsite"),
    ],
)
def test_a_bad_workspace_file_is_refused(tree, text, message):
    tree.write({"w.toml": text})
    assert message in tree.json("search", "x", "--workspace", str(tree.root / "w.toml"))["error"]["message"]
