"""`callsite.toml`, which may be careless or hostile, and the user's own settings."""

import os
import random
from pathlib import Path

import pytest

from callsite import Refusal
from callsite.workspace.options import IndexOptions
from callsite.workspace.settings import Section

SETTINGS = '# café\n[index]\nexclude = ["gen/"]\nsync = "always"\nlocation = "tree"\ncapture = []\n'


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_are_read_however_they_were_saved(tree, encoding):
    tree.write({"callsite.toml": SETTINGS.replace("\n", "\r\n").encode(encoding), "gen/a.py": ""})
    assert tree.rows("SELECT path FROM files") == [("callsite.toml",)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[index\n", "line 1"),
        ("index = 3", "index must be a table"),
        ("[index]\nexlude = []", "index.exlude is not a setting"),
        ("[index]\nexclude = [1]", "index.exclude must be a list of strings"),
        ("[index]\nsync = -1", "index.sync"),
        ("[index]\nsync = nan", "index.sync"),
        ("[index]\nlocation = '/etc'", "Choose from: tree, cache"),
        ("[index]\nfolder = '../elsewhere'", "index.folder is not a setting"),
        pytest.param("a = " + "[" * 20_000, "nested too deeply", id="deep"),
        pytest.param("a." * 20_000 + "b = 1", "more than 500 dots", id="dotted"),
        pytest.param("# a\n" * 100_000, "larger than", id="large"),
        ("version = 2", "newer callsite"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(tree, text, cause):
    with pytest.raises(Refusal, match=f"callsite.toml.*{cause}"):
        tree.write({"callsite.toml": text}).index.update()


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_settings_that_are_a_link_are_not_followed(tree, tmp_path):
    (tmp_path / "private").write_text("secret")
    (tree.root / "callsite.toml").symlink_to(tmp_path / "private")
    with pytest.raises(Refusal, match="symbolic link"):
        tree.index.update()


@pytest.mark.parametrize("path", ["../up", "/etc", "a/../../up", "C:\\x", "~/x", "\\\\server\\share"])
def test_a_setting_cannot_name_a_path_outside_the_root(path):
    with pytest.raises(Refusal, match="inside the root"):
        Section({"folder": path}, "callsite.toml").inner_path("folder", "")


def test_mutated_settings_are_read_or_refused(tree):
    rng, outcomes = random.Random(1), set()
    for _ in range(400):
        data = bytearray(SETTINGS.encode())
        at = rng.randrange(len(data))
        data[at : at + rng.randrange(9)] = rng.choice(
            [b"", b"\0", b"\xff", b"[", b"=", b"1e999", b"{}", b"\n", b"true"]
        )
        try:
            IndexOptions(tree.write({"callsite.toml": bytes(data)}).index.settings())
            outcomes.add("read")
        except Refusal as refusal:
            outcomes.add(refusal.code)
    assert outcomes == {"read", "invalid_settings"}


def test_the_index_can_be_kept_out_of_the_tree(tree, tmp_path, monkeypatch):
    tree.write({"a.py": "", "callsite.toml": '[index]\nlocation = "cache"'}).index.update()
    assert Path(tree.index.path()).is_relative_to(os.environ["XDG_CACHE_HOME"])

    own = Path(os.environ["XDG_CONFIG_HOME"], "callsite", "config.toml")
    own.parent.mkdir(parents=True)
    own.write_text(f"[index]\nfolder = '{tmp_path / 'chosen'}'\n")
    assert Path(tree.index.path()).is_relative_to(tmp_path / "chosen")

    monkeypatch.setenv("CALLSITE_INDEX_DIR", str(tmp_path / "what? #1 100%"))
    tree.index.update()
    assert len(list((tmp_path / "what? #1 100%").rglob("*.db"))) == 1
    assert not (tree.root / ".callsite").exists()
