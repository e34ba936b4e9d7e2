"""The tests of a project, in the units that their runner can be told to run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from callsite.graph.decorators import is_provider
from callsite.graph.nodes import Node
from callsite.graph.reads import Reads
from callsite.languages.suites import Test


def suite_of(reads: Reads, families: Collection[str | None]) -> list[Test]:
    """Returns the tests of these families of languages. Each one's `starts` begin with its file."""
    files = [file for file in reads.files("") if file.family in families]
    files = [file for file in files if file.is_test or file.conventions.tests_are_in_sources]
    held: dict[str, list[Node]] = defaultdict(list)
    for node in reads.objects_in([file.path for file in files if file.kind == "file"]):
        if node.kind == "symbol":
            held[node.path].append(node)
    suite = []
    for file in sorted(files, key=lambda file: file.path):
        symbols = sorted(
            (node for node in held[file.path] if not is_provider(reads, node)), key=lambda node: node.order
        )
        for test in file.conventions.tests_in(file, symbols, reads.lines):
            suite.append(test._replace(starts=[file.id, *test.starts]))
    return suite
