"""Text that may name a symbol: strings, parts of names that are built at run time, and files that were not read."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator, Sequence

from callsite.facts.files import HOLE
from callsite.graph.nodes import CLASS_KINDS
from callsite.languages.catalogue import is_test_path
from callsite.languages.tokens import Role
from callsite.refactor.subject import Subject
from callsite.refactor.words import Doubt, Files, Word

MIN_FRAGMENT = 2
"""A built name with fewer fixed characters than this would fit nearly any name."""
MAX_CONTEXT = 80

_PROSE_SUFFIXES = "md|mdx|markdown|rst|txt|adoc|pot?|svg|css|scss|lock|map|csv|log|diff|patch"
PROSE_FILE = re.compile(
    rf"(?i)(\.({_PROSE_SUFFIXES})|-lock\.\w+|(^|/)(LICEN|README|CHANGE|NEWS|PKG-INFO)[^/]*|ignore)$"
)
_FILE_NAME = re.compile(r"\.(py|[cm]?[jt]sx?|json|txt|html|md|go|rs|rb|h|c|ya?ml|toml)$")
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sv]|\$?\{[\w.!:]*\}")
_SENTENCE = re.compile(r"[A-Za-z]+ [a-z]+ [a-z]+")

# What stands before a string on its line.
_OUTPUT = re.compile(r"\b([pP]rint\w*!?|WriteLine|puts|echo|\w*Error|\w*Exception|(console|log\w*)\.\w+)[( ]\s*$")
_VALUE = re.compile(r"(\breturn|=>|[=!]=|\btoBe\()\s*$")
_AFFIX = re.compile(r"(?i)((starts?|ends?)_?with\??|(has|remove)(pre|suf)fix)\([^()]*\(?$|(pre|suf)fix\w*\s*[=:][^=]*$")
# What stands after one.
_JOINS = re.compile(r"""\S*?["'`]\s*(\+|\.concat\(|\. ?\$)""")


def in_prose(subject: Subject, words: Sequence[Word], *, looks_up: bool) -> Iterator[Doubt]:
    """Judges the strings and comments that hold the name. `looks_up` is whether any value may be used as a name."""
    for word in words:
        reason = _in_comment(word) if word.role == Role.COMMENT else _in_string(subject, word, looks_up)
        if reason:
            yield word.doubt(reason)


def _in_comment(word: Word) -> str | None:
    before, _ = word.file.line_around(word.offset)
    conventions = word.file.conventions
    is_documentation = before.lstrip().startswith(conventions.example_comments)
    is_example = is_documentation and word.file.text.count("```", 0, word.offset) % 2
    if is_example or re.search(conventions.tool_comment, before):
        return "a comment or an example that a tool runs"
    return None


def _in_string(subject: Subject, word: Word, looks_up: bool) -> str | None:
    text, (_, start, end), name = word.file.text, word.token, re.escape(subject.name)
    content = re.sub(r"""^[A-Za-z@$]{0,2}#*["'`]+|^:["']?|["'`]+#*$""", "", text[start:end])
    before, after = word.file.line_around(start)
    if content == subject.name:
        return None if _is_mere_data(subject, before, after, looks_up) else "a string that is its name"
    if re.fullmatch(r"[\w.:#@/\\$-]+", content) and re.search(rf"[.:#@\\]{name}(?![\w-])|^{name}(\.|::|[#@])", content):
        return None if _FILE_NAME.search(content) or subject.is_local else "a dotted name in a string"
    return _in_longer_string(subject, word, content, before)


def _is_mere_data(subject: Subject, before: str, after: str, looks_up: bool) -> bool:
    """Whether a string that equals the name is only printed, returned or compared, and not to a symbol's name."""
    if re.search(r"__(qual)?name__|\.name\b", before + after):
        return False
    return bool(subject.is_local or _OUTPUT.search(before) or (_VALUE.search(before) and not looks_up))


