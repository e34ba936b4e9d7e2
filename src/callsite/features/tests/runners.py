"""The command lines that run some of a project's tests."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from callsite.features.tests.results import TestCommand
from callsite.graph.nodes import family_at
from callsite.graph.reads import Reads
from callsite.languages.suites import Runner, Test, not_a_flag
from callsite.text.command_lines import command_line, shell_word


def commands(reads: Reads, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[TestCommand]:
    """Yields the commands of each runner, in the order of the chosen tests. The tests of an unknown runner get none."""
    by_runner: dict[Runner, list[Test]] = defaultdict(list)
    for test in chosen:
        if test.runner:
            by_runner[test.runner].append(test)
    families = {path: family_at(path) for path in {test.path for test in suite}}
    for runner, tests in by_runner.items():
        of_family = [test for test in suite if families[test.path] == families[tests[0].path]]
        for arguments in runner.commands(tests, of_family):
            line = command_line(arguments)
            yield {
                "runner": runner.name,
                "folder": runner.folder or ".",
                "arguments": arguments,
                "line": f"cd {shell_word(not_a_flag(runner.folder))} && {line}" if runner.folder else line,
            }


def without_command(chosen: Sequence[Test]) -> list[str]:
    """Returns the files of the chosen tests that no command runs."""
    return list(dict.fromkeys(test.path for test in chosen if test.runner is None))
