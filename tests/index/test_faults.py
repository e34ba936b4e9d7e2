"""Faults of the disk, of other processes and of the repository itself. Each gives a right answer or a clear error."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from callsite import Refusal
from callsite.api.table import WIRING
from callsite.index.door import Index
from callsite.store import database, drafts

PROJECT = {"lib.py": "def price(n):\n    return n\n", "app.py": "from lib import price\n\nprice(1)\n"}
CALLS = "SELECT r.path, o.path FROM relations r JOIN objects o ON o.id = out_id WHERE relation_kind = 'calls'"
ANSWER = [("app.py", "lib.py")]
SCRIPT = f"""
import os, sys, time
from callsite.api.table import WIRING
from callsite.index.door import Index
index = Index(sys.argv[1], strata=WIRING.strata)
def show(): print(index.read(lambda db: db.execute({CALLS!r}).fetchall()))
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, permissions and links")


def start(tree, script, **options):
    command = [sys.executable, "-c", SCRIPT + script, tree.root]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options)


def as_a_plain_user(tree, script):
    """Permissions do not bind root, so it gives up its right to override them."""
    if os.geteuid():
        return start(tree, script).communicate()
    if not shutil.which("setpriv"):
        pytest.skip("root reads and writes everything")
    command = ["setpriv", "--bounding-set=-all", "--inh-caps=-all", sys.executable, "-c", SCRIPT + script, tree.root]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.stderr.startswith("setpriv"):
        pytest.skip(done.stderr)
    return done.stdout, done.stderr


