"""Takes the macros out of declarations, where no grammar can read them: `API int CALL open(Path p) NOTHROW;`.

A declaration has one type and one name, so the other words in it must be macros, whichever header defines them.
Function bodies are left alone.
"""

from __future__ import annotations

import re
from itertools import takewhile

from callsite.languages.c.outline import PRIMITIVES, TAGS, TYPE_OPERATORS, Part, closing, read_parts
from callsite.languages.c.preprocessor import Removed, Source

_OPENERS = TAGS | frozenset(
    b"template namespace using typedef static extern virtual explicit friend static_assert".split()
)
_ACCESS = frozenset(b"public private protected".split())
_HEAD_ENDS = frozenset({b"=", b":", b",", b"->", b"[", b"{", b"requires", b"try"})
_INDIRECTIONS = frozenset({b"*", b"&", b"^"})
_NO_TYPE = re.compile(rb"API|EXPORT|IMPORT|CALL|EXTERN|INLINE|DECL|ATTR|CONST|STATIC|PUBLIC|FUNC|NO|FAR|BEGIN|END|^__")
_BARE_NAMES = re.compile(rb"\(\s*\w+(\s*,\s*\w+)*\s*\)")
_POINTER_TO_ARRAY = re.compile(rb"\([\w\s:]*[*&^]\s*\w*\)\s*\[")
_WORD_THEN_MACRO = re.compile(rb"\w[ \t]+[A-Z_]{2}")
_THREE_WORDS = re.compile(rb"\w[\s*&]+\w+[\s*&]+\w|[A-Z_]{2}\s+[\w*]|\)\s*\w")


