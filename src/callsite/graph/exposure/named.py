"""Text that may lead a program to a symbol: strings, templates, settings, and code that was not understood."""

from __future__ import annotations

import re
from functools import cached_property

from callsite.graph.exposure import patterns
from callsite.graph.exposure.rows import Cause, Exposure, Pin, at
from callsite.graph.families import family_in
from callsite.graph.names import module_name
from callsite.graph.occurrence_kinds import OccurrenceKind as Kind
from callsite.graph.occurrences import stands_for_member
from callsite.graph.text_words import surroundings
from callsite.languages.catalogue import is_test_path
from callsite.languages.conventions import NOTHING
from callsite.models.catalogue import models_of
from callsite.schema.vocabulary import HOLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from callsite.graph.exposure.name_readers import NameReaders
    from callsite.graph.exposure.reflected import Reflected
    from callsite.graph.exposure.rows import Place
    from callsite.graph.exposure.symbol import Symbol
    from callsite.graph.occurrences import Occurrence
    from callsite.graph.reads import Reads

MIN_TELLING_CHARS = 4
"""A built name with this many letters of its own counts even far from any lookup."""
MAX_LIST_LINES = 100

_LISTED = re.compile(r"""(["'])[a-z_][\w.]*\1\s*,|^\s*#.*|(?<=[,\[(])\s+#.*""")
"""A dotted name among the items of a list, or a comment between them."""
_SENTENCE = r"[A-Za-z]+ [a-z]+ [a-z]+"
_OPENING = r"""[A-Za-z@$]{0,2}#*["'`]"""
# What stands before a string on its line.
_OUTPUT = r"\b([pP]rint\w*!?|WriteLine|puts|echo|\w*Error|\w*Exception|(console|log\w*)\.\w+)[( ]\s*"
_VALUE = r"(\breturn|=>|[=!]=|\btoBe\()\s*"
_TESTED_AS_KEY = r"""["'`]\s*in\b"""  # what stands after the string
_TAKES_NAMES = r"attr|patch|spy|stub"
_TITLE = r"\b(describe|it|test|context)(\.\w+)?[( ]"


