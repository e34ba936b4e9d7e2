"""The editor server and the files that the editor does not show it."""

import re
import tomllib
from pathlib import Path

import pytest

pytest.importorskip("pygls")

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from shells.lsp_client import Editor

from callsite.languages import catalogue
from callsite.shells.lsp.places import Addresses
from callsite.shells.lsp.watched_files import matters

LIB = "export function total() {}\nexport function other() {}\n"
VIEW = "import { total } from './lib'\nexport const view = () => <p>{total()}</p>\n"


@pytest.fixture
def start(tree):
    started = []

    def start(**options):
        started.append(Editor(tree, tree.command("lsp"), **options))
        return started[-1]

    yield start
    for editor in started:
        editor.close()


@pytest.fixture
def editor(tree, start):
    tree.write({"lib.ts": LIB, "view.tsx": VIEW})
    editor = start(asks=True)
    editor.type("lib.ts", LIB)
    return editor


def rename(editor, old, new):
    return editor.at("rename", "lib.ts", f"function ^{old}", newName=new)


def edited(editor, edit):
    return [editor.path(change["textDocument"]["uri"]) for change in edit["documentChanges"]]


def assert_refused(editor, old, new):
    with pytest.raises(JsonRpcException, match=r"view\.tsx") as refused:
        rename(editor, old, new)
    assert refused.value.data["error"]["code"] == "file_changed"


@pytest.mark.parametrize("remedy", ["save", "attach"])
def test_a_second_rename_waits_until_an_unattached_file_can_be_seen(editor, remedy):
    hidden = {"view.tsx": VIEW}
    editor.apply(rename(editor, "total", "sum"), hidden)
    assert_refused(editor, "sum", "amount")
    assert_refused(editor, "sum", "amount")
    assert edited(editor, rename(editor, "other", "unrelated")) == ["lib.ts"]
    if remedy == "save":
        editor.tree.write(hidden)
    else:
        editor.type("view.tsx", hidden["view.tsx"])
    editor.apply(rename(editor, "sum", "amount"), hidden)
    assert hidden["view.tsx"] == VIEW.replace("total", "amount")


@pytest.mark.parametrize("remedy", ["save", "answer"])
def test_a_discarded_rename_does_not_lock_the_user_out(editor, remedy):
    editor.apply(rename(editor, "total", "sum"), {"view.tsx": VIEW})
    editor.type("lib.ts", LIB)
    editor.choice = "I discarded it" if remedy == "answer" else "I will save it"
    assert_refused(editor, "total", "amount")  # the undo may not have reached the other buffer
    editor.wait_until(lambda: editor.questions)
    editor.ask("workspace/symbol", query="total")  # by its answer, the choice has been read
    if remedy == "save":
        assert_refused(editor, "total", "amount")
        editor.tree.write({"view.tsx": VIEW})
    assert edited(editor, rename(editor, "total", "amount")) == ["lib.ts", "view.tsx"]


def test_a_rename_that_was_never_applied_holds_up_nothing(editor):
    rename(editor, "total", "sum")
    assert edited(editor, rename(editor, "total", "amount")) == ["lib.ts", "view.tsx"]


@pytest.mark.parametrize("watches", [True, False])
def test_diagnostics_follow_an_outside_edit(tree, start, watches):
    tree.write({"lib.py": "def fee(): ...\n", "app.py": "from lib import fee\nfee(1)\n"})
    editor = start(watches=watches)
    editor.wait_until(lambda: editor.diagnostics.get("app.py"))
    tree.write({"lib.py": "def fee(cents): ...\n"})
    if watches:
        (registration,) = editor.registrations
        assert registration["method"] == "workspace/didChangeWatchedFiles"
        pattern = {"baseUri": tree.root.as_uri(), "pattern": "**/*"}
        assert registration["registerOptions"]["watchers"] == [{"globPattern": pattern}]
        editor.notify(registration["method"], changes=[editor.document("lib.py") | {"type": 2}])
    editor.wait_until(lambda: editor.diagnostics["app.py"] == [])
    assert bool(editor.registrations) == watches


def test_the_index_and_a_growing_log_start_no_check(tree):
    def starts_check(path, change):
        event = types.FileEvent((tree.root / path).as_uri(), types.FileChangeType[change])
        return matters(event, Addresses(str(tree.root), str(tree.root)))

    assert not starts_check(".callsite/index/main.db-wal", "Created")
    assert not starts_check(".git/index.lock", "Deleted")
    assert not starts_check("server.log", "Changed")
    assert starts_check("shop", "Deleted")
    assert all(starts_check(path, "Changed") for path in ("a.md", "callsite.toml", "web/tsconfig.json"))


def test_the_manual_attaches_the_server_to_every_file_type():
    manual = (Path(__file__).parents[2] / "docs/shells.md").read_text("utf-8").partition("## An editor")[2]
    neovim = set(re.findall(r'"(\w+)"', re.search(r"filetypes = \{(.*?)\}", manual, re.DOTALL)[1]))
    languages = tomllib.loads(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])["language"]
    helix = {language["name"] for language in languages if "callsite" in language["language-servers"]}
    parsed = {suffix: language.name for language in catalogue.declarations() for suffix in language.suffixes}
    wanted = parsed | {".md": "markdown"}
    assert neovim == set((wanted | {".tsx": "typescriptreact", ".jsx": "javascriptreact", ".cs": "cs"}).values())
    assert helix == set((wanted | {".tsx": "tsx", ".jsx": "jsx", ".cs": "c-sharp"}).values())
