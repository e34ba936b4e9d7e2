"""What loads a file that no import leads to: code that names it, a test that it belongs to, or a tool."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from callsite.features.tests.file_names import FileNames, Mention
from callsite.features.tests.re_exports import imports_through
from callsite.features.tests.suites import suite_of
from callsite.graph.names import module_name
from callsite.graph.nodes import FUNCTION_KINDS, USE_RELATIONS, Edge, Node
from callsite.graph.reads import Reads
from callsite.graph.text_words import is_prose
from callsite.languages.catalogue import family_of, is_test_path
from callsite.languages.suites import Test
from callsite.models import tool_files
from callsite.models.templates.files import may_be_template


class Load(NamedTuple):
    """`site` is where the loader names the file. A tool has none, and stands for each file that it governs."""

    loader: Node
    site: Edge | None = None


class FileLoaders:
    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self._names = FileNames(reads)
        self._files = self._names.files
        self._code_loaders: dict[str, list[Load]] = {}
        self._symbols: dict[str, list[Node]] = {}

    def ways_into(self, nodes: Iterable[Node]) -> Iterator[tuple[Node, Node]]:
        """Yields each file of code with what loads it, and likewise each symbol of a file that is loaded whole."""
        for node in nodes:
            if node.kind == "file" or (node.kind == "symbol" and is_loaded_whole(node.path)):
                yield from ((node, load.loader) for load in self.of_code(node.path))

    def of_code(self, path: str) -> list[Load]:
        if path not in self._code_loaders:
            mentions = self._mock_users(path) if _is_mock(path) else self._names.by_plain_string(path)
            # A build's settings name the entry of a program, which does not make every test load it.
            mentions = [mention for mention in mentions if not tool_files.is_setting(mention.file.path)]
            edges = imports_through(self._reads, self._files[path]) if path in self._files else []
            importers = [Load(self._files[edge.path], edge) for edge in edges]
            self._code_loaders[path] = [*importers, *self._users(mentions), *self._governed(path, is_named=True)]
        return self._code_loaders[path]

    def of_folder(self, path: str) -> list[Load]:
        """Returns what lists a file's folder, and so notices that it came or went."""
        return list(self._users(self._names.by_folder(path)))

    def of_lost_names(self, file: Node, names: Collection[str]) -> list[Load]:
        """Returns the code that has one of a file's names in a string, as a test does which patches it."""
        module = module_name(file.path, file.conventions)
        wanted = re.compile(rf"(.*\.)?{re.escape(module)}[.:]({'|'.join(map(re.escape, names))})(\..*)?")
        rows = self._reads.strings([module]) if names else []
        return list(
            self._users(Mention(self._files[path], line, 1) for path, line, text in rows if wanted.fullmatch(text))
        )

    def of_document(self, path: str) -> list[Load]:
        """Returns what loads a file that is not code which we read. That may be another such file."""
        file = self._files.get(path)
        edges = self._reads.relations_to([file.id], USE_RELATIONS) if file else []
        sources = self._reads.objects(edge.source for edge in edges)
        loads = [Load(sources[edge.source], edge) for edge in edges if edge.source in sources and not _is_link(edge)]
        mentions = self._names.by_name(path)
        if is_prose(path) and not is_test_path(path):
            # A manifest names its README for the registry's sake.
            mentions = [mention for mention in mentions if not tool_files.tool_file(mention.file.path)]
        is_named = bool(loads) or any(mention.file.is_parsed for mention in mentions)
        if not is_named:
            mentions += self._mock_users(path) if _is_mock(path) else self._names.by_stem(path)
        # The settings name the folder of all templates, which does not make each of them everyone's.
        if not (may_be_template(path) and (is_named or mentions)) and not tool_files.is_setting(path):
            mentions += self._names.by_folder(path)
        loads += self._users(mentions)
        loads += self._tests_beside(path, is_named=bool(loads))
        return [*loads, *self._governed(path, is_named=bool(loads)), *self._run_by(path)]

    def _users(self, mentions: Iterable[Mention]) -> Iterator[Load]:
        """Yields the symbol around each mention. Outside a function that is also its class or its file."""
        for file, line, column in mentions:
            if file.path not in self._symbols:
                self._symbols[file.path] = [n for n in self._reads.objects_in([file.path]) if n.kind == "symbol"]
            around = [node for node in self._symbols[file.path] if node.start_line <= line <= node.end_line]
            around.sort(key=lambda node: node.end_line - node.start_line)
            functions = [node for node in around if node.symbol_kind in FUNCTION_KINDS]
            is_in_class = any(node.symbol_kind == "class" for node in around)
            for user in functions[:1] or (around if is_in_class else [*around, file]):
                yield Load(
                    user, Edge("references", user.id, 0, "", file.path, line, column, "heuristic", "same_module")
                )

    def _mock_users(self, path: str) -> list[Mention]:
        """A module's mock counts where a test asks for it. A package's counts wherever that is imported."""
        real = posixpath.splitext(path.replace(f"{tool_files.MANUAL_MOCKS}/", "", 1))[0]
        is_own = any(posixpath.splitext(other)[0] == real or other.startswith(f"{real}/") for other in self._files)
        mentions = self._names.as_module(real.removesuffix("/index"))
        if is_own and not self._mocks_everything:
            mentions = [one for one in mentions if re.search(tool_files.MOCKING, self._near(one))]
        return mentions

    def _near(self, mention: Mention) -> str:
        return "".join(self._reads.line(mention.file.path, line) for line in (mention.line - 1, mention.line))

    @cached_property
    def _mocks_everything(self) -> bool:
        word = tool_files.MOCKS_EVERYTHING
        return any(word in (self._reads.text(file.path) or "") for file in self._reads.files_with([word]))

    def _tests_beside(self, path: str, *, is_named: bool) -> list[Load]:
        """Returns the tests that a snapshot or a recording is named for.

        Other data among tests, which nothing names, may be for any test in the nearest folder that has some.
        """
        if not (is_test_path(path) or tool_files.is_recording(path)):
            return []
        folder = path
        nearest: list[Node] = []
        while folder:
            folder = posixpath.dirname(folder)
            tests = self._tests_by_folder.get(folder, [])
            parts = path[len(folder) :].split("/")
            if owners := [test for test in tests if any(_is_named_for(part, test.name) for part in parts)]:
                return [Load(test) for test in owners]
            nearest = nearest or tests
        is_loose = not is_named and (not is_prose(path) or path.endswith(".txt"))
        return [Load(test) for test in nearest] if is_loose else []

    @cached_property
    def _tests_by_folder(self) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = {}
        for file in dict.fromkeys(self._files[test.path] for test in self._suite):
            found.setdefault(file.folder, []).append(file)
        return found

    @cached_property
    def _suite(self) -> list[Test]:
        return suite_of(self._reads, {file.family for file in self._files.values() if file.is_parsed})

    def _run_by(self, settings: str) -> list[Load]:
        """Returns the files of the tests whose runner reads these settings."""
        paths = dict.fromkeys(test.path for test in self._suite if test.runner and settings in test.runner.settings)
        return [Load(self._files[path]) for path in paths]

    def _governed(self, path: str, *, is_named: bool) -> list[Load]:
        """Returns the code of the project for which a tool loads this file."""
        if (found := tool_files.tool_file(path)) is None or (found[0].is_resource and is_named):
            return []
        kind, folder = found
        families = {family_of(language) for language in kind.languages.split()}
        files = [file for file in self._files.values() if file.is_parsed and file.path.startswith(folder)]
        files = [file for file in files if file.path != path and (not families or file.family in families)]
        if kind.mark and (marked := set(self._reads.files_with([kind.mark])).intersection(files)):
            files = [file for file in marked if file.is_test]
        elif not folder:
            # No other project imports these, so the tests alone will do.
            tested = {test.path for test in self._suite}
            files = [file for file in files if file.path in tested]
        return [Load(file) for file in files]


def is_loaded_whole(path: str) -> bool:
    """Whether a tool may use any symbol of a file of code: a manual mock, a migration or a file of settings."""
    return _is_mock(path) or tool_files.is_setting(path)


def _is_mock(path: str) -> bool:
    return f"/{tool_files.MANUAL_MOCKS}/" in f"/{path}"


def _is_link(edge: Edge) -> bool:
    return is_prose(edge.path) and not may_be_template(edge.path)


def _is_named_for(name: str, test_name: str) -> bool:
    """Whether a file or a folder has a test file's name, as `cart.test.js.snap` and `test_cart.ambr` do."""
    stem = posixpath.splitext(test_name)[0]
    return re.search(rf"(^|__){re.escape(stem)}($|[.-]|__)", name) is not None
