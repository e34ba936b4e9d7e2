"""The tests that can notice a change to some symbols, nearest first, and how to run them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from callsite.features.tests.explanation import steps_of
from callsite.features.tests.reach import rules_into, vertices_of
from callsite.features.tests.results import ChosenFile, Explanation, TestSelection
from callsite.features.tests.rules import Vertex
from callsite.features.tests.runners import commands, without_command
from callsite.features.tests.solver import Solver, positions
from callsite.features.tests.starts import Suites
from callsite.graph.nodes import Node
from callsite.graph.reads import Reads
from callsite.languages.suites import Test
from callsite.schema.refusals import Refusal

FIRST_TESTS = 20
"""So many of the nearest tests get a command of their own, if more than twice as many are chosen."""
MAX_EXPLAINED = 5


def select_tests(reads: Reads, targets: Sequence[Node], *, wide: bool, why: str | None = None) -> TestSelection:
    """`why` is a part of `path::name` of the tests whose chains are wanted."""
    suites = Suites(reads)
    rules = rules_into(reads, targets, suites.is_started)
    # The tests of another language count once a request leads from that language to the change.
    by_language = {rule.source.node.language: rule.source.node for rule in rules}
    suite = suites.of(node.family for node in (*targets, *by_language.values()))
    solver = Solver(rules, [suites.starts_of(test) for test in suite])
    vertices = [vertex for target in targets for vertex in vertices_of(target)]
    distances = solver.chains(vertices, wide=wide).distances
    ranked = sorted(distances, key=lambda position: (distances[position], position))
    chosen = [suite[position] for position in ranked]
    first = _first(chosen)
    reaching = positions(solver.reaching(vertices, wide=True)) if len(chosen) < len(suite) else ranked
    return {
        "selected": _size(chosen),
        "total": _size(suite),
        "left_out": _size(suite[position] for position in reaching if position not in distances),
        "files": _files(chosen, suite),
        "files_total": len({test.path for test in suite}),
        "commands": list(commands(reads, chosen, suite)),
        "without_command": without_command(chosen),
        "ranked": [{"path": suite[at].path, "name": suite[at].name, "distance": distances[at]} for at in ranked],
        "first": _size(first),
        "first_commands": list(commands(reads, first, suite)),
        "unreached": [target.selector for target in targets if not solver.is_reached(vertices_of(target))],
        "why": [] if why is None else _explanations(solver, vertices, suite, why, wide),
    }


def _size(tests: Iterable[Test]) -> int:
    return sum(test.size for test in tests)


def _first(chosen: list[Test]) -> list[Test]:
    count = size = 0
    while count < len(chosen) and size < FIRST_TESTS:
        size += chosen[count].size
        count += 1
    return chosen[:count] if _size(chosen) > 2 * size else []


def _files(chosen: list[Test], suite: list[Test]) -> list[ChosenFile]:
    names: dict[str, list[str | None]] = {}
    for test in chosen:
        names.setdefault(test.path, []).append(test.name)
    sizes = Counter(test.path for test in suite)
    return [
        {"path": path, "names": list(filter(None, own)) if all(own) and len(own) < sizes[path] else None}
        for path, own in names.items()
    ]


def _explanations(solver: Solver, vertices: list[Vertex], suite: list[Test], why: str, wide: bool) -> list[Explanation]:
    wanted = why.replace("::", ".")
    names = {position: ".".join(filter(None, (test.path, test.name))) for position, test in enumerate(suite)}
    matching = [position for position, name in names.items() if wanted in name]
    if not matching:
        raise Refusal("invalid_argument", f'none of the tests that may reach it has "{why}" in its path or its name')
    chosen, widely = solver.chains(vertices, wide=wide), solver.chains(vertices, wide=True)
    matching.sort(key=lambda position: (not names[position].endswith(wanted), position not in chosen.distances))
    found: list[Explanation] = []
    for position in matching[:MAX_EXPLAINED]:
        test, chains = suite[position], chosen if position in chosen.distances else widely
        chain = steps_of(chains.of(position)) if position in chains.distances else None
        found.append({"path": test.path, "name": test.name, "chosen": position in chosen.distances, "chain": chain})
    return found
