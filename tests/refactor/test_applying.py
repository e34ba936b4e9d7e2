"""How a rename reaches the disk: byte for byte, and all or none."""

from __future__ import annotations

import os
import shutil
import stat
import subprocess
import sys

import pytest
from conftest import Tree

from callsite.api.table import WIRING
from callsite.edits.plan import Edit
from callsite.operations.session import Session
from callsite.refactor.steps import apply, planned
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
    session = Session(str(tree.write(FILES).root), wiring=WIRING)
    rename = planned(session, "old", "new")
    tree.write({"b.py": "# edited\n" + FILES["b.py"]})
    with pytest.raises(Refusal, match=r"b\.py has changed"):
        apply(session, rename)
    session.close()
    assert tree.read("a.py") == FILES["a.py"]


def test_edits_that_do_not_bind_afterwards_are_rolled_back(tree: Tree) -> None:
    session = Session(str(tree.write(FILES).root), wiring=WIRING)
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


PAUSED = """
import os, sys
from callsite.shells.cli import main
replace = os.replace
def pausing(old, new):
    if new.endswith("b.py"):
        print("paused", flush=True)
        sys.stdin.readline()
    replace(old, new)
os.replace = pausing
sys.exit(main(["rename", "old", "new", "--root", sys.argv[1]]))
"""


@pytest.mark.parametrize("question", [["callers", "new"], ["rename", "new", "newer"]])
def test_a_process_with_another_index_waits_for_a_live_rename(tree: Tree, tmp_path, question) -> None:
    command = [sys.executable, "-c", PAUSED, str(tree.write(FILES).root)]
    elsewhere = {**os.environ, "CALLSITE_INDEX_DIR": str(tmp_path / "indexes")}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as rename:
        assert rename.stdout.readline() == "paused\n"
        other = subprocess.Popen(tree.command(*question), env=elsewhere, stdout=subprocess.DEVNULL)
        with pytest.raises(subprocess.TimeoutExpired):
            other.wait(1.5)
        rename.communicate("\n")
    assert (rename.returncode, other.wait()) == (0, 0)
    assert contents(tree) == {name: text.replace("old", question[-1]) for name, text in FILES.items()}


def test_a_rename_leaves_nothing_for_git_but_its_edits(tree: Tree) -> None:
    tree.write(FILES).commit().run("rename", "old", "new")
    assert tree.git("status", "--porcelain") == " M a.py\n M b.py\n"


@pytest.mark.parametrize("name", ["x" * 240 + ".py", "x" * 252 + ".py", "語" * 84 + ".py"], ids=len)
def test_a_file_with_the_longest_name_is_edited(tree: Tree, name: str) -> None:
    assert tree.write({**FILES, name: FILES["b.py"]}).run("rename", "old", "new").status == 0
    assert tree.read(name) == "from a import new\nnew()"
    assert not (tree.root / ".callsite/journal").exists()


def test_a_move_to_a_name_that_is_too_long_is_undone(tree: Tree) -> None:
    tree.write({"Old.java": "public class Old {}\n"})
    assert "Nothing was changed" in tree.run("rename", "Old", "語" * 90).err
    assert contents(tree) == {"Old.java": "public class Old {}\n"}
    assert not (tree.root / ".callsite/journal").exists()


def test_a_letter_with_two_spellings_keeps_the_one_that_it_was_saved_in(tree: Tree) -> None:
    source = b'# coding: cp932\ndef old(): pass\nprint("\xfb\xfc\x8b\xb4 \x95\x5c", old())\n'
    assert "髙橋 表" in tree.write({"a.py": source}).run("callers", "old").out
    assert tree.run("rename", "old", "new").status == 0
    assert (tree.root / "a.py").read_bytes() == source.replace(b"old", b"new")


def test_a_guessed_encoding_takes_only_a_name_in_ascii(tree: Tree) -> None:
    tree.write({"a.js": "// café\nfunction old() {}\n".encode("cp1252")})
    assert tree.json("rename", "old", "größer")["error"]["code"] == "invalid_name"
    assert tree.json("rename", "old", "fresh")["applied"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.py", "# coding: latin-1\nfrom a import old\nold('é')\n".encode("latin-1")),
        ("c.py", "from a import old\r\nold('é')\r\n".encode("utf-16")),
        ("c.py", "from a import old\r\nold('é')\n".encode("utf-8-sig")),
        ("c.py", b"from a import old\rold()\r"),
        ('my "é"\tfile.py', b"from a import old\n"),
        ("my file.py", b"from a import old\n"),
    ],
    ids=["latin-1", "utf-16", "bom", "lone cr", "quotes", "space"],
)
def test_git_applies_the_patch_of_any_file(tree: Tree, name: str, content: bytes) -> None:
    tree.write({**FILES, name: content}).commit()
    command = tree.command("rename", "old", "new", "--dry-run", "--format", "diff")
    patch = subprocess.run(command, capture_output=True, check=True).stdout
    subprocess.run(["git", "-C", tree.root, "apply"], input=patch, check=True)
    patched = (tree.root / name).read_bytes()
    tree.git("checkout", ".")
    tree.run("rename", "old", "new")
    assert content != patched == (tree.root / name).read_bytes()


def test_git_applies_a_patch_with_a_move_in_a_root_below_its_top(tree: Tree) -> None:
    tree.write({"app/Old.java": "public class Old {}\n", "app/Use.java": "class Use { Old one; }\n"}).commit()
    app = Tree(tree.root / "app")
    patch = app.run("rename", "Old", "New", "--dry-run", "--format", "diff").out
    subprocess.run(["git", "-C", app.root, "apply"], input=patch.encode(), check=True)
    assert contents(app) == {"New.java": "public class New {}\n", "Use.java": "class Use { New one; }\n"}
