"""`callsite record --import`."""

from __future__ import annotations

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import Tree

SOURCE = """
    def first(): pass
    def second(): pass
    def run(table):
        first()
        table.pick()
"""
CALLS = [
    {"caller": {"path": "a.py", "line": 4}, "callee": {"path": "a.py", "name": "first"}, "count": 5},
    {"caller": {"path": "a.py", "line": 5, "column": 11}, "callee": {"path": "./a.py", "line": 2}},
]
TRACED = (
    "SELECT r.name, o.name, r.resolution, r.weight FROM relations r JOIN objects o ON o.id = r.out_id "
    "WHERE r.weight IS NOT NULL ORDER BY r.line"
)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n\r\n"), ("utf-16", "\r\n")])
def test_json_lines_are_read_however_they_were_saved(tree: Tree, tmp_path: Path, encoding: str, newline: str) -> None:
    (file := tmp_path / "calls.jsonl").write_bytes(newline.join(map(json.dumps, CALLS)).encode(encoding))
    assert tree.write({"a.py": SOURCE}).run("record", "--import", str(file)).status == 0
    assert tree.rows(TRACED) == [("first", "first", "trace_confirmed", 5), ("pick", "second", "dynamic", 1)]


@pytest.mark.parametrize("line", ["{", "[]", '{"caller": {"path": "a.py"}}', json.dumps(CALLS[0] | {"count": -1})])
def test_a_bad_line_is_named_and_nothing_is_kept(tree: Tree, tmp_path: Path, line: str) -> None:
    (file := tmp_path / "calls.jsonl").write_text(f"{json.dumps(CALLS[0])}\n{line}\n")
    assert "calls.jsonl:2" in tree.write({"a.py": SOURCE}).json("record", "--import", str(file))["error"]["message"]
    assert tree.json("record", "--list")["traces"] == []


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_a_cpu_profile_from_node_is_laid_over_the_graph(tree: Tree, tmp_path: Path) -> None:
    tree.write({
        "main.js": """
            function spin() { const end = Date.now() + 150; while (Date.now() < end); }
            function onWork() { spin(); }
            function dispatch(table, key) { table[key](); }
            dispatch({ work: onWork }, process.argv[2]);
        """
    })  # fmt: skip
    flags = ["--no-opt", "--cpu-prof", f"--cpu-prof-dir={tmp_path}", "--cpu-prof-name=run.cpuprofile"]
    subprocess.run(["node", *flags, "main.js", "work"], cwd=tree.root, check=True)
    assert tree.run("record", "--import", str(tmp_path / "run.cpuprofile")).status == 0
    seen = {(callee, resolution) for _, callee, resolution, _ in tree.rows(TRACED)}
    assert seen == {("spin", "trace_confirmed"), ("onWork", "dynamic"), ("dispatch", "trace_confirmed")}
