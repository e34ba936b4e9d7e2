"""The tests of a project, in the units that their runner can be told to run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from callsite.graph.decorators import decorators_of, is_provider
from callsite.graph.hierarchy import Classes
from callsite.graph.nodes import CLASS_KINDS, Node
from callsite.graph.reads import Reads
from callsite.languages.catalogue import conventions_of
from callsite.languages.suites import Symbol, Test


def suite_of(reads: Reads, families: Collection[str | None]) -> list[Test]:
    """Returns the tests of these families of languages, by path. Each one's `starts` begin with its file."""
    files = {file.path: file for file in sorted(reads.files(""), key=lambda file: file.path)}
    by_family: dict[str | None, list[Node]] = defaultdict(list)
    for file in files.values():
        by_family[file.family].append(file)
    project = _Project(reads, files)
    suite = [
        test._replace(starts=[files[test.path].id, *test.starts])
        for family in by_family.keys() & families
        for test in conventions_of(family).find_tests(by_family[family], project)
    ]
    return sorted(suite, key=lambda test: test.path)


class _Project:
    """Answers a language's questions from the graph. See `languages.suites.Project`."""

    def __init__(self, reads: Reads, files: dict[str, Node]) -> None:
        self._reads = reads
        self._files = files
        self._classes = Classes(reads)
        self._symbols: dict[str, list[Symbol]] = {}
        self._members: dict[int | None, list[Symbol]] = defaultdict(list)
        self._classes_to_read: list[int] = []

    def lines(self, path: str) -> Sequence[str] | None:
        return None if path.startswith(("/", "../")) else self._reads.lines(path)

    def text(self, path: str) -> str:
        return "\n".join(self.lines(path) or ())

    def has(self, path: str) -> bool:
        return path in self._files or self.lines(path) is not None

    def paths_ending(self, suffix: str) -> list[str]:
        return [path for path in self._paths if path.endswith(suffix)]

    @cached_property
    def _paths(self) -> list[str]:
        return sorted({*self._files, *self._reads.digests()})

    def symbols(self, files: Iterable[Symbol]) -> dict[str, list[Symbol]]:
        paths = [file.path for file in files]
        if missing := [path for path in paths if path not in self._symbols]:
            self._symbols.update((path, []) for path in missing)
            held = (node for node in self._reads.objects_in(missing) if node.kind == "symbol")
            for node in sorted(held, key=lambda node: (node.line, node.column, node.key)):
                self._symbols[node.path].append(node)
                if not is_provider(self._reads, node):
                    self._members[node.parent].append(node)
                if node.symbol_kind in CLASS_KINDS:
                    self._classes_to_read.append(node.id)
        return {path: self._symbols[path] for path in paths}

    def members(self, holder: Symbol) -> Sequence[Symbol]:
        self.symbols([holder])
        return self._members.get(holder.id, ())

    def ancestors(self, cls: Symbol) -> Sequence[Symbol]:
        self._classes.above(self._classes_to_read)  # one read for each level, not for each class
        self._classes_to_read = []
        return list(self._reads.objects(self._classes.lookup_order(cls.id)).values())

    def decorators(self, symbol: Symbol) -> list[str]:
        node = self._reads.object(symbol.id)
        return [decorator.written for decorator in decorators_of(self._reads, node)] if node else []

    def imported(self, file: Symbol) -> Sequence[Symbol]:
        targets = (edge.target for edge in self._reads.relations_from([file.id], ["imports"]))
        return sorted(
            (node for node in self._reads.objects(targets).values() if node.path), key=lambda node: node.order
        )

    def named(self, names: Collection[str]) -> Sequence[Symbol]:
        return [node for node in self._reads.objects_named(names) if node.kind == "symbol" and node.path]
