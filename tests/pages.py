"""Reads and checks the pages under `cases/`. Each is a few source files, and what the graph must say about them.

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

A page lists every edge into the project, and fails on one that it does not list.

A line `policy NAME` says that the page fails if the language of its folder is without that policy. Lines that start
with `#` are comments. Those that start with `flow` belong to the tests of value flow.
"""

from __future__ import annotations

import re
import sqlite3
from pathlib import Path
from typing import NamedTuple

from callsite.index.stratum import CALL_GRAPH
from callsite.store.status import failed_files

CASES = Path(__file__).parent / "cases"
KINDS = {"->": ("calls", "instantiates"), "~>": ("references",)} | {
    f"{kind}>": (kind,) for kind in ("imports", "extends", "implements", "overrides")
}
KINDS["implemented-by>"] = KINDS["implements>"]
BLOCK = re.compile(r"^## (?P<name>[^\n]+)\n+(?P<fence>`{3,})[^\n]*\n(?P<text>.*?)^(?P=fence)$", re.M | re.S)
LINE = re.compile(r"(?P<path>[^\s:]+):(?P<line>\d+)(:(?P<column>\d+))? (?P<name>.+?) (?P<arrow>\S+>) (?P<targets>.+)")
AT_SITE = """path = :path AND line = :line AND name = :name AND coalesce(:column, column) = column
             AND relation_kind IN (:first, :last)"""
TARGET = """CASE WHEN o.path IS NULL THEN '@' || o.qualified_name
                 WHEN o.object_kind = 'symbol' THEN o.path || ':' || o.name_line
                 ELSE o.path END"""
TARGETS = f"""SELECT DISTINCT r.resolution, {TARGET}
              FROM (SELECT * FROM relations WHERE {AT_SITE}) r JOIN objects o ON o.id = r.out_id"""
EDGES = f"""SELECT r.path, r.line, r.column, r.name, r.relation_kind, r.resolution, {TARGET}
            FROM relations r JOIN objects o ON o.id = r.out_id ORDER BY 1, 2, 3, 7"""
ARROWS = {kind: arrow for arrow, kinds in reversed(KINDS.items()) for kind in kinds}


class Page(NamedTuple):
    name: str
    files: dict[str, str]
    expected: list[str]
    policies: list[str]

    @property
    def language(self) -> str:
        return self.name.partition("/")[0]


def read_page(page: Path) -> Page:
    files = {block["name"].strip(): block["text"] for block in BLOCK.finditer(page.read_text(encoding="utf-8"))}
    lines = [line.strip() for line in files.pop("expect").splitlines()]
    expected = [line for line in lines if line and not line.startswith(("#", "flow ", "policy "))]
    policies = [line.removeprefix("policy ") for line in lines if line.startswith("policy ")]
    return Page(page.relative_to(CASES).with_suffix("").as_posix(), files, expected, policies)


PAGES = [read_page(page) for page in sorted(CASES.rglob("*.md"))]


def faults(tree, page: Page) -> list[str]:
    tree.write({path: text.encode() for path, text in page.files.items()})
    with tree.index.connect(CALL_GRAPH) as db:
        wrong = [f"{line}: {found}" for line in page.expected if (found := fault(db, page.files, line))]
        failed = [f"{file.path}: {file.stage} failed: {file.cause}" for file in failed_files(db)]
        return [*failed, *wrong, *(f"not listed: {line}" for line in unlisted(db, page))]


def fault(db: sqlite3.Connection, files: dict[str, str], line: str) -> str | None:
    site = LINE.fullmatch(line)
    if site is None or site["arrow"] not in KINDS:
        return "not an expectation"
    # Without this, `none` would hold of any slip in a line number.
    source = "".join(files.get(site["path"], "").split("\n")[int(site["line"]) - 1 :][:1])
    if site["targets"] == "none" and site["name"] not in source:
        return "that name is not on that line"
    kinds = KINDS[site["arrow"]]
    where = site.groupdict() | {"line": int(site["line"]), "first": kinds[0], "last": kinds[-1]}
    where["column"] = site["column"] and int(site["column"])
    got = set(db.execute(TARGETS.replace("out_id", "in_id") if site["arrow"].endswith("by>") else TARGETS, where))
    reasons = [reason for (reason,) in db.execute(f"SELECT reason FROM open_sites WHERE {AT_SITE}", where)]
    return None if holds(site["targets"], got, bool(reasons)) else f"got {sorted(got) + reasons or 'nothing'}"


def unlisted(db: sqlite3.Connection, page: Page) -> list[str]:
    """The edges into the project that no line speaks of, each as the line that would."""
    listed = {
        (site["path"], int(site["line"]), int(site["column"] or 0), site["name"], ARROWS[KINDS[site["arrow"]][0]])
        for site in map(LINE.fullmatch, page.expected)
        if site and site["arrow"] in KINDS
    }
    sites: dict[tuple[str, int, str, str], dict[int, dict[str, str]]] = {}
    for path, line, column, name, kind, resolution, target in db.execute(EDGES):
        if kind in ARROWS:
            sites.setdefault((path, line, name, ARROWS[kind]), {}).setdefault(column, {})[target] = resolution
    lines = []
    for (path, line, name, arrow), columns in sites.items():
        for column, targets in columns.items():
            is_listed = not listed.isdisjoint((path, line, either, name, arrow) for either in (0, column))
            if not is_listed and not all(target.startswith("@") for target in targets):
                is_alone = all(others == targets for others in columns.values())
                place = f"{path}:{line}" if is_alone else f"{path}:{line}:{column}"
                lines.append(f"{place} {name} {arrow} {spelled(targets)}")
    return list(dict.fromkeys(lines))


def spelled(targets: dict[str, str]) -> str:
    if "overload" not in targets.values():
        return " & ".join(targets)
    return " | ".join(targets) + (" |" if len(targets) == 1 else "")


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
