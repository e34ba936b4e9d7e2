"""In a workspace, each repository reads the others as libraries."""

import pytest

from callsite import Graph

REPOSITORIES = {
    "core/pyproject.toml": '[project]\nname = "core"\n',
    "core/core/__init__.py": "class Reply:\n    def close(self): ...\n",
    "lib/pyproject.toml": '[project]\nname = "acme-wire"\n',
    "lib/src/wire/__init__.py": "from .making import each_client, make_client\n",
    "lib/src/wire/making.py": """
        from collections.abc import Callable
        from wire._clients import Client

        def make_client():
            return Client()

        def each_client(visit: Callable[[Client], None]) -> None: ...
        """,
    "lib/src/wire/_clients.py": """
        from core import Reply

        class Client:
            def send(self) -> Reply:
                return Reply()

            def flush(self): ...

        class Decoy:
            def send(self): ...
        """,
    "app/main.py": """
        from wire import each_client, make_client

        def run():
            make_client().send().close()

        def visit_all():
            each_client(lambda client: client.send())

        def drain():
            make_client().flush()
        """,
    "app/quiet.py": "from wire._clients import Client\n\nclass Quiet(Client):\n    def flush(self): ...\n",
    "app/apart.py": "def alone(): ...\n",
    "ui/package.json": '{"name": "@acme/ui", "main": "dist/index.js"}',
    "ui/tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
    "ui/src/index.ts": """
        import { Canvas } from "@/canvas";
        export function open() { return new Canvas(); }
        export const tools = { pick() { return { erase() {} }; } };
        export async function load(): Promise<Canvas[]> { return []; }
        """,
    "ui/src/canvas.ts": """
        export class Canvas {
          paint(x: number): void;
          paint(x: string): void;
          paint(x: unknown) {}
          clear() {}
        }
        """,
    "old/package.json": '{"name": "old", "main": "main.js"}',
    "old/main.js": "class Pool { drain() {} }\nmodule.exports = function connect() { return new Pool(); };\n",
    "site/package.json": '{"name": "site", "dependencies": {"@acme/ui": "1", "old": "1"}}',
    "site/page.ts": """
        import { load, open, tools } from "@acme/ui";
        export function page() { open().paint(1); }
        export function undo() { tools.pick().erase(); }
        export async function reset() { (await load()).forEach((canvas) => canvas.clear()); }
        """,
    "site/stop.js": 'const connect = require("old");\nfunction stop() { connect().drain(); }\n',
    "kit/go.mod": "module example.com/kit\n",
    "kit/log/new.go": """
        package log

        import "example.com/kit/sink"

        func New() *Logger { return &Logger{} }

        type Logger struct {
            sink.File
            Out sink.Sink
        }
        """,
    "kit/log/info.go": "package log\n\nfunc (l *Logger) Info() {}\n",
    "kit/sink/sink.go": """
        package sink

        type File struct{}

        func (f File) Rotate() {}

        type Sink interface{ Emit() }
        """,
    "server/go.mod": "module example.com/server\n\nrequire example.com/kit v1.0.0\n",
    "server/log/own.go": "package log\n\ntype Logger struct{}\n\nfunc (l *Logger) Info() {}\n",
    "server/main.go": """
        package main

        import "example.com/kit/log"

        func serve() {
            logger := log.New()
            logger.Info()
            logger.Rotate()
            logger.Out.Emit()
        }
        """,
    "callsite-workspace.toml": "[repositories]\n"
    + "".join(f'{name} = "{name}"\n' for name in ("core", "lib", "app", "ui", "old", "site", "kit", "server")),
}
SENDERS = [("app", "run", "exact"), ("app", "visit_all", "exact")]


@pytest.fixture(scope="module")
def graph(make_tree):
    tree = make_tree().write(REPOSITORIES)
    return Graph(tree.root, workspace=tree.root)


