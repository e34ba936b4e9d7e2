"""Every reader takes owners, ancestors and receivers from the graph, in every kind of store."""

import json

import pytest

PROJECT = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": "mod a;\nmod b;\n",
    "src/a/mod.rs": "pub struct Store;\n",
    "src/b/mod.rs": "mod ext;\npub struct Store;\nimpl Store { pub fn load(&self) {} }\n",
    "src/b/ext.rs": """
        use crate::a::Store;
        impl Store {
            pub fn save(&self) {}
            pub fn close(&self) {}
        }
        impl super::Store {
            pub fn close(&self) {}
        }
        """,
    "go.mod": "module example.com/shop\n",
    "one/crate.go": "package one\n\ntype Crate struct{}\n",
    "one/pack.go": "package one\n\nfunc (c Crate) Pack() {}\n",
    "two/crate.go": "package two\n\ntype Crate struct{}\n\nfunc (c Crate) Seal() {}\n",
    "include/till.h": """
        namespace front {
        class Till {
         public:
          Till();
          void ring();
        };
        }
        """,
    "back/till.h": "namespace back {\nclass Till {\n public:\n  void ring() {}\n};\n}\n",
    "back/front.cpp": """
        #include "../include/till.h"
        using namespace front;
        Till::Till() {}
        void Till::ring() {}
        void open_till() { new Till(); }
        """,
    "cs/Shelf.cs": """
        namespace Shop;
        class Rack {
            public virtual void Fill() {}
            public void Stock() { Fill(); }
        }
        partial class Shelf {
            public void Dust() {}
        }
        class Top : Shelf {
            public override void Fill() {}
            static Shelf Make() { return new Shelf(1); }
        }
        """,
    "generated/Shelf.cs": """
        namespace Shop;
        partial class Shelf : Rack {
            public Shelf(int size) {}
            public override void Fill() {}
        }
        """,
    "cs/Bin.cs": "namespace Shop;\npartial class Bin {}\n",
    "generated/Bin.cs": "namespace Shop;\npartial class Bin {\n    public void Fill() {}\n}\n",
    "Jobs.java": """
        class Job {
            void run() {}
        }
        class Print extends Job {
            void run() {}
        }
        class Mail extends Job {
            void send() { run(); }
            void forward(Job other) { other.run(); }
            class Copy extends Print {
                Runnable again = () -> run();
            }
        }
        """,
    "pay.py": """
        class Base:
            def __init__(self): ...
            def pay(self): ...
        class Card(Base):
            def pay(self): ...
        class Cash(Base):
            def __init__(self): ...
            def settle(self):
                self.pay()
            def refund(me):
                me.pay()
        class Both(Card, Cash): ...
        class Coin(Base):
            def pay(self):
                super().pay()
        def make():
            return Both()
        """,
}


@pytest.fixture(scope="module")
def project(make_tree):
    return make_tree().write(PROJECT)


def export(project, *, as_released):
    records = [json.loads(line) for line in project.run("export", "--whole").out.splitlines()]
    if as_released:
        del records[0]["counts"]["receivers"]
        added = ("ownerId", "ancestorIds", "receiver")
        records = [{name: value for name, value in record.items() if name not in added} for record in records]
    return "\n".join(map(json.dumps, records))


def imported(project, tree, *, as_released):
    (file := tree.root.parent / "ci.jsonl").write_text(export(project, as_released=as_released))
    assert tree.json("import", str(file))["name"] == "ci"
    return ["--at", "ci"]


def published(tree, *scope):
    url = f"surrealkv://{tree.root.parent}/store"
    assert tree.run("publish", url, *scope).status == 0
    return ["--store", url]


def asker(tree, scope):
    def ask(*question):
        answer = tree.json(*question, *scope)
        assert "error" not in answer, answer
        return json.loads(json.dumps(answer).replace("shop/", "")) if "--workspace" in scope else answer

    return ask


@pytest.fixture(scope="module", params=["local", "imported", "published", "workspace"])
def ask(request, project, make_tree):
    if request.param == "local":
        return asker(project, [])
    if request.param == "published":
        return asker(project, published(project))
    tree = make_tree()
    if request.param == "imported":
        return asker(tree, imported(project, tree, as_released=False))
    tree.write({"callsite-workspace.toml": f"[repositories]\nshop = '{project.root}'\n"})
    return asker(tree, ["--workspace", str(tree.root)])


