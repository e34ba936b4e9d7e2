"""The cost of `impact --diff HEAD` after an edit of one line, in a copy of a project whose indexes are warm.

Each run puts another statement at the end of the line, so that it has a change to index. The times are those of the
whole process and its children. Example:

    python benchmarks/impact.py ../umami src/queries/prisma/website.ts:11 --statement " void {};"
"""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import tempfile
from pathlib import Path

import corpora
import speed


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def measure(root: Path, place: str, statement: str, runs: int) -> list[tuple[float, float]]:
    """Returns the wall and CPU seconds of each run after the first, which builds the indexes."""
    name, _, number = place.rpartition(":")
    lines, index = (root / name).read_text("utf-8").split("\n"), int(number) - 1
    found = []
    for run in range(runs + 1):
        edited = [*lines[:index], lines[index] + statement.format(run), *lines[index + 1 :]]
        (root / name).write_text("\n".join(edited), "utf-8")
        before = cpu_seconds()
        wall = speed.callsite().seconds(root, "impact", "--diff", "HEAD")
        found.append((wall, cpu_seconds() - before))
    (root / name).write_text("\n".join(lines), "utf-8")
    return found[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("places", nargs="+", metavar="PATH:LINE", help="lines after which a statement may stand")
    parser.add_argument("--statement", default="; {}", help="what is added, with {} for the number of the run")
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "project")
        shutil.copytree(options.project, root, symlinks=True, ignore=shutil.ignore_patterns(".git", ".callsite"))
        corpora.git(root, "init", "-b", "main")
        corpora.git(root, "add", "-A")
        corpora.git(root, "commit", "-m", "start")
        print("| edited line | median seconds | median CPU seconds |\n|---|---|---|")
        for place in options.places:
            walls, cpus = zip(*measure(root, place, options.statement, options.runs), strict=True)
            print(f"| `{place}` | {statistics.median(walls):.2f} | {statistics.median(cpus):.2f} |", flush=True)


if __name__ == "__main__":
    main()
