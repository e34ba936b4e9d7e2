"""Runs the pages in `cases/`. Each `##` section is one rename.

Its first line is `rename SELECTOR NEW_NAME`, in backticks, and then `is refused: CODE` if it must be. Each fenced block
is a file, named after the fence's language. In it, `«old→new»` is text that the rename must change, and nothing else
may change. A line with `⚠` must be among those that the refusal lists.
"""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import Tree

CHANGE = re.compile("«(.*?)→(.*?)»")
CASES = {
    f"{page.stem}: {section.partition(chr(10))[0]}": section
    for page in sorted(Path(__file__).with_name("cases").glob("*.md"))
    for section in page.read_text(encoding="utf-8").split("\n## ")[1:]
}


def version(files: dict[str, str], side: int) -> dict[str, str]:
    def chosen(text: str) -> str:
        return CHANGE.sub(lambda change: change[side], text).replace(" ⚠", "")

    return {chosen(path): chosen(text) for path, text in files.items()}


def on_disk(tree: Tree) -> dict[str, str]:
    paths = (path.relative_to(tree.root) for path in tree.root.rglob("*") if path.is_file())
    return {path.as_posix(): tree.read(str(path)) for path in paths if path.parts[0] != ".callsite"}


@pytest.mark.parametrize("name", CASES)
def test_a_rename_changes_what_it_must_or_refuses(tree: Tree, name: str) -> None:
    command, code = re.findall(r"(?m)^`rename (.*)`(?: is refused: (\w+))?", CASES[name])[0]
    files = dict(re.findall(r"(?ms)^````?\w* (\S+)\n(.*?)^````?$", CASES[name]))
    tree.write({path: text.encode() for path, text in version(files, 1).items()})
    error = tree.json("rename", *command.split()).get("error")
    assert (error["code"] if error else "") == code, error
    assert on_disk(tree) == version(files, 2)
    marked = {(path, at) for path, text in files.items() for at, line in enumerate(text.split("\n"), 1) if "⚠" in line}
    assert marked <= {(one["path"], one["line"]) for one in (error or {}).get("candidates", ())}, error
    if "main.py" in files and not code:
        subprocess.run([sys.executable, "-BS", "main.py"], cwd=tree.root, check=True)
