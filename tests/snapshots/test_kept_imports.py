"""An imported snapshot is the user's data: it outlives all that an index does not."""

import gzip
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import Tree

from callsite.store import version

FILES = {"lib.py": "def target(x):\n    return x\n", "app.py": "from lib import target\n\ntarget(1)\n"}
RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def imported(tree, tmp_path):
    (export := tmp_path / "graph.jsonl").write_text(tree.write(FILES).run("export", "--whole").out)
    assert tree.run("import", str(export), "--name", "nightly").status == 0
    export.unlink()
    return tree.write({"app.py": None})


def sources(tree, name="nightly"):
    return [site["source"] for site in tree.json("callers", "target", "--at", name)["results"]]


def change_modes(tree, _):
    subprocess.run(["chmod", "-R", "u+w", tree.root], check=True)
    return tree


def move(tree, _):
    return Tree(tree.root.rename(tree.root.with_name("moved")))


def copy(tree, _):
    return Tree(shutil.copytree(tree.root, tree.root.with_name("copied")))


def clean(tree, _):
    assert tree.json("clean")["removed"]
    return tree


def upgrade(tree, monkeypatch):
    monkeypatch.setattr(version, "_known", ["0badc0de"])
    return tree


def damage_the_indexes(tree, _):
    for file in tree.root.glob(".callsite/index/*.db"):
        file.write_bytes(b"junk" * 2000)
    return tree


def keep_the_index_elsewhere(tree, monkeypatch):
    monkeypatch.setenv("CALLSITE_INDEX_DIR", str(tree.root.with_name("indexes")))
    return tree


@pytest.mark.parametrize(
    "event", [change_modes, move, copy, clean, upgrade, damage_the_indexes, keep_the_index_elsewhere]
)
def test_an_import_outlives(imported, monkeypatch, event):
    before = imported.run("export", "--whole", "--at", "nightly").out
    tree = event(imported, monkeypatch)
    tree.run("index")
    assert sources(tree) == ["target(1)"]
    assert tree.run("export", "--whole", "--at", "nightly").out == before
    assert [one["name"] for one in tree.json("snapshots")["results"]] == ["nightly"]


def test_an_import_replaces_its_namesake_and_can_be_deleted(imported, tmp_path):
    imported.write({"app.py": "import lib\nlib.target(2)\n"})
    (export := tmp_path / "graph.jsonl").write_text(imported.run("export", "--whole").out)
    imported.run("import", str(export), "--name", "nightly")
    assert sources(imported) == ["lib.target(2)"]
    assert imported.json("snapshots", "--delete", "nightly")["results"] == []
    assert imported.json("callers", "target", "--at", "nightly")["error"]["code"] == "unknown_revision"


def test_an_import_stays_out_of_git_and_one_that_a_repository_ships_is_not_read(imported):
    assert ".callsite" not in imported.commit().git("ls-files")
    assert sources(imported) == ["target(1)"]
    imported.git("add", "--force", ".callsite/imports")
    assert imported.json("snapshots")["results"] == []


def test_a_damaged_archive_is_named_and_left_alone(imported):
    (archive,) = imported.root.glob(".callsite/imports/*.gz")
    archive.write_bytes(b"junk")
    assert "is damaged" in imported.run("snapshots").err
    assert imported.json("callers", "target", "--at", "nightly")["error"]["code"] == "invalid_file"
    assert archive.read_bytes() == b"junk"


def test_a_tree_that_cannot_hold_an_import_keeps_it_among_the_users_data(tree, tmp_path):
    tree.write({**FILES, ".callsite": "in the way"})
    (export := tmp_path / "graph.jsonl").write_text(tree.run("export", "--whole").out)
    tree.run("import", str(export), "--name", "nightly")
    assert sources(clean(tree, None)) == ["target(1)"]


@pytest.mark.parametrize("name", ["whole", "plain"])
def test_an_import_of_the_first_release_opens_even_after_a_sweep_and_a_clean(tree, name):
    tree.write({"other.py": ""}).run("index")
    released = gzip.decompress((RELEASED / f"{name}-import.db.gz").read_bytes())
    tree.write({f".callsite/index/+{name}-00000000.0123456789abcdef0123.db": released})
    tree.run("index", "--full")
    tree.run("clean")
    answer = tree.json("callers", "target", "--at", name)
    assert [site["source"] for site in answer["results"]] == ["target(1)"]
    if name == "whole":
        assert ([site["line"] for site in answer["undecided"]], answer["unread"]) == ([7], [])
    else:
        assert {file["path"] for file in answer["unread"]} == {"app.py", "lib.py"}
    assert not list(tree.root.glob(".callsite/index/+*"))
    assert sources(clean(tree, None), name) == ["target(1)"]


def test_clean_keeps_what_is_captured(tree):
    tree.write({"app.py": "import os\nprint(os.environ['K'])\n"}).run("index", "--capture", "io")
    clean(tree, None)
    assert not list(tree.root.rglob("*.db"))
    assert tree.json("flow", "ENV::K", "STDOUT::")["verdict"] == "FOUND"
