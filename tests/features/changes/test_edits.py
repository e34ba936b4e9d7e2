"""Everyday edits, each with a test that fails after it and so must be chosen.

A page of `edits/` has a project's files, and a line for each edit: its name, the file, the old and the new text, the
test, and perhaps a fault that is listed. With no old text the file is written, and with neither it is deleted. For the
test, `*` is all and `-` is none. The tests of the clock have nothing to do with any other.
"""

import re
from pathlib import Path

import pytest
from pages import BLOCK


def read_page(page):
    files = {block["name"]: block["text"] for block in BLOCK.finditer(page.read_text(encoding="utf-8"))}
    lines = files.pop("edits").splitlines()
    return files, [[cell.replace("\\n", "\n").replace("\\t", "\t") for cell in cells_of(line)] for line in lines]


def cells_of(line):
    return [cell.removeprefix(" ").removesuffix(" ") for cell in line.split("|")]


PAGES = {page.stem: read_page(page) for page in sorted((Path(__file__).parent / "edits").glob("*.md"))}
EDITS = [pytest.param(name, edit, id=f"{name}: {edit[0]}") for name, (_, edits) in PAGES.items() for edit in edits]


@pytest.fixture(scope="module")
def projects(make_tree):
    return {
        name: make_tree().write({path: text.encode() for path, text in files.items()}).commit()
        for name, (files, _) in PAGES.items()
    }


def is_named(tree, file, test):
    """Whether the whole file is chosen, or the test, or the class that it is in."""
    classes = re.findall(r"(?m)^class (\w+)", tree.read(file["path"]).partition(f"{test}(")[0])
    return any(name.rpartition(".")[2] in (test, *classes[-1:]) for name in file["names"] or [test])


def is_chosen(tree, files, test):
    """A test is given by the name of its file, or by its own."""
    for file in files:
        is_in_file = re.search(rf"\b{re.escape(test)}\(", tree.read(file["path"]))
        if f"/{file['path']}".endswith(f"/{test}") or (is_in_file and is_named(tree, file, test)):
            return True
    return False


@pytest.mark.parametrize(("project", "edit"), EDITS)
def test_the_test_that_an_edit_breaks_is_chosen_and_the_unrelated_one_is_not(projects, project, edit):
    _, path, old, new, test, *faults = edit
    tree = projects[project]
    tree.git("checkout", "-q", ".")
    tree.git("clean", "-qfd")
    if old:
        assert old in tree.read(path)
    tree.write({path: (tree.read(path).replace(old, new, 1) if old else new).encode() if old or new else None})
    answer = tree.json("impact", "--diff", "HEAD")
    tests, broken = answer["tests"], [row["reason"] for row in answer["diff"]["broken"]]
    if test == "-":
        assert (answer["diff"]["changes"], tests) == ([], None)
    elif test == "*":
        assert tests["selected"] == tests["total"] > 1
    else:
        assert is_chosen(tree, tests["files"], test), tests["files"]
        assert not any("clock" in file["path"].lower() for file in tests["files"])
    assert all(any(fault in reason for reason in broken) for fault in faults), broken
