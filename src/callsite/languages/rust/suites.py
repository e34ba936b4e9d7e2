"""The tests that Cargo finds in a package, and the commands that run some of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from callsite.languages.folders import join
from callsite.languages.rust.manifests import read_manifest
from callsite.languages.suites import (
    MAX_COMMAND_CHARS,
    Command,
    Project,
    Runner,
    Symbol,
    Test,
    is_function,
    length_of,
    nearest_folder,
    seen_from,
)

_TEST_ATTRIBUTE = r"(.*[:.])?(\w*test|test_case|quickcheck)"
_DOC_LINE = r"(?m)^[ \t]*//[/!](.*)"
_FENCED = r"(?s)```([^\n]*)\n(.*?)```"
_RUN_FENCE = r"[\s,]*((rust|should_panic|no_run|edition\d+)[\s,]*)*"


class Cargo(Runner):
    """Runs the tests of some of a package's targets."""

    name = "cargo test"

    def __init__(self, folder: str, targets: tuple[str, ...]) -> None:
        super().__init__(folder, [join(folder, "Cargo.toml")])
        self._targets = targets

    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        """A filter takes every test whose path holds it, so those with longer names are skipped."""
        names = list(dict.fromkeys(test.name or "" for test in chosen))
        others = {test.name or "" for test in self.own(suite)}.difference(names)
        filters = []
        if others and all(names) and length_of(names) <= MAX_COMMAND_CHARS:
            longer = sorted(other for other in others if any(name in other for name in names))
            skipped = [f"--skip={other}" for other in longer if not any(other in name for name in names)]
            filters = ["--", *names, *(skipped if length_of(skipped) <= MAX_COMMAND_CHARS else [])]
        yield ["cargo", "test", *self._targets, *filters]


def find_tests(files: Sequence[Symbol], project: Project) -> Iterator[Test]:
    runner_at = cache(Cargo)
    symbols = project.symbols(files)
    for file in files:
        package = nearest_folder(project, file.folder, "Cargo.toml")
        runner = None if package is None else runner_at(package, _targets(package, file.path, project))
        yield from (test._replace(runner=runner) for test in _tests_in(file, symbols[file.path], project))
        if package is not None and _has_library(package, project) and _is_in_sources(package, file.path):
            yield from _doctests(file, project, runner_at(package, ("--doc",)))


def _has_library(package: str, project: Project) -> bool:
    return project.has(join(package, "src/lib.rs")) or "[lib]" in project.text(join(package, "Cargo.toml"))


def _is_in_sources(package: str, path: str) -> bool:
    return seen_from(package, path).startswith("src/")


def _targets(package: str, path: str, project: Project) -> tuple[str, ...]:
    """Returns the options that select the targets which a file may be a part of, with the features that they need."""
    if _is_in_sources(package, path):
        return ("--lib", "--bins") if _has_library(package, project) else ("--bins",)
    inner = seen_from(package, path)
    found = re.fullmatch(r"tests/([^/]+)(\.rs|/.*)", inner)
    is_target = found and (found[2] == ".rs" or project.has(join(package, "tests", found[1], "main.rs")))
    name = found[1] if found and is_target else None
    manifest = read_manifest(project.text(join(package, "Cargo.toml")))
    declared = manifest.get("test")
    for target in declared if isinstance(declared, list) else ():
        if isinstance(target, dict) and (target.get("path") == inner or target.get("name", "") == name):
            features = target.get("required-features")
            needed = [f"--features={','.join(map(str, features))}"] if isinstance(features, list) else []
            return (f"--test={target.get('name')}", *needed)
    if name and "autotests" not in project.text(join(package, "Cargo.toml")):
        return (f"--test={name}",)
    return ("--tests",) if found else ("--all-targets",)


def _tests_in(file: Symbol, symbols: Sequence[Symbol], project: Project) -> Iterator[Test]:
    marked = [symbol for symbol in symbols if symbol.is_test]
    if not marked and not file.is_test:
        return
    functions = [symbol for symbol in symbols if is_function(symbol)]
    tests = [each for each in functions if any(re.fullmatch(_TEST_ATTRIBUTE, a) for a in project.decorators(each))]
    in_functions = {line for each in functions for line in range(each.start_line, each.end_line + 1)}
    first = 1 if file.is_test else min(symbol.start_line for symbol in marked)
    lines = enumerate(project.lines(file.path) or (), 1)
    if any(n >= first and n not in in_functions and re.match(r"\s*[\w:]+! *[({]", line) for n, line in lines):
        # A macro may make tests whose names are not known.
        yield Test(file.path, None, max(1, len(tests)), [symbol.id for symbol in marked])
    else:
        yield from (Test(file.path, test.name, 1, [test.id]) for test in tests)


def _doctests(file: Symbol, project: Project, runner: Cargo) -> Iterator[Test]:
    """The code in a comment has no sites, so it counts as using every symbol whose name it spells."""
    text = project.text(file.path)
    comments = "\n".join(re.findall(_DOC_LINE, text)) if "```" in text else ""
    blocks = [code for marks, code in re.findall(_FENCED, comments) if re.fullmatch(_RUN_FENCE, marks)]
    if blocks:
        spelled = project.named(set(re.findall(r"\w+", " ".join(blocks))))
        yield Test(file.path, None, len(blocks), sorted(each.id for each in spelled if not each.is_test), runner)
