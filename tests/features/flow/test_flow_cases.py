"""Runs the pages under `cases/`, whose form `tests/test_cases.py` describes. A line is `flow SOURCE SINK VERDICT`."""

import random
from pathlib import Path

import pytest
from pages import BLOCK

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


@pytest.mark.parametrize("seed", range(2))
def test_with_io_a_synced_graph_equals_a_fresh_one(tree, seed):
    chance = random.Random(seed)
    pages = [page for page in PAGES if page.stem in ("arguments-and-returns", "go", "java", "rust", "typescript")]
    files = {
        f"{page.stem}/{one['name']}": one["text"] for page in pages for one in BLOCK.finditer(page.read_text("utf-8"))
    }
    tree.write(files).run("index", "--capture", "io")
    assert any(record.get("relationKind") == "flows_to" for record in tree.records())
    for _ in range(6):
        path = chance.choice(sorted(path for path in files if not path.endswith("expect")))
        lines = files[path].split("\n")
        lines.insert(chance.randrange(len(lines)), lines.pop(chance.randrange(len(lines))) * chance.randint(0, 1))
        tree.write({path: "\n".join(lines)}).assert_converged()
