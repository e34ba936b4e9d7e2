"""Indexes a project, and scores its calls against what a compiler or a run says they are.

    python score.py FOLDER truth.jsonl [--wrong N] [--missed N]

The `*_truth` programs beside this one write the truth: a line for each call, with the `path`, `line`, `column` and
`name` of the token that names the callee, and the `path` and `line` of each of its `targets` in the project. A call
with no targets leaves the project. `accept` may list further right answers.
"""

from __future__ import annotations

import argparse
import gzip
import json
import os
import random
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from callsite.api.table import WIRING
from callsite.index.door import Index
from callsite.index.stratum import CALL_GRAPH

MAX_CANDIDATES = 5
"""A site with more tells a reader too little to count as resolved."""

CALLS = """
    SELECT DISTINCT r.path, r.line, r."column", r.name, r.resolution, o.path, o.name_line, o.start_line, o.name
    FROM relations r JOIN objects o ON o.id = r.out_id
    WHERE r.relation_kind IN ('calls', 'instantiates') AND r.resolution IN ('exact', 'overload')
"""


class Answer(NamedTuple):
    is_exact: bool
    is_inside: bool
    is_right: bool
    shown: str


class Judged(NamedTuple):
    site: dict[str, Any]
    answers: list[Answer]

    @property
    def is_resolved(self) -> bool:
        return len(self.answers) <= MAX_CANDIDATES and any(answer.is_right for answer in self.answers)

    @property
    def is_wrong(self) -> bool:
        return any(answer.is_exact and not answer.is_right for answer in self.answers)


def judge(folder: Path, truth: Path) -> list[Judged]:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CALLSITE_INDEX_DIR"] = scratch
        rows = Index(folder, strata=WIRING.strata).read(lambda db: db.execute(CALLS).fetchall(), CALL_GRAPH)
    found = defaultdict(list)
    for row in rows:
        found[row[:4]].append(row[4:])
    data = gzip.decompress(truth.read_bytes()) if truth.suffix == ".gz" else truth.read_bytes()
    judged = []
    for site in map(json.loads, data.splitlines()):
        right = {(each["path"], each["line"]) for each in site["targets"] + site.get("accept", [])}
        answers = [
            Answer(how == "exact", True, not right.isdisjoint({(path, line), (path, start)}), f"{path}:{line}")
            if path else Answer(how == "exact", False, not site["targets"], f"outside {name}")
            for how, path, line, start, name in found[site["path"], site["line"], site["column"], site["name"]]
        ]  # fmt: skip
        judged.append(Judged(site, answers))
    return judged


def figures(judged: list[Judged]) -> dict[str, list[bool]]:
    inside = [each for each in judged if each.site["targets"]]
    exact = [answer for each in judged for answer in each.answers if answer.is_exact]
    return {
        "exact is right": [answer.is_right for answer in exact if answer.is_inside],
        "sites resolved": [each.is_resolved for each in inside],
        "with one candidate": [len(each.answers) == 1 for each in inside if each.is_resolved],
        "outside is right": [answer.is_right for answer in exact if not answer.is_inside],
    }


def show(label: str, faults: list[Judged], count: int, folder: Path) -> None:
    for at in sorted(random.Random(0).sample(range(len(faults)), min(count, len(faults)))):
        site, answers = faults[at]
        wanted = ", ".join(f"{each['path']}:{each['line']}" for each in site["targets"][:2]) or "outside"
        got = ", ".join(answer.shown for answer in answers[:3]) or "open"
        code = (folder / site["path"]).read_text(encoding="utf-8", errors="replace").split("\n")[site["line"] - 1]
        print(f"{label} {site['path']}:{site['line']} {site['name']}: {wanted}, not {got} | {code.strip()[:100]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--wrong", type=int, default=0, help="show N sites with a wrong exact relation")
    parser.add_argument("--missed", type=int, default=0, help="show N sites that are not resolved")
    options = parser.parse_args()
    judged = judge(options.folder, options.truth)
    missed = [each for each in judged if each.site["targets"] and not each.is_resolved and not each.is_wrong]
    show("wrong", [each for each in judged if each.is_wrong], options.wrong, options.folder)
    show("missed", missed, options.missed, options.folder)
    shares = (f"{name} {sum(each) / max(len(each), 1):.2%} of {len(each)}" for name, each in figures(judged).items())
    print("; ".join(shares))


if __name__ == "__main__":
    main()