def callers(graph, symbol):
    found = graph.callers(symbol)["results"]
    return sorted((site["repository"], site["enclosing"].partition(".<")[0], site["resolution"]) for site in found)


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("Client.send", SENDERS),
        ("Decoy.send", []),
        ("Reply.close", [("app", "run", "exact")]),
        ("Canvas.paint", [("site", "page", "exact")]),
        ("Canvas.clear", [("site", "reset", "exact")]),
        ("erase", [("site", "undo", "exact")]),
        ("kit/log/info.go#Logger.Info", [("server", "serve", "exact")]),
        ("server/log/own.go#Logger.Info", []),
        ("File.Rotate", [("server", "serve", "exact")]),
        ("Sink.Emit", [("server", "serve", "exact")]),
        ("Pool.drain", [("site", "stop", "exact")]),
    ],
)
def test_a_call_through_another_repositorys_types_reaches_its_symbol(graph, symbol, expected):
    assert callers(graph, symbol) == expected
    assert graph.callers(symbol)["undecided"] == []


def test_an_override_is_reached_through_another_repositorys_type(graph):
    assert [site[:2] for site in callers(graph, "Quiet.flush")] == [("app", "drain")]
    assert [site[:2] for site in callers(graph, "Client.flush")] == [("app", "drain")]
    assert [row["qualifiedName"] for row in graph.implementors("Client.flush")["results"]] == ["Quiet.flush"]


def test_a_value_that_its_repository_overrides_or_assigns_elsewhere_is_not_exact(tree):
    parts = """
        class One:
            def spin(self): ...
        class Two:
            def spin(self): ...
        class Box:
            def __init__(self):
                self.swapped = One()
                self.kept = One()
            def overridden(self):
                return One()
            def indirect(self):
                return self.overridden()
            def plain(self):
                return One()
        def box() -> Box: ...
        current = One()
        """
    changes = """
        from wire import parts
        class Other(parts.Box):
            def overridden(self):
                return parts.Two()
        def swap(box: parts.Box):
            box.swapped = parts.Two()
            parts.current = parts.Two()
        """
    uses = ("box().swapped", "box().overridden()", "box().indirect()", "current", "box().kept", "box().plain()")
    user = "from wire.parts import box, current\n" + "".join(f"{use}.spin()\n" for use in uses)
    tree.write(REPOSITORIES | {"lib/src/wire/parts.py": parts, "lib/src/wire/changes.py": changes, "app/use.py": user})
    graph = Graph(tree.root, workspace=tree.root)
    exact = [site["source"] for site in graph.callers("One.spin")["results"] if site["resolution"] == "exact"]
    assert exact == ["box().kept.spin()", "box().plain().spin()"]
    assert [site["source"] for site in graph.callers("Two.spin")["undecided"]] == [f"{use}.spin()" for use in uses[:4]]


def test_another_repositorys_decorators_and_allocators_decide_what_a_call_gives(tree):
    parts = """
        class Two:
            def spin(self): ...
        class One:
            def __new__(cls):
                return Two()
            def spin(self): ...
        def replaced(function):
            def wrapper():
                return Two()
            return wrapper
        @replaced
        def wrapped() -> One: ...
        def allocated():
            return One()
        """
    user = "from wire.parts import allocated, wrapped\nwrapped().spin()\nallocated().spin()\n"
    tree.write(REPOSITORIES | {"lib/src/wire/parts.py": parts, "app/use.py": user})
    found = Graph(tree.root, workspace=tree.root).callers("Two.spin")["results"]
    assert [(site["line"], site["resolution"]) for site in found] == [(2, "exact"), (3, "overload")]


def test_a_type_implements_another_repositorys_interface_by_its_methods(tree):
    mine = """
        package main

        import "example.com/kit/sink"

        type Mine struct{}

        func (m Mine) Emit() {}

        var _ sink.Sink = Mine{}
        """
    drain = "package sink\n\nfunc Drain(s Sink) { s.Emit() }\n"
    tree.write(REPOSITORIES | {"server/mine.go": mine, "kit/sink/drain.go": drain})
    graph = Graph(tree.root, workspace=tree.root)
    assert [site[:2] for site in callers(graph, "Mine.Emit")] == [("kit", "Drain"), ("server", "serve")]


def test_impact_follows_types_through_two_repositories(graph):
    assert [row["qualifiedName"] for row in graph.impact("Reply.close")["results"]] == ["run"]


