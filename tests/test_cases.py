"""Runs the pages under `cases/`. Each is a few source files, and what the graph must say about them.

A page has a `## path` heading and a fenced block for each file, then `## expect` and a block of lines. A line is a
site (`path:line name`, or `path:line:column name` where the name is on that line twice), an arrow, and its targets:

    ->  calls or instantiates        imports>  extends>  implements>  overrides>
    ~>  references                   implemented-by>  the sources of the `implements` at an interface's name

    models.py:3         one exact relation, to the definition whose name is on that line (a file has no line)
    @os.getenv          one exact relation, to a name outside the project
    a.py:2 | b.py:2     an overload with just these targets, of which there may be one: `a.py:2 |`
    a.py:2 & b.py:2     several exact relations
    outside             proved to leave the project, under any name
    open                no relation, and listed as undecided
    none                no relation into the project

Lines that start with `#` are comments. Those that start with `flow` belong to the tests of value flow.
"""

from __future__ import annotations

import re
import sqlite3
from pathlib import Path

import pytest

from callsite.languages import catalogue
from callsite.resolve.units import lowered_table
from callsite.sync.stratum import CALL_GRAPH

CASES = Path(__file__).parent / "cases"
KINDS = {"->": ("calls", "instantiates"), "~>": ("references",)} | {
    f"{kind}>": (kind,) for kind in ("imports", "extends", "implements", "overrides")
}
KINDS["implemented-by>"] = KINDS["implements>"]
BLOCK = re.compile(r"^## (?P<name>[^\n]+)\n+(?P<fence>`{3,})[^\n]*\n(?P<text>.*?)^(?P=fence)$", re.M | re.S)
LINE = re.compile(r"(?P<path>[^\s:]+):(?P<line>\d+)(:(?P<column>\d+))? (?P<name>.+?) (?P<arrow>\S+>) (?P<targets>.+)")
AT_SITE = """path = :path AND line = :line AND name = :name AND coalesce(:column, column) = column
             AND relation_kind IN (:first, :last)"""
TARGETS = f"""
    SELECT DISTINCT r.resolution,
           CASE WHEN o.path IS NULL THEN '@' || o.qualified_name
                WHEN o.object_kind = 'symbol' THEN o.path || ':' || o.name_line
                ELSE o.path END
    FROM (SELECT * FROM relations WHERE {AT_SITE}) r JOIN objects o ON o.id = r.out_id
"""


def read_page(page: Path) -> tuple[dict[str, str], list[str]]:
    files = {block["name"].strip(): block["text"] for block in BLOCK.finditer(page.read_text(encoding="utf-8"))}
    lines = (line.strip() for line in files.pop("expect").splitlines())
    return files, [line for line in lines if line and not line.startswith(("#", "flow "))]


def fault(db: sqlite3.Connection, files: dict[str, str], line: str) -> str | None:
    site = LINE.fullmatch(line)
    if site is None or site["arrow"] not in KINDS:
        return "not an expectation"
    # Without this, `none` would hold of any slip in a line number.
    if site["name"] not in "".join(files.get(site["path"], "").split("\n")[int(site["line"]) - 1 :][:1]):
        return "that name is not on that line"
    kinds = KINDS[site["arrow"]]
    where = site.groupdict() | {"line": int(site["line"]), "first": kinds[0], "last": kinds[-1]}
    where["column"] = site["column"] and int(site["column"])
    got = set(db.execute(TARGETS.replace("out_id", "in_id") if site["arrow"].endswith("by>") else TARGETS, where))
    reasons = [reason for (reason,) in db.execute(f"SELECT reason FROM open_sites WHERE {AT_SITE}", where)]
    return None if holds(site["targets"], got, bool(reasons)) else f"got {sorted(got) + reasons or 'nothing'}"


def holds(wanted: str, got: set[tuple[str, str]], is_open: bool) -> bool:
    inside = {(resolution, target) for resolution, target in got if not target.startswith("@")}
    if wanted == "none":
        return not inside
    if wanted == "open":
        return is_open and not got
    if wanted == "outside":
        return bool(got) and not inside and not is_open
    resolution = "overload" if "|" in wanted else "exact"
    targets = {(resolution, target.strip()) for target in re.split("[|&]", wanted) if target.strip()}
    return targets == (got if "@" in wanted else inside)


PAGES = [page for page in sorted(CASES.rglob("*.md")) if read_page(page)[1]]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(CASES).with_suffix("").as_posix())
def test_the_graph_says_what_the_page_expects(tree, page: Path) -> None:
    files, expected = read_page(page)
    tree.write(files)
    with tree.index.connect(CALL_GRAPH) as db:
        faults = [f"{line}: {found}" for line in expected if (found := fault(db, files, line))]
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


@pytest.mark.parametrize("name", sorted(catalogue._PARSED))
def test_a_language_can_see_its_table_of_standard_types(name):
    assert lowered_table(catalogue.load(name), "").definitions[0].members
