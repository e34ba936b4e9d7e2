"""Accounts for each whole-word occurrence of some names, in every file that counts.

The graph says which words are sites and definitions. The others are sorted by the text around them, and a word of
code for which nothing speaks is unexplained. So a gap in a grammar or a lowering shows as doubt, and not as absence.
"""

from __future__ import annotations

import re

from callsite.graph.code_words import CodeFile
from callsite.graph.families import family_of_site
from callsite.graph.local_scopes import LocalScopes
from callsite.graph.nodes import USE_RELATIONS
from callsite.graph.occurrence_kinds import TELLING_KINDS, TEXT_KINDS, OccurrenceKind
from callsite.graph.text_words import Document, is_in_placeholder
from callsite.graph.word_search import Word, WordSearch
from callsite.schema.vocabulary import OpenReason

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Mapping, Sequence

    from callsite.graph.reads import Edge, Node, Reads

    Position = tuple[str, int, int]

__all__ = [
    "TELLING_KINDS",
    "TEXT_KINDS",
    "Occurrence",
    "OccurrenceKind",
    "aliases_of",
    "occurrences",
    "stands_for_member",
]


class Occurrence:
    __slots__ = ("column", "file", "kind", "line", "name", "path")

    def __init__(self, file: Node, word: Word, kind: OccurrenceKind) -> None:
        self.name = word.name
        self.file = file
        self.path = file.path
        self.line = word.line
        self.column = word.column
        self.kind = kind

    def __repr__(self) -> str:
        return f"Occurrence({self.name} at {self.path}:{self.line}:{self.column}, {self.kind})"

    @property
    def site(self) -> Position:
        return self.path, self.line, self.column


def aliases_of(node: Node) -> Sequence[str]:
    """Returns the other words that can stand for a member: its property's name in a template, or a mangled name."""
    owner = node.qualified_name.rpartition(".")[0].rpartition(".")[2]
    return node.conventions.member_aliases(owner, node.name) if owner and node.path else ()


def stands_for_member(alias: Occurrence) -> bool:
    """Whether an alias means the member here. An ordinary word does so only in a template."""
    return alias.kind == OccurrenceKind.TEMPLATE or (alias.name.startswith("_") and alias.kind == OccurrenceKind.SITE)


def occurrences(
    reads: Reads, names: Collection[str], family: str | None = None, bound: Collection[Edge] | None = None
) -> list[Occurrence]:
    """Returns the occurrences in the order of their places. A file whose text cannot be had has none.

    With a `family`, the code of any other is `FOREIGN` unless it names its own symbols or locals. A caller that has
    already read the relations with these names can pass them as `bound`.
    """
    wanted = frozenset(name for name in names if re.search(r"\w", name))
    files = sorted(reads.files_with(wanted), key=lambda file: file.path)
    foreign = {file.path for file in files if family and file.family != family}
    bound = reads.relations_named(wanted, USE_RELATIONS) if bound is None else bound
    known = _known(reads, wanted, family, foreign, bound)
    search = WordSearch(wanted)
    found: list[Occurrence] = []
    for file in files:
        text = reads.text(file.path) or ""
        words = list(search.words_in(file, text))
        for word, kind in zip(words, _all_kinds(reads, file, text, words, known), strict=True):
            is_foreign = kind == OccurrenceKind.UNEXPLAINED and file.path in foreign
            found.append(Occurrence(file, word, OccurrenceKind.FOREIGN if is_foreign else kind))
    return found


def _all_kinds(
    reads: Reads, file: Node, text: str, words: Sequence[Word], known: Mapping[Position, OccurrenceKind]
) -> Iterator[OccurrenceKind]:
    """Yields what the graph says of each word, or else what the text around it does."""
    by_graph = [known.get((file.path, word.line, word.column)) for word in words]
    if file.language is None:
        # What looks like a page's script may be filled in by a template engine first.
        by_graph = [None if kind == OccurrenceKind.FOREIGN else kind for kind in by_graph]
    by_text = _kinds_of(reads, file, text, [word for word, kind in zip(words, by_graph, strict=True) if not kind])
    scopes = LocalScopes(reads, file)
    for word, said in zip(words, by_graph, strict=True):
        kind = said or next(by_text)
        if file.family and _may_be_embedded_local(file, text, word, kind) and scopes.holds(word.name, word.line):
            kind = OccurrenceKind.LOCAL
        yield kind


def _may_be_embedded_local(file: Node, text: str, word: Word, kind: OccurrenceKind) -> bool:
    """Whether a word is a bare name in a doctest or in a page's script, where the locals are known."""
    is_embedded = kind == OccurrenceKind.EXAMPLE or (kind == OccurrenceKind.TEMPLATE and file.language is None)
    is_bare = text[word.start - 1 : word.start] not in (".", '"', "'")
    return is_embedded and is_bare and not is_in_placeholder(text, word.start, word.end)


def _known(
    reads: Reads, names: Collection[str], family: str | None, foreign: Collection[str], bound: Collection[Edge]
) -> dict[Position, OccurrenceKind]:
    """Returns the places that the graph accounts for."""
    known = {(node.path, node.line, node.column): OccurrenceKind.DEFINITION for node in reads.objects_named(names)}
    targets = reads.objects({edge.target for edge in bound if edge.path in foreign})
    for edge in (*reads.open_named(names), *bound):
        is_foreign = edge.path in foreign and (edge.target not in targets or targets[edge.target].is_outside)
        if edge.reason == OpenReason.TEMPLATE_VALUE:
            is_foreign = family not in (None, family_of_site(reads, edge))
        known[edge.site] = OccurrenceKind.FOREIGN if is_foreign else OccurrenceKind.SITE
    # A token may start with a mark that is no part of the name, such as a quote or a sigil.
    return {(path, line, column + 1): kind for (path, line, column), kind in known.items()} | known


def _kinds_of(reads: Reads, file: Node, text: str, words: Sequence[Word]) -> Iterator[OccurrenceKind]:
    if file.is_parsed and file.conventions.is_encoded(file.path):
        return _kinds_in_encoded(reads, file, text, words)
    if file.is_parsed:
        return CodeFile(reads, file, text).kinds_of(words)
    if file.language:
        return (OccurrenceKind.FOREIGN for _ in words)
    document = Document(file.path, text)
    return (document.kind_of(word.start, word.end) for word in words)


def _kinds_in_encoded(reads: Reads, file: Node, text: str, words: Sequence[Word]) -> Iterator[OccurrenceKind]:
    """A notebook's code is sorted as it was typed. Its prose and its outputs are only a document."""
    code = file.conventions.decoded(text)
    offsets = [code.code_offset(word.start) for word in words]
    typed = [
        Word(word.name, at, word.line, word.column) for word, at in zip(words, offsets, strict=True) if at is not None
    ]
    kinds = CodeFile(reads, file, code.text).kinds_of(typed)
    return (OccurrenceKind.DOCUMENT if at is None else next(kinds) for at in offsets)
