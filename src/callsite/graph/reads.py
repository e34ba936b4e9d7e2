"""The seam between queries and a store: a few batch reads of one snapshot. Results come in no promised order."""

from __future__ import annotations

from abc import ABC, abstractmethod

from callsite.graph.nodes import CLASS_KINDS, Edge, Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
    from typing import TypeVar

    T = TypeVar("T")
    Kinds = Sequence[str]
    Filter = tuple[str | None, str | None, str | None]
    """A kind, a language and a glob for the path. None lets everything through."""
    Match = tuple[int, str, int, float]
    """An object that full text found: its id, which of its texts matched, the line if known, and a positive score."""

__all__ = ["Edge", "Node", "Reads"]

MIN_PREFIX_CHARS = 3
"""A term of this length also finds the words that start with it."""
MAX_SOURCE_CHARS = 140
"""A longer line is shown as a window around the site."""


class Reads(ABC):
    """The reads of one store. One is made for each answer, so what it remembers cannot go stale."""

    def __init__(self) -> None:
        self.selector_prefixes: Mapping[str, Callable[[Reads, str], list[Node]]] = {}
        """The prefixes that have rules of their own, such as `route:`. The session sets them."""
        self._nodes: dict[int, Node] = {}
        self._lines: dict[str, Sequence[str] | None] = {}

    @abstractmethod
    def fetch_objects(self, ids: Collection[int]) -> list[Node]: ...

    @abstractmethod
    def fetch_lines(self, path: str) -> Sequence[str] | None:
        """Returns the lines of a file, or None if its text cannot be had."""

    @abstractmethod
    def objects_named(self, names: Collection[str]) -> list[Node]:
        """Objects of any kind, by the last part of their name."""

    @abstractmethod
    def objects_of_kind(self, kind: str) -> list[Node]: ...

    @abstractmethod
    def objects_in(self, paths: Collection[str]) -> list[Node]:
        """The files themselves, and all that they hold."""

    @abstractmethod
    def children(self, ids: Collection[int]) -> list[Node]: ...

    @abstractmethod
    def members_elsewhere(self, ids: Collection[int]) -> list[Node]:
        """The members of these classes that are not their children: a Go method, or one in a Rust `impl`."""

    @abstractmethod
    def files(self, folder: str) -> list[Node]:
        """The code files and documents under a folder, at any depth. The root is the empty text."""

    @abstractmethod
    def names(self) -> list[str]:
        """The distinct names of symbols."""

    @abstractmethod
    def relations_from(self, ids: Collection[int], kinds: Kinds) -> list[Edge]: ...

    @abstractmethod
    def relations_to(self, ids: Collection[int], kinds: Kinds) -> list[Edge]: ...

    @abstractmethod
    def relations_named(self, names: Collection[str], kinds: Kinds) -> list[Edge]:
        """The relations whose site spells one of these names."""

    @abstractmethod
    def open_from(self, ids: Collection[int]) -> list[Edge]: ...

    @abstractmethod
    def open_named(self, names: Collection[str]) -> list[Edge]: ...

    @abstractmethod
    def usage(self, folder: str) -> list[tuple[int, str, int]]:
        """Returns (id, path, count of sites) for each object under a folder and each other file that uses it."""

    @abstractmethod
    def unread(self) -> list[tuple[str, str]]:
        """The code that was skipped or parsed only in part, and the text that was not searched, with the reasons."""

    @abstractmethod
    def digests(self) -> dict[str, str]:
        """The hash of each file's content, by its path."""

    @abstractmethod
    def matches(self, terms: Sequence[str], every: bool, among: Filter, limit: int) -> list[Match]:
        """The best full-text matches of every term, or of any. A term is words in a row, never query syntax."""

    @abstractmethod
    def strings(self, parts: Sequence[str]) -> list[tuple[str, int, str]]:
        """Path, line and text of the string literals that have no space, and hold one of these parts."""

    def files_with(self, words: Collection[str]) -> list[Node]:
        """The code files and documents that may hold one of these words. No file that holds one is left out."""
        return self.files("") if words else []

    def locals_in(self, path: str) -> dict[str, list[tuple[int, int]]] | None:
        """For each local of a file, the first and last lines of the symbols that have it. None if it is not stored."""
        return None

    def text(self, path: str) -> str | None:
        """A file's text, which is not remembered. None if it cannot be had."""
        lines = self.fetch_lines(path)
        return None if lines is None else "\n".join(lines)

    def may_hold(self, path: str, words: Collection[str]) -> bool:
        """Whether a file whose text cannot be had may have one of the words."""
        return True

    def outside_named(self, names: Collection[str]) -> list[Node]:
        return [node for node in self.objects_named(names) if node.is_outside]

    def repository_of(self, node: Node) -> str:
        """The name of the repository that holds an object, if the graph is of several."""
        return ""

    def owner_of(self, member: Node) -> int | None:
        """What a symbol is a member of. Unlike `Node.owner`, it is also right for a snapshot of version 0.1.0."""
        return member.owner

    def receiver_of(self, edge: Edge) -> str | None:
        """The kind of a site's receiver. Unlike `Edge.receiver`, it is also right for a snapshot of version 0.1.0."""
        return edge.receiver

    def children_owned_elsewhere(self, ids: Collection[int]) -> list[Node]:
        """The symbols that are written in these, and are members of another class."""
        return [node for node in self.children(ids) if node.is_written_elsewhere]

    def part_pairs(self, ids: Collection[int]) -> set[tuple[int, int]]:
        """The main part and a further part of each partial or reopened class, where one of the two is among these."""
        members = self.members_elsewhere(ids) + self.children_owned_elsewhere(ids)
        pairs = {(node.owner, node.parent) for node in members if node.owner and node.parent}
        holders = self.objects({parent for _, parent in pairs})
        return {(main, part) for main, part in pairs if holders[part].symbol_kind in CLASS_KINDS}

    def prepare(self, *strata: str) -> None:  # noqa: B027 (a store that is read as it was published has nothing to do)
        """Asks for derived rows. Reads do so themselves, but it is cheaper before the first of them."""

    def close(self) -> None:  # noqa: B027 (a local index is closed by the session that opened it)
        """Lets go of the store."""

    def labelled(self, answer: T) -> T:
        """The answer, with whatever this store adds to each row."""
        return answer

    def objects(self, ids: Iterable[int]) -> dict[int, Node]:
        wanted = list(ids)
        if missing := {id for id in wanted if id not in self._nodes}:
            self._nodes.update((node.id, node) for node in self.fetch_objects(missing))
        return {id: self._nodes[id] for id in wanted if id in self._nodes}

    def object(self, id: int | None) -> Node | None:
        return None if id is None else self._nodes.get(id) or self.objects([id]).get(id)

    def lines(self, path: str) -> Sequence[str] | None:
        if path not in self._lines:
            self._lines[path] = self.fetch_lines(path)
        return self._lines[path]

    def line(self, path: str, line: int) -> str:
        lines = self.lines(path) or ()
        return lines[line - 1] if 0 < line <= len(lines) else ""

    def source(self, path: str, line: int, column: int = 1) -> str:
        """A line as an answer quotes it."""
        text = self.line(path, line).rstrip()
        start = len(text) - len(text.lstrip())
        if len(text) - start <= MAX_SOURCE_CHARS:
            return text[start:]
        left = max(start, min(column - MAX_SOURCE_CHARS // 3, len(text) - MAX_SOURCE_CHARS))
        right = left + MAX_SOURCE_CHARS
        opening = "…" if left > start else ""
        closing = "…" if right < len(text) else ""
        return opening + text[left:right] + closing

    def named_enclosers(self, ids: Iterable[int]) -> dict[int, Node]:
        """Maps each id to its object or, if that is anonymous, to the nearest named one around it."""
        found = self.objects(ids)
        nameless = {id: node.parent for id, node in found.items() if node.is_anonymous and node.parent is not None}
        if nameless:
            around = self.named_enclosers(set(nameless.values()))
            found.update((id, around[parent]) for id, parent in nameless.items() if parent in around)
        return found

    def contents(self, place: Node) -> list[Node]:
        """Returns all that a file, a folder or a symbol holds, at any depth, and itself if it is stored."""
        if place.is_place:
            return self.objects_in([file.path for file in self.files_of(place)])
        found, level = [place], [place]
        while level := self.children([node.id for node in level]):
            found += level
        return found

    def files_of(self, place: Node) -> list[Node]:
        return self.files(place.path) if place.kind == "dir" else [place]


def is_storable(value: object) -> bool:
    """An argument that was not UTF-8 holds surrogates, which every store refuses and so no row has."""
    return not isinstance(value, str) or value.isascii() or not any("\ud800" <= char <= "\udfff" for char in value)
