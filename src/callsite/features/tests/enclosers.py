"""The files of a project, and the symbol that holds a place in one."""

from __future__ import annotations

from collections.abc import Iterable

from callsite.graph.nodes import FUNCTION_KINDS, Node
from callsite.graph.reads import Reads

CODE_KINDS = (*FUNCTION_KINDS, "property")
"""The kinds of symbol whose sites run when it is called, and not when its file is loaded."""


class Enclosers:
    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self.files = {file.path: file for file in reads.files("")}
        self._symbols: dict[str, list[Node]] = {}

    def read(self, paths: Iterable[str]) -> None:
        """Reads the symbols of many files in one go."""
        if missing := {path for path in paths if path not in self._symbols}:
            self._symbols.update((path, []) for path in missing)
            for node in self._reads.objects_in(missing):
                if node.kind == "symbol":
                    self._symbols[node.path].append(node)

    def symbols_in(self, path: str) -> list[Node]:
        self.read([path])
        return self._symbols[path]

    def at(self, path: str, line: int) -> list[Node]:
        """Returns the innermost symbols on a line, or else the file. A closure may share its lines with its maker."""
        around = [node for node in self.symbols_in(path) if node.start_line <= line <= node.end_line]
        filled = {node.parent for node in around if node.start_line < line < node.end_line or not node.is_anonymous}
        innermost = [node for node in around if node.id not in filled]
        return innermost or ([self.files[path]] if path in self.files else [])

    def users_at(self, path: str, line: int) -> list[Node]:
        """Returns the same, with the file in place of a variable, which a runner may read with no site."""
        return [self.files[path] if node.symbol_kind == "variable" else node for node in self.at(path, line)]

    def maker(self, node: Node) -> Node | None:
        """Returns what a closure or a local class is written in, since every user got it from there."""
        parent = self._reads.object(node.parent)
        is_local = parent and parent.symbol_kind in CODE_KINDS
        return parent if is_local or node.is_anonymous else None
