"""Sorts each occurrence of the old name in code: edit it, leave it, or doubt it."""

from __future__ import annotations

import re
import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from callsite.edits.plan import Edit, changed
from callsite.facts.definitions import Flag
from callsite.graph.decorators import is_provider
from callsite.graph.nodes import DATA_KINDS, USE_RELATIONS, Node
from callsite.languages.tokens import Role, Token
from callsite.refactor.module_objects import files_without_its_module
from callsite.refactor.rivals import has_rivals
from callsite.refactor.subject import Subject
from callsite.refactor.words import Doubt, File, Files, Place, Word
from callsite.schema.vocabulary import OpenReason

_BARE = (Role.NAME, Role.BINDING, Role.SHORTHAND)
_OF_A_VARIABLE = (OpenReason.PARAMETER, OpenReason.UNKNOWN_VALUE)
_OF_A_KEY = (OpenReason.UNTYPED_RECEIVER, OpenReason.PARAMETER, OpenReason.MISSING_MEMBER, OpenReason.LIBRARY_INTERFACE)
_STAND_INS = re.compile(r"Mock|Namespace|patch|Proxy|\btype\(")


class Row(NamedTuple):
    """A relation at a site."""

    kind: str
    target: int
    resolution: str
    """The resolution that it had before any trace."""
    stratum: str | None
    receiver: str | None


class Evidence(NamedTuple):
    """What the graph says of one site."""

    ours: list[Row]
    """The static relations to the symbols that are renamed."""
    others: list[Node]
    """The other symbols that the name may stand for."""
    reason: str | None
    """Why the name is undecided, if it is."""
    is_traced: bool
    """Whether any relation leads to a renamed symbol, even one that only a trace saw."""


@dataclass(slots=True)
class Findings:
    edits: dict[Place, Edit] = field(default_factory=dict)
    weak: dict[Place, Doubt] = field(default_factory=dict)
    """The edits that rest on weak evidence."""
    left: list[Doubt] = field(default_factory=list)
    """What may need an edit, and gets none."""
    prose: list[Word] = field(default_factory=list)
    """The occurrences in strings and comments that are no sites."""
    excused: set[Place] = field(default_factory=set)
    """The doubted sites, which are not expected to bind as before."""