class Named:
    def __init__(self, reads: Reads, reflected: Reflected, name_readers: NameReaders) -> None:
        self._reads, self._reflected, self._name_readers = reads, reflected, name_readers
        self._judgements: dict[tuple[object, ...], list[tuple[Occurrence, Exposure]]] = {}
        self._namings: dict[tuple[str, str | None], list[Place]] = {}

    def exposures(self, symbol: Symbol, occurrences: Sequence[Occurrence]) -> Iterator[Exposure]:
        """`occurrences` are all those of the symbol's name and its aliases."""
        node = symbol.node
        # Many symbols may share a name, and only these things about one bear on most words.
        key = node.name, node.family, symbol.is_member, symbol.is_class, symbol.is_local and node.path, len(occurrences)
        if key not in self._judgements:
            words = [word for word in occurrences if not symbol.is_local or word.path == node.path]
            self._judgements[key] = [(word, found) for word in words if (found := self._judged(symbol, word))]
        for word, found in self._judgements[key]:
            is_bare_string = (
                word.kind == Kind.NAME_STRING and word.file.family == node.family and word.name == node.name
            )
            yield _text(word, "a string", self._pin_of_string(symbol, word)) if is_bare_string else found
        if not symbol.is_local:
            yield from self._built_names(symbol)
        if symbol.is_top_level and not symbol.is_private and symbol.conventions.exports_by_default:
            for place in self._naming_module(module_name(node.path, symbol.conventions), node.family)[:1]:
                yield Exposure(Cause.TEXT, place, f"is in a module that a string names {at(place)}", Pin.IF_UNNAMED)

    def _naming_module(self, module: str, family: str | None) -> list[Place]:
        """Returns the strings that name a module, other than those of which a model knows the effect."""
        if module not in self._dotted:
            return []
        if (module, family) not in self._namings:
            known = "|".join(model.module_settings for model in models_of(family)) or NOTHING
            self._namings[module, family] = [
                (path, line, 1)
                for path, line in self._dotted[module]
                if not re.search(rf"({known})\s*$", self._code_before(path, line, module))
            ]
        return self._namings[module, family]

    def _code_before(self, path: str, line: int, string: str) -> str:
        """Returns the end of the code that leads to a string, or to the list of strings that it is in."""
        earlier = (self._reads.line(path, each) for each in range(max(1, line - MAX_LIST_LINES), line))
        before = re.split(rf"[\"']{re.escape(string)}[\"']", self._reads.line(path, line))[0]
        lines = [_LISTED.sub("", each).strip() for each in (*earlier, before)]
        return next((each for each in reversed(lines) if each), "")

    def _around(self, word: Occurrence) -> tuple[str, str]:
        """Returns what a word's line has before it and after it."""
        line, start = self._reads.line(word.path, word.line), word.column - 1
        return surroundings(line, start, start + len(word.name))

    def _judged(self, symbol: Symbol, word: Occurrence) -> Exposure | None:
        if word.name != symbol.node.name:
            return _text(word, f'"{word.name}"', Pin.ALWAYS) if stands_for_member(word) else None
        if word.path.endswith(".mdx") and symbol.conventions.has_object_literals and symbol.is_top_level:
            before, _ = self._around(word)
            if before.startswith("import ") or before.endswith("<"):
                return _text(word, "code in a document", Pin.ALWAYS)
        if word.kind in (Kind.SITE, Kind.DEFINITION, Kind.LOCAL, Kind.KEY, Kind.INERT, Kind.COMMENT, Kind.DOCUMENT):
            return None
        before, after = self._around(word)
        is_foreign = word.file.is_parsed and word.file.family != symbol.node.family
        if is_foreign and not (symbol.conventions.is_linked_by_name and not symbol.is_member):
            return _in_other_family(symbol, word, before, after)
        if word.kind == Kind.UNEXPLAINED and not is_foreign:
            return Exposure(
                Cause.UNEXPLAINED, word.site, f"is named by code that was not read {at(word.site)}", Pin.NEVER
            )
        if word.kind == Kind.NAME_STRING:
            return _text(word, "a string", Pin.ALWAYS)
        if word.kind == Kind.SETTING:
            return _text(word, "a setting", Pin.ALWAYS if _points(symbol, before, after) else Pin.IF_UNNAMED)
        if word.kind == Kind.EXAMPLE:
            return _text(word, "an example or a comment that a tool runs", Pin.ALWAYS)
        if word.kind == Kind.TEMPLATE:
            return _text(word, "a template", Pin.ALWAYS) if _is_in_reach(symbol, word, before) else None
        if word.kind == Kind.STRING:
            return _in_longer_string(symbol, word, before, after)
        return _text(word, "code of another language", Pin.ALWAYS if _points(symbol, before, after) else Pin.IF_UNNAMED)

    def _pin_of_string(self, symbol: Symbol, word: Occurrence) -> Pin:
        """A string that equals the name is mere data if it is only printed, returned or compared with a value."""
        before, after = self._around(word)
        is_whole = re.search(rf"({_OPENING}|:)$", before) and not re.match(r"[.:#@\\]\w", after)
        if any(re.search(rf"[.>]{name}\b", before + after) for name in symbol.conventions.name_readers):
            return Pin.ALWAYS
        if symbol.conventions.looks_up_by_subscript and not symbol.is_local and re.match(_TESTED_AS_KEY, after):
            return Pin.ALWAYS
        if symbol.is_local or (is_whole and re.search(rf"{_OUTPUT}{_OPENING}$", before)):
            return Pin.NEVER
        if not is_whole or self._reflected.on_unknown_values(symbol).blind_paths or re.search(_TAKES_NAMES, before):
            return Pin.ALWAYS
        if re.search(rf"{_VALUE}{_OPENING}$", before):
            return Pin.NEVER
        if re.search(rf"\b({symbol.conventions.labelling_calls})\({_OPENING}$", before):
            return Pin.ALWAYS if self._may_be_looked_up(symbol) else Pin.NEVER
        return Pin.IF_UNNAMED if self._is_out_of_reach(symbol) else Pin.ALWAYS

    def _may_be_looked_up(self, symbol: Symbol) -> bool:
        """Whether a word that the user types may lead to a symbol: by a lookup, or by a name that is read."""
        is_looked_up = any(each.cause == Cause.REFLECTION for each in self._reflected.exposures(symbol))
        return is_looked_up or bool(self._name_readers.paths(symbol.conventions))

    def _is_out_of_reach(self, symbol: Symbol) -> bool:
        """Whether no string can lead to a function: nothing gets at its module as a value, or can read its name."""
        node, conventions = symbol.node, symbol.conventions
        is_plain_function = symbol.is_top_level and node.symbol_kind == "function" and not node.written_decorators
        if not is_plain_function or not conventions.functions_are_found_in_modules:
            return False
        is_a_value = bool(self._reads.relations_to([node.id], ["references"]))
        return not (is_a_value and self._name_readers.paths(conventions)) and not self._reflected.has_rows(symbol)

    def _built_names(self, symbol: Symbol) -> Iterator[Exposure]:
        """A string that is one part of a name counts only where a lookup is given a name that we could not follow."""
        near = self._reflected.on_unknown_values(symbol).blind_paths
        for pattern, places in self._built.items() if near else ():
            if len(symbol.name) > len(pattern.replace(HOLE, "")) and patterns.fits(pattern, symbol.name):
                is_telling = "_" in pattern and len(pattern.replace(HOLE, "").strip("_")) >= MIN_TELLING_CHARS
                for path, line in places:
                    if path in near or (is_telling and family_in(self._reads, path) == symbol.node.family):
                        reason = f'fits the built name "{patterns.shown(pattern)}" {at((path, line, 1))}'
                        yield Exposure(
                            Cause.TEXT, (path, line, 1), reason, Pin.ALWAYS if path in near else Pin.IF_UNNAMED
                        )

    @cached_property
    def _built(self) -> dict[str, list[tuple[str, int]]]:
        found: dict[str, list[tuple[str, int]]] = {}
        strings = self._reads.strings([HOLE, "%s", "{}", "_"])
        unfinished = (row for row in strings if row[2].endswith("_") or not row[2].isidentifier())
        for path, line, text in sorted(unfinished):
            pattern = text.replace("%s", HOLE).replace("{}", HOLE)
            if HOLE not in pattern and pattern.endswith("_") and not pattern.endswith("__"):
                pattern += HOLE
            if HOLE in pattern and re.fullmatch(rf"[\w{HOLE}]+", pattern) and patterns.is_specific(pattern):
                found.setdefault(pattern, []).append((path, line))
        return found

    @cached_property
    def _dotted(self) -> dict[str, list[tuple[str, int]]]:
        found: dict[str, list[tuple[str, int]]] = {}
        for path, line, text in sorted(self._reads.strings(["."])):
            if not is_test_path(path):
                found.setdefault(text, []).append((path, line))
        return found