@pytest.fixture(scope="module", params=["imported", "published", "exported again"])
def ask_released(request, project, make_tree):
    tree = make_tree()
    scope = imported(project, tree, as_released=True)
    if request.param == "exported again":
        (file := tree.root.parent / "again.jsonl").write_text(tree.run("export", "--whole", *scope).out)
        scope = ["--at", tree.json("import", str(file))["name"]]
    return asker(tree, published(tree, *scope) if request.param == "published" else scope)


def shown(ask, selector):
    (result,) = ask("show", selector)["results"]
    return result


def places(rows):
    return [f"{row['path']}:{row['line']}" for row in rows]


@pytest.mark.parametrize(
    ("selector", "methods"),
    [
        ("src/a/mod.rs#Store", ["src/b/ext.rs:3", "src/b/ext.rs:4"]),
        ("src/b/mod.rs#Store", ["src/b/mod.rs:3", "src/b/ext.rs:7"]),
        ("one.Crate", ["one/pack.go:3"]),
        ("two.Crate", ["two/crate.go:5"]),
        ("front::Till", ["back/front.cpp:3", "back/front.cpp:4"]),
        ("back/till.h#Till", []),
        ("cs/Shelf.cs#Shelf", ["generated/Shelf.cs:3", "generated/Shelf.cs:4"]),
        ("Bin", ["generated/Bin.cs:3"]),
        ("generated/Shelf.cs#Shelf", ["cs/Shelf.cs:7"]),
    ],
)
def test_a_class_is_shown_with_the_members_that_are_written_elsewhere(ask, selector, methods):
    assert places(shown(ask, selector)["methods"]) == methods


@pytest.mark.parametrize(
    ("selector", "place"),
    [
        ("a::Store::save", "src/b/ext.rs:3"),
        ("a::Store::close", "src/b/ext.rs:4"),
        ("b::Store::close", "src/b/ext.rs:7"),
        ("src/a/mod.rs#Store.save", "src/b/ext.rs:3"),
        ("one/crate.go#Crate.Pack", "one/pack.go:3"),
        ("front::Till::ring", "back/front.cpp:4"),
        ("include/till.h:5", "back/front.cpp:4"),
        ("cs/Shelf.cs#Shelf.Fill", "generated/Shelf.cs:4"),
        ("Top.Dust", "cs/Shelf.cs:7"),
        ("Top.Stock", "cs/Shelf.cs:4"),
        ("Both.__init__", "pay.py:7"),
    ],
)
def test_a_member_is_selected_through_its_class(ask, selector, place):
    assert places([shown(ask, selector)]) == [place]


def test_a_member_is_not_selected_through_a_namesake_of_its_class(project):
    assert project.json("callers", "b::Store::save")["error"]["code"] == "unknown_selector"


def test_members_of_two_namesakes_in_one_file_can_each_be_chosen(project):
    candidates = project.json("callers", "Store.close")["error"]["candidates"]
    chosen = [project.json("callers", one["selector"])["symbol"] for one in candidates]
    assert places(chosen) == ["src/b/ext.rs:4", "src/b/ext.rs:7"]


def test_a_partial_class_is_one_class_whichever_part_names_its_base(ask):
    assert places(shown(ask, "cs/Shelf.cs#Shelf")["bases"]) == ["cs/Shelf.cs:2"]
    assert [one["qualifiedName"] for one in ask("implementors", "Rack")["results"]] == ["Shelf", "Top"]
    for selector in ("Shelf.Fill", "Top.Fill"):
        assert places(ask("callers", selector)["results"]) == ["cs/Shelf.cs:4"]


def test_a_constructor_that_is_written_elsewhere_is_called_by_constructing_its_class(ask):
    assert places(ask("callers", "generated/Shelf.cs:3")["results"]) == ["cs/Shelf.cs:11"]
    assert places(ask("callers", "back/front.cpp:3")["results"]) == ["back/front.cpp:5"]


def test_a_call_on_self_stays_among_its_kin_however_it_is_written(ask):
    assert places(ask("callers", "Print.run")["results"]) == ["Jobs.java:11", "Jobs.java:9"]
    assert places(ask("callers", "Card.pay")["results"]) == ["pay.py:9", "pay.py:11"]
    assert places(ask("callers", "Coin.pay")["results"]) == []