class Decorations:
    """Finds the macros in a file's declarations. `remove` blanks them in the source and lists them."""

    def __init__(self, source: Source) -> None:
        self._source, self._bare = source, source.bare
        self._classes: list[bytes | None] = []
        """For each open scope, its name if it is a class."""
        self._resume_at = 0
        self.removed: list[Removed] = []
        """The macros that were taken out, with their arguments."""
        self.headers: dict[int, Removed] = {}
        """The macros that stand for a function's header, as in `TEST(a, b) {`, by the offset of that brace."""
        self.bodies: list[tuple[int, int]] = []
        """The spans of the functions' bodies and of the initializers in braces."""

    def remove(self) -> Decorations:
        bare, position = self._bare, 0
        parts: list[Part] = []
        while position < len(bare):
            more, stop = read_parts(bare, max(position, self._resume_at), len(bare), b";{}:")
            parts, position = parts + more, stop.end
            if stop.text == b":" and not self._is_label(parts, stop):
                parts.append(stop)
            elif stop.text == b"{" and not self._opens_scope(parts, stop):
                position = closing(bare, b"{", position, len(bare))
                self.bodies.append((stop.start, position))
                if any(part.text == b"enum" for part in parts):
                    self._enumerators(stop.end, position - 1)
                if _is_initializer(parts):
                    parts.append(stop._replace(end=position))
                    continue
                self._declaration(parts, stop)
                parts = []
            elif stop.text in (b"}", b""):
                self._remove_all(parts if all(part.is_name or part.text == b"(" for part in parts) else [])
                is_class = bool(self._classes) and self._classes.pop() is not None
                parts = [Part(b"int", stop.start, stop.end)] if is_class else []  # its declarators follow
            else:
                self._declaration(parts if stop.text == b";" else [], stop)
                parts = []
        return self

    def _remove_all(self, parts: list[Part]) -> None:
        for at, part in enumerate(parts):
            if part.is_name:
                end = parts[at + 1].end if _has_arguments(parts, at) else part.end
                self.removed.append(Removed(part.start, bytes(self._bare[part.start : end]), is_macro=True))
                self._source.blank(part.start, end)

    def _is_label(self, parts: list[Part], colon: Part) -> bool:
        """Whether the colon ends a label: `public:`, or Qt's `public slots:` and `signals:`. Its macros are removed."""
        words = [part.text for part in parts]
        if _ACCESS.intersection(words[-2:]) and not TAGS.intersection(words):
            self._remove_all([part for part in parts if part.text not in _ACCESS])
            return True
        if words[-1:] in ([b"signals"], [b"Q_SIGNALS"]):
            self._remove_all(parts)
            self._source.blank(colon.start, colon.end)
            return True
        return False

    def _without_lead(self, parts: list[Part]) -> list[Part]:
        """The parts from a keyword such as `static` or `class` on. Only macros and templates' headers can precede
        one."""
        for at, part in enumerate(parts):
            if part.text in _OPENERS:
                self._remove_all(parts[:at])
                return self._without_lead(parts[at + 1 :]) if part.text == b"template" else parts[at:]
            if not (part.is_name or part.text == b"(") or (
                _BARE_NAMES.match(self._bare, part.start) and self._is_old_style(parts, at)
            ):
                break
        return parts

    def _is_old_style(self, parts: list[Part], group: int) -> bool:
        """Whether the types of the parameters follow their names, as in `f(a, b) int a;`."""
        names = re.findall(rb"\w+", self._bare[parts[group].start : parts[group].end])
        later = [part.text for part in parts[group + 1 :]]
        is_function = group > 1 and not parts[group - 1].is_macro_like and len(later) > 1
        return is_function and any(name in later[1:] for name in names)

    def _opens_scope(self, parts: list[Part], brace: Part) -> bool:
        """Whether a brace after these parts opens a namespace, an `extern "C"` block or a class."""
        words = [part.text for part in parts]
        is_linkage = words[-2:-1] == [b"extern"] and words[-1][:1] == b'"'
        if is_linkage or b"namespace" in words:
            at = words.index(b"namespace") if b"namespace" in words else len(words) - 2
            named = [] if is_linkage else parts[at + 1 :]
            name = _class_name(named)
            is_nested = any(part.text.endswith(b"inline") for part in named)
            self._remove_all(parts[:at] + [part for own, part in enumerate(named) if own != name and not is_nested])
            self._classes.append(None)
            return True
        tag = next((at for at, word in enumerate(words) if word in TAGS), None)
        if tag is None or b"=" in words:
            return False
        return self._opens_class(parts, words, tag, brace)

    def _opens_class(self, parts: list[Part], words: list[bytes], tag: int, brace: Part) -> bool:
        """Whether the keyword at `tag` starts a class. The head of an enum loses its macros too, but opens no scope."""
        if words[tag : tag + 2] in ([b"enum", b"class"], [b"enum", b"struct"]):
            tag += 1
        end = words.index(b":", tag) if b":" in words[tag:] else len(parts)
        head = parts[tag + 1 : end]
        name = _class_name(head)
        others = [part for at, part in enumerate(head) if at != name]
        if not all(part.is_macro_like or part.text in (b"(", b"final", b"alignas") for part in others):
            # Two plain names are a macro and a class, unless they are a type and its variable: `struct stat s{};`.
            head = [part for part in head if part.text != b"final"]
            if not all(part.is_name for part in head) or not (end < len(parts) or self._has_members(brace)):
                return False
            name, others = len(head) - 1, head[:-1]
        if name is not None and head[-1].text == b"(":  # a function that returns one
            return False
        self._remove_all(parts[:tag] + others)
        if b"enum" in words:
            return False
        self._classes.append(b"" if name is None else head[name].text.rpartition(b"::")[2])
        return True

    def _has_members(self, brace: Part) -> bool:
        return self._bare.find(b";", brace.end, closing(self._bare, b"{", brace.end, len(self._bare))) >= 0

    def _enumerators(self, position: int, end: int) -> None:
        """Take out the macros that follow an enumerator's name, such as a deprecation."""
        if not _WORD_THEN_MACRO.search(self._bare, position, end):
            return
        while position < end:
            parts, stop = read_parts(self._bare, position, end, b",")
            head = list(takewhile(lambda part: part.text != b"=", parts))
            if (
                head
                and not _has_arguments(head, 0)
                and all(each.is_macro_like or each.text == b"(" for each in head[1:])
            ):
                self._remove_all(head[1:])
            position = stop.end

    def _declaration(self, parts: list[Part], stop: Part) -> None:
        parts = self._without_lead(parts)
        if not parts or parts[0].text in (b"using", b"static_assert", b"namespace", b"requires", b"concept"):
            return
        head = self._head(parts)
        name = self._name(head)
        if name is not None:
            self._tidy(head, name)
        elif stop.text == b"{" and len(head) > 1 and head[-1].text == b"(" and not any(self._classes):
            if head[-2].is_macro_like:
                self._remove_all(head)
                self.headers[stop.start] = self.removed.pop()
        elif stop.text == b";" and len(head) == len(parts) and all(each.is_name or each.text == b"(" for each in head):
            self._remove_all(head)
            self._source.blank(stop.start, stop.end)

    def _head(self, parts: list[Part]) -> list[Part]:
        """The parts before any initializer, with `struct x` and `decltype(x)` each as one primitive type."""
        head: list[Part] = []
        for part in parts:
            last = head[-1].text if head else b""
            if part.text in _HEAD_ENDS and not (part.text == b"{" and b"enum" in (each.text for each in parts)):
                break
            if (last in TAGS and part.text not in TAGS) or last in TYPE_OPERATORS or part.text == b"{":
                head[-1] = Part(b"int", head[-1].start, part.end)
            elif self._bare.startswith(b"((", part.start) and _wraps_parameters(head):  # `open OF((int flags))`
                self._remove_all([head.pop()])
                self._source.blank(part.start, part.start + 1)
                self._source.blank(part.end - 1, part.end)
                head.append(Part(b"(", part.start + 1, part.end - 1))
            else:
                head.append(part)
        return head

    def _is_special(self, part: Part) -> bool:
        """Whether it names a function that has no type before it: a constructor, a destructor or a conversion."""
        *owners, name = part.text.split(b"::")
        if name == b"operator":
            return re.match(rb".*operator\s+(?!new|delete)\w", self._bare[part.start : part.end]) is not None
        return name.startswith(b"~") or [name] in (owners[-1:], self._classes[-1:])

    def _name(self, head: list[Part]) -> int | None:
        """The position of the declared name, or of the brackets around it. None if there is only a macro."""
        words = [at for at, part in enumerate(head) if part.is_name or part.text in PRIMITIVES]
        if not words:
            return None
        called = [at for at in words if _has_arguments(head, at)]
        if (bracketed := self._bracketed_name(head, called)) is not None:
            return bracketed
        # The first word is the type, but for a constructor and its like.
        names = [
            at for at in words if head[at].is_name and (at > words[0] or (at in called and self._is_special(head[at])))
        ]
        if names:
            return self._likeliest_name(head, names, words, called)
        return len(head) if head[-1].text in _INDIRECTIONS else None

    def _bracketed_name(self, head: list[Part], called: list[int]) -> int | None:
        """The position of the brackets around the name in `int (*f)(int)`, `int *(*f)(int)` or `int (*a)[3]`."""
        for at in called:
            group = head[at + 1]
            if _has_arguments(head, at + 1) or _POINTER_TO_ARRAY.match(self._bare, group.start, group.start + 80):
                return at + 2 if _has_arguments(head, at + 2) else at + 1
        for at, part in enumerate(head[:-2]):
            if part.text in _INDIRECTIONS and _has_arguments(head, at) and _has_arguments(head, at + 1):
                return at + 1
        return None

    def _likeliest_name(self, head: list[Part], names: list[int], words: list[int], called: list[int]) -> int | None:
        """Choose the declared one of `names`, preferring one that does not look like a macro.

        Each list holds positions in `head`: `words` of the names and primitive types, and `called` of those among them
        that brackets follow.
        """
        plain = [at for at in names if not head[at].is_macro_like or self._is_special(head[at])]
        for at in plain:
            if at in called:
                return at
        if plain and any(not head[at].is_macro_like for at in words if at < plain[-1]):
            return plain[-1]
        function = next((at for at in names if at in called), None)
        if function is None or (plain and plain[-1] >= function):
            return names[-1]
        return function if self._has_result_type(head, function, words, called) else None

    def _has_result_type(self, head: list[Part], function: int, words: list[int], called: list[int]) -> bool:
        """Whether a type precedes the name. A macro with arguments counts as one only on the same line."""
        if any(at < function and at not in called for at in words):
            return True
        return self._bare.find(b"\n", head[0].start, head[function].start) < 0

    def _tidy(self, head: list[Part], name: int) -> None:
        before = head[:name]
        is_typed = any(part.text in PRIMITIVES for part in before)
        if not (is_typed or (name < len(head) and self._is_special(head[name]))):
            before = self._without_type(before)
        self._remove_all(before)
        if not _has_arguments(head, name):
            self._remove_all(head[name + 1 :])
            return
        self._parameters(head[name + 1])
        if _BARE_NAMES.match(self._bare, head[name + 1].start) and self._is_old_style(head, name + 1):
            self._start_body_after(head[name + 1])
        else:
            self._remove_all(head[name + 2 :])

    def _start_body_after(self, names: Part) -> None:
        """Make the parameters of an old-style definition locals of its body, since the grammar reads few of them."""
        brace, position = self._bare.find(b"{", names.end), names.end
        if brace < 0 or not self._bare[position : position + 1].isspace():
            return
        while position < brace:
            parts, stop = read_parts(self._bare, position, brace, b";")
            self._variable(parts)
            position = stop.end
        self._source.blank(names.start + 1, names.end - 1)
        self._source.blank(brace, brace + 1)
        self._source.code[names.end] = ord("{")
        self._resume_at = closing(self._bare, b"{", brace + 1, len(self._bare))

    def _without_type(self, parts: list[Part]) -> list[Part]:
        end = next((at for at, part in enumerate(parts) if part.text in _INDIRECTIONS), len(parts))

        def likelihood(at: int) -> tuple[bool, bool, bool, int]:
            part = parts[at]
            return not _has_arguments(parts, at), not part.is_macro_like, not _NO_TYPE.search(part.text), at

        at = max((at for at in range(end) if parts[at].is_name), key=likelihood, default=None)
        if at is None:
            return parts
        if not _has_arguments(parts, at):
            return parts[:at] + parts[at + 1 :]
        group = parts[at + 1]
        if b"," in self._bare[group.start : group.end]:
            self._source.blank(group.start, group.end)
        else:  # `EXPORT(char *) name()`
            self._remove_all([parts[at]])
            self._source.blank(group.start, group.start + 1)
            self._source.blank(group.end - 1, group.end)
        return parts[:at] + parts[at + 2 :]

    def _parameters(self, group: Part) -> None:
        position = group.start + 1
        while position < group.end - 1 and _THREE_WORDS.search(self._bare, position, group.end):
            parts, stop = read_parts(self._bare, position, group.end - 1, b",")
            self._variable(parts)
            position = stop.end

    def _variable(self, parts: list[Part]) -> None:
        head = self._head(parts)
        is_plain = all(part.is_word or part.text in _INDIRECTIONS or part.text == b"(" for part in head)
        if is_plain and (name := self._name(head)) is not None:
            self._tidy(head, name)


def _has_arguments(parts: list[Part], at: int) -> bool:
    return at + 1 < len(parts) and parts[at + 1].text == b"("


def _class_name(head: list[Part]) -> int | None:
    """The position of a class's name: the first name that does not look like a macro, or else the last."""
    names = [at for at, part in enumerate(head) if part.is_name and not _has_arguments(head, at)]
    return next((at for at in names if not head[at].is_macro_like), names[-1] if names else None)


def _wraps_parameters(head: list[Part]) -> bool:
    """Whether the last part is a macro between a function's name and its parameters."""
    if len(head) < 3 or not head[-1].is_macro_like or b"ttribute" in head[-1].text.lower():
        return False
    return head[-2].is_name or (
        head[-2].text == b"(" and not (head[-3].is_name and len(head) > 3 and head[-4].text != b"typedef")
    )


def _is_initializer(parts: list[Part]) -> bool:
    """Whether a brace after these parts is inside their declaration, and does not start a function's body."""
    words = [part.text for part in parts]
    if b"(" not in words:
        return bool(words)
    return b"=" in words or (b":" in words[words.index(b"(") :] and parts[-1].is_name) or words[-1] == b"enum"