def test_a_member_hides_an_installed_copy_only_in_the_workspace(tree):
    copy = "class Stale:\n    def send(self): ...\n\ndef make_client() -> Stale: ...\n"
    tree.write(REPOSITORIES | {"app/.venv/pyvenv.cfg": "", "app/.venv/lib/python3.12/site-packages/wire.py": copy})
    together, alone = Graph(tree.root, workspace=tree.root), Graph(tree.root / "app")
    for _ in range(2):
        assert callers(together, "Client.send") == SENDERS
        assert "wire.Stale.send" in str(alone.callees("run"))


@pytest.fixture
def resolved(monkeypatch):
    """The paths of the files that syncs resolve from now on."""
    from callsite.resolve.resolver import Resolver

    paths, resolve = [], Resolver.resolve
    monkeypatch.setattr(Resolver, "resolve", lambda self, path, body: paths.append(path) or resolve(self, path, body))
    return paths


def test_asking_alone_and_together_in_turn_resolves_nothing_again(tree, resolved):
    together, alone = Graph(tree.write(REPOSITORIES).root, workspace=tree.root), Graph(tree.root / "app")
    together.index()
    assert "main.py" in resolved
    resolved.clear()
    for _ in range(2):
        assert "symbol:lib" not in str(alone.callees("run"))
        assert callers(together, "Client.send") == SENDERS
    assert resolved == []


def test_an_edit_in_a_provider_resolves_only_the_files_that_read_it(tree, resolved):
    graph = Graph(tree.write(REPOSITORIES).root, workspace=tree.root)
    assert callers(graph, "Client.send") == SENDERS
    resolved.clear()
    tree.write({"core/core/__init__.py": "# moved down\n" + REPOSITORIES["core/core/__init__.py"]})
    assert callers(graph, "Client.send") == SENDERS
    assert set(resolved) == {"core/__init__.py"}
    tree.write({"lib/src/wire/making.py": "from ._clients import Decoy\n\ndef make_client():\n    return Decoy()\n"})
    assert callers(graph, "Decoy.send") == [("app", "run", "exact")]
    assert "apart.py" not in resolved
    synced = [graph.callees(name) for name in ("run", "visit_all", "app/main.py#drain")]
    graph.index(full=True)
    assert [graph.callees(name) for name in ("run", "visit_all", "app/main.py#drain")] == synced


def test_a_repository_that_leaves_the_workspace_is_no_longer_read(tree):
    graph = Graph(tree.write(REPOSITORIES).root, workspace=tree.root)
    assert "core/core/__init__.py" in str(graph.callees("run"))
    tree.write({"callsite-workspace.toml": '[repositories]\nlib = "lib"\napp = "app"\n'})
    assert "core/core/__init__.py" not in str(graph.callees("run"))
    assert callers(graph, "Client.send") == SENDERS


def test_a_repository_that_its_provider_imports_reaches_its_own_symbols(tree):
    circle = {
        "app/pyproject.toml": '[project]\nname = "shop"\n',
        "app/shop/__init__.py": "class Cart:\n    def pay(self): ...\n",
        "app/buy.py": "from wire.carts import cart\n\ndef buy():\n    cart().pay()\n",
        "lib/src/wire/carts.py": "from shop import Cart\n\ndef cart() -> Cart: ...\n",
    }
    graph = Graph(tree.write(REPOSITORIES | circle).root, workspace=tree.root)
    assert callers(graph, "Cart.pay") == [("app", "buy", "exact")]


def test_a_provider_leads_to_no_file_that_does_not_count_in_it(tree):
    tree.write(REPOSITORIES | {"private.py": "from core import Reply\n\ndef make_client() -> Reply: ...\n"})
    (tree.root / "lib/src/wire/making.py").unlink()
    (tree.root / "lib/src/wire/making.py").symlink_to(tree.root / "private.py")
    tree.write({"app/main.py": "from wire import make_client\n\ndef run():\n    make_client().close()\n"})
    assert callers(Graph(tree.root, workspace=tree.root), "Reply.close") == []
