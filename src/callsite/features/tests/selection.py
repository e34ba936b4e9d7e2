"""The tests that can notice a change to some symbols, and how to run them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from callsite.features.tests.reach import Reach
from callsite.features.tests.results import ChosenFile, TestSelection
from callsite.features.tests.runners import commands
from callsite.features.tests.suites import Unit, units
from callsite.graph.nodes import Node
from callsite.graph.reads import Reads


def select_tests(reads: Reads, targets: Sequence[Node], *, wide: bool) -> TestSelection:
    suite = units(reads, {node.family for node in targets})
    starts = [unit.starts for unit in suite]
    reach = Reach(reads, targets if suite else ())
    reaching = reach.tests(starts, narrow=False)
    positions = reaching if wide else reach.tests(starts, narrow=True)
    chosen = [suite[position] for position in sorted(positions)]
    return {
        "selected": sum(unit.size for unit in chosen),
        "total": sum(unit.size for unit in suite),
        "left_out": sum(suite[position].size for position in reaching - positions),
        "files": _files(chosen, suite),
        "files_total": len({unit.file for unit in suite}),
        "commands": list(commands(reads, chosen, suite)),
    }


def _files(chosen: list[Unit], suite: list[Unit]) -> list[ChosenFile]:
    names: dict[str, list[str | None]] = {}
    for unit in chosen:
        names.setdefault(unit.file.path, []).append(unit.name)
    sizes = Counter(unit.file.path for unit in suite)
    return [
        {"path": path, "names": list(filter(None, own)) if all(own) and len(own) < sizes[path] else None}
        for path, own in names.items()
    ]
