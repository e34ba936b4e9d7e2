"""Whole-process time, memory and disk of callsite, beside the fastest peer in the same run. Prints a Markdown table.

The peer is codegraph, which is installed from npm into the user's cache, and run with its telemetry and daemon off.
Memory is the peak proportional set size of all of a tool's processes, and is measured only on Linux.
"""

from __future__ import annotations

import argparse
import os
import platform
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import corpora

PEER_PACKAGE = "@colbymchenry/codegraph@1.6.1"
OFFLINE = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}
BRANCH_FILES = 20
Figure = tuple[str, float]


@dataclass
class Tool:
    program: list[str]
    folder: str
    build: str
    sync: str
    search: str
    syncs_to_answer: bool

    def start(self, root: Path, *arguments: str) -> subprocess.Popen[bytes]:
        null = subprocess.DEVNULL
        command = [*self.program, *arguments]
        return subprocess.Popen(command, cwd=root, env=os.environ | OFFLINE, stdin=null, stdout=null, stderr=null)

    def seconds(self, root: Path, *arguments: str) -> float:
        began = time.perf_counter()
        if self.start(root, *arguments).wait():
            sys.exit(f"failed: {' '.join([*self.program, *arguments])}")
        return time.perf_counter() - began

    def megabytes_on_disk(self, root: Path) -> float:
        return sum(path.stat().st_size for path in (root / self.folder).rglob("*") if path.is_file()) / 2**20


def callsite() -> Tool:
    return Tool([sys.executable, "-P", "-m", "callsite"], ".callsite", "index", "index", "search", True)


def peer() -> Tool:
    home = corpora.CACHE / "peer"
    program = home / "node_modules" / ".bin" / "codegraph"
    if not program.exists():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", home, PEER_PACKAGE], check=True)
    return Tool([str(program)], ".codegraph", "init", "sync", "query", False)


def figures(tool: Tool, root: Path, runs: int, asked: str) -> Iterator[Figure]:
    def median(measure: Callable[[], float], times: int = 3 * runs) -> float:
        return statistics.median(measure() for _ in range(times))

    def cold() -> float:
        shutil.rmtree(root / tool.folder)
        return tool.seconds(root, tool.build)

    def sync_after_editing(path: str) -> float:
        corpora.add_function(root, path)
        return tool.seconds(root, tool.sync)

    def edit_and_ask() -> float:
        corpora.add_function(root)
        return (0 if tool.syncs_to_answer else tool.seconds(root, tool.sync)) + tool.seconds(root, "callers", asked)

    yield "peak memory of a cold index (MB)", peak_megabytes(tool.start(root, tool.build))
    yield "cold index (s)", median(cold, runs)
    yield "disk (MB)", tool.megabytes_on_disk(root)
    yield "unchanged sync (s)", median(lambda: tool.seconds(root, tool.sync))
    yield "first `callers` (s)", tool.seconds(root, "callers", asked)
    yield "`callers` (s)", median(lambda: tool.seconds(root, "callers", asked))
    yield "edit, then `callers` (s)", median(edit_and_ask)
    yield "one-file sync (s)", median(lambda: sync_after_editing(corpora.EDITED))
    yield "sync of the most imported file (s)", median(lambda: sync_after_editing(corpora.MOST_IMPORTED))
    yield "first search (s)", tool.seconds(root, tool.search, "slug")
    yield "disk after those queries (MB)", tool.megabytes_on_disk(root)
    switch_branch(root)
    yield f"sync on a new branch, {BRANCH_FILES} files changed (s)", tool.seconds(root, tool.sync)


def switch_branch(root: Path) -> None:
    corpora.git(root, "checkout", "-b", "topic")
    for path in sorted((root / "django" / "contrib" / "admin").rglob("*.py"))[:BRANCH_FILES]:
        corpora.add_function(root, path.relative_to(root).as_posix())
    corpora.git(root, "commit", "-am", "edits")


def peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    peak = 0
    while process.poll() is None:
        peak = max(peak, sum(map(proportional_kilobytes, family(process.pid))))
        time.sleep(0.05)
    return peak / 1024 or float("nan")


def family(pid: int) -> list[int]:
    try:
        lists = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return []
    return [pid, *(member for child in " ".join(lists).split() for member in family(int(child)))]


def proportional_kilobytes(pid: int) -> int:
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    except OSError:
        return 0
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))


def describe(root: Path) -> str:
    """The corpus and the machine, with the floor that parsing alone sets."""
    import tree_sitter
    import tree_sitter_python

    sources = [path.read_bytes() for path in root.rglob("*.py")]
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
    began = time.process_time()
    for source in sources:
        parser.parse(source)
    floor, lines = time.process_time() - began, sum(source.count(b"\n") for source in sources)
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    return f"{len(sources):,} Python files, {lines:,} lines; parsing alone takes {floor:.2f} CPU seconds. {machine}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", choices=("django", "django-sdist"), default="django")
    parser.add_argument("--copies", type=int, default=1, help="of Django's package, to see how the figures scale")
    parser.add_argument("--runs", type=int, default=3, help="of a cold index; quick commands run three times as often")
    parser.add_argument("--alone", action="store_true", help="without the peer")
    options = parser.parse_args()
    asked = corpora.ASKED if options.copies == 1 else f"django.shortcuts.{corpora.ASKED}"
    columns = []
    for tool in [callsite()] if options.alone else [callsite(), peer()]:
        with corpora.repository(options.corpus, options.copies) as root:
            if not columns:
                print(describe(root), end="\n\n", flush=True)
            columns.append(dict(figures(tool, root, options.runs, asked if tool.syncs_to_answer else corpora.ASKED)))
    heads = ["", "callsite"] if options.alone else ["", "callsite", "codegraph", "ratio"]
    print("| " + " | ".join(heads) + " |\n" + "|---" * len(heads) + "|")
    for name in columns[0]:
        values = [column[name] for column in columns]
        ratio = [] if options.alone else [f"{values[0] / values[1]:.2f}"]
        print(
            "| "
            + " | ".join([name, *(f"{value:.3g}" if value < 100 else f"{value:.0f}" for value in values), *ratio])
            + " |"
        )


if __name__ == "__main__":
    main()