class Sorter:
    def __init__(self, db: sqlite3.Connection, subject: Subject, files: Files, new: str) -> None:
        self._subject, self._files = subject, files
        self._old, self._new = subject.name, new
        self._rows: dict[Place, list[Row]] = defaultdict(list)
        for path, line, column, *fields in db.execute(
            "SELECT path, line, column, relation_kind, out_id, coalesce(static_resolution, resolution), stratum, "
            "receiver FROM relations WHERE name = ?",
            (self._old,),
        ):
            row = Row(*fields)
            if row.kind in USE_RELATIONS:
                self._rows[path, line, column].append(row)
        query = "SELECT path, line, column, reason FROM open_sites WHERE name = ?"
        self._open = {(path, line, column): reason for path, line, column, reason in db.execute(query, (self._old,))}
        self._defined = {(node.path, node.line, node.column): node for node in subject.namesakes}
        self._found = Findings()

    @cached_property
    def _has_rivals(self) -> bool:
        return has_rivals(self._subject, self._files)

    @cached_property
    def _files_without_its_module(self) -> set[str]:
        return files_without_its_module(self._subject, self._files)

    def sort(self) -> Findings:
        files, whole = self._files, set[Place]()
        for file in files.of_family(self._subject.first.family):
            words = file.words(self._old)
            rest = [word for word in words if not self._sort_known(word)]
            rest = self._follow_parameters(words, rest)
            rest = self._follow_field_parameters(words, rest)
            for word in rest:
                self._sort_unknown(word, words)
            whole.update(word.place for word in words)
        self._sort_parts_of_words(whole)
        for file in files.templates_of(self._subject.first.family):
            self._sort_template(file)
        for symbol in self._subject.symbols:
            self._check_defined(symbol, files[symbol.path])
        self._check_linked()
        return self._found

    def _sort_parts_of_words(self, whole: set[Place]) -> None:
        """Sorts the sites that are only a part of a word, as the fields in `author__name=` are."""
        separator, ids = self._subject.rules.keyword_separator, self._subject.ids
        if separator is None or not self._subject.is_member:
            return
        for place in sorted((self._rows.keys() | self._open.keys()) - whole):
            targets, (path, line, column) = {row.target for row in self._rows.get(place, ())}, place
            text = self._subject.reads.line(path, line)
            before, rest = text[: column - 1], text[column - 1 :]
            if not (rest.startswith(self._old + separator) or before.endswith(separator)):
                continue
            if targets and targets <= set(ids):
                self._found.edits[place] = Edit(path, line, column, self._old, self._new)
            elif not targets.isdisjoint(ids) or (place in self._open and self._subject.first.symbol_kind == "field"):
                self._found.excused.add(place)
                self._found.left.append(Doubt(path, line, column, "a part of a path that may name it"))

    def _sort_template(self, file: File) -> None:
        """Sorts the words that are sites of the template. The others are text, and so are among the exposures."""
        ids = self._subject.ids
        for offset in file.offsets(self._old):
            word = Word(file, offset, Token(Role.MEMBER, 0, len(file.text)))
            rows, defined = self._rows.get(word.place, []), self._defined.get(word.place)
            if defined is not None and defined.id in ids:
                self._edit(word)
            elif word.place in self._found.edits or word.place in self._found.excused:
                continue
            elif any(row.target in ids for row in rows) or self._open.get(word.place) == OpenReason.TEMPLATE_VALUE:
                if self._new.startswith("_"):
                    self._doubt(word, "a template may not use a name that starts with an underscore", edit=False)
                else:
                    self._sort_site(word, rows)

    def _follow_parameters(self, words: list[Word], rest: list[Word]) -> list[Word]:
        """A parameter that asks for a fixture is a site, and takes its uses along. Returns the words that are left."""
        if not is_provider(self._subject.reads, self._subject.first):
            return rest
        edited = (word for word in words if word.place in self._found.edits and word.place not in self._defined)
        parameters = [word for word in edited if word.role == Role.BINDING and word.is_in_function]
        uses = [word for word in words if word.role in _BARE and any(_encloses(one, word) for one in parameters)]
        for word in uses:
            self._edit(word)
        return [word for word in rest if word not in uses]

    def _follow_field_parameters(self, words: list[Word], rest: list[Word]) -> list[Word]:
        """A parameter that declares a field takes its own uses along. Returns the words that are left."""
        if not (self._subject.is_member and self._subject.conventions.has_object_literals):
            return rest
        declared = (word for word in words if word.place in self._found.edits and word.place in self._defined)
        parameters = [word for word in declared if word.role == Role.BINDING and word.is_in_function]
        inside = [word for word in words if any(_encloses(one, word) for one in parameters)]
        if any(word.role in (Role.SHORTHAND, Role.SHORTHAND_PATTERN) for word in inside):
            return rest
        uses = [word for word in inside if word.role in _BARE and word in rest]
        for word in uses:
            self._edit(word)
        return [word for word in rest if word not in uses]

    def _check_defined(self, symbol: Node, file: File) -> None:
        if (symbol.path, symbol.line, symbol.column) not in self._found.edits:
            if self._old not in file.line_around(file.offset(symbol.line))[1]:
                raise changed(symbol.path)
            self._found.left.append(
                Doubt(symbol.path, symbol.line, symbol.column, "a declaration that is not a plain name")
            )

    def _check_linked(self) -> None:
        """A prototype with no body in the project is met by a library's, which keeps its name."""
        subject = self._subject
        if subject.conventions.is_linked_by_name and all(one.flags & Flag.DECLARATION for one in subject.symbols):
            first = subject.first
            self._found.left.append(Doubt(first.path, first.line, first.column, "it is defined outside the project"))

    def _sort_known(self, word: Word) -> bool:
        """Sorts a word that is a site or a definition, and returns whether it is one."""
        place, ids = word.place, self._subject.ids
        rows, defined = self._rows.get(place, []), self._defined.get(place)
        is_ours = any(row.target in ids for row in rows)
        if defined is not None and defined.id in ids:
            self._edit(word, self._declared(word, is_ours))
        elif rows or place in self._open:
            self._sort_site(word, rows)
        return bool(defined or rows or place in self._open)

    def _sort_site(self, word: Word, rows: list[Row]) -> None:
        evidence = self._evidence(word, rows)
        if evidence.ours:
            self._sort_ours(word, evidence)
        else:
            self._sort_not_ours(word, evidence)

    def _evidence(self, word: Word, rows: list[Row]) -> Evidence:
        ids, reason = self._subject.ids, self._open.get(word.place)
        targets = self._subject.reads.objects(row.target for row in rows)
        static = [row for row in rows if row.resolution != "dynamic"]
        variables = _called_variables(static, targets)
        if variables:  # a variable's name is the variable's, whatever calling it runs
            static = rows = variables
        ours = [row for row in static if row.target in ids]
        if ours and word.role == Role.SHORTHAND:  # its other half is another name
            halves = {self._is_key(word, row) for row in ours}
            static = [row for row in static if self._is_key(word, row) in halves]
        others = [targets[row.target] for row in static if row.target not in ids]
        if variables and reason in _OF_A_VARIABLE:
            reason = None
        if _is_bound_by_scope(word, reason, static):
            reason = None if reason in _OF_A_VARIABLE else reason
            others = [node for node in others if node.name == self._old or not ours]
        return Evidence(ours, others, reason, is_traced=any(row.target in ids for row in rows))

    def _sort_ours(self, word: Word, evidence: Evidence) -> None:
        ours = evidence.ours
        if evidence.others:
            self._doubt(word, f"may also be {evidence.others[0].qualified_name}", edit=False)
        elif word.role not in _BARE and (evidence.reason or all(row.stratum == "late" for row in ours)):
            self._doubt(word, evidence.reason or OpenReason.PARAMETER.value, edit=not self._has_rivals)
        elif any(row.resolution == "heuristic" for row in ours):
            self._doubt(word, "matched by name only", edit=not self._has_rivals)
        else:
            self._edit(word, self._spelled(word, ours))

    def _sort_not_ours(self, word: Word, evidence: Evidence) -> None:
        others, is_bare = evidence.others, word.role in _BARE
        could_name_it = self._could_name_it(word)
        if evidence.is_traced and not is_bare:
            self._doubt(word, "seen only in a trace", edit=not others)
        elif evidence.reason and could_name_it:
            self._doubt(word, evidence.reason, edit=not self._has_rivals and not others)
        elif outside := next((node for node in others if node.is_outside and self._may_stand_for(node, word)), None):
            self._doubt(word, f"taken to be {outside.qualified_name}, which may stand for it", edit=False)

    def _could_name_it(self, word: Word) -> bool:
        """Whether an undecided word is written in a way that could reach the symbol at all."""
        subject = self._subject
        if word.role == Role.KEY:
            return subject.is_member and (
                subject.first.symbol_kind in DATA_KINDS or subject.conventions.has_object_literals
            )
        if word.role == Role.SHORTHAND and self._open.get(word.place) in _OF_A_KEY:
            return subject.is_member  # it is the key that is open, and not the variable
        if word.role in _BARE:
            return not subject.is_member or subject.rules.implicit_receiver
        if word.role in (Role.MEMBER, Role.SHORTHAND_PATTERN) and word.file.path in self._files_without_its_module:
            return False
        return not subject.is_local

    def _may_stand_for(self, outside: Node, word: Word) -> bool:
        """Whether what the graph takes for a library's may be the project's: a mock, a proxy, or an installed copy."""
        if self._subject.is_member:
            is_standard = self._subject.conventions.is_standard(outside.qualified_name) or not outside.package
            is_coined = re.search(r"._.|[a-z][A-Z]", self._old) and not is_standard
            is_suspect = _STAND_INS.search(outside.qualified_name) or is_coined
            return self._subject.conventions.is_duck_typed and word.role == Role.MEMBER and bool(is_suspect)
        homes = {part for symbol in self._subject.symbols for part in symbol.path.rpartition(".")[0].split("/")}
        homes.difference_update(self._subject.rules.standard_modules)  # these are never installed copies
        return bool(_STAND_INS.search(outside.qualified_name) or homes & set(outside.qualified_name.split(".")[:1]))

    def _declared(self, word: Word, also_names_it: bool) -> str | None:
        """A shorthand declares its key in a literal, and its variable in a pattern."""
        if word.role == Role.SHORTHAND and not also_names_it:
            return f"{self._new}: {self._old}"
        return f"{self._old}: {self._new}" if word.role == Role.SHORTHAND_PATTERN and not also_names_it else None

    def _spelled(self, word: Word, ours: list[Row]) -> str | None:
        """A shorthand is two names in one, and only one of them changes."""
        if word.role == Role.SHORTHAND:
            names_key = {self._is_key(word, row) for row in ours}
            if True not in names_key:
                return f"{self._old}: {self._new}"
            return None if False in names_key else f"{self._new}: {self._old}"
        if word.role == Role.SHORTHAND_PATTERN and not any(row.kind == "imports" for row in ours):
            return f"{self._new}: {self._old}"
        return None

    def _is_key(self, word: Word, row: Row) -> bool:
        """Whether a shorthand's relation is that of its key, which sets a member."""
        if row.kind != "references":
            return False
        if self._subject.conventions.has_object_literals:
            target = self._subject.reads.object(row.target)
            is_member = row.receiver is not None or (target is not None and target.is_outside)
            return is_member and not word.file.conventions.has_markup
        target = self._subject.reads.object(row.target)
        return target is not None and target.symbol_kind == "field"

    def _sort_unknown(self, word: Word, words: list[Word]) -> None:
        """A word that the graph has no row for must be text, a local, or something else that names no symbol."""
        before, _ = word.file.line_around(word.offset)
        repeated = re.search(rf"{re.escape(self._old)}\s+as\s+$", before)
        if repeated and word.file.place(word.offset - len(repeated[0])) in self._found.edits:
            self._edit(word)  # `import name as name` is how Python exports again, and no alias
        elif word.role in (Role.COMMENT, Role.STRING):
            self._found.prose.append(word)
        elif word.role == Role.OUTER:
            if self._declares_it_outer(word, words, before):
                self._edit(word)
        elif word.role == Role.KEY:
            is_literal = self._subject.conventions.has_object_literals and self._subject.is_member
            if is_literal or _STAND_INS.search(before):
                self._doubt(word, "a key that may stand in for it", edit=False)
        elif self._may_be_unrecorded_use(word, words):
            self._doubt(word, "a use that the graph does not hold", edit=False)

    def _declares_it_outer(self, word: Word, words: list[Word], before: str) -> bool:
        """Whether a word in a `global` or `nonlocal` statement names the subject."""
        if self._subject.is_member:
            return False
        is_home = any(symbol.path == word.file.path for symbol in self._subject.symbols)
        edited = [one for one in words if one.place in self._found.edits]
        return (is_home and "global" in before) or any(_encloses(word, one) for one in edited)

    def _may_be_unrecorded_use(self, word: Word, words: list[Word]) -> bool:
        subject = self._subject
        if word.role == Role.SHORTHAND_PATTERN:
            return subject.is_member
        if word.role != Role.NAME:
            return word.role in (Role.MEMBER, Role.UNKNOWN)
        binders = [one for one in words if one.role in (Role.BINDING, Role.SHORTHAND_PATTERN)]
        is_local = any(_encloses(one, word) for one in binders if one.place not in self._found.edits)
        could_name_it = (
            not subject.is_member or subject.rules.implicit_receiver or not subject.conventions.is_duck_typed
        )
        return could_name_it and not is_local

    def _edit(self, word: Word, text: str | None = None) -> None:
        old = self._old
        if text and word.role == Role.SHORTHAND and word.file.text.startswith(f"{old}:", word.offset):
            old += ":"  # `text` brings its own
        self._found.edits[word.place] = Edit(*word.place, old, text or self._new)

    def _doubt(self, word: Word, reason: str, *, edit: bool) -> None:
        self._found.excused.add(word.place)
        if edit:
            self._edit(word, self._spelled(word, []))
            self._found.weak[word.place] = word.doubt(reason)
        else:
            self._found.left.append(word.doubt(reason))


def _called_variables(rows: list[Row], targets: dict[int, Node]) -> list[Row]:
    """Returns a site's references to variables, if the site does more than refer to them."""
    if all(row.kind == "references" for row in rows):
        return []
    return [row for row in rows if row.kind == "references" and targets[row.target].symbol_kind in DATA_KINDS]


def _is_bound_by_scope(word: Word, reason: str | None, rows: list[Row]) -> bool:
    """Whether scope says what the name is, even where it cannot say what calling it runs."""
    return word.role in _BARE or (reason in _OF_A_VARIABLE and any(row.stratum != "late" for row in rows))


def _encloses(outer: Word, inner: Word) -> bool:
    """Whether the function around one word holds the other."""
    return outer.token.start <= inner.offset < outer.token.end
