"""A graph follows what is installed, resolves only the files that a change concerns, and equals a fresh one."""

import shutil

import pytest

from callsite.index.resolve_job import MAX_FILES_IN_PROCESS

SITE = ".venv/lib/python3.12/site-packages"
PROJECT = {
    ".gitignore": ".venv/\n",
    "drinks.py": "class Tea:\n    def sip(self): ...\nclass Coffee:\n    def sip(self): ...\n",
    "app.py": "from brew import pick\nfrom drinks import Coffee, Tea\n\ndef main():\n    pick(Tea(), Coffee()).sip()\n",
    "other.py": "import unrelated\nunrelated.start().stop()\n",
}
ENVIRONMENT = {".venv/pyvenv.cfg": "", f"{SITE}/unrelated.py": "def start() -> int: ...\n"}


def brew(result):
    """A library whose `pick` gives back its first argument, `A`, or its second, `B`."""
    source = f"from typing import TypeVar\nA = TypeVar('A')\nB = TypeVar('B')\ndef pick(a: A, b: B) -> {result}: ...\n"
    return {f"{SITE}/brew/__init__.py": "from .pots import pick\n", f"{SITE}/brew/pots.py": source}


def sipped(tree):
    sql = """SELECT DISTINCT o.qualified_name FROM relations r JOIN objects o ON o.id = r.out_id
             WHERE r.name = 'sip' AND r.resolution = 'exact' AND o.path NOT NULL"""
    return [name for (name,) in tree.rows(sql)]


def test_an_install_an_upgrade_and_a_removal_each_resolve_the_files_that_they_concern(tree):
    assert sipped(tree.write(PROJECT | ENVIRONMENT)) == []
    for change, expected in (
        (lambda: tree.write(brew("A")), ["Tea.sip"]),
        (lambda: tree.write(brew("B")), ["Coffee.sip"]),
        (lambda: shutil.rmtree(tree.root / SITE / "brew"), []),
    ):
        change()
        assert tree.index.update().resolved == ["app.py"]
        assert sipped(tree) == expected
        tree.assert_converged()


def test_what_no_file_reads_resolves_nothing(tree):
    tree.write(PROJECT | ENVIRONMENT | brew("A")).index.update()
    tree.write(brew("A") | {f"{SITE}/new.py": "", f"{SITE}/brew/__pycache__/pots.pyc": ""})
    assert tree.index.update().resolved == []


@pytest.mark.parametrize("copies", [0, MAX_FILES_IN_PROCESS + 1])
def test_the_next_question_sees_an_environment_come_change_and_go(tree, copies):
    tree.write(PROJECT | {f"copy{number}.py": PROJECT["app.py"] for number in range(copies)})
    assert sipped(tree) == []
    assert sipped(tree.write(ENVIRONMENT | brew("A"))) == ["Tea.sip"]
    assert sipped(tree.write(brew("B"))) == ["Coffee.sip"]
    tree.assert_converged()
    shutil.rmtree(tree.root / ".venv")
    assert sipped(tree) == []
    tree.assert_converged()


def test_the_next_question_sees_another_active_environment(tree, make_tree, monkeypatch):
    tree.write(PROJECT)
    for result, expected in (("A", "Tea.sip"), ("B", "Coffee.sip")):
        monkeypatch.setenv("VIRTUAL_ENV", str(make_tree().write(brew(result)).root / ".venv"))
        assert sipped(tree) == [expected]
    monkeypatch.delenv("VIRTUAL_ENV")
    assert sipped(tree) == []


def test_a_commit_is_read_with_what_is_installed_now(tree):
    tree.write(PROJECT | ENVIRONMENT | brew("A")).commit()
    sql = "SELECT o.qualified_name FROM relations r JOIN objects o ON o.id = r.out_id WHERE r.name = 'sip'"
    assert "Tea.sip" in tree.run("sql", sql, "--at", "HEAD").out
    tree.write(brew("B"))
    answer = tree.run("sql", sql, "--at", "HEAD").out
    assert "Coffee.sip" in answer
    assert "Tea.sip" not in answer


def test_a_rename_is_rehearsed_with_the_libraries(tree):
    tree.write(PROJECT | ENVIRONMENT | brew("A"))
    outcome = tree.run("rename", "Tea.sip", "taste", "--allow-uncertain")
    assert outcome.status == 0, outcome.err
    assert "Coffee()).taste()" in tree.read("app.py")
