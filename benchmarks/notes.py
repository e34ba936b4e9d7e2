"""What a folder of linked notes costs, beside an edit of code in the same tree. Prints a Markdown table.

Each step is a whole process, and its figure is CPU time: the median of several runs, but for the first build.
"""

from __future__ import annotations

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from corpora import append, git

MODULES = 100
RUNS = 7


def write_tree(root: Path, notes: int) -> None:
    """Each note has two refs to code and four wiki links, one of which goes to the same hub."""
    rng = random.Random(1)
    (root / "notes").mkdir()
    for number in range(MODULES):
        methods = "".join(f"    def step{step}(self):\n        return self.step0()\n" for step in range(20))
        (root / f"module{number}.py").write_text(f"class Job{number}:\n{methods}")
    for number in range(notes):
        refs = ", ".join(f"Job{rng.randrange(MODULES)}.step{rng.randrange(20)}" for _ in range(2))
        links = ", ".join(f"[[Note {rng.randrange(notes)}]]" for _ in range(3))
        text = f"---\ntype: task\nstatus: s{number % 100}\naffects: {refs}\n---\n# Why\nSee {links} and [[Hub]].\n"
        (root / "notes" / f"Note {number}.md").write_text(text)
    (root / "notes" / "Hub.md").write_text("# Hub\n")
    git(root, "init", "-b", "main")
    git(root, "add", "-A")


def cpu_seconds(root: Path, *arguments: str) -> float:
    before = os.times()
    subprocess.run([sys.executable, "-m", "callsite", "--root", root, *arguments], check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--notes", type=int, default=10_000)
    with tempfile.TemporaryDirectory() as folder:
        root, show = Path(folder), ("show", "Job1.step1")
        write_tree(root, parser.parse_args().notes)
        steps: dict[str, tuple[Callable[[int], object], tuple[str, ...]]] = {
            "`show`, nothing changed": (lambda _: None, show),
            "`show`, after an edit of code": (lambda run: append(root / "module2.py", f"def new{run}(): ...\n"), show),
            "`show`, after an edit of a note": (
                lambda run: append(root / "notes/Note 1.md", f"[[Note {run}]]\n"),
                show,
            ),
            "`show`, after an edit of the hub": (lambda run: append(root / "notes/Hub.md", f"## {run}\n"), show),
            "`show`, after a new note": (lambda run: append(root / f"notes/New {run}.md", "[[Hub]]\n"), show),
            "`node update`": (lambda _: None, ("node", "update", "Note 2", "--field", "affects=Job3.step3,Hub")),
            "`node list --where`": (lambda _: None, ("node", "list", "--where", "status=s7")),
            "`check`": (lambda _: None, ("check",)),
        }
        print(f"| step | CPU seconds |\n|---|---|\n| the first `show` | {cpu_seconds(root, *show):.2f} |")
        for name, (edit, command) in steps.items():
            times = []
            for run in range(RUNS):
                edit(run)
                times.append(cpu_seconds(root, *command))
            print(f"| {name} | {statistics.median(times):.2f} |", flush=True)


if __name__ == "__main__":
    main()
