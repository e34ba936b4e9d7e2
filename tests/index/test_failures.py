"""A stage that fails is reported by `index` and `status`, for as long as the index lacks its work."""

import json
import os
import subprocess
import sys

import pytest

from callsite.features.flow import indexer as flows
from callsite.resolve.resolver import Resolver

LEAK = "import os\nprint(os.environ['TOKEN'])\n"
BROKEN = """
import os, sys
from callsite.shells.cli import main
from callsite.features.flow import forms as flow_forms, indexer as flows
from callsite.index import lower_job, resolve_job

def fail(path):
    if path == "a.py":
        raise ValueError("rare")
    if path in ("b.py", "c.py"):
        raise KeyError(path)

def failing(function, path_of):
    return lambda *values: fail(path_of(*values)) or function(*values)

{}
sys.exit(main(sys.argv[1:]))
"""
STAGES = {
    "parsing": "lower_job._symbols = failing(lower_job._symbols, lambda file, _: file.path)",
    "resolving": "resolve_job._rows = failing(resolve_job._rows, lambda file, *_: file.path)",
    "lowering": "flow_forms.lower_flow = failing(flow_forms.lower_flow, lambda _, path, text: path)",
}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker inherits the fault")


def index_with(tree, fault):
    command = [sys.executable, "-c", BROKEN.format(fault), "--root", tree.root, "index", "--capture", "io", "--json"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


@linux_only
@pytest.mark.parametrize("stage", STAGES)
def test_index_warns_of_failed_files_with_the_commonest_cause_until_they_are_mended(tree, stage):
    tree.write(dict.fromkeys(["a.py", "b.py", "c.py", "d.py"], LEAK))
    first = index_with(tree, STAGES[stage])
    expected = [{"stage": stage, "files": 3, "cause": "KeyError: 'b.py'", "causeFiles": 2, "example": "b.py"}]
    assert json.loads(first.stdout)["failures"] == expected
    assert "failed for 3 files" in first.stderr and "in 2 such as b.py: KeyError" in first.stderr
    for command in ("index", "status"):
        assert tree.run(command).err == first.stderr
        assert tree.json(command)["failures"] == expected
    assert tree.run("index", "--full").err == ""
    assert tree.json("status")["failures"] == []


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(lambda: bytearray(2**62), "ran out of memory"), (lambda: {}["slot"], "KeyError: 'slot'")],
    ids=["memory", "error"],
)
def test_a_failed_analysis_of_flow_is_reported_and_never_reads_as_no_flow(tree, monkeypatch, fault, cause):
    tree.write({"a.py": LEAK + "def f(x): return x\n", "b.js": "console.log(process.env.OTHER);\n"})
    registry = flows.Registry
    with monkeypatch.context() as patch:
        patch.setattr(flows, "Registry", lambda name, more: fault() if name == "python" else registry(name, more))
        assert cause in tree.run("index", "--capture", "io").err
        assert "the analysis of value flow failed for 1 file" in tree.run("status").err
        assert tree.json("status")["failures"][0]["cause"] == cause
        for source in ("ENV::TOKEN", "ENV::OTHER", "f"):
            answer = tree.json("flow", source, "NETWORK::*")
            assert answer["verdict"] == "UNKNOWN"
            assert answer["uncovered"][-1]["reason"] == f"the analysis failed: {cause}"
    assert tree.write({"b.js": "console.log(process.env.OTHER, 1);\n"}).json("status")["failures"]
    assert tree.json("flow", "ENV::OTHER", "STDOUT::")["verdict"] == "FOUND"
    assert tree.write({"c.py": ""}).run("status").err == ""
    assert tree.json("flow", "ENV::TOKEN", "STDOUT::")["verdict"] == "FOUND"
    tree.assert_converged()


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_status_warns_when_the_analysis_of_flow_was_killed(tree):
    assert index_with(tree.write({"a.py": LEAK}), "flows.search = lambda *_: os.kill(os.getpid(), 9)").returncode == -9
    assert "has not finished" in tree.run("status").err
    assert tree.json("status")["flowUnfinished"]
    tree.run("index")
    assert tree.write({"b.py": LEAK}).run("status").err == ""


def test_a_failure_of_the_late_pass_is_reported_until_the_file_changes(tree, monkeypatch):
    tree.write({"a.py": "def run(callback):\n    callback()\n"})
    with monkeypatch.context() as patch:
        patch.setattr(Resolver, "resolve_late", lambda *_: {}["slot"])
        tree.run("callers", "run")
    assert [(one["stage"], one["example"]) for one in tree.json("status")["failures"]] == [("linking", "a.py")]
    tree.write({"a.py": "def run(other):\n    other()\n"}).run("callers", "run")
    assert tree.json("status")["failures"] == []
