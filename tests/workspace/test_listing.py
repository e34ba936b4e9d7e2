"""Which files count, and that a change in that is seen at once."""

import os
import random
import subprocess
import sys
import time

import pytest

from callsite.workspace.globs import Globs

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and pipes")


def counted(tree):
    """Asked twice, so that the next change meets stamps that are trusted."""
    tree.rows("SELECT 1", strata=())
    time.sleep(0.03)
    return {path for (path,) in tree.rows("SELECT path FROM files", strata=())}


def test_files_count_as_git_counts_them(tree):
    tree.write({"a.py": "", "forced.log": ""}).commit()
    tree.write({".gitignore": "*.log\nout/\n", "new/b.py": "", "other.log": "", "out/c.py": ""})
    assert counted(tree) == {"a.py", "forced.log", ".gitignore", "new/b.py"}
    assert tree.git("status", "--porcelain") == "?? .gitignore\n?? new/\n"


def test_a_file_in_a_folder_that_had_none_is_seen(tree):
    tree.write({".gitignore": "*.log\n", "logs/deep/a.log": ""}).commit()
    (tree.root / "empty" / "deeper").mkdir(parents=True)
    assert counted(tree) == {".gitignore"}
    assert counted(tree.write({"empty/deeper/a.py": ""})) == {".gitignore", "empty/deeper/a.py"}
    assert "logs/deep/b.py" in counted(tree.write({"logs/deep/b.py": ""}))


def test_every_source_of_ignore_rules_applies_at_once(tree, tmp_path):
    tree.commit().write({"made/.gitignore": "*\n", "made/a.py": "", "b.py": "", "c.py": ""})
    assert counted(tree) == {"b.py", "c.py"}
    assert counted(tree.write({"made/.gitignore": ".gitignore\n"})) == {"made/a.py", "b.py", "c.py"}
    assert counted(tree.write({".git/info/exclude": "b.py\n"})) == {"made/a.py", "c.py"}
    tree.git("config", "core.excludesFile", str(tmp_path / "ignored"))
    assert "c.py" in counted(tree)
    (tmp_path / "ignored").write_text("c.py\n")
    assert counted(tree) == {"made/a.py"}
    tree.git("add", "--force", "b.py")
    assert counted(tree) == {"made/a.py", "b.py"}


def test_a_submodule_counts_once_and_a_nested_worktree_not_at_all(tree, make_tree):
    library = make_tree().write({"lib.py": ""}).commit()
    tree.write({"a.py": ""}).commit()
    tree.git("worktree", "add", "-q", "--detach", "trees/second")
    tree.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "vendor")
    assert counted(tree) == {"a.py", ".gitmodules", "vendor/lib.py"}
    assert "vendor/new.py" in counted(tree.write({"vendor/new.py": ""}))


def test_outside_git_dependencies_and_ignored_files_are_skipped(tree):
    names = ["a.py", "build/b.py", "node_modules/x/c.js", "env/pyvenv.cfg", "env/d.py", "dist/e.js"]
    tree.write(dict.fromkeys(names, "") | {".gitignore": "/dist\n"})
    assert counted(tree) == {"a.py", "build/b.py", ".gitignore"}
    assert "env/d.py" in counted(tree.write({"env/pyvenv.cfg": None}))


def test_an_environment_that_git_does_not_ignore_counts_only_once_it_is_tracked(tree):
    tree.write({"a.py": ""}).commit()
    environment = {".venv/pyvenv.cfg": "", ".venv/lib/b.py": ""}
    assert counted(tree.write(environment)) == {"a.py"}
    assert counted(tree.write({".venv/pyvenv.cfg": None})) == {"a.py", ".venv/lib/b.py"}
    assert counted(tree.write(environment)) == {"a.py"}
    assert counted(tree.commit()) == {"a.py", *environment}


@pytest.mark.parametrize(
    "installed",
    [
        ["node_modules/a/index.js", "node_modules/a/node_modules/b/index.js"],
        ["web/node_modules/a/index.js"],
        ["env/conda-meta/history", "env/lib/b.py"],
    ],
)
def test_packages_that_git_does_not_ignore_count_only_once_they_are_tracked(tree, installed):
    own = {"web/a.js", "my_node_modules/b.js"}
    tree.commit().write(dict.fromkeys([*own, *installed], ""))
    assert counted(tree) == own
    tree.git("add", ".")
    assert counted(tree) == {*own, *installed}


