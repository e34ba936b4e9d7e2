"""`callsite record`, with real interpreters."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
from functools import cache

import pytest
from conftest import Tree

APP = """
    import sys
    from shapes import Square, area_of

    def on_start():
        return area_of(Square())

    def on_stop():
        return 0

    def never():
        return on_stop()

    def dispatch(kind):
        return globals()["on_" + kind]()

    def main():
        for _ in range(3):
            print("é😀", dispatch("start"))

    if __name__ == "__main__":
        main()
        sys.exit(int(sys.argv[1]) if sys.argv[1:] else 0)
"""
SHAPES = """
    class Shape:
        def __init__(self):
            self.side = 2

        def area(self):
            return 0

    class Square(Shape):
        def area(self):
            return self.side**2

    def area_of(shape: Shape):
        return shape.area()
"""


@cache
def interpreter(has_monitoring: bool) -> str | None:
    asks = f"import sys; sys.exit(hasattr(sys, 'monitoring') != {has_monitoring})"
    found = filter(None, map(shutil.which, (sys.executable, "python3.11", "python3.12", "python3.13", "python3.14")))
    return next((one for one in found if not subprocess.run([one, "-c", asks], capture_output=True).returncode), None)


@pytest.fixture(autouse=True)
def _in_the_tree(tree: Tree, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tree.root)


@pytest.fixture(params=[True, False], ids=["monitoring", "setprofile"])
def python(request: pytest.FixtureRequest) -> str:
    return interpreter(request.param) or pytest.skip("no such interpreter is installed")


def traced(tree: Tree) -> set[tuple[str, str, str, int]]:
    return set(
        tree.rows(
            "SELECT a.name, b.qualified_name, r.resolution, r.weight FROM relations r "
            "JOIN objects a ON a.id = r.in_id JOIN objects b ON b.id = r.out_id WHERE r.weight IS NOT NULL"
        )
    )


@pytest.fixture
def recorded(tree: Tree) -> Tree:
    tree.write({"app.py": APP, "shapes.py": SHAPES})
    assert tree.run("record", "--name", "demo", "--", sys.executable, "app.py").status == 0
    return tree


def test_a_run_confirms_static_relations_and_adds_dynamic_ones(tree: Tree, python: str) -> None:
    tree.write({"app.py": APP, "shapes.py": SHAPES})
    assert tree.run("record", "--", python, "app.py", "7").status == 7
    assert traced(tree) == {
        ("app.py", "main", "trace_confirmed", 1),
        ("main", "dispatch", "trace_confirmed", 3),
        ("dispatch", "on_start", "dynamic", 3),
        ("on_start", "Square", "trace_confirmed", 3),
        ("on_start", "area_of", "trace_confirmed", 3),
        ("area_of", "Square.area", "dynamic", 3),
    }
    (confirmed,) = [
        one for one in tree.records() if one.get("name") == "dispatch" and one.get("relationKind") == "calls"
    ]
    assert (confirmed["staticResolution"], confirmed["confidence"]) == ("exact", "exact")


def test_threads_and_child_processes_are_recorded_however_they_end(tree: Tree, python: str) -> None:
    tree.write({
        "work.py": """
            import multiprocessing, os, subprocess, sys, threading

            def step(): pass
            def in_thread(): step()
            def in_pool(_): step()
            def in_child():
                step()
                os._exit(0)

            if __name__ == "__main__":
                threading.Thread(target=in_thread).start()
                subprocess.run([sys.executable, "-c", "import work; work.in_child()"], check=True)
                with multiprocessing.Pool(2) as pool:
                    pool.map(in_pool, range(5))
        """
    })  # fmt: skip
    assert tree.run("record", "--", python, "work.py").status == 0
    steps = {(caller, weight) for caller, callee, _, weight in traced(tree) if callee == "step"}
    assert steps == {("in_thread", 1), ("in_child", 1), ("in_pool", 5)}


def test_generators_and_coroutines_count_once_where_they_are_called(tree: Tree, python: str) -> None:
    tree.write({
        "lazy.py": """
            import asyncio, contextlib

            def numbers():
                yield from range(9)

            @contextlib.contextmanager
            def held():
                yield

            async def fetch():
                await asyncio.sleep(0)

            async def main():
                with held():
                    for _ in numbers():
                        await fetch()

            asyncio.run(main())
        """
    })  # fmt: skip
    tree.run("record", "--", python, "lazy.py")
    assert traced(tree) == {
        ("lazy.py", "main", "trace_confirmed", 1),
        ("main", "held", "trace_confirmed", 1),
        ("main", "numbers", "trace_confirmed", 1),
        ("main", "fetch", "trace_confirmed", 9),
    }


def test_a_trace_follows_moved_code_and_lapses_for_a_changed_body(recorded: Tree) -> None:
    before = traced(recorded)
    recorded.write({"app.py": recorded.read("app.py").replace("def on_start", "def new():\n    pass\n\ndef on_start")})
    assert traced(recorded) == before
    recorded.write({"shapes.py": SHAPES.replace("return shape.area()", "return shape.area() + 1")})
    assert traced(recorded) == {row for row in before if "area_of" not in row}
    assert recorded.json("record", "--list")["traces"][0]["lapsed"] == 2
    recorded.assert_converged()
    recorded.write({"shapes.py": SHAPES})
    assert traced(recorded) == before


def test_traces_outlive_the_index_add_up_and_can_be_deleted(recorded: Tree) -> None:
    recorded.run("record", "--name", "再来", "--", sys.executable, "app.py")
    recorded.run("index", "--full")
    assert ("main", "dispatch", "trace_confirmed", 6) in traced(recorded)
    assert {trace["workload"] for trace in recorded.json("record", "--list")["traces"]} == {"demo", "再来"}
    recorded.run("record", "--delete", "demo")
    assert ("main", "dispatch", "trace_confirmed", 3) in traced(recorded)
    recorded.run("record", "--delete", "再来")
    assert traced(recorded) == set()
    assert recorded.json("record", "--delete", "demo")["error"]["code"] == "not_found"
    recorded.assert_converged()


def test_an_answer_says_that_a_trace_is_one_workload(recorded: Tree) -> None:
    assert "workload" in recorded.run("callers", "on_start").out


def test_a_damaged_or_newer_trace_is_listed_and_stops_nothing(recorded: Tree) -> None:
    before = traced(recorded)
    newer = json.dumps({"format": "callsite-trace", "version": 99})
    recorded.write({".callsite/traces/a.jsonl": b"\xff{", ".callsite/traces/b.jsonl": newer})
    assert traced(recorded) == before
    assert sum(bool(trace["problem"]) for trace in recorded.json("record", "--list")["traces"]) == 2


def test_the_command_keeps_its_own_sitecustomize_and_stays_out_of_json(
    tree: Tree, monkeypatch: pytest.MonkeyPatch
) -> None:
    tree.write({"own/sitecustomize.py": "print('own')", "app.py": APP, "shapes.py": SHAPES})
    monkeypatch.setenv("PYTHONPATH", str(tree.root / "own"), prepend=":")
    command = [sys.executable, str(tree.root / "app.py")]
    done = subprocess.run(tree.command("record", "--json", "--", *command), capture_output=True, text=True)
    assert json.loads(done.stdout.removeprefix("own\n"))["traces"][0]["calls"] == 16
    assert "own" in done.stderr


def test_a_command_that_is_missing_or_runs_nothing_of_ours_keeps_no_trace(tree: Tree) -> None:
    assert tree.json("record", "--", "no-such-program")["error"]["code"] == "command_failed"
    outcome = tree.run("record", "--", sys.executable, "-c", "raise SystemExit(3)")
    assert (outcome.status, "no trace was kept" in outcome.err) == (3, True)
