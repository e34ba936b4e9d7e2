"""What a word is in a file of code, if it is neither a site nor a definition."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import cached_property

from callsite.graph.local_scopes import LocalScopes
from callsite.graph.occurrence_kinds import OccurrenceKind as Kind
from callsite.graph.text_words import (
    MAX_CONTEXT,
    is_example,
    is_in_placeholder,
    kind_in_markup,
    kind_in_string,
    surroundings,
)
from callsite.languages import lexicons
from callsite.store.local_names import QUALIFIER_MARK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from callsite.graph.reads import Node, Reads
    from callsite.graph.word_search import Word

_IMPORTS = ("import ", "from ", "package ", "use ", "pub use ", "using ", "namespace ", "#include", "#[cfg")


class CodeFile:
    def __init__(self, reads: Reads, file: Node, text: str) -> None:
        self._locals = LocalScopes(reads, file)
        self._text = text
        self._conventions = file.conventions
        self._lexicon = lexicons.LEXICONS[file.language or ""]

    def kinds_of(self, words: Sequence[Word]) -> Iterator[Kind]:
        """Yields the kind of each word. They must be in the order of the text."""
        tokens = self._lexicon.tokens_at(self._text, [word.start for word in words])
        for word, (sort, start, end) in zip(words, tokens, strict=True):
            if sort == lexicons.CODE:
                yield self._in_code(word)
            elif sort == lexicons.COMMENT or (sort == lexicons.STRING and self._is_docstring(start, end)):
                yield self._in_comment(word)
            elif sort == lexicons.STRING:
                yield self._in_string(word, start, end)
            else:
                kind = kind_in_markup(self._text, word.start, word.end)
                yield Kind.LOCAL if kind == Kind.TEMPLATE and self._is_local(word) else kind

    def _in_code(self, word: Word) -> Kind:
        before, after = self._before(word.start), self._text[word.end : word.end + MAX_CONTEXT]
        if self._is_in_module_path(word):
            return Kind.INERT
        if _is_member(before):
            return Kind.UNEXPLAINED
        if self._locals.holds(word.name, word.line) or before.endswith(" as "):
            return Kind.LOCAL
        if after.startswith((".", "::")) and self._locals.holds(word.name + QUALIFIER_MARK, word.line):
            return Kind.INERT
        if _is_syntax(word.name, before, after) or self._is_keyword(word.name, after):
            return Kind.INERT
        return Kind.KEY if _is_key(before, after) else Kind.UNEXPLAINED

    def _is_keyword(self, name: str, after: str) -> bool:
        is_soft = (f"{name}(" if after.startswith("(") else name) in self._lexicon.soft_keywords
        return is_soft or name in self._conventions.keywords.split()

    def _before(self, offset: int) -> str:
        return self._text[max(0, offset - MAX_CONTEXT) : offset]

    def _is_local(self, word: Word) -> bool:
        return not _is_member(self._before(word.start)) and self._locals.holds(word.name, word.line)

    def _is_in_module_path(self, word: Word) -> bool:
        before, after = surroundings(self._text, word.start, word.end)
        before = before.lstrip()
        if not before.startswith(_IMPORTS):
            return False
        names_no_symbol = before.startswith(("package ", "namespace ", "#include", "#[cfg"))
        return names_no_symbol or after.startswith((".", "::", "\\", " import ", ' "'))

    def _is_docstring(self, start: int, end: int) -> bool:
        """Whether a string is a statement by itself."""
        if not self._text.startswith(('"""', "'''"), start):
            return False
        before, after = surroundings(self._text, start, end)
        if before.strip() not in ("", "r", "u") or after.strip():
            return False
        return not self._before(start - len(before)).rstrip().endswith(("(", ",", "=", "[", "+", "\\"))

    def _in_comment(self, word: Word) -> Kind:
        before, _ = surroundings(self._text, word.start, word.end)
        if is_example(before) or re.search(self._conventions.tool_comment, before):
            return Kind.EXAMPLE
        if before.lstrip().startswith(self._conventions.example_comments):
            return Kind.EXAMPLE if bisect_left(self._fences, word.start) % 2 else Kind.COMMENT
        return Kind.COMMENT

    @cached_property
    def _fences(self) -> list[int]:
        return [found.start() for found in re.finditer("```", self._text)]

    def _in_string(self, word: Word, start: int, end: int) -> Kind:
        if self._before(start).rstrip().endswith(("import", "from", "require(", "import(", "#include")):
            return Kind.INERT
        if self._is_interpolated(word, start) and self._is_local(word):
            return Kind.LOCAL
        is_captured = self._conventions.strings_capture_names and self._text[word.start - 1] == "{"
        is_captured = is_captured and "!(" in self._before(start)
        if is_captured and is_in_placeholder(self._text, word.start, word.end, start):
            return Kind.UNEXPLAINED
        return kind_in_string(self._text, word.start, word.end, start, end)

    def _is_interpolated(self, word: Word, string_start: int) -> bool:
        before = self._text[max(string_start, word.start - MAX_CONTEXT) : word.start]
        opened = before.rfind("{")
        is_template_tag = before.startswith("{%", opened) or before.endswith("{", 0, opened)
        return before.endswith("$") or (opened > before.rfind("}") and not is_template_tag)


def _is_member(before: str) -> bool:
    if before.endswith("->"):
        return not before.endswith(" ->")
    return before.endswith((".", "::")) and not before.endswith("..")


def _is_syntax(name: str, before: str, after: str) -> bool:
    """Whether a word is a string's prefix, a label, a macro's variable or the tag of a plain element."""
    if after.startswith(('"', "'", '#"')) or before.endswith(("goto ", "break ", "continue ", "'", "$", "@@")):
        return True
    if before.endswith("@"):
        return before[-2:-1].isalpha()
    is_tag = before.endswith(("</", " <", "\t<", "(<", "><")) and after[:1] in " \n/>"
    return is_tag and name.islower()


def _is_key(before: str, after: str) -> bool:
    """Whether a word stands where a keyword argument, a key, an attribute or a label does."""
    previous = before.rstrip()
    if after.startswith("=") and not after.startswith(("==", "=>")):
        return True
    starts_item = previous.endswith(("(", ",", "{", ";", "[", "<", "readonly")) or "\n" in before[len(previous) :]
    return starts_item and re.match(r"\??:(?!:)| = ", after) is not None
