"""Compiler frontends: any indexer's SCIP, and the programs that callsite runs itself."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import pytest
from conftest import Tree

from callsite.features.compilers.scip import message_class

pytest.importorskip("google.protobuf")

LIBRARY = "class A:\n    def go(self): pass\nclass B:\n    def go(self): pass\n"
USE = 'def run(thing):\n    "é😀"; thing.go()\n'
A_GO, B_GO = (f"tool pip own 1 lib/{name}#go()." for name in "AB")
UTF8, UTF16, UTF32 = 1, 2, 3
STARTS = {UTF8: 20, UTF16: 17, UTF32: 16}
BOUND = (
    "SELECT o.qualified_name, r.resolution, r.confidence, r.bound_by FROM relations r "
    "JOIN objects o ON o.id = r.out_id WHERE r.name = 'go' AND r.relation_kind = 'calls'"
)


def write_index(tree: Tree, symbols: Sequence[str], encoding: int = UTF16, *, typed: bool = False) -> str:
    index = message_class()(metadata={"tool_info": {"name": "tool"}, "project_root": "file:///build/elsewhere"})
    library = index.documents.add(relative_path="lib.py")
    for line, symbol in ((1, A_GO), (3, B_GO)):
        library.occurrences.add(range=[line, 8, 10], symbol=symbol, symbol_roles=1)
    use, start = index.documents.add(relative_path="use.py", position_encoding=encoding), STARTS[encoding]
    for symbol in symbols:
        typed_range = {"single_line_range": {"line": 1, "start": start, "end": start + 2}}
        use.occurrences.add(symbol=symbol, **typed_range if typed else {"range": [1, start, start + 2]})
    (file := tree.root.parent / "index.scip").write_bytes(index.SerializeToString())
    return str(file)


@pytest.fixture
def project(tree: Tree) -> Tree:
    return tree.write({"lib.py": LIBRARY, "use.py": USE, "other.py": ""})


def is_open(tree: Tree) -> bool:
    return tree.rows("SELECT 1 FROM open_sites WHERE name = 'go'") != [] and tree.rows(BOUND) == []


@pytest.mark.parametrize(("encoding", "typed"), [(UTF8, False), (UTF16, False), (UTF32, True)])
def test_a_site_binds_to_the_declaration_in_the_index(project: Tree, encoding: int, typed: bool) -> None:
    project.run("index", "--scip", write_index(project, [B_GO], encoding, typed=typed))
    assert project.rows(BOUND) == [("B.go", "exact", "exact", "tool")]
    assert project.rows("SELECT 1 FROM open_sites WHERE name = 'go'") == []


def test_a_symbol_of_another_package_is_outside(project: Tree) -> None:
    project.run("index", "--scip", write_index(project, ["tool pip wheels 2 wheels/Car#go()."]))
    assert project.rows(BOUND) == [("wheels.Car.go", "exact", "exact", "tool")]


@pytest.mark.parametrize("symbols", [[], [A_GO, B_GO], ["local 3"], ["tool pip own 1 left_out/C#go()."], ["nonsense"]])
def test_silence_and_several_targets_leave_our_own_result(project: Tree, symbols: list[str]) -> None:
    assert project.run("index", "--scip", write_index(project, symbols)).status == 0
    assert is_open(project)


@pytest.mark.parametrize(("edited", "lapses"), [("use.py", True), ("lib.py", True), ("other.py", False)])
def test_a_fact_lapses_when_its_file_or_its_targets_changes(project: Tree, edited: str, lapses: bool) -> None:
    project.run("index", "--scip", write_index(project, [B_GO]))
    project.write({edited: project.read(edited) + "# more\n"})
    assert is_open(project) == lapses
    if lapses:
        project.assert_converged()


def test_a_full_build_forgets_what_frontends_said(project: Tree) -> None:
    project.run("index", "--scip", write_index(project, [B_GO]))
    project.run("index", "--full")
    assert is_open(project)


def test_an_index_that_is_older_than_a_file_says_nothing_of_it(project: Tree) -> None:
    file = write_index(project, [B_GO])
    os.utime(file, (1, 1))
    project.write({"lib.py": "import os\n" + LIBRARY})
    assert "out of date" in project.run("index", "--scip", file).err
    assert is_open(project)


def test_a_file_that_is_no_index_is_refused(project: Tree) -> None:
    assert project.json("index", "--scip", str(project.root / "lib.py"))["error"]["code"] == "invalid_file"
    assert project.json("index", "--scip", str(project.root / "absent"))["error"]["code"] == "not_found"


def test_pyrefly_binds_what_the_resolver_cannot(project: Tree) -> None:
    pytest.importorskip("pyrefly")
    project.write({"use.py": "import heapq\nfrom lib import B\ndef run(all: list[B]):\n    heapq.heappop(all).go()\n"})
    assert project.json("index", "--frontend", "auto")["frontends"][0]["tool"] == "pyrefly"
    assert project.rows(BOUND) == [("B.go", "exact", "exact", "pyrefly")]


@pytest.mark.skipif(not shutil.which("scip-typescript"), reason="needs scip-typescript")
def test_scip_typescript_needs_no_usable_tsconfig_and_leaves_the_tree_alone(tree: Tree) -> None:
    tree.write({
        ".gitignore": ".callsite",
        "tsconfig.json": '{"extends": "not-installed/tsconfig.json"}',
        "lib.ts": "export class A { go() {} }\nexport class B { go() {} }\n",
        "use.ts": """
            import { B } from "./lib";
            type Made = { [K in "a" | "b"]: Record<K, B>[K] };
            export function run(made: Made) { "é😀"; made.b.go(); }
        """,
    }).commit()  # fmt: skip
    tree.run("index", "--frontend", "auto")
    assert tree.rows(BOUND) == [("B.go", "exact", "exact", "scip-typescript")]
    assert tree.git("status", "--porcelain") == ""


@pytest.mark.skipif(sys.platform == "win32", reason="its indexer is a shell script")
@pytest.mark.parametrize(
    ("script", "warning"),
    [(None, "is not installed"), ("echo oops; exit 3", "oops"), ("exec /bin/sleep 9", "took more")],
)
def test_a_frontend_that_is_missing_fails_or_hangs_gives_a_warning(
    tree: Tree, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, script: str | None, warning: str
) -> None:
    if script:
        (program := tmp_path / "scip-typescript").write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
    settings = Path(os.environ["XDG_CONFIG_HOME"], "callsite", "config.toml")
    settings.parent.mkdir(parents=True)
    settings.write_text('[frontends]\nrun = "auto"\ntimeout = 0.5\n')
    monkeypatch.setenv("PATH", str(tmp_path))
    outcome = tree.write({"a.ts": "export function f() {}"}).run("index")
    assert (outcome.status, warning in outcome.err) == (0, True)


def test_a_repository_cannot_start_a_frontend(project: Tree) -> None:
    project.write({"callsite.toml": '[frontends]\nrun = "auto"\n'})
    assert project.json("index").get("frontends", []) == []
