"""Rewrites valid code that the grammar cannot read, or would misread, into code of the same length that it can.

Names are read from the file itself, so a rewritten token keeps its text. What is taken out is listed, and its names
become sites.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from callsite.languages.c.outline import MACRO_LIKE, PRIMITIVES, TYPEOF, closing, read_parts
from callsite.languages.c.preprocessor import Removed, Source
from callsite.languages.syntax import Grammar

_MACRO = rb"\b(?:%b)\b" % MACRO_LIKE.pattern
_MAX_ARGUMENTS = 2000
"""How many bytes are searched for the end of a macro's arguments."""

_MODULE_LINE = re.compile(rb'^(?:export\s+)?(?:module|import)\b *+(?:[\w.: ]*+|<[^>\n]*>|"[^"\n]*") *;', re.M)
_EXPORT = re.compile(rb"^[ \t]*(export)\s+(?=(\{)|[\w\[])", re.M)
_EMIT = re.compile(rb"\b(?:emit|Q_EMIT)(?=[ \t]+[A-Za-z_]\w*\s*(?:\(|->|\.|::))")
_FOREACH = re.compile(rb"(?:[;{}):]|\belse)\s*+(?<!::)\b(foreach|Q_FOREACH|BOOST_FOREACH)\s*\(")
_CONNECTED = re.compile(rb"\b(?:SIGNAL|SLOT)\s*\(\s*(\w+\s*\([^()]*\))\s*\)")
_EXPLICIT_OBJECT = re.compile(rb"\(\s*(this)\s+(?!and\b|or\b)[A-Za-z_]")
_POINTER_LIKE_A_CALL = re.compile(
    rb"(?:\A|[;{}])\s*+(?P<result>[\w:]++)\s*+(?P<opening>\()\*\w+(?P<closing>\))\s*+"
    rb"(?P<taken>\((?:[\w:]++(?:, ?)?)*+\))\s*+(?=(?P<assigned>=[^=])|;)"
)
"""The declaration `Result (*name)(Taken) = value`, which is then read as that of a plain pointer."""
_DECLARATOR = re.compile(rb"[ \t]*[*A-Za-z_]")
_WORD = re.compile(rb"\w+")

