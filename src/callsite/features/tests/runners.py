"""The command lines that run some of a project's tests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from callsite.features.tests.results import TestCommand
from callsite.graph.reads import Reads
from callsite.languages.catalogue import conventions_at
from callsite.languages.suites import Test, not_a_flag
from callsite.text.command_lines import command_line, shell_word


def commands(reads: Reads, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[TestCommand]:
    """Yields one for each runner and the folder that it is started in. The tests of an unknown runner get none."""
    runners = {path: conventions_at(path).test_runner(path, reads.lines) for path in {test.path for test in suite}}
    needed = filter(None, {runners[test.path] for test in chosen})
    for runner in sorted(needed, key=lambda runner: (runner.name, runner.folder)):
        own, every = ([test for test in tests if runners[test.path] == runner] for tests in (chosen, suite))
        arguments = runner.command(runner, own, every)
        line = command_line(arguments)
        yield {
            "folder": runner.folder or ".",
            "arguments": arguments,
            "line": f"cd {shell_word(not_a_flag(runner.folder))} && {line}" if runner.folder else line,
        }
