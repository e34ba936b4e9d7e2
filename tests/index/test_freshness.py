"""When a read syncs, what that costs, and which index file it uses."""

import io
import os
import subprocess
import sys
import time
from pathlib import Path

from callsite.api.table import WIRING
from callsite.index import progress
from callsite.index.door import Index
from callsite.store import version
from callsite.store.status import read_status


def functions(tree, sync=None):
    query = "SELECT name FROM objects WHERE symbol_kind = 'function' ORDER BY name"
    return tree.index.read(lambda db: [name for (name,) in db.execute(query)], sync=sync)


def settle(tree):
    for _ in range(2):
        time.sleep(0.03)
        tree.rows("SELECT 1")


def test_an_edit_that_keeps_size_and_time_is_seen(tree):
    settle(tree.write({"a.py": "def old(): ..."}))
    before = (tree.root / "a.py").stat()
    tree.write({"a.py": "def new(): ..."})
    os.utime(tree.root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert functions(tree) == ["new"]


def test_saving_the_same_content_changes_nothing(tree):
    tree.write({"a.py": "def f(): ..."}).index.update()
    report = tree.write({"a.py": "def f(): ..."}).index.update()
    assert (report.changed, report.resolved, report.files) == ([], [], 1)


def test_a_read_of_an_unchanged_tree_imports_nothing_heavy(tree):
    settle(tree.write({"a.py": "def f(): ..."}).commit())
    script = (
        "import sys; from callsite.api.table import WIRING; from callsite.index.door import Index; "
        "Index(sys.argv[1], strata=WIRING.strata).open(['late']); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, tree.root], capture_output=True, text=True, check=True)
    assert not {"subprocess", "tree_sitter", "dataclasses", "callsite.index.writer"} & set(done.stdout.split())


def test_under_the_manual_policy_only_an_update_syncs(tree):
    assert functions(tree.write({"callsite.toml": '[index]\nsync = "manual"', "a.py": "def f(): ..."})) == ["f"]
    assert functions(tree.write({"a.py": "def g(): ..."})) == ["f"]
    tree.index.update()
    assert functions(tree) == ["g"]


def test_under_an_interval_a_read_syncs_once_it_has_passed(tree, monkeypatch):
    functions(tree.write({"callsite.toml": "[index]\nsync = 60", "a.py": "def f(): ..."}))
    assert functions(tree.write({"a.py": "def g(): ..."})) == ["f"]
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert functions(tree) == ["g"]


def test_a_read_can_decline_to_sync(tree):
    functions(tree.write({"a.py": "def f(): ..."}))
    assert functions(tree.write({"a.py": "def g(): ..."}), sync=False) == ["f"]


def test_a_new_branch_costs_its_diff_and_the_old_one_keeps_its_index(tree):
    tree.write({"a.py": "def f(): ...", "b.py": "def g(): ..."}).commit().index.update()
    on_main = tree.index.path()
    tree.git("checkout", "-q", "-b", "topic/é")
    assert tree.write({"b.py": "def h(): ..."}).commit().index.update().changed == ["b.py"]
    assert tree.index.path() != on_main
    tree.git("checkout", "-q", "main")
    assert (tree.index.update().changed, functions(tree)) == ([], ["f", "g"])


def test_other_code_builds_its_own_index_and_old_ones_are_swept(tree, monkeypatch):
    tree.write({"a.py": ""})
    for edition in range(4):
        monkeypatch.setattr(version, "_known", [f"{edition:08x}"])
        assert tree.index.update().changed == ["a.py"]
    assert len(list(Path(tree.index.path()).parent.glob("*.db"))) == 2


def test_a_new_grammar_is_a_new_version(tmp_path, monkeypatch):
    before = version.extractor_version()
    (tmp_path / "tree_sitter_go-99.0.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(version, "_known", [])
    assert version.extractor_version() != before


def test_clean_leaves_the_tree_as_it_was(tree):
    tree.write({"a.py": ""}).index.update(capture=["io"])
    location = tree.index.path()
    tree.index.update(capture=[])
    assert tree.index.clean() == [location]
    assert (os.listdir(tree.root), tree.index.clean()) == (["a.py"], [])


def test_a_capture_holds_across_rebuilds_until_it_is_replaced(tree):
    tree.index.update(capture=["io"])
    tree.index.update(full=True)
    assert tree.index.captures() == {"io"}
    tree.index.update(capture=[])
    assert tree.index.captures() == set()


def test_the_fingerprint_depends_on_the_files_alone(tree, make_tree):
    def fingerprint(tree):
        return tree.index.read(read_status).snapshot.root_fingerprint

    first = fingerprint(tree.write({"a.py": "x = 1", "b.py": ""}))
    assert fingerprint(tree.write({"a.py": "x = 2", "b.py": None})) != first
    assert fingerprint(tree) == fingerprint(make_tree().write({"a.py": "x = 2"}))


def test_status_counts_each_site_once(tree):
    tree.write({"a.py": "def f(x):\n    f(1)\n    len(x)\n    x.unknown()\n", "b.lua": ""})
    status = tree.index.read(read_status)
    assert status.sites == {"bound": 1, "outside": 1, "open": 1}
    assert (status.languages, [file.path for file in status.unread]) == ({"lua": 1, "python": 1}, ["b.lua"])


def test_a_terminal_gets_a_bar_that_leaves_no_trace(tree, monkeypatch):
    assert progress.terminal_progress() is None
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    Index(tree.write({"a.py": ""}).root, strata=WIRING.strata, progress=progress.terminal_progress()).update()
    drawn = terminal.getvalue().split("\r")
    assert "0/1 files" in drawn[1] and drawn[-2].isspace()
