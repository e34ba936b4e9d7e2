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
_DIRECTIVE = re.compile(r"^\s*(>>>|\.\.\.) |//(go:|export )|# type:|@(type|typedef|extends|dataProvider|depends)\b")

# What stands before a string on its line.
_OUTPUT = re.compile(r"\b([pP]rint\w*!?|WriteLine|puts|echo|\w*Error|\w*Exception|(console|log\w*)\.\w+)[( ]\s*$")
_VALUE = re.compile(r"(\breturn|=>|[=!]=|\btoBe\()\s*$")
_EVALUATES = re.compile(r"\b(eval|exec|timeit|Function|setTimeout|python\w*|executable|Template\w*|\w+_string)\b")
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
    is_rustdoc = word.file.family == "rust" and before.lstrip().startswith(("///", "//!"))
    if _DIRECTIVE.search(before) or (is_rustdoc and word.file.text.count("```", 0, word.offset) % 2):
        return "a comment or an example that a tool runs"
    return None


def _in_string(subject: Subject, word: Word, looks_up: bool) -> str | None:
    text, (_, start, end), name = word.file.text, word.token, re.escape(subject.name)
    content = re.sub(r"""^[A-Za-z@$]{0,2}#*["'`]+|^:["']?|["'`]+#*$""", "", text[start:end])
    before, after = word.file.line_around(start)
    if content == subject.name:
        is_data = subject.is_local or _OUTPUT.search(before) or (_VALUE.search(before) and not looks_up)
        is_compared_to_names = re.search(r"__(qual)?name__|\.name\b", before + after)
        return None if is_data and not is_compared_to_names else "a string that is its name"
    if re.fullmatch(r"[\w.:#@/\\$-]+", content) and re.search(rf"[.:#@\\]{name}(?![\w-])|^{name}(\.|::|[#@])", content):
        return None if _FILE_NAME.search(content) or subject.is_local else "a dotted name in a string"

    near = text[max(start, word.offset - MAX_CONTEXT) : min(end, word.offset + len(subject.name) + MAX_CONTEXT)]
    is_template = re.search(rf"\{{[{{%][^}}]*\b{name}\b|\{{(\w*\.)+{name}\b|\bimport [\w, ]*\b{name}\b", near)
    is_captured = word.file.family == "rust" and not subject.is_member and re.search(rf"\{{{name}[:}}]", near)
    is_use = re.search(rf"\b{name}\(|\w\.{name}\b", near)
    if is_template or is_captured or _EVALUATES.search(before):
        return "code or a template in a string"
    if _OUTPUT.search(before):
        return None
    if is_use and not _SENTENCE.search(content):
        return "code or a template in a string"
    is_distinct = is_use or re.search(r"_|.[A-Z]", subject.name) or subject.first.symbol_kind in CLASS_KINDS
    is_title = re.search(r"\b(describe|it|test|context)(\.\w+)?[( ]$", before)
    is_expected = is_distinct and is_test_path(word.file.path) and not is_title
    return "a test may expect its name in a message" if is_expected else None


def built_names(db: sqlite3.Connection, subject: Subject, files: Files) -> Iterator[Doubt]:
    """Strings that are a pattern which the name fits, or an end of it that something is joined to."""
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
    """Code whose sites the graph lacks, and settings and templates that seem to point at the name."""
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
    """Words that a language takes to be the name, though they are not spelled as it is."""
    first, name = subject.first, re.escape(subject.name)
    candidates = files.of_family(first.family)
    if first.family == "python":  # mangled
        pattern = rf"\b_[A-Z]\w*{name}\b" if name.startswith("__") else rf"\b_{name}__\w"
    elif subject.dialect.ignores_case:
        pattern = rf"(?<![\w$])(?!{name}\b)(?i:{name})(?=\(|::)"
    elif first.family == "c" and len(name) > MIN_FRAGMENT:  # pasted together by a macro
        cuts = range(MIN_FRAGMENT, len(subject.name))
        starts, ends = ("|".join(parts) for parts in zip(*((name[:cut], name[-cut:]) for cut in cuts), strict=True))
        pattern = rf"\b({starts})\s*##|##\s*({ends})\b"
    elif first.family == "jvm" and (accessor := _accessor_pattern(first.language, name)):
        pattern, candidates = accessor, [file for file in candidates if file.language != first.language]
    else:
        return
    for file in candidates:
        for found in re.finditer(pattern, file.text):
            yield Doubt(*file.place(found.start()), "another spelling of its name")


def _accessor_pattern(language: str | None, name: str) -> str | None:
    """Kotlin sees Java's accessors as properties, and Java sees Kotlin's properties as accessors."""
    if language == "kotlin":
        return rf"\b[gs]et{name[0].upper()}{name[1:]}\("
    bean = re.fullmatch("[gs]et([A-Z])(.*)", name)
    return rf"\.{bean[1].lower()}{bean[2]}\b(?!\()" if bean else None
