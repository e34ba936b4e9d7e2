"""The tests that pytest collects, and the command that runs some of them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from callsite.languages.suites import MAX_COMMAND_CHARS, Runner, Symbol, Test, covering, length_of, not_a_flag

_COLLECTED_FILE = r"(?s)test_.*\.py|.*_test\.py|tests\.py"


def tests_in(file: Symbol, symbols: Sequence[Symbol]) -> Iterator[Test]:
    if not re.fullmatch(_COLLECTED_FILE, file.name):
        return
    tests = [symbol for symbol in symbols if symbol.name.startswith("test")]
    for symbol in symbols:
        if symbol.parent != file.id:
            continue
        if symbol.symbol_kind == "function" and symbol in tests:
            yield Test(file.path, symbol.name, 1, [symbol.id])
        elif symbol.symbol_kind == "class":
            own = sum(test.parent == symbol.id and test.symbol_kind == "method" for test in tests)
            if own or "Test" in symbol.name:
                # Any other class may be a mixin, and pytest stops at a name that it did not collect.
                is_collected = own and symbol.name.startswith("Test")
                yield Test(file.path, symbol.name if is_collected else None, own or 1, [symbol.id])


def _command(runner: Runner, chosen: Sequence[Test], suite: Sequence[Test]) -> list[str]:
    """Names single tests while there is room, first in the files where that spares the most."""
    by_file = defaultdict(list)
    for test in chosen:
        by_file[test.path].append(test)
    sizes = Counter[str]()
    for test in suite:
        sizes[test.path] += test.size
    spared = {path: sizes[path] - sum(test.size for test in tests) for path, tests in by_file.items()}
    named = {
        path: list(dict.fromkeys(f"{path}::{test.name}" for test in tests))
        for path, tests in by_file.items()
        if spared[path] and all(test.name for test in tests)
    }
    room, precise = MAX_COMMAND_CHARS - length_of(by_file), {}
    for path in sorted(named, key=lambda path: (-spared[path] / length_of(named[path]), path)):
        if (cost := length_of(named[path]) - len(path)) <= room:
            room -= cost
            precise[path] = named[path]
    whole = covering([path for path in by_file if path not in precise], list(sizes))
    return ["pytest", *map(not_a_flag, sorted([*whole, *(name for names in precise.values() for name in names)]))]


PYTEST = Runner("pytest", "", _command)
