"""The commands with which pytest, unittest and Django run some of a project's tests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from callsite.languages.folders import upwards
from callsite.languages.suites import (
    MAX_COMMAND_CHARS,
    Command,
    Runner,
    Test,
    batches,
    grouped,
    length_of,
    not_a_flag,
)


class _ByName(Runner):
    """A runner that takes folders, files, and the names of classes and tests in a file."""

    is_bare_for_all = True

    def __init__(self, folder: str, settings: Sequence[str] = ()) -> None:
        super().__init__(folder, settings)
        self.unsearched: set[str] = set()
        """The files that it runs only if they are named."""

    def targets(self, chosen: Sequence[Test], suite: Sequence[Test]) -> list[tuple[str, str | None]]:
        """Returns places, each with a name in it or None, in the order of the tests. No targets stand for all.

        Tests are named while there is room, first in the files where that spares the most.
        """
        by_file = grouped(chosen, lambda test: test.path)
        every = grouped(self.own(suite), lambda test: test.path)
        spared = {path: _size(every[path]) - _size(tests) for path, tests in by_file.items()}
        names = {path: _names(tests, every[path]) for path, tests in by_file.items() if spared[path]}
        costs = {path: length_of(f"{path}::{name}" for name in own) for path, own in names.items() if own}
        room, precise = MAX_COMMAND_CHARS - length_of(by_file), set()
        for path in sorted(costs, key=lambda path: (-spared[path] / costs[path], path)):
            if (cost := costs[path] - len(path)) <= room:
                room -= cost
                precise.add(path)
        whole = [test for test in chosen if test.path not in precise]
        targets: list[tuple[str, str | None]] = [(self.seen(path), name) for path in precise for name in names[path]]
        targets += [(place, None) for place in self.places(whole, suite, self.unsearched & by_file.keys())]
        ranks: dict[str, int] = {}
        for rank, path in enumerate(by_file):
            for place in upwards(self.seen(path)):
                ranks.setdefault(place, rank)
        return sorted(targets, key=lambda target: ranks[target[0]])


class Pytest(_ByName):
    name = "pytest"
    needs_folder_on_path = False
    """Whether its tests import modules that only `python -m` lets them find."""

    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        program = ["python", "-m", "pytest"] if self.needs_folder_on_path else ["pytest"]
        arguments = dict.fromkeys(_node_id(*target) for target in self.targets(chosen, suite))
        return ([*program, *batch] for batch in batches(arguments))


class Django(_ByName):
    name = "manage.py test"

    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        return _with_labels(["python", "manage.py", "test"], self.targets(chosen, suite))


class Unittest(_ByName):
    name = "unittest"

    def __init__(self, folder: str) -> None:
        super().__init__(folder)
        self.import_folders: set[str] = set()
        """The folders whose tests import the modules beside them, which `discover -s` would let them find."""

    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        folders = ":".join(sorted(map(self.seen, self.import_folders)))
        variables = ["env", f"PYTHONPATH={folders}"] if folders else []
        return _with_labels([*variables, "python", "-m", "unittest"], self.targets(chosen, suite))

    def places(self, chosen: Sequence[Test], suite: Sequence[Test], barred: Iterable[str] = ()) -> list[str]:
        """unittest does not search a package that it is given."""
        return self.files(chosen)


def _size(tests: Sequence[Test]) -> int:
    return sum(test.size for test in tests)


def _names(chosen: Sequence[Test], every: Sequence[Test]) -> list[str]:
    """Returns the names that select some tests of a file, with a class for all of its tests. Empty if one has none."""
    if not all(test.name for test in chosen):
        return []
    wanted, held = (Counter(_class_of(test) for test in tests) for tests in (chosen, every))
    whole = {cls for cls in wanted if cls and wanted[cls] == held[cls]}
    names = dict.fromkeys(_class_of(test) if _class_of(test) in whole else test.name or "" for test in chosen)
    return [name for name in names if name.rpartition(".")[0] not in names]


def _class_of(test: Test) -> str:
    return (test.name or "").rpartition(".")[0]


def _node_id(place: str, name: str | None) -> str:
    """pytest cannot be given a path that has a bracket or `::`, so it gets the folder above."""
    plain = next(above for above in upwards(place) if "[" not in above and "::" not in above)
    parts = name.split(".") if name and plain == place else []
    return "::".join([not_a_flag(plain or "."), *parts])


def _with_labels(program: Command, targets: Sequence[tuple[str, str | None]]) -> Iterator[Command]:
    labels = (".".join(filter(None, [place.removesuffix(".py").replace("/", "."), name])) for place, name in targets)
    for batch in batches(labels):
        yield [*program, *(["--"] if any(label.startswith("-") for label in batch) else []), *batch]
