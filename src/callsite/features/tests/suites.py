"""The tests of a project, in the units that their runner can be told to run."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from callsite.graph.nodes import Node
from callsite.graph.reads import Reads
from callsite.schema.flags import Flag

_PYTEST_FILE = r"(?s)test_.*\.py|.*_test\.py|tests\.py"
_GO_TEST = r"(Test|Example|Fuzz)($|[^a-z].*)"
_SCRIPT_TEST_FILE = r".*\.(test|spec)\.\w+"
_SCRIPT_TEST = r"\s*(describe|it|test|suite)(\.\w+)*\s*[(`]"


class Unit(NamedTuple):
    """A test, a class of tests, or a whole file."""

    file: Node
    name: str | None
    """What the runner calls it. None if it can only be run with its file."""
    size: int
    starts: list[Node]
    """What the runner loads and calls."""


def units(reads: Reads, families: Collection[str | None]) -> list[Unit]:
    # Rust keeps tests in the files that they test.
    files = [file for file in reads.files("") if file.family in families and (file.is_test or file.family == "rust")]
    held = defaultdict(list)
    for node in reads.objects_in([file.path for file in files if file.kind == "file"]):
        if node.kind == "symbol":
            held[node.path].append(node)
    finders = {"python": _of_pytest, "go": _of_go, "javascript": _of_script}
    return [
        unit
        for file in sorted(files, key=lambda file: file.path)
        for unit in finders.get(file.family or "", _of_file)(
            reads, file, sorted(held[file.path], key=lambda n: n.order)
        )
    ]


def _of_pytest(reads: Reads, file: Node, nodes: list[Node]) -> Iterator[Unit]:
    tests = [node for node in nodes if node.name.startswith("test") and not node.flags & Flag.PROVIDER]
    for node in nodes if re.fullmatch(_PYTEST_FILE, file.name) else ():
        if node.parent == file.id and node.symbol_kind == "function" and node in tests:
            yield Unit(file, node.name, 1, [file, node])
        elif node.parent == file.id and node.symbol_kind == "class":
            own = sum(test.parent == node.id and test.symbol_kind == "method" for test in tests)
            if own or "Test" in node.name:
                # Any other class may be a mixin, and pytest stops at a name that it did not collect.
                yield Unit(file, node.name if own and node.name.startswith("Test") else None, own or 1, [file, node])


def _of_go(reads: Reads, file: Node, nodes: list[Node]) -> Iterator[Unit]:
    for node in nodes:
        if node.symbol_kind == "function" and re.fullmatch(_GO_TEST, node.name) and node.name != "TestMain":
            yield Unit(file, node.name, 1, [file, node])


def _of_script(reads: Reads, file: Node, nodes: list[Node]) -> Iterator[Unit]:
    calls = [found[1] for line in reads.lines(file.path) or () if (found := re.match(_SCRIPT_TEST, line))]
    if (calls or re.fullmatch(_SCRIPT_TEST_FILE, file.name)) and ".test-d." not in file.name:  # those test only types
        yield Unit(file, None, max(1, sum(call in ("it", "test") for call in calls)), [file])


def _of_file(reads: Reads, file: Node, nodes: list[Node]) -> Iterator[Unit]:
    tests = [node for node in nodes if node.is_test]
    if tests or (file.is_test and file.is_parsed):
        yield Unit(
            file, None, max(1, sum(node.symbol_kind in ("function", "method") for node in tests)), [file, *tests]
        )