# Each group of a pattern is overwritten with its replacement, and padded with spaces.
_REWRITES: list[tuple[bytes, bytes]] = [
    (rb"=\s*(\{\s*\})\s*[,)]", b"0"),  # a default of empty braces
    (rb"[\w>]\s*\*+\s*?( )=\s*\w+\s*[,)>]", b"_"),  # an unnamed pointer with a default
    (rb"[\w)\]]\s*(->\*|\.\*)", b"%"),  # a pointer to a member
    (rb"\bnew\s+(const)\b", b""),
    (rb"\bnew\s+(?:const\s+)?[\w:]+\s*(\*+)\s*\[", b""),
    (rb"\bif\s+((?:!\s*|not\s+)?consteval)\b", b"(1)"),
    (rb"\]\s*((?:(?:static|mutable|constexpr|consteval|noexcept)\b\s*)+)(?:\{|->)", b""),  # a lambda with no `()`
    (rb"\]\s*(\[\[[\w:, ]*\]\])\s*\(", b""),
    (rb"::\s*(inline)\s", b""),
    (rb"[;{}]\s*((?!default\b|public\b|private\b|protected\b)\w+\s*:)\s*\}", b""),  # a label that ends a block
    (rb"\b((?:extern\s+)?template)\s+(?:class|struct)\b", b""),  # an explicit instantiation
    (rb"[\w\s]:\s*\d+\s*(=)[^=;?]+;", b"+"),  # a bit-field's default
    (rb"[(,]\s*(throw)\s+[\w\"]", b""),
    (rb"\b(?:case\s+[\w' ]+?|\[\s*\w+)\s(\.\.\.)\s", b"-"),  # a range of cases or of indexes
    (rb"\benum\b(?:\s+\w+)?\s*(:\s*\w+(?: \w+)+)\s*\{", b""),
    (rb"\bgoto\s*(\*)(?=\s*\w+\s*;)", b""),
    (rb"\b((?:(?:un)?signed\s+)?_BitInt\s*\(\s*\w+\s*\))", b"int"),
    (rb"\(\s*(static|constexpr|register)\s+[\w \[\]*]+\)\s*\{", b""),  # a compound literal's storage
]
_C_REWRITES = [
    (rb"\b(auto)\s+\w+\s*=", b"_"),
    (rb"\b(_Atomic\s*\()[\w *]+(\))", b""),
    (rb"[;{}]\s*((?!default\b)\w+\s*:)\s*(?:const|static|struct|int|char|long|unsigned|bool|size_t)\b", b""),
]
_NAMED_OPERATOR = re.compile(rb"(?:\.|->)\s*operator(\s*(?:\(\)|\[\]|[-+*/%^&|~!=<>]+))(?=\s*\(|<)")
_PRIMITIVE_IN_BRACES = re.compile(rb"[(,=]\s*(int|short|long|char|unsigned|float|double|bool)(\{)[^{};]+(\})")
_CLASS_OF_A_POINTER = re.compile(rb"\(\s*((?:\w++::)+)\s*\*\s*\w*\s*\)\s*\(")
_RESULT_OF_A_BARE_LAMBDA = re.compile(rb"\]\s*(->\s*[\w:]+)\s*\{")
_DESIGNATOR_BEFORE_BRACE = re.compile(rb"[{,]\s*(\.\w+)\s*\{")
_DECLTYPE = re.compile(rb"\bdecltype\s*\(")
_BESIDE_STRING = re.compile(rb'"\s*((?:%b|PRI\w+))(?=\s*[",);])' % _MACRO)
_AFTER_ARRAY = re.compile(rb"\]\s*(%b)(?=\s*[(;=])" % _MACRO)
_IN_TEMPLATE_HEAD = re.compile(rb"\btemplate\s*<(?:[^;{}()]{0,400}?,)?\s*(%b)(?=\s*\()" % _MACRO)
_UNNAMED_PARAMETER = b"int="
"""What a macro among a template's parameters is read as. Its arguments become the default."""
_BOUNDARY = re.compile(rb"[;{}]|\belse\b")
_NEXT = re.compile(rb"(\s*+)(\w+|\S)(\s*\()?")
_KEYWORDS = frozenset(
    b"foreach Q_FOREACH BOOST_FOREACH if for while switch catch return sizeof else do try case default requires".split()
)
_STATEMENT_STARTS = frozenset(b"if for while switch return do try const static auto int char bool void".split())
_TYPE_ARGUMENT = re.compile(rb"[(,]\s*+((?:(?:const|struct|union|enum|unsigned)\s+)*)\w+\s*+([*&]*)\s*+(?=[,)])")
_MACRO_CALL = re.compile(rb"(?:%b|\bcontainer_of|\bva_arg|\b\w+_entry)\s*\(" % _MACRO)