DAMAGE = {
    "emptied": lambda data: b"",
    "not a database": lambda data: b"junk" * 5000,
    "cut short": lambda data: data[:5000] + b"junk" * 2000,
    "zeroed in the middle": lambda data: data[:8192] + bytes(len(data) - 8192),
    "stamps garbled": lambda data: data.replace(b"worktree", b"workshop"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_index_is_rebuilt(tree, damage):
    tree.write(PROJECT).index.update()
    location = Path(tree.index.path())
    location.write_bytes(damage(location.read_bytes()))
    Path(f"{location}.lock").write_bytes(b"junk" * 500)
    assert tree.rows(CALLS) == ANSWER


def test_damaged_facts_are_found_when_they_are_needed(tree):
    tree.write(PROJECT).index.update()
    with tree.index.connect() as db:
        db.execute("UPDATE file_facts SET interface = x'00010203' WHERE file_id = 2")
        db.execute("COMMIT")
    assert tree.write({"app.py": PROJECT["app.py"] + "\n"}).rows(CALLS) == ANSWER


def test_an_index_that_is_deleted_in_mid_sync_is_built_again(tree):
    deleted = []

    def delete_once(stage, done, total):
        if stage and not deleted:
            deleted.append(shutil.rmtree(tree.root / ".callsite"))

    assert (
        Index(tree.write(PROJECT).root, strata=WIRING.strata, progress=delete_once).read(
            lambda db: db.execute(CALLS).fetchall()
        )
        == ANSWER
    )


@pytest.mark.parametrize("is_first", [True, False])
def test_a_full_disk_is_a_clear_error_and_loses_nothing(tree, monkeypatch, is_first):
    tree.write(PROJECT)
    if not is_first:
        tree.index.update()
    tree.write({"big.py": "".join(f"def function_{n}(): ...\n" for n in range(2000))})
    connect = database.connect

    def on_a_small_disk(location, **options):
        db = connect(location, **options)
        db.execute("PRAGMA max_page_count = 60")
        return db

    with monkeypatch.context() as patch, pytest.raises(Refusal, match="disk is full") as refused:
        patch.setattr(database, "connect", on_a_small_disk)
        patch.setattr(drafts, "connect", on_a_small_disk)
        tree.index.update()
    assert refused.value.code == "io_error"
    assert not list(tree.root.rglob("*.draft"))
    assert "big.py" in tree.index.update().changed
    assert tree.rows(CALLS) == ANSWER


@posix_only
def test_a_read_only_tree_is_indexed_in_the_cache(tree):
    tree.write(PROJECT).root.chmod(0o555)
    assert as_a_plain_user(tree, "show()") == (f"{ANSWER}\n", "")
    assert not (tree.root / ".callsite").exists()
    assert list(Path(os.environ["XDG_CACHE_HOME"]).rglob("*.db"))


@posix_only
def test_unreadable_files_and_folders_are_listed_and_read_once_they_can_be(tree):
    tree.write(PROJECT | {"closed/a.py": ""})
    for name in ("lib.py", "closed"):
        (tree.root / name).chmod(0)
    script = "print(index.read(lambda db: db.execute('SELECT path, unread FROM files WHERE is_skipped').fetchall()))"
    denied = "cannot be read: Permission denied"
    assert as_a_plain_user(tree, script) == (f"{[('closed', denied), ('lib.py', denied)]}\n", "")
    for name in ("lib.py", "closed"):
        (tree.root / name).chmod(0o755)
    assert tree.rows(CALLS) == ANSWER
    tree.assert_converged()


@pytest.mark.parametrize("stage", ["reading", "resolving"])
def test_files_that_change_or_vanish_in_mid_sync_are_right_by_the_next_read(tree, stage):
    tree.write(PROJECT | {"lib.py": "def cost(n): ...", "gone.py": "def gone(): ..."})

    def meddle(now, done, total):
        if (now, done) == (stage, 0):
            tree.write({"lib.py": PROJECT["lib.py"], "gone.py": None, "new.py": ""})

    Index(tree.root, strata=WIRING.strata, progress=meddle).update()
    assert tree.rows(CALLS) == ANSWER
    tree.assert_converged()


@posix_only
@pytest.mark.parametrize("full", [True, False])
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_sync_that_is_killed_or_interrupted_leaves_the_last_one_whole(tree, name, full):
    tree.write(PROJECT).index.update()
    tree.write({"lib.py": "def cost(n): ..."})
    script = f"""
index.progress = lambda stage, *_: stage == "resolving" and os.killpg(0, {int(getattr(signal, name))})
try: index.update(full={full})
except KeyboardInterrupt: print("interrupted")
"""
    assert start(tree, script, start_new_session=True).communicate() == ("interrupted\n" * (name == "SIGINT"), "")
    assert tree.index.read(lambda db: db.execute(CALLS).fetchall(), sync=False) == ANSWER
    assert tree.rows(CALLS) == []


@posix_only
def test_a_busy_worker_ends_when_its_parent_is_killed(tree):
    script = """
from callsite.workers.executor import Call
from callsite.workers.processes import Processes
hold = os.open(sys.argv[1] + "/pipe", os.O_RDONLY | os.O_NONBLOCK)
work = f"held = open({sys.argv[1] + '/pipe'!r}, 'w'); held.write('x'); held.flush(); __import__('time').sleep(30)"
list(Processes().run(Call(exec, 60), [[(work, {})]]))
"""
    os.mkfifo(tree.root / "pipe")
    with start(tree, script) as parent, open(tree.root / "pipe") as pipe:
        assert pipe.read(1) == "x"
        parent.kill()
        began = time.monotonic()
        assert pipe.read() == "" and time.monotonic() - began < 20


def test_eight_first_reads_at_once_all_get_the_answer(tree):
    processes = [start(tree.write(PROJECT) if n == 0 else tree, "show()") for n in range(8)]
    assert [process.communicate() for process in processes] == [(f"{ANSWER}\n", "")] * 8


def test_with_two_writers_eight_readers_see_only_whole_syncs(tree):
    tree.write(PROJECT).index.update()
    script = """
for turn in range(4):
    with index.lock():
        name = f"price_{os.getpid()}_{turn}"
        open(index.root + "/lib.py", "w").write(f"def {name}(n): ...")
        open(index.root + "/app.py", "w").write(f"from lib import {name}\\n{name}(1)")
        index.update(full=turn == 2)
"""
    writers = [start(tree, script) for _ in range(2)]

    def keep_reading(seed):
        answers = []
        while not answers or any(writer.poll() is None for writer in writers):
            answers.append(tree.index.read(lambda db: db.execute(CALLS).fetchall(), sync=False))
            time.sleep(random.Random(seed).uniform(0.02, 0.1))
        return answers

    with ThreadPoolExecutor(8) as readers:
        assert all(answer == ANSWER for answers in readers.map(keep_reading, range(8)) for answer in answers)
    assert [writer.communicate() for writer in writers] == [("", "")] * 2
    tree.assert_converged()


def test_a_reader_keeps_its_snapshot_through_a_full_rebuild(tree):
    with tree.write(PROJECT).index.connect() as db:
        tree.write({"app.py": None}).index.update(full=True)
        assert db.execute(CALLS).fetchall() == ANSWER
        assert tree.rows(CALLS) == []


def test_a_long_lived_index_follows_a_rebase(tree):
    tree.write(PROJECT).commit().git("checkout", "-q", "-b", "topic")
    tree.write({"app.py": "from lib import price\nprice(2)\n", "more.py": PROJECT["app.py"]}).commit()
    assert len(tree.rows(CALLS)) == 2
    tree.git("checkout", "-q", "main")
    tree.write({"app.py": "pass\n"}).commit()
    with pytest.raises(subprocess.CalledProcessError):
        tree.git("rebase", "main", "topic")
    assert tree.rows("SELECT path FROM files WHERE unread NOT NULL") == [("app.py",)]
    tree.write({"app.py": "pass\n"}).git("add", "-A")
    tree.git("-c", "core.editor=true", "rebase", "--continue")
    assert tree.rows(CALLS) == [("more.py", "lib.py")]
    tree.assert_converged()


@posix_only
def test_the_c_locale_reads_the_same_names(tree):
    tree.write({"lib.py": PROJECT["lib.py"], "数据/é.py": PROJECT["app.py"]}).commit()
    bare = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "utf-8"}
    assert start(tree, "show()", env=bare).communicate() == (f"{[('数据/é.py', 'lib.py')]}\n", "")
    assert tree.index.update().changed == []


def test_an_index_that_came_with_the_repository_is_never_opened(tree, tmp_path):
    tree.write(PROJECT).index.update()
    with tree.index.connect() as db:
        db.execute("DELETE FROM code_relation")
        db.execute("COMMIT")
    assert tree.rows(CALLS) == [], "the forgery itself must work"
    time.sleep(0.02)
    shutil.copytree(tree.root / ".callsite", tmp_path / "shipped")
    shutil.rmtree(tree.root / ".callsite")
    shutil.copytree(tmp_path / "shipped", tree.root / ".callsite")
    assert tree.rows(CALLS) == ANSWER


@posix_only
@pytest.mark.parametrize("link", [".callsite", ".callsite/index"])
def test_a_link_in_place_of_our_folder_is_not_followed(tree, tmp_path, link):
    (tmp_path / "victim").mkdir()
    (tmp_path / "victim" / "kept.a.db").write_text("")
    (tree.write(PROJECT).root / link).parent.mkdir(exist_ok=True)
    (tree.root / link).symlink_to(tmp_path / "victim")
    assert tree.rows(CALLS) == ANSWER
    tree.index.clean()
    assert os.listdir(tmp_path / "victim") == ["kept.a.db"]


def test_a_root_that_is_gone_is_refused_and_not_made_again(tree):
    tree.write(PROJECT).index.update()
    shutil.rmtree(tree.root)
    with pytest.raises(Refusal, match="not a folder"):
        tree.index.update()
    assert not tree.root.exists()