def _in_longer_string(subject: Subject, word: Word, content: str, before: str) -> str | None:
    token, name = word.token, re.escape(subject.name)
    start = max(token.start, word.offset - MAX_CONTEXT)
    near = word.file.text[start : min(token.end, word.offset + len(subject.name) + MAX_CONTEXT)]
    if _is_evaluated(subject, word, near, before):
        return "code or a template in a string"
    if _OUTPUT.search(before):
        return None
    is_use = re.search(rf"\b{name}\(|\w\.{name}\b", near)
    if is_use and not _SENTENCE.search(content):
        return "code or a template in a string"
    is_distinct = is_use or re.search(r"_|.[A-Z]", subject.name) or subject.first.symbol_kind in CLASS_KINDS
    is_title = re.search(r"\b(describe|it|test|context)(\.\w+)?[( ]$", before)
    is_expected = is_distinct and is_test_path(word.file.path) and not is_title
    return "a test may expect its name in a message" if is_expected else None


def _is_evaluated(subject: Subject, word: Word, near: str, before: str) -> bool:
    """Whether the string is a template that has the name in a placeholder, or is run as code."""
    conventions, name = word.file.conventions, re.escape(subject.name)
    is_template = re.search(rf"\{{[{{%][^}}]*\b{name}\b|\{{(\w*\.)+{name}\b|\bimport [\w, ]*\b{name}\b", near)
    is_captured = conventions.strings_capture_names and not subject.is_member and re.search(rf"\{{{name}[:}}]", near)
    return bool(is_template or is_captured or re.search(rf"\b({conventions.evaluators})\b", before))


def built_names(db: sqlite3.Connection, subject: Subject, files: Files) -> Iterator[Doubt]:
    """Yields the strings that are a pattern which the name fits, or one end of it that something is joined to."""
    name = subject.name
    for path, line, column, text in db.execute(
        "SELECT path, line, column, text FROM strings WHERE text NOT LIKE '% %'"
    ):
        parts = re.split(r"[.:]", _PLACEHOLDER.sub(HOLE, text))[-1].split(HOLE)
        if len("".join(parts).strip("_")) < MIN_FRAGMENT or parts == [name] or not all(part in name for part in parts):
            continue
        file = files[path]
        if len(parts) > 1:
            fits = bool(re.fullmatch(".*".join(map(re.escape, parts)), name))
        else:
            fits = _is_affix(name, parts[0], *file.line_around(file.offset(line, column)))
        if fits and file.family == subject.first.family:
            yield Doubt(path, line, column, "a name built from this string may be its name")


def _is_affix(name: str, part: str, before: str, after: str) -> bool:
    is_said_to_be = _AFFIX.search(before) or "join(" in before
    if name.startswith(part) and (part.endswith("_") or _JOINS.match(after) or is_said_to_be):
        return True
    return name.endswith(part) and bool(part.startswith("_") or before.rstrip().endswith("+") or is_said_to_be)


def in_unread_files(subject: Subject, files: Files) -> Iterator[Doubt]:
    """Yields the code whose sites the graph lacks, and the settings and templates that seem to point at the name."""
    name = re.escape(subject.name)
    pointer = re.compile(
        rf"""(\w[.:#@]|::){name}(?![\w-])|\{{[{{%][^}}\n]*\b{name}\b|=["']{name}["'(]|\b{name}\((?!s\))"""
    )
    for file in [files[subject.first.path]] if subject.is_local else files:
        if file.language is None:
            if not PROSE_FILE.search(file.path) and subject.name in file.text and (found := pointer.search(file.text)):
                yield Doubt(*file.place(found.end() - 1), "a file that is not code may name it")
        elif (file.is_skipped or (file.unread and file.family == subject.first.family)) and file.may_hold(subject.name):
            offset = next(iter(file.offsets(subject.name)), 0)
            yield Doubt(*file.place(offset), f"the file holds the name, and was not read: {file.unread}")


def other_spellings(subject: Subject, files: Files) -> Iterator[Doubt]:
    """Yields the words that a language takes to be the name, though they are not spelled as it is."""
    for file in files.of_family(subject.first.family):
        if pattern := subject.conventions.other_spellings(subject.name, file.conventions.name):
            for found in re.finditer(pattern, file.text):
                yield Doubt(*file.place(found.start()), "another spelling of its name")
