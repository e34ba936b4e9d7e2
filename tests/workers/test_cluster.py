"""`index --engine dask`, on real clusters."""

import json
import os
import signal
import socket
import subprocess
import sys
import time

import pytest
from conftest import Tree
from distributed import Client

from callsite.api.table import WIRING
from callsite.index.door import Index
from callsite.workers.cluster import Cluster

FILES = {
    f"pkg/m{n}.py": f"from pkg.m{n // 2} import f{n // 2}\n\ndef f{n}(g):\n    return g(f{n // 2}(print))\n"
    for n in range(400)
}


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """Started apart, by Dask's own commands, in a folder that holds no tree."""
    folder = tmp_path_factory.mktemp("cluster")
    dask, file = [sys.executable, "-m", "dask"], folder / "scheduler.json"
    local = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard", "--scheduler-file", file]
    commands = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 3]
    started = [subprocess.Popen([*dask, *one, *local], cwd=folder, stderr=subprocess.DEVNULL) for one in commands]
    try:
        with Client(scheduler_file=str(file), set_as_default=False) as client:
            client.wait_for_workers(3, timeout=120)
        yield json.loads(file.read_text())["address"], started[1:]
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_a_local_cluster_builds_the_same_graph(tree):
    tree.write(FILES)
    done = subprocess.run(tree.command("index", "--engine", "dask", "--json"), capture_output=True, check=True)
    assert (json.loads(done.stdout)["changed"], done.stderr) == (len(FILES), b"")
    tree.assert_converged()


def test_a_workspace_is_built_a_repository_to_a_task(tree, scheduler):
    tree.write({f"{name}/{path}": text for name in "ab" for path, text in list(FILES.items())[:9]})
    tree.write({"callsite-workspace.toml": '[repositories]\na = "a"\nb = "b"'})
    command = ["index", "--workspace", str(tree.root), "--engine", "dask", "--scheduler", scheduler[0]]
    assert tree.json(*command)["changed"] == 18
    assert tree.json(*command)["changed"] == 0
    member = Tree(tree.root / "a")
    member.assert_converged()
    member.write({"pkg/m1.py": "def other(): ..."}).assert_converged()


def test_a_worker_killed_in_mid_run_changes_nothing(tree, scheduler):
    address, workers = scheduler
    tree.write(FILES)

    def kill(stage, done, total):
        if stage == "reading" and done == 250:
            time.sleep(0.2)
            os.kill(workers[0].pid, signal.SIGKILL)

    with Cluster(address) as cluster:
        Index(tree.root, strata=WIRING.strata, executor=cluster, progress=kill).update()
    assert workers[0].wait(5) == -signal.SIGKILL
    tree.assert_converged()


def test_a_scheduler_that_is_not_there_is_a_clear_error(tree, monkeypatch):
    monkeypatch.setattr("callsite.workers.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        refusal = tree.write({"a.py": "a = 1"}).json("index", "--engine", "dask", "--scheduler", address)["error"]
    assert refusal["code"] == "command_failed" and address in refusal["message"]


def test_libraries_are_read_on_this_machine(tree, scheduler):
    library = "from typing import TypeVar\nT = TypeVar('T')\ndef same(item: T) -> T: ...\n"
    app = "from brew import same\nclass Tea:\n    def sip(self): ...\nsame(Tea()).sip()\n"
    files = {".venv/pyvenv.cfg": "", ".venv/lib/python3.12/site-packages/brew.py": library, "app.py": app}
    tree.write({f"a/{path}": text for path, text in (dict(list(FILES.items())[:50]) | files).items()})
    member, sql = Tree(tree.root / "a"), "SELECT resolution FROM relations WHERE name = 'sip'"
    with Cluster(scheduler[0]) as cluster:
        Index(member.root, strata=WIRING.strata, executor=cluster).update()
    assert member.index.read(lambda db: db.execute(sql).fetchall(), sync=False) == [("exact",)]
    member.index.discard()
    tree.write({"callsite-workspace.toml": '[repositories]\na = "a"'})
    assert tree.json("index", "--workspace", str(tree.root), "--engine", "dask", "--scheduler", scheduler[0])["changed"]
    assert member.rows(sql) == [("exact",)]
    member.assert_converged()
