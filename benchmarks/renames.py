"""Renames random symbols of a project, and runs a command, such as its tests or its compiler, on the result.

usage: renames.py FOLDER [--renames N] [--seed N] [--kinds KIND,...] [--under PATH] -- COMMAND...

Each rename is planned on its own, against the untouched project. The plans are then applied together, so that one run
of the command checks hundreds of them, and a failing set is halved until the renames that break it are found.
"""

from __future__ import annotations

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from callsite import Graph, Refusal
from callsite.api.table import WIRING
from callsite.edits.journal import applied
from callsite.edits.plan import Edit, Plan
from callsite.index.door import Index
from callsite.refactor.rename import Renamed

TIMEOUT_S = 900
SHOWN_LINES = 12
_SYMBOLS = (
    "SELECT path, name_line, name_column, name, symbol_kind FROM objects "
    "WHERE object_kind = 'symbol' AND path IS NOT NULL ORDER BY 1, 2, 3"
)


def plans(root: Path, arguments: argparse.Namespace, refusals: Counter[str]) -> Iterator[Renamed]:
    symbols = [
        row[:4]
        for row in Index(root, strata=WIRING.strata).read(lambda db: db.execute(_SYMBOLS).fetchall())
        if row[0].startswith(arguments.under) and row[4] in arguments.kinds.split(",")
        if row[3].isidentifier() and not row[3].endswith("__") and row[3] != "constructor"
    ]
    random.Random(arguments.seed).shuffle(symbols)
    graph = Graph(root, sync=False)
    for number, (path, line, column, name) in enumerate(symbols[: arguments.renames]):
        try:
            # Namesakes must not get the same new name, or one rename would make up for what another has missed.
            yield graph.rename(f"{path}:{line}:{column}", f"{name}_r{number}", dry_run=True)
        except Refusal as refusal:
            first = next(iter(refusal.candidates), {})
            refusals[re.sub(r'"[^"]*"|\S+\.\w\S*', "…", str(first.get("reason", refusal.code)))] += 1
            if arguments.verbose:
                print(f"{path}:{line} {name}: {refusal.code}", *(first.values() or [refusal]), flush=True)


def batches(renames: Sequence[Renamed]) -> list[list[Renamed]]:
    """Two renames that edit one place cannot be made together. Members of one family give the same plan."""
    found: list[tuple[set[tuple[str, int, int]], list[Renamed]]] = []
    distinct = {frozenset((e["path"], e["line"], e["column"]) for e in one["edits"]): one for one in renames}
    for places, rename in distinct.items():
        if all(taken & places for taken, _ in found):
            found.append((set(), []))
        taken, batch = next(pair for pair in found if not pair[0] & places)
        taken |= places
        batch.append(rename)
    return [batch for _, batch in found]


def failure(root: Path, renames: Sequence[Renamed], command: Sequence[str]) -> str | None:
    """What the command printed, if it fails after these renames. They are undone afterwards."""
    plan = Plan(str(root))
    for rename in renames:
        for edit in rename["edits"]:
            plan.add(Edit(**edit))
        for move in rename["moves"]:
            plan.move(move["path"], move["newPath"])
    try:
        with applied(str(root), plan.changes()):
            subprocess.run(command, cwd=root, capture_output=True, check=True, timeout=TIMEOUT_S)
            raise _Passed
    except _Passed:
        return None
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        return b"".join(filter(None, (error.stdout, error.stderr))).decode(errors="replace")


class _Passed(Exception):
    """Ends a change so that it is undone."""


def breaking(root: Path, renames: Sequence[Renamed], command: Sequence[str]) -> list[tuple[Sequence[Renamed], str]]:
    said = failure(root, renames, command)
    if said is None:
        return []
    half = len(renames) // 2
    within = [*breaking(root, renames[:half], command), *breaking(root, renames[half:], command)] if half else []
    return within or [(renames, said)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--renames", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kinds", default="function,method,property,class,interface,enum,type,variable")
    parser.add_argument("--under", default="", help="only symbols whose path starts with this")
    parser.add_argument("--verbose", action="store_true", help="print each refusal")
    parser.add_argument("--no-halving", action="store_true", help="print all that a failing command says instead")
    parser.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(arguments.folder, Path(scratch).resolve() / arguments.folder.name, symlinks=True)
        if said := failure(root, [], arguments.command):
            sys.exit(f"the command fails before any rename:\n{said}")
        refusals: Counter[str] = Counter()
        began = time.process_time()
        renames = list(plans(root, arguments, refusals))
        total = len(renames) + refusals.total()
        each = (time.process_time() - began) / total
        print(*(f"{count:4} refused: {reason}" for reason, count in refusals.most_common()), sep="\n", flush=True)
        broken = 0
        for batch in batches(renames):
            if arguments.no_halving:
                said = failure(root, batch, arguments.command)
                broken += said is not None
                print(said or "", end="")
                continue
            for culprits, said in breaking(root, batch, arguments.command):
                broken += 1
                print("BROKEN by", *(f"{one['symbol']} -> {one['newName']}" for one in culprits))
                print(*said.splitlines()[-SHOWN_LINES:], sep="\n", flush=True)
    print(f"{len(renames)} of {total} renames went through, {broken} broke the project; {each:.2f} CPU s a plan")
    sys.exit(bool(broken))


if __name__ == "__main__":
    main()
