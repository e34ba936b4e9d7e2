"""How a rename reaches the disk: byte for byte, and all or none."""

from __future__ import annotations

import shutil
import stat
import subprocess
import sys

import pytest
from conftest import Tree

from callsite.api.renaming import apply, planned
from callsite.api.session import Session
from callsite.edit.plan import Edit
from callsite.schema.refusals import Refusal

FILES = {"a.py": "def old(): pass\n", "b.py": "from a import old\nold()"}
KILLED = """
import os, sys
from callsite.shells.cli import main
replace = os.replace
os.replace = lambda old, new: os._exit(9) if new.endswith("b.py") else replace(old, new)
main(["rename", "old", "new", "--root", sys.argv[1]])
"""


def contents(tree: Tree) -> dict[str, str]:
    return {path.name: tree.read(path.name) for path in tree.root.iterdir() if path.is_file()}


@pytest.fixture
def killed(tree: Tree) -> Tree:
    """After a rename that died with one file written, and one not."""
    assert subprocess.run([sys.executable, "-c", KILLED, str(tree.write(FILES).root)]).returncode == 9
    assert tree.read("a.py") == "def new(): pass\n"
    return tree


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_each_file_keeps_its_encoding_line_ends_and_mode(tree: Tree, encoding: str) -> None:
    text = "# coding: latin-1\r\ndef old(): pass\r\n'é', old()\n\x0cold()\r"
    tree.write({"a.py": text.encode(encoding)})
    (tree.root / "a.py").chmod(0o751)
    mode = stat.S_IMODE((tree.root / "a.py").stat().st_mode)
    assert tree.run("rename", "old", "größer").status == 0
    assert (tree.root / "a.py").read_bytes() == text.replace("old", "größer").encode(encoding)
    assert stat.S_IMODE((tree.root / "a.py").stat().st_mode) == mode


def test_a_name_that_the_encoding_cannot_hold_is_refused(tree: Tree) -> None:
    tree.write({"a.py": "# coding: latin-1\ndef old(): 'é'\n".encode("latin-1")})
    assert tree.json("rename", "old", "名前")["error"]["code"] == "invalid_name"


def test_a_dry_run_writes_nothing_and_its_diff_is_the_rename(tree: Tree) -> None:
    tree.write(FILES).commit()
    assert "+def new(): pass" in tree.run("rename", "old", "new", "--dry-run").out
    (patch := tree.root.parent / "patch").write_text(
        tree.run("rename", "old", "new", "--dry-run", "--format", "diff").out
    )
    assert contents(tree) == FILES
    tree.git("apply", str(patch))
    assert contents(tree) == {name: text.replace("old", "new") for name, text in FILES.items()}


def test_going_on_lists_what_was_edited_on_weak_evidence_and_what_was_left(tree: Tree) -> None:
    tree.write({"a.py": "class A:\n    def go(self): pass\ndef run(x):\n    x.go()\n    getattr(x, 'go')\n"})
    result = tree.json("rename", "A.go", "walk", "--allow-uncertain")
    assert ([one["line"] for one in result["uncertain"]], [one["line"] for one in result["left"]]) == ([4], [5])


def test_a_call_that_only_a_trace_saw_stops_a_rename(tree: Tree) -> None:
    tree.write(
        {"a.py": "import sys\ndef old(): pass\ndef kept(): pass\nsys._getframe().f_globals[sys.argv[1]]()\nkept()"}
    )
    tree.run("record", "--", sys.executable, str(tree.root / "a.py"), "old")
    assert [one["reason"] for one in tree.json("rename", "old", "new")["error"]["candidates"]] == [
        "seen only in a trace"
    ]
    assert tree.json("rename", "kept", "held")["applied"]


def test_a_file_that_changed_since_the_plan_stops_all_of_it(tree: Tree) -> None:
    session = Session(str(tree.write(FILES).root))
    rename = planned(session, "old", "new")
    tree.write({"b.py": "# edited\n" + FILES["b.py"]})
    with pytest.raises(Refusal, match=r"b\.py has changed"):
        apply(session, rename)
    session.close()
    assert tree.read("a.py") == FILES["a.py"]


def test_edits_that_do_not_bind_afterwards_are_rolled_back(tree: Tree) -> None:
    session = Session(str(tree.write(FILES).root))
    rename = planned(session, "old", "new")
    rename.plan.add(Edit("b.py", 1, 6, "a", "elsewhere"))
    rename.plan.move("a.py", "moved.py")
    with pytest.raises(Refusal, match="every file was put back"):
        apply(session, rename)
    session.close()
    assert contents(tree) == FILES
    tree.assert_converged()


def test_a_kill_in_mid_write_is_undone_by_the_next_command(killed: Tree) -> None:
    outcome = killed.run("callers", "old")
    assert (outcome.status, "was undone" in outcome.err) == (0, True)
    assert contents(killed) == FILES


def test_recovery_keeps_what_was_edited_after_the_kill(killed: Tree) -> None:
    killed.write({"a.py": "mine = 1\n"})
    assert "a.py was edited since" in killed.run("status").err
    assert killed.read("a.py") == "mine = 1\n"


def test_a_journal_that_came_with_the_repository_changes_nothing(killed: Tree) -> None:
    copy = Tree(shutil.copytree(killed.root, killed.root.with_name("clone")))
    assert "cannot be undone" in copy.run("status").err
    assert copy.read("a.py") == "def new(): pass\n"
