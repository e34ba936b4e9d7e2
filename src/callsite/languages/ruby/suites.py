"""The files that RSpec and Minitest run, and the commands that run some of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from callsite.languages.folders import join
from callsite.languages.path_patterns import PathPatterns
from callsite.languages.suites import Command, Project, Runner, Symbol, Test, batches, nearest_folder, not_a_flag

_EXAMPLE = r"(?m)^\s*(?:(?:it|its|specify|example|scenario|test|it_behaves_like|include_examples)[ (]|def test_)"
_MINITEST_FILE = r"(?s)test_.*\.rb|.*_test\.rb"
_LOAD_FILES = "require File.expand_path(ARGV.shift) until ARGV.empty?"


class _RubyRunner(Runner):
    def __init__(self, folder: str, project: Project) -> None:
        super().__init__(folder, filter(project.has, (join(folder, name) for name in ("Gemfile", ".rspec"))))
        self._bundled = ["bundle", "exec"] if project.has(join(folder, "Gemfile")) else []
        self._project = project


class RSpec(_RubyRunner):
    name = "rspec"

    def __init__(self, folder: str, project: Project) -> None:
        super().__init__(folder, project)
        start = next(iter(self._option("--default-path")), "spec")
        stated = self._option("--pattern", "-P")
        globs = [glob for each in stated for glob in re.split(r",(?![^{]*\})", each)] or ["**/*_spec.rb"]
        self._included = PathPatterns(folder, [g if g.startswith(f"{start}/") else f"{start}/{g}" for g in globs])
        self._excluded = PathPatterns(folder, self._option("--exclude-pattern"))
        required = (name.removesuffix(".rb") for name in self._option("--require", "-r"))
        self.setup = [join(folder, place, f"{name}.rb") for name in required for place in (start, "lib", "")]

    def finds(self, path: str) -> bool:
        return self._included.matches(path) and not self._excluded.matches(path)

    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        places = self.files(chosen) if self._option("--pattern", "-P") else self.places(chosen, suite)
        return ([*self._bundled, "rspec", *batch] for batch in batches(map(not_a_flag, places)))

    def _option(self, *flags: str) -> list[str]:
        text = self._project.text(join(self.folder, ".rspec"))
        return re.findall(rf"""(?<!\S)(?:{"|".join(flags)})[ =]+["']?([^\s"']+)""", text)


class Minitest(_RubyRunner):
    name = "minitest"

    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        """Rails has a command for it. Otherwise loading a file runs its tests."""
        for batch in batches(map(not_a_flag, self.files(chosen))):
            if self._project.has(join(self.folder, "bin/rails")):
                yield ["bin/rails", "test", *batch]
            else:
                folders = ["-Ilib", "-Ispec" if batch[0].startswith("spec/") else "-Itest"]
                yield [*self._bundled, "ruby", *folders, *(["-e", _LOAD_FILES] if batch[1:] else []), *batch]


def find_tests(files: Sequence[Symbol], project: Project) -> Iterator[Test]:
    rspec_at, minitest_at = cache(RSpec), cache(Minitest)
    ids = {file.path: file.id for file in files}
    for file in files:
        folder = nearest_folder(project, file.folder, ".rspec", "Gemfile", "Rakefile") or ""
        rspec = rspec_at(folder, project)
        runner: Runner = minitest_at(folder, project)
        setup = []
        if rspec.finds(file.path):
            helpers = project.text(file.path) + project.text(join(folder, "spec/spec_helper.rb"))
            if "minitest/" not in helpers or "RSpec" in helpers:
                runner, setup = rspec, [ids[path] for path in rspec.setup if path in ids]
        elif not (re.fullmatch(_MINITEST_FILE, file.name) and _may_have_tests(file, project)):
            continue
        size = max(1, len(re.findall(_EXAMPLE, project.text(file.path))))
        yield Test(file.path, None, size, [*setup, *(each.id for each in project.symbols([file])[file.path])], runner)


def _may_have_tests(file: Symbol, project: Project) -> bool:
    """A file such as `test_helper.rb` has none, but one such as `a_test.rb` may include them from a module."""
    return file.name.endswith("_test.rb") or re.search(_EXAMPLE, project.text(file.path)) is not None