class Repairs:
    """Parses a file, mending it where that helps."""

    def __init__(self, source: Source, *, is_cpp: bool) -> None:
        self._source, self._is_cpp = source, is_cpp
        self.removed: list[Removed] = []

    def prevent_misreadings(self) -> None:
        """Rewrite what the grammar would take for something else without an error."""
        bare = self._source.bare
        for found in self._matches(TYPEOF, b"typeof"):  # the lowering parses its operand apart
            end = self._end_of_arguments(found.end())
            if _DECLARATOR.match(bare, end) and b"\n" not in bare[found.start() : end]:
                self._write(found.start(), end, b"_" * (end - found.start()))
        if not self._is_cpp:
            return
        if b"port" in bare or b"module" in bare:
            self._modules()
        for found in self._matches(_EMIT, b"emit", b"Q_EMIT"):
            self._remove(*found.span(), is_macro=True)
        for found in self._matches(_CONNECTED, b"SIGNAL", b"SLOT"):  # it names a method of some other argument
            self._remove(*found.span(1), is_macro=False)
        for found in self._matches(_EXPLICIT_OBJECT, b"this "):
            self._source.blank(*found.span(1))
        for found in self._matches(_POINTER_LIKE_A_CALL, b"(*"):
            is_declaration = found["assigned"] or found["result"] in PRIMITIVES
            if is_declaration and found["result"] != b"return" and PRIMITIVES.isdisjoint(_WORD.findall(found["taken"])):
                self._remove(*found.span("taken"), is_macro=True)
                self._source.blank(*found.span("opening"))
                self._source.blank(*found.span("closing"))
        for found in self._matches(_FOREACH, b"foreach", b"FOREACH"):
            end = self._end_of_arguments(found.end())
            _, comma = read_parts(bare, found.end(), end, b",")
            if comma.text and not bare.startswith(b";", end):  # else it is a function of that name
                self._write(*found.span(1), b"for")
                self._write(comma.start, comma.end, b":")

    def parse(self, grammar: Grammar, bodies: list[tuple[int, int]]) -> Node:
        """The tree of the file, or that of its mended code if this has fewer errors. `bodies` are its functions'."""
        source = self._source
        root = grammar.parse(bytes(source.code))
        if not root.has_error:
            return root
        code, bare, removed = bytes(source.code), bytes(source.bare), list(self.removed)
        self._mend(bodies)
        if source.code != code and _damage(mended := grammar.parse(bytes(source.code))) < _damage(root):
            return mended
        source.code[:], source.bare[:], self.removed = code, bare, removed
        return root

    def _mend(self, bodies: list[tuple[int, int]]) -> None:
        for pattern, replacement in _REWRITES if self._is_cpp else _REWRITES + _C_REWRITES:
            for found in self._matches(re.compile(pattern)):
                for group in range(1, len(found.groups()) + 1):
                    self._write(*found.span(group), replacement)
        for found in self._matches(_NAMED_OPERATOR):
            self._write(*found.span(1), b"_" * len(found[1]))
        for found in self._matches(_PRIMITIVE_IN_BRACES):
            self._source.blank(*found.span(1))
            self._write(*found.span(2), b"(")
            self._write(*found.span(3), b")")
        for unreadable in (_CLASS_OF_A_POINTER, _RESULT_OF_A_BARE_LAMBDA, _DESIGNATOR_BEFORE_BRACE):
            for found in self._matches(unreadable):
                self._remove(*found.span(1), is_macro=True)  # a name after a dot or an arrow stays open all the same
        for found in self._matches(_DECLTYPE):
            self._join_operands(found.end())
        for found in (*self._matches(_BESIDE_STRING), *self._matches(_AFTER_ARRAY)):
            self._remove_macro(*found.span(1))
        for found in self._matches(_IN_TEMPLATE_HEAD):
            if len(found[1]) >= len(_UNNAMED_PARAMETER):
                self._remove(*found.span(1), is_macro=True)
                self._write(*found.span(1), _UNNAMED_PARAMETER)
        for start, end in bodies:
            self._statements(start, end)
            self._types_as_arguments(start, end)

    def _matches(self, pattern: re.Pattern[bytes], *words: bytes) -> list[re.Match[bytes]]:
        """The matches in the bare code, which is searched only if it has one of the `words`."""
        bare = self._source.bare
        return list(pattern.finditer(bytes(bare))) if not words or any(word in bare for word in words) else []

    def _write(self, start: int, end: int, replacement: bytes) -> None:
        self._source.rewrite(start, end, replacement)

    def _remove(self, start: int, end: int, *, is_macro: bool) -> None:
        self.removed.append(Removed(start, bytes(self._source.bare[start:end]), is_macro))
        self._source.blank(start, end)

    def _remove_macro(self, start: int, name_end: int) -> None:
        """Its arguments may name locals, which are out of scope when they are read, so they stay open."""
        following = _NEXT.match(self._source.bare, name_end)
        if following and following[2] == b"(":
            self._remove(following.start(2), self._end_of_arguments(following.end(2)), is_macro=False)
        self._remove(start, name_end, is_macro=True)

    def _end_of_arguments(self, start: int) -> int:
        bare = self._source.bare
        return closing(bare, b"(", start, min(len(bare), start + _MAX_ARGUMENTS))

    def _modules(self) -> None:
        """What a module exports is found as the linker's names are, so its lines are left out."""
        source = self._source
        for found in self._matches(_MODULE_LINE):
            source.blank(*found.span())
        for found in self._matches(_EXPORT):
            source.blank(*found.span(1))
            if found[2]:
                end = closing(source.bare, b"{", found.end(2), len(source.bare))
                source.blank(*found.span(2))
                source.blank(end - 1, end)

    def _join_operands(self, start: int) -> None:
        """Write the commas of `decltype(a, b)` as another operator."""
        end = self._end_of_arguments(start)
        while (comma := read_parts(self._source.bare, start, end, b",")[1]).text:
            self._write(comma.start, comma.end, b"%")
            start = comma.end

    def _statements(self, start: int, end: int) -> None:
        """Mend the statements that start with a macro: one that heads a block, or that needs no semicolon."""
        for boundary in list(_BOUNDARY.finditer(self._source.bare, start, end)):
            position = self._statement(boundary.end(), end, is_first=boundary[0] == b"{")
            while position is not None:
                position = self._statement(position, end, is_first=False)

    def _statement(self, start: int, end: int, *, is_first: bool) -> int | None:
        """Returns where the next statement starts, if this one was only a macro."""
        bare = self._source.bare
        head = _NEXT.match(bare, start, end)
        if head is None or not head[2].decode(errors="replace").isidentifier() or bytes(head[2]) in _KEYWORDS:
            return None
        name, has_arguments = bytes(head[2]), bool(head[3])
        stop = self._end_of_arguments(head.end()) if has_arguments else head.end()
        following = _NEXT.match(bare, stop, end)
        if following is None:
            return None
        word, is_macro = bytes(following[2]), MACRO_LIKE.fullmatch(name) is not None or name == b"forever"
        ends_block = word == b"}" and is_macro and not is_first  # else it may be all of an initializer
        if has_arguments and word == b"{" and len(name) > 1:
            self._head_block(*head.span(2), head.end(), stop)
        elif has_arguments and following[1] and (ends_block or _starts_statement(following)):
            self._write(following.start(2) - 1, following.start(2), b";")
            return stop
        elif is_macro and not has_arguments:
            is_block = word == b"{" and b";" in bare[stop : closing(bare, b"{", following.end(2), end)]
            if is_block or ends_block or word in _STATEMENT_STARTS:
                self._remove(*head.span(2), is_macro=True)
        return None

    def _head_block(self, name_start: int, name_end: int, arguments: int, stop: int) -> None:
        """Read `each(item, list) { ... }` as an `if`. The call of the macro is recovered from the bare code."""
        if self._source.bare[arguments : stop - 1].strip():
            self._write(name_start, name_end, b"if")
        else:
            self._remove_macro(name_start, name_end)

    def _types_as_arguments(self, start: int, end: int) -> None:
        """Write the types that a macro is given, as in `container_of(p, struct item, link)`, as plain names."""
        bare = self._source.bare
        for call in _MACRO_CALL.finditer(bare, start, end):
            for found in _TYPE_ARGUMENT.finditer(bare, call.end() - 1, self._end_of_arguments(call.end())):
                self._write(*found.span(1), b"")
                self._write(*found.span(2), b"")


def _starts_statement(following: re.Match[bytes]) -> bool:
    """Whether what follows a call starts another statement, and is not the variable of a type that a macro spells."""
    word = bytes(following[2])
    is_word = word[:1].isalpha() or word[:1] == b"_"
    return is_word and (b"\n" in following[1] or bool(following[3]) or word in _STATEMENT_STARTS)


def _errors(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            yield node
        else:
            pending += [child for child in node.children if child.has_error]


def _damage(root: Node) -> int:
    """How many lines the errors of a tree span."""
    return sum(1 + error.end_point[0] - error.start_point[0] for error in _errors(root))
