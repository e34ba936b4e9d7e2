"""What reading the installed libraries costs on a tree that has them. Prints a Markdown table.

Each figure is a median of runs that take turns with and without libraries, which the user's settings turn off. Indexes,
settings and the cache are kept in a temporary folder, so the tree is only read. It fails if a cost is past its limit.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

MAX_WARM_RATIO = 1.25
MAX_FIRST_RATIO = 2.0
MAX_QUESTION_MS = 10
QUESTIONS_PER_RUN = 10


class Setup:
    """One user's settings, cache and indexes."""

    def __init__(self, root: Path, home: Path, *, reads_libraries: bool) -> None:
        self.cache, self._indexes = home / "cache", home / "indexes"
        (home / "callsite").mkdir(parents=True)
        (home / "callsite" / "config.toml").write_text(f"[libraries]\nenabled = {json.dumps(reads_libraries)}\n")
        folders = {"XDG_CONFIG_HOME": home, "XDG_CACHE_HOME": self.cache, "CALLSITE_INDEX_DIR": self._indexes}
        self._environment = os.environ | {name: str(folder) for name, folder in folders.items()}
        self._command = [sys.executable, "-P", "-m", "callsite", "--root", str(root), "--json"]

    def run(self, *arguments: str) -> bytes:
        return subprocess.run(
            [*self._command, *arguments], env=self._environment, check=True, stdout=subprocess.PIPE
        ).stdout

    def seconds(self, *arguments: str) -> float:
        began = time.perf_counter()
        self.run(*arguments)
        return time.perf_counter() - began

    def cold_index(self) -> float:
        shutil.rmtree(self._indexes, ignore_errors=True)
        return self.seconds("index")

    def question(self) -> float:
        return self.seconds("sql", "SELECT 1")


def measure(root: Path, home: Path, runs: int) -> tuple[list[str], bool]:
    """Returns the cells of a tree's row, and whether all three costs are within their limits."""
    off, on = Setup(root, home / "off", reads_libraries=False), Setup(root, home / "on", reads_libraries=True)
    builds = []
    for _ in range(runs):
        shutil.rmtree(on.cache, ignore_errors=True)
        builds.append((off.cold_index(), on.cold_index(), on.cold_index()))
    if not json.loads(on.run("status"))["environments"]:
        sys.exit(f"{root} has no libraries installed")
    without, first, warm = map(statistics.median, zip(*builds, strict=True))
    added_ms = 1000 * statistics.median(on.question() - off.question() for _ in range(runs * QUESTIONS_PER_RUN))
    megabytes = sum(path.stat().st_size for path in on.cache.rglob("*") if path.is_file()) / 2**20
    cells = [
        root.name,
        f"{without:.1f} s",
        f"{first:.1f} s ({first / without - 1:+.0%})",
        f"{warm:.1f} s ({warm / without - 1:+.0%})",
        f"{added_ms:+.1f} ms",
        f"{megabytes:.1f} MiB",
    ]
    return (
        cells,
        first <= MAX_FIRST_RATIO * without and warm <= MAX_WARM_RATIO * without and added_ms <= MAX_QUESTION_MS,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path, help="trees whose libraries are installed")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print("| tree | cold index without libraries | first reading | warm cache | a question | cache | within limits |")
    print("|---" * 7 + "|")
    all_hold = True
    for root in options.roots:
        with TemporaryDirectory() as home:
            cells, holds = measure(root.resolve(), Path(home), options.runs)
        print(f"| {' | '.join(cells)} | {'yes' if holds else 'no'} |", flush=True)
        all_hold &= holds
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main())
