"""What a runner loads and calls for each test."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from callsite.features.tests.suites import suite_of
from callsite.graph.hierarchy import Classes
from callsite.graph.nodes import CLASS_KINDS, Node
from callsite.graph.reads import Reads
from callsite.languages.suites import Test


class Suites:
    """The tests of each family of languages, which are looked for when they are first needed."""

    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self._classes = Classes(reads)
        self._tests: dict[str | None, list[Test]] = {}
        self._started: set[int] = set()

    def of(self, families: Iterable[str | None]) -> list[Test]:
        return sorted((test for family in set(families) for test in self._of(family)), key=lambda test: test.path)

    def _of(self, family: str | None) -> list[Test]:
        if family not in self._tests:
            tests = self._tests[family] = suite_of(self._reads, [family])
            self._reads.objects(id for test in tests for id in test.starts)
            self._started.update(id for test in tests if self._method_of(test) for id in test.starts)
        return self._tests[family]

    def _method_of(self, test: Test) -> Node | None:
        """Returns the method that a test is, if the runner can be told to run just that."""
        methods = [node for node in self._reads.objects(test.starts).values() if node.symbol_kind == "method"]
        return methods[0] if test.name and test.size == 1 and len(methods) == 1 else None

    def is_started(self, node: Node) -> bool:
        """Whether it is a method that runs as a test of its own, or the class of one."""
        return node.is_test and bool(self._of(node.family)) and node.id in self._started

    def starts_of(self, test: Test) -> Sequence[int]:
        """A test that is a whole class or file also starts the methods that are tests of their own elsewhere."""
        if self._method_of(test) or not self._started:
            return test.starts
        classes = [node.id for node in self._reads.objects(test.starts).values() if node.symbol_kind in CLASS_KINDS]
        members = self._reads.children([*classes, *self._classes.above(classes)]) if classes else []
        return [*test.starts, *(member.id for member in members if member.id in self._started)]