def _text(word: Occurrence, what: str, pin: Pin) -> Exposure:
    return Exposure(Cause.TEXT, word.site, f"is named by {what} {at(word.site)}", pin)


def _is_distinct(symbol: Symbol) -> bool:
    """Whether the name is no ordinary word, which a text could have by chance."""
    return symbol.is_class or re.search(r"._.|[a-z][A-Z]", symbol.name) is not None


def _points(symbol: Symbol, before: str, after: str) -> bool:
    """Whether a word in a setting or in a script is written as a path to code, a call, or an attribute's value."""
    is_in_path = re.search(r"(\w[.:#@]|::)$", before) and not after.startswith("-")
    is_value = before.endswith(('="', "='")) and after.startswith(('"', "'", "("))
    is_call = after.startswith("(") and not after.startswith("(s)")
    is_whole = not before.endswith(("-", "/")) and not after.startswith(("-", "/", "."))
    return bool(is_in_path or is_value or is_call or "import " in before or (is_whole and _is_distinct(symbol)))


def _in_other_family(symbol: Symbol, word: Occurrence, before: str, after: str) -> Exposure | None:
    """Another language's code has its own names. Its strings may hold a command or a path that leads here."""
    if word.kind == Kind.TEMPLATE:
        return _text(word, "a template", Pin.IF_UNNAMED)
    if word.kind not in (Kind.STRING, Kind.NAME_STRING) or not _points(symbol, before, after):
        return None
    is_code = after.startswith("(") or re.search(r"\w[.:#]$|\bimport [\w, ]*$", before)
    return _text(
        word, "a string in another language", Pin.ALWAYS if is_code and _is_distinct(symbol) else Pin.IF_UNNAMED
    )


def _is_in_reach(symbol: Symbol, word: Occurrence, before: str) -> bool:
    """A bare placeholder in a string is filled from the arguments. What lists a module's names exposes them itself."""
    if not word.file.is_parsed or before.endswith(".") or "{{" in before or "{%" in before:
        return True
    return not before.endswith(("{", "%(")) or (word.file.conventions.strings_capture_names and not symbol.is_member)


def _in_longer_string(symbol: Symbol, word: Occurrence, before: str, after: str) -> Exposure | None:
    code = "code in a string"
    if re.search(rf"\b({word.file.conventions.evaluators})\b|\bimport [\w, ]*$", before):
        return _text(word, code, Pin.ALWAYS)
    content = re.split(r"""["'`]""", before)[-1] + word.name + re.split(r"""["'`]""", after)[0]
    if re.search(rf"""{_OUTPUT}{_OPENING}[^"'`]*$""", before):
        return None
    is_use = after.startswith("(") or re.search(r"\w\.$", before) is not None
    if is_use and not re.search(_SENTENCE, before.partition('"')[2] + word.name + after):
        return _text(word, code, Pin.ALWAYS)
    if re.fullmatch(r"[\w-]+([ ,|]+[\w-]+)+|\w+(__\w+)+", content) and _is_distinct(symbol) and not symbol.is_class:
        if "," in content or not re.search(r"\b(the|a|is|to|of|not|in|for)\b", content):
            return _text(word, "a list of names in a string", Pin.IF_UNNAMED)
    is_title = re.search(rf"""{_TITLE}{_OPENING}[^"'`]*$""", before)
    if (is_use or _is_distinct(symbol) or "_" in symbol.name) and is_test_path(word.path) and not is_title:
        reason = f"may be expected in a message by the test {at(word.site)}"
        return Exposure(Cause.TEXT, word.site, reason, Pin.ALWAYS, is_use=False)
    return None
