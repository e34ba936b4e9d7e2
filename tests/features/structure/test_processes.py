"""Processes: the steps that an entry point runs, in order, and that they follow edits."""

import pytest

from callsite.features.structure.processes import MAX_STEPS

APP = """
    import click
    from store import Store, validate

    @click.command()
    def order(store: Store):
        validate()
        store.save()
        print("done")

    @click.command()
    def version():
        print(1)
"""
STORE = """
    def validate():
        check()
        validate()

    def check(): ...

    class Store:
        def save(self):
            check()
"""


@pytest.fixture
def app(tree):
    return tree.write({"app.py": APP, "store.py": STORE})


def steps(tree):
    (process,) = tree.json("processes", "command:order")["results"]
    return [(step["depth"], step["qualifiedName"], step["site"]["line"]) for step in process["steps"][1:]]


def test_steps_come_in_the_order_of_the_source_each_with_its_site(app):
    assert steps(app) == [(2, "validate", 6), (3, "check", 2), (2, "Store.save", 7)]
    records = app.records()
    names = {record["id"]: record["name"] for record in records if record["record"] == "object"}
    members = [r for r in records if r.get("relationKind") == "member_of" and names[r["out"]] == "command order"]
    assert [names[r["in"]] for r in sorted(members, key=lambda r: r["order"])] == [
        "order",
        "order",
        "validate",
        "check",
        "save",
    ]


def test_a_symbol_leads_to_the_processes_that_it_is_in(app):
    assert [one["name"] for one in app.json("processes")["results"]] == ["command order", "command version"]
    assert [one["name"] for one in app.json("processes", "Store")["results"]] == ["command order"]
    assert "process:command:order" in app.run("impact", "check").out
    assert "process:command:version" in app.run("overview").out
    assert app.json("processes", "process:command:version")["total"] == 1


def test_a_diff_has_processes_only_with_its_entry_points(app):
    path = app.json("show", "check")["results"][0]["path"]
    app.commit().write({path: app.read(path).replace("def check(", "def check(strict, ")})
    assert "process:" not in app.run("impact", "--diff", "HEAD").out
    assert "process:command:order" in app.run("impact", "--diff", "HEAD", "--entry-points").out


def test_processes_follow_edits_as_a_fresh_build_would(app):
    edits = [
        {"disk.py": "from store import Store\nclass Disk(Store):\n    def save(self): ...\n"},
        {"app.py": "# Moved\n# down.\n" + app.read("app.py")},
        {"store.py": app.read("store.py").replace("    check()\n    validate()", "    pass")},
    ]
    for edit in edits:
        steps(app)
        app.write(edit).assert_converged()
    assert steps(app) == [(2, "validate", 8), (2, "Store.save", 9), (3, "check", 8), (2, "Disk.save", 9)]
    assert "Disk.save  disk.py:3  [one of several]" in app.run("processes", "Disk").out
    app.write({"app.py": None}).assert_converged()
    assert app.json("processes")["total"] == 0


def test_the_cap_cuts_the_deepest_steps(app):
    wide = "".join(f"def f{number}(): ...\n" for number in range(MAX_STEPS))
    calls = "".join(f"    f{number}()\n" for number in range(MAX_STEPS))
    app.write({"store.py": app.read("store.py").replace("def validate():\n", wide + "def validate():\n" + calls)})
    assert len(steps(app)) + 1 == MAX_STEPS and steps(app)[-1][1] == "Store.save"