def test_a_root_that_its_repository_ignores_is_still_indexed(tree):
    tree.write({".gitignore": "vendor/\n", "vendor/lib/a.py": ""}).commit()
    assert counted(type(tree)(tree.root / "vendor" / "lib")) == {"a.py"}


def test_without_git_the_tree_is_walked(tree, monkeypatch):
    tree.write({"a.py": "", ".gitignore": "b.py\n", "b.py": ""}).commit()
    monkeypatch.setenv("PATH", "")
    assert counted(tree) == {"a.py", ".gitignore"}


def test_include_and_exclude_narrow_what_counts(tree):
    tree.write(dict.fromkeys(["src/a.py", "src/a_pb2.py", "src/gen/b.py", "src/gen/kept/c.py", "docs/d.md"], ""))
    settings = '[index]\ninclude = "src/"\nexclude = ["*_pb2.py", "gen/", "!src/gen/kept"]\n'
    assert counted(tree.write({"callsite.toml": settings})) == {"src/a.py", "src/gen/kept/c.py"}
    assert len(counted(tree.write({"callsite.toml": None}))) == 5


def test_globs_match_as_git_matches_them(tree):
    rng = random.Random(1)
    names = ["a", "b", "ab", "a.py", "[a]", "#a", "a b"]
    paths = sorted({"/".join([*rng.choices(names[:3], k=rng.randrange(4)), rng.choice(names[3:])]) for _ in range(80)})
    tree.write(dict.fromkeys(paths, "")).git("init", "-q")
    parts = ["a", "b", "*", "**", "a*", "*.py", "?", "[ab]", "[^a]", r"\[a\]", r"\#a", r"a\ b"]
    for _ in range(60):
        glob = rng.choice(["", "", "/"]) + "/".join(rng.choices(parts, k=rng.randint(1, 3))) + rng.choice(["", "", "/"])
        kept = set(tree.git("ls-files", "--others", "--exclude", glob).splitlines())
        assert {path for path in paths if not Globs([glob]).covers(path)} == kept, glob


def test_a_glob_with_many_stars_does_not_backtrack():
    assert not Globs(["*a" * 40 + "b", "**/a/" * 20 + "b"]).covers("a/" * 60 + "a" * 250)


@posix_only
def test_links_and_pipes_are_listed_and_never_followed(tree, tmp_path):
    (tmp_path / "private.py").write_text("def private_name(): ...\n")
    tree.write({"pkg/private.py": ""}).commit().write({"pkg/private.py": None})
    (tree.root / "pkg").rmdir()
    (tree.root / "pkg").symlink_to(tmp_path)
    (tree.root / "leak.py").symlink_to(tmp_path / "private.py")
    tree.write({"pipe.py": ""}).git("add", "pipe.py")
    tree.write({"pipe.py": None})
    os.mkfifo(tree.root / "pipe.py")
    assert dict(tree.rows("SELECT path, unread FROM files WHERE path != 'pkg'")) == {
        "leak.py": "symbolic link",
        "pipe.py": "not a regular file",
    }
    assert "private_name" not in str(tree.records())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf8_is_listed_as_skipped(tree):
    tree.write({os.fsdecode(b"caf\xe9.py"): "", "café.py": ""}).commit()
    assert dict(tree.rows("SELECT path, unread FROM files")) == {
        "caf\\xe9.py": "its name is not UTF-8",
        "café.py": None,
    }
    assert counted(tree.write({os.fsdecode(b"caf\xe9.py"): None})) == {"café.py"}


@posix_only
def test_a_repository_cannot_make_git_start_a_program(tree, tmp_path):
    tree.write({"a.py": ""}).commit()
    tree.git("config", "core.fsmonitor", f"touch {tmp_path}/ran #")
    assert counted(tree) == {"a.py"}
    assert not (tmp_path / "ran").exists()
    subprocess.run(["git", "-C", tree.root, "status"], capture_output=True, check=False)
    assert (tmp_path / "ran").exists(), "the trap itself must work"
