"""The tests that can notice a change to some symbols, and how to run them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from callsite.features.tests.reach import Reach
from callsite.features.tests.results import ChosenFile, TestSelection
from callsite.features.tests.runners import commands
from callsite.features.tests.suites import suite_of
from callsite.graph.nodes import Node
from callsite.graph.reads import Reads
from callsite.languages.suites import Test


def select_tests(reads: Reads, targets: Sequence[Node], *, wide: bool) -> TestSelection:
    suite = suite_of(reads, {node.family for node in targets})
    starts = [test.starts for test in suite]
    reach = Reach(reads, targets if suite else ())
    reaching = reach.tests(starts, narrow=False)
    positions = reaching if wide else reach.tests(starts, narrow=True)
    chosen = [suite[position] for position in sorted(positions)]
    return {
        "selected": sum(test.size for test in chosen),
        "total": sum(test.size for test in suite),
        "left_out": sum(suite[position].size for position in reaching - positions),
        "files": _files(chosen, suite),
        "files_total": len({test.path for test in suite}),
        "commands": list(commands(reads, chosen, suite)),
    }


def _files(chosen: list[Test], suite: list[Test]) -> list[ChosenFile]:
    names: dict[str, list[str | None]] = {}
    for test in chosen:
        names.setdefault(test.path, []).append(test.name)
    sizes = Counter(test.path for test in suite)
    return [
        {"path": path, "names": list(filter(None, own)) if all(own) and len(own) < sizes[path] else None}
        for path, own in names.items()
    ]
