"""Runs the pages under `cases/`, whose form `tests/test_cases.py` describes. A line is `flow SOURCE SINK VERDICT`."""

from pathlib import Path

import pytest
from test_cases import BLOCK

PAGES = sorted(Path(__file__).with_name("cases").glob("*.md"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_verdicts_are_those_that_the_page_expects(tree, page):
    files = {block["name"].strip(): block["text"] for block in BLOCK.finditer(page.read_text("utf-8"))}
    expected = [line.split()[1:] for line in files.pop("expect").splitlines() if line.startswith("flow ")]
    tree.write(files).run("index", "--capture", "io")
    answers = [(question, tree.json("flow", *question[:2])) for question in expected]
    wrong = [(question, answer) for question, answer in answers if answer.get("verdict") not in question[2].split("|")]
    assert expected
    if wrong:
        pytest.fail("\n".join(f"{question}: {answer}" for question, answer in wrong), pytrace=False)