def test_a_trait_that_every_type_gets_may_call_any_implementation(tree):
    source = """
        trait Keep { fn keep(&self); }
        trait KeepTwice: Keep { fn twice(&self) { self.keep() } }
        impl<T: Keep> KeepTwice for T {}
        struct Jar;
        impl Keep for Jar { fn keep(&self) {} }
        """
    tree.write({"Cargo.toml": PROJECT["Cargo.toml"], "src/lib.rs": source})
    assert places(tree.json("callers", "Jar.keep")["results"]) == ["src/lib.rs:2"]


def test_a_call_on_self_goes_sideways_to_another_base_of_a_subclass(tree):
    source = """
        namespace shop {
        struct Job { virtual void run() {} };
        struct Timed : virtual Job { void tick() { run(); } };
        struct Print : virtual Job { void run() override {} };
        struct Both : Timed, Print {};
        }
        """
    assert places(tree.write({"jobs.cpp": source}).json("callers", "Print.run")["results"]) == ["jobs.cpp:3"]


def test_a_base_in_another_repository_has_its_place_in_the_order_of_lookup(tree):
    tree.write({
        "callsite-workspace.toml": '[repositories]\nlib = "lib"\napp = "app"\n',
        "lib/pyproject.toml": '[project]\nname = "wire"\n',
        "lib/wire/__init__.py": "class Remote:\n    def __init__(self): ...\n",
        "app/main.py": """
            from wire import Remote
            class Local:
                def __init__(self): ...
            class First(Remote, Local): ...
            class Second(Local, Remote): ...
            First()
            Second()
            """,
    })  # fmt: skip
    ask = asker(tree, ["--workspace", str(tree.root)])
    assert places(ask("callers", "Remote.__init__")["results"]) == ["app/main.py:6"]
    assert places(ask("callers", "Local.__init__")["results"]) == ["app/main.py:7"]


def test_a_trace_keeps_the_receiver_of_a_member_and_gives_none_to_what_the_member_held(tree):
    tree.write({
        "a.py": """
            def helper(): ...
            class Job:
                def run(self): ...
                def start(self):
                    self.run()
            """,
    })  # fmt: skip
    caller = {"path": "a.py", "line": 5, "column": 14}
    calls = [{"caller": caller, "callee": {"path": "a.py", "line": line}} for line in (1, 3)]
    (file := tree.root.parent / "calls.jsonl").write_text("\n".join(map(json.dumps, calls)))
    assert tree.run("record", "--import", str(file)).status == 0
    traced = tree.rows("SELECT resolution, receiver FROM relations WHERE weight IS NOT NULL ORDER BY 1")
    assert traced == [("dynamic", None), ("trace_confirmed", "self")]


def test_a_released_snapshot_still_shows_the_methods_of_a_go_type(ask_released):
    assert places(shown(ask_released, "one.Crate")["methods"]) == ["one/pack.go:3"]


def test_a_released_snapshot_still_knows_inherited_members(ask_released):
    assert places(ask_released("callers", "Cash.__init__")["results"]) == ["pay.py:17"]
    assert places(ask_released("callers", "Base.__init__")["results"]) == []
    assert places([shown(ask_released, "Both.pay")]) == ["pay.py:5"]


def test_a_released_snapshot_keeps_the_calls_whose_receiver_its_text_does_not_show(ask_released):
    assert places(ask_released("callers", "Coin.pay")["results"]) == ["pay.py:11"]
    assert places(ask_released("callers", "Top.Fill")["results"]) == ["cs/Shelf.cs:4"]


@pytest.mark.parametrize("fields", [{"ownerId": "0" * 16}, {"ancestorIds": ["base"]}])
def test_an_export_with_a_broken_owner_or_ancestor_is_refused(project, tree, fields):
    records = [json.loads(line) for line in export(project, as_released=False).splitlines()]
    next(record for record in records if record.get("name") == "Both").update(fields)
    (file := tree.root.parent / "ci.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert tree.json("import", str(file))["error"]["code"] == "invalid_file"


def test_a_released_snapshot_keeps_a_call_on_the_this_of_a_nested_function(tree):
    tree.write({
        "a.ts": """
            class Base { step() {} }
            class Left extends Base { step() {} }
            class Right extends Base {
              run() {
                function inner(this: Base) { this.step() }
                inner.call(new Left())
              }
            }
        """,
    })  # fmt: skip
    scope = imported(tree, tree, as_released=True)
    assert "Right.run.inner" in tree.run("callers", "Left.step", *scope).out
