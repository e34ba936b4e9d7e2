"""What the rules about imports need beyond rows: which imports must resolve, and the cycles among modules."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence

from callsite.languages.catalogue import language_of

_FROM = re.compile(r"\s*(?:from|import)\s+(\.*)([\w.]*)")
_QUOTED = re.compile(r"""["'`](\.\.?(?:/[^"'`]*)?)["'`]""")
_GUARD = re.compile(r"\s*(try|except|if|elif|else|with|\}? ?catch)\b")
_BUILT = re.compile(r"(^|/)(dist|build|out|lib|gen|generated|__generated__|node_modules|_?version)(/|$)|_pb2|[._]gen$")
_NOT_INDEXED_ENDINGS = ("", ".js", ".ts", ".json", ".node", ".vue", ".svelte", ".py", ".pyx", ".pyd", ".so", ".c")


class ImportJudge:
    def __init__(
        self, paths: Sequence[str], lines: Callable[[str], Sequence[str]], exists: Callable[[str], bool]
    ) -> None:
        self._lines = lines
        self._exists = exists
        self._paths = set(paths)
        packages = {posixpath.dirname(path) for path in paths if posixpath.basename(path) == "__init__.py"}
        self._packages = {
            posixpath.basename(one): one for one in sorted(packages) if posixpath.dirname(one) not in packages
        }

    def must_resolve(self, path: str, language: str, start_line: int, end_line: int) -> bool:
        """Whether an import that was not resolved is surely the project's own, and is not allowed to fail."""
        lines = self._lines(path)
        statement = "\n".join(lines[start_line - 1 : end_line])
        module = self._python_module(path, statement) if language == "python" else _relative_module(path, statement)
        if module is None or module.startswith("..") or _BUILT.search(module.removeprefix(posixpath.dirname(path))):
            return False
        # A module that a build makes, or that git ignores, is there without being read.
        candidates = (module + ending for ending in _NOT_INDEXED_ENDINGS)
        is_unseen = any(self._is_unread(one) for one in candidates if "." in posixpath.basename(one))
        return not is_unseen and not _is_guarded(lines, start_line)

    def _is_unread(self, path: str) -> bool:
        return (path not in self._paths or not language_of(path)) and self._exists(path)

    def _python_module(self, path: str, statement: str) -> str | None:
        found = _FROM.match(statement)
        if found is None:
            return None
        dots, parts = len(found[1]), found[2].split(".")
        if not found[2]:
            parts = re.findall(r"import[\s(]+(\w+)", statement)[:1]
        if dots:
            return posixpath.normpath(posixpath.join(posixpath.dirname(path), *[".."] * (dots - 1), *parts))
        return posixpath.join(self._packages[parts[0]], *parts[1:]) if parts and parts[0] in self._packages else None


def _relative_module(path: str, statement: str) -> str | None:
    found = _QUOTED.search(statement)
    if found is None or re.search(r"[?!$]", found[1]):
        return None
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), found[1]))


def _is_guarded(lines: Sequence[str], line: int) -> bool:
    """Whether the statement stands directly in a block that may be there to let it fail, or to skip it."""

    def indent(text: str) -> int:
        return len(text) - len(text.lstrip())

    own = indent(lines[line - 1])
    opener = next((text for text in reversed(lines[: line - 1]) if text.strip() and indent(text) < own), "")
    return bool(_GUARD.match(opener)) and "TYPE_CHECKING" not in opener


def cycles(loads: Sequence[tuple[str, str, int, int]]) -> list[tuple[str, int, int, str]]:
    """For each tangle of modules, its shortest cycle through the first of them: where that starts, and its text."""
    if not loads:
        return []
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph()
    for path, target, line, column in sorted(loads, reverse=True):
        graph.add_edge(path, target, place=(line, column))
    found = []
    for tangle in (tangle for tangle in networkx.strongly_connected_components(graph) if len(tangle) > 1):
        first = min(tangle)
        routes = networkx.single_source_shortest_path(graph, first)
        route = min((routes[last] for last in graph.predecessors(first) if last in tangle), key=lambda r: (len(r), r))
        others = f" ({len(tangle)} modules are tangled)" if len(tangle) > len(route) else ""
        line, column = graph.edges[first, route[1]]["place"]
        found.append((first, line, column, " -> ".join([*route, first]) + others))
    return found
