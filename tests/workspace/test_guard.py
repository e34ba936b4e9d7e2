"""No link or setting of a repository leads a write out of its ordinary files."""

import ast
import os
from pathlib import Path

import pytest

import callsite

LIBRARY = {"lib.py": "def target(): ...\n"}
WRITERS = {
    "write_text", "write_bytes", "unlink", "rmtree", "rename", "truncate", "copyfile", "symlink", "symlink_to",
}  # fmt: skip
WRITE_ONLY_THEIR_OWN_FILES = {
    "edits/journal.py",
    "features/compilers/programs.py",
    "features/traces/launcher.py",
    "index/remote_builds.py",
    "libraries/cache.py",
    "shells/reference/__main__.py",
    "store/database.py",
    "store/drafts.py",
    "store/home.py",
    "workers/worker.py",
    "workspace/destination.py",
}


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("link", "target", "command"),
    [
        ("CLAUDE.md", ".git/config", ["setup", "claude"]),
        ("CLAUDE.md", ".git/hooks/pre-commit", ["setup", "claude"]),
        ("CLAUDE.md", "../elsewhere/mine.md", ["setup", "claude"]),
        (".cursor", ".git", ["setup", "cursor"]),
        (".cursor", "../elsewhere", ["setup", "cursor"]),
        ("docs", "../elsewhere", ["docs", "docs"]),
        ("docs", ".git/hooks", ["docs", "docs"]),
        ("guide.md", "../elsewhere/new.md", ["docs", "guide.md"]),
        ("notes", "../elsewhere", ["node", "create", "topic", "Plan"]),
        ("notes", ".git", ["node", "create", "topic", "Plan"]),
        (".callsite", "../elsewhere", ["rename", "target", "goal"]),
    ],
)
def test_a_committed_link_leads_no_write_astray(tree, monkeypatch, link, target, command):
    elsewhere = tree.write({**LIBRARY, "../elsewhere/mine.md": "Mine\n"}).root.parent / "elsewhere"
    (tree.root / link).symlink_to(target)
    monkeypatch.chdir(tree.commit().root)
    before = files_under(tree.root / ".git"), files_under(elsewhere)
    assert tree.json(*command)["error"]["code"] == "invalid_file"
    assert (files_under(tree.root / ".git"), files_under(elsewhere)) == before
    assert not (tree.root / ".mcp.json").exists()


def test_the_settings_cannot_put_notes_among_gits_files(tree):
    tree.write({"callsite.toml": '[notes]\nfolder = ".git/hooks"\n'}).commit()
    assert tree.run("node", "create", "topic", "Plan").status == 1
    assert not (tree.root / ".git/hooks/Plan.md").exists()


def test_gits_folder_is_guarded_under_any_name(tree):
    tree.git("init", "-q", "--separate-git-dir", "store")
    (tree.root / "CLAUDE.md").symlink_to("store/config")
    assert tree.json("setup", "claude")["error"]["code"] == "invalid_file"


def test_a_link_among_the_ordinary_files_is_followed(tree, monkeypatch):
    tree.write({**LIBRARY, "AGENTS.md": "Mine\n", "site/pages/index.md": ""})
    (tree.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (tree.root / "docs").symlink_to("site/pages")
    monkeypatch.chdir(tree.commit().root)
    assert (tree.run("setup", "claude").status, tree.run("docs", "docs").status) == (0, 0)
    assert "`callers`" in tree.read("AGENTS.md")
    assert (tree.root / "CLAUDE.md").is_symlink()
    assert (tree.root / "site/pages/architecture.md").exists()


def test_the_user_may_name_a_folder_outside_the_root(tree, monkeypatch):
    monkeypatch.chdir(tree.write(LIBRARY).root)
    assert tree.run("docs", os.path.join("..", "out")).status == 0
    assert (tree.root.parent / "out/architecture.md").exists()


def writes(call):
    name = ast.unparse(call.func)
    if name in ("open", "os.fdopen", "gzip.open"):
        modes = [one.value for one in call.args[1:2] if isinstance(one, ast.Constant)]
        return any(set(mode) & set("wax+") for mode in modes)
    return name in ("os.replace", "os.remove") or ("." in name and name.rpartition(".")[2] in WRITERS)


def test_no_module_writes_past_the_guard():
    """The others write only indexes, caches, journals and temporary files."""
    package = Path(callsite.__file__).parent
    found = {
        file.relative_to(package).as_posix()
        for file in package.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and writes(node)
    }
    assert found == WRITE_ONLY_THEIR_OWN_FILES
