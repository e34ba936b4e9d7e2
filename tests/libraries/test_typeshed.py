"""Typeshed, which declares Python's standard library and comes with callsite."""

import os
from pathlib import Path

import pytest

from callsite.store import version

TARGETS = """SELECT o.qualified_name FROM relations r JOIN objects o ON o.id = r.out_id
             WHERE r.name = 'strip' AND r.resolution = 'exact'"""


def test_show_prints_a_standard_functions_signature(tree):
    tree.write({"app.py": "import os\nos.getenv('HOME')\nlen('')\n''.zfill(1)\n"})
    assert "def getenv(key: str)" in tree.run("show", "os.getenv").out
    assert "def len(obj: Sized" in tree.run("show", "builtins.len").out
    assert "def zfill(self" in tree.run("show", "builtins.str.zfill").out


@pytest.mark.parametrize(("python", "result"), [("3.12", "bytes"), ("3.13", "str")])
def test_a_package_answers_for_a_module_that_the_environments_python_no_longer_has(tree, python, result):
    tree.write({
        ".gitignore": ".venv/\n",
        f".venv/lib/python{python}/site-packages/telnetlib.py": "class Telnet:\n    def read_all(self) -> str: ...\n",
        "app.py": "import telnetlib\ntelnetlib.Telnet().read_all().strip()\n",
    })  # fmt: skip
    assert tree.rows(TARGETS) == [(f"builtins.{result}.strip",)]


def test_it_is_read_though_libraries_are_turned_off_and_no_question_watches_it(tree):
    settings = Path(os.environ["XDG_CONFIG_HOME"], "callsite")
    settings.mkdir(parents=True)
    (settings / "config.toml").write_text("[libraries]\nenabled = false\n")
    tree.write({"app.py": "import os\nos.getcwd().strip()\n"})
    assert tree.rows(TARGETS) == [("builtins.str.strip",)]
    assert not [path for (path,) in tree.rows("SELECT path FROM library_probe") if path.endswith(b".pyi")]


def test_another_release_of_it_is_another_build(tmp_path, monkeypatch):
    before = version.extractor_version()
    (tmp_path / "typeshed_client-99.0.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(version, "_known", [])
    assert version.extractor_version() != before


def test_a_rename_says_that_it_would_end_an_override(tree):
    tree.write({"app.py": "import threading\nclass Worker(threading.Thread):\n    def run(self): ...\n"})
    assert "no longer override threading.Thread.run" in tree.run("rename", "Worker.run", "go").err
