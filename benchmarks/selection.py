"""How well `impact --diff` chooses tests: breaks random functions of a project, one at a time, and runs its suite.

A break that the suite catches is held if one of the chosen tests fails. For a library that is named by `--project`, run
it with a Python that has pytest and the library's own dependencies.

For an application, give its `--folder` and the `--command` that runs its tests with pytest or unittest. The folder is
copied first. To save time, each break runs only the nearest tests and those that are left out. The other chosen tests
run only if one that is left out fails.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

from breaks import break_at, drawn_functions
from corpora import CACHE, git, repository
from selection_in_folder import measure_folder

from callsite import Graph

PROJECTS = ("httpx", "click", "flask")
MAX_RETRIED = 5


class NotLoaded(Exception):
    """The suite could not be collected, so that no test passes."""


def source_folder(root: Path) -> Path:
    return root / "src" if (root / "src").exists() else root


def pytest(python: str, root: Path, *arguments: str) -> list[str]:
    command = [python, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", "-m", "not network", *arguments]
    env = os.environ | {"PYTHONPATH": str(source_folder(root))}
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, stdin=subprocess.DEVNULL, encoding="utf-8")
    if done.returncode > 1:
        raise NotLoaded
    return done.stdout.splitlines()


def failing(python: str, root: Path, tests: list[str], *arguments: str) -> list[str]:
    lines = pytest(python, root, "--tb=no", "-rfE", *arguments)
    summary = [f"{line.partition(' ')[2]} " for line in lines if line.startswith(("FAILED ", "ERROR "))]
    return [test for test in tests if any(line.startswith(f"{test} ") for line in summary)]


def failures(python: str, root: Path, suite: list[str], kept: Path) -> set[str]:
    """The tests that fail. They do not depend on callsite, so they are kept for the next run."""
    if not kept.exists():
        try:
            failed = failing(python, root, suite)
            if 0 < len(failed) <= MAX_RETRIED:  # so that a flaky test does not count as catching the break
                failed = failing(python, root, failed, *failed)
        except NotLoaded:
            failed = suite
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(failed))
    return set(json.loads(kept.read_text()))


def run_by(arguments: list[str], suite: list[str]) -> set[str]:
    """The tests that pytest runs when it is given these folders, files and names."""
    starts = tuple(argument + mark for argument in arguments for mark in ("/", "::", "["))
    return {test for test in suite if not arguments or test in arguments or test.startswith(starts)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--project", choices=PROJECTS, default=PROJECTS[0])
    parser.add_argument("--python", default=sys.executable, help="the interpreter that runs the project's tests")
    parser.add_argument("--breaks", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--folder", type=Path, help="an application to break, in place of --project")
    parser.add_argument("--command", default="pytest", help="what runs its tests there, such as: python manage.py test")
    options = parser.parse_args()
    if options.folder:
        measure_folder(options.folder, shlex.split(options.command), options.breaks, options.seed)
    else:
        measure_project(options)


def measure_project(options: argparse.Namespace) -> None:
    with repository(options.project) as root:
        suite = [line for line in pytest(options.python, root, "--collect-only") if "::" in line]
        cache = CACHE / "selection" / options.project
        always = failures(options.python, root, suite, cache / "unbroken.json")
        caught, held, shares = 0, 0, []
        paths = sorted((source_folder(root) / options.project).rglob("*.py"))
        for path, name, statement in drawn_functions(paths, options.breaks, options.seed):
            break_at(path, statement)
            commands = Graph(root).impact(diff="HEAD")["tests"]["commands"]
            lines = [command["arguments"] for command in commands if "pytest" in command["arguments"]]
            selected = {test for line in lines for test in run_by(line[line.index("pytest") + 1 :], suite)}
            place = f"{'.'.join(path.relative_to(root).parts)}-{statement.lineno}"
            failed = failures(options.python, root, suite, cache / f"{place}.json") - always
            git(root, "checkout", ".")
            caught += bool(failed)
            held += bool(failed & selected)
            shares.append(len(selected) / len(suite))
            print(f"{place} {name}: {shares[-1]:.0%} selected, with {len(failed & selected)} of {len(failed)} failures")
        print(
            f"{held} of {caught} caught breaks held; median selection {statistics.median(shares):.0%} of {len(suite)}"
        )


if __name__ == "__main__":
    main()
