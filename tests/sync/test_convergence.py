"""A synced graph equals a fresh one, and a sync resolves only the files that a change concerns."""

import random

import pytest

from callsite.index import resolve_job

PROJECT = {
    "pkg/__init__.py": "from pkg.base import *\n",
    "pkg/base.py": "class Base:\n    def run(self):\n        return 1\n\ndef make():\n    return Base()\n",
    "pkg/child.py": "from pkg.base import Base\n\nclass Child(Base):\n    def run(self):\n        return 2\n",
    "app.py": "from pkg import make\n\ndef main():\n    make().run()\n",
    "apart.py": "import os\n\ndef alone():\n    return os.getcwd()\n",
}
MODULES = ["a", "b", "pkg/__init__", "pkg/c", "pkg/sub/d", "src/a"]
IMPORTED = ["a", "b", "pkg", "pkg.c", "pkg.sub.d", "os"]
STATEMENTS = [
    "from {module} import {name}",
    "from {module} import {name} as {other}",
    "from {module} import *",
    "from . import c, {name}",
    "import {module}\n{module}.{name}()",
    "def {name}():\n    return {other}()",
    "def {name}(callback):\n    callback()\n    callback.{member}()",
    "def {name}(value: '{other}'):\n    return value.{member}()",
    "class {name}:\n    def {member}(self):\n        return {other}()",
    "class {name}({other}):\n    def {member}(self):\n        self.field = {other}()\n        super().{member}()",
    "{name} = {other}",
    "{name}({other})",
    "{name}().{member}().field.{member}()",
    "__all__ = ['{name}']",
    "def broken(:",
]


def statement(rng):
    name, other = rng.choices(["One", "Two", "Three"], k=2)
    return rng.choice(STATEMENTS).format(
        module=rng.choice(IMPORTED), name=name, other=other, member=rng.choice(["run", "stop"])
    )


def edit(rng, files):
    """Changes `files`, which are lists of statements, and gives what must be written."""
    path = rng.choice(MODULES) + ".py"
    kind = rng.choice(["add", "add", "replace", "cut", "delete", "move", "binary"]) if path in files else "create"
    match kind:
        case "create":
            files[path] = [statement(rng) for _ in range(8)]
        case "add" | "replace" | "cut":
            at = rng.randrange(len(files[path]) + 1)
            files[path][at : at + (kind != "add")] = [statement(rng)] * (kind != "cut")
        case "move" if (target := rng.choice(MODULES) + ".py") != path:
            files[target] = files.pop(path)
            return {path: None, target: "\n".join(files[target])}
        case "binary":
            return {path: bytes(64)}
        case _:
            del files[path]
            return {path: None}
    return {path: "\n".join(files[path])}


@pytest.mark.parametrize("seed", range(3))
def test_after_random_edits_the_synced_graph_equals_a_fresh_one(tree, seed):
    rng = random.Random(seed)
    files = {f"{module}.py": [statement(rng) for _ in range(8)] for module in MODULES}
    tree.write({path: "\n".join(lines) for path, lines in files.items()}).records()
    for _ in range(12):
        for _ in range(rng.randint(1, 2)):  # strata sometimes fall two syncs behind
            written = edit(rng, files)
            report = tree.write(written).index.update()
            assert {*report.changed, *report.removed} <= written.keys()
        tree.assert_converged()
        if readable := [path for (path,) in tree.rows("SELECT path FROM files WHERE NOT is_skipped ORDER BY path")]:
            path = rng.choice(readable)
            assert tree.write({path: f"# moved down\n{tree.read(path)}".encode()}).index.update().resolved == [path]


@pytest.mark.parametrize(
    ("old", "new", "resolved"),
    [
        ("class Base:", "\n\nclass Base:", []),
        ("        return 1", "        print('running')\n        return 1", []),
        ("return Base()", "return None", ["app.py", "pkg/__init__.py"]),
        ("def run", "def walk", ["app.py", "pkg/child.py"]),
    ],
)
def test_an_edit_resolves_only_the_files_that_looked_up_what_changed(tree, old, new, resolved):
    tree.write(PROJECT).index.update()
    report = tree.write({"pkg/base.py": PROJECT["pkg/base.py"].replace(old, new)}).index.update()
    assert set(resolved[:1]) <= set(report.resolved) - {"pkg/base.py"} <= set(resolved)
    tree.assert_converged()


def test_a_new_file_concerns_those_that_had_missed_it(tree):
    tree.write(PROJECT | {"hopeful.py": "from pkg.later import thing\nthing()\n"}).index.update()
    report = tree.write({"pkg/later.py": "def thing(): ..."}).index.update()
    assert report.resolved == ["hopeful.py", "pkg/later.py"]
    tree.assert_converged()


def test_an_outside_name_goes_with_its_last_use(tree):
    outside = "SELECT qualified_name FROM objects WHERE symbol_kind = 'outside'"
    assert ("os.getcwd",) in tree.write(PROJECT).rows(outside)
    assert ("os.getcwd",) not in tree.write({"apart.py": None}).rows(outside)


def test_workers_resolve_as_this_process_does(tree, monkeypatch):
    here = tree.write(PROJECT | {f"use{n}.py": "from app import *\nmake().run()\n" for n in range(30)}).records()
    monkeypatch.setattr(resolve_job, "MAX_FILES_IN_PROCESS", 0)
    monkeypatch.setattr(resolve_job, "FILES_PER_RESOLVER", 7)
    tree.index.update(full=True)
    assert tree.records() == here


def test_a_name_that_many_symbols_have_gives_no_guesses(tree):
    def namesakes(count):
        return "".join(f"class C{n}:\n    def run(self, x): x.run()\n" for n in range(count))

    guesses = "SELECT confidence, count(*) FROM guesses GROUP BY 1 ORDER BY 1"
    tree.write({"a/near.py": namesakes(2), "b/far.py": "def run(): ...", "a/other.go": "package a\nfunc run() {}"})
    assert tree.rows(guesses) == [("fuzzy_name", 2), ("same_module", 4)]
    assert tree.write({"a/near.py": namesakes(40)}).rows(guesses) == []
