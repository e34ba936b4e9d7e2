"""Places that get a member by a name which is a value, as `getattr(self, name)` and `this[key]` do."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from callsite.graph.nodes import CLASS_KINDS, USE_RELATIONS, Node
from callsite.languages.tokens import Role
from callsite.refactor.strings import MIN_FRAGMENT
from callsite.refactor.subject import Subject
from callsite.refactor.words import Doubt, File, Files

MAX_CONTEXT = 1000
"""How far from a lookup, in characters, to look for where its name comes from and where its result goes."""

_LITERAL = re.compile(r"""("[^"]*"|'[^']*'|`[^`$]*`|:\w+[?!]?)\s*([,)\]]|$)""")
_BUILT = re.compile(r"""\s*(?:[\w.()]+\s*\+\s*)?[(\[{]?[a-z:]?(["'`])(.*?)\1""")


class Lookup(NamedTuple):
    file: File
    offset: int
    owner: str
    name: str
    """The text from the name's expression to the end of its line."""

    @property
    def above(self) -> str:
        return self.file.text[max(0, self.offset - MAX_CONTEXT) : self.offset]

    @property
    def is_patterned(self) -> bool:
        """Whether its name is built around a fixed part, or drawn from written strings. Those are judged as strings."""
        expression = self.name
        if variable := re.match(r"\$?(\w+)\s*[,)\]]", expression):
            bindings = re.findall(rf"\b{variable[1]}\s*(?::?=(?!=)| (?:in|of) (?=[(\[{{]))(.*)", self.above)
            expression = bindings[-1] if bindings else ""
        built = _BUILT.match(expression)
        return bool(built and len(re.sub(r"[$#]?\{.*?\}|%[sv]", "", built[2]).strip("_")) >= MIN_FRAGMENT)

    def can_spell(self, name: str) -> bool:
        """Whether the lookup's name can be this one. It cannot if it is built with a fixed start that this lacks."""
        start = re.match(r"""(?:f["']|`)(\w+)\$?\{|["'](\w+)(?:%s|["']\s*\+)""", self.name)
        return not start or name.startswith(start[1] or start[2])

    @property
    def is_forwarding(self) -> bool:
        """Whether it is in a proxy, which passes on a name that some site has spelled."""
        functions = re.findall(r"\b(?:def|function) (\w+)\((.*)", self.above)
        variable = re.match(r"\$?\w+(?=\s*[,)(])", self.name)
        if not functions or not variable:
            return False
        name, parameters = functions[-1]
        return re.fullmatch(self.file.conventions.forwarding_methods, name) is not None and variable[0] in parameters

    @property
    def is_called(self) -> bool:
        before, after = self.file.line_around(self.offset)
        variable = re.search(r"(\w+)\s*:?=\s*$", before)
        below = self.file.text[self.offset : self.offset + MAX_CONTEXT]
        calls_variable = variable and re.search(rf"\b{variable[1]}(\(|\.(call|apply|invoke)\()", below)
        return bool(calls_variable or re.search(r"[)\]](\?\.|!)?\(|\.([iI]nvoke|Call)\(|send\b|\$\w+\(", after))


def find_lookups(db: sqlite3.Connection, subject: Subject, files: Files) -> dict[Lookup, bool]:
    """Returns the lookups of any name on objects that may have the symbol, and whether each surely has it."""
    pattern, found = re.compile(subject.conventions.lookup), {}
    for file in files.of_family(subject.first.family):
        for match in pattern.finditer(file.text):
            groups = match.groupdict()
            owner = groups.get("owner") or groups.get("whole") or "self"
            lookup = Lookup(file, match.start(), owner, file.line_around(match.end())[1])
            # Where a lookup is written as a subscript, most are of lists and tables.
            is_subscript = subject.conventions.looks_up_by_subscript and owner != "this" and not lookup.is_called
            if _LITERAL.match(lookup.name) or is_subscript or lookup.is_patterned or lookup.is_forwarding:
                continue
            if lookup.can_spell(subject.name) and (holds := _holds(db, subject, files, lookup)) is not False:
                found[lookup] = bool(holds)
    return found


def reaching(subject: Subject, lookups: dict[Lookup, bool]) -> Iterator[Doubt]:
    edges = subject.reads.relations_to(subject.ids, USE_RELATIONS)
    never_named = all(edge.resolution == "dynamic" for edge in edges)
    for lookup, holds in lookups.items():
        # What nothing names is likely to be there for a lookup, even one on an object that we know nothing of.
        is_suspect = holds or (never_named and lookup.is_called)
        if is_suspect and lookup.file.tokens([lookup.offset], 1)[0].role not in (Role.COMMENT, Role.STRING):
            yield Doubt(*lookup.file.place(lookup.offset), "a lookup by a name that is known only at run time")
    # A run got there from a site of another name. Unless some site hands the symbol over as a value, it was by name.
    if not any(edge.kind == "references" for edge in edges):
        for edge in edges:
            if edge.resolution == "dynamic" and (never_named or not edge.name):
                yield Doubt(*edge.site, "seen only in a trace")


def _holds(db: sqlite3.Connection, subject: Subject, files: Files, lookup: Lookup) -> bool | None:
    """Whether the object that is looked in has the symbol. None if that is not known."""
    file, line = lookup.file, lookup.file.place(lookup.offset)[1]
    conventions, owner = file.conventions, lookup.owner
    if wrapped := re.fullmatch(conventions.same_members, owner):
        owner = "".join(filter(None, wrapped.groups()))
    if re.fullmatch(conventions.own_module, owner):
        return not subject.is_member and bool(file.offsets(subject.name))
    if owner in conventions.receivers:
        return any(one.id in _holders(subject) for one in subject.around(file.path, line))

    last = (re.findall(r"\w+", owner) or [""])[-1]
    rows = db.execute("SELECT out_id FROM relations WHERE path = ? AND line = ? AND name = ?", (file.path, line, last))
    targets = list(subject.reads.objects(id for (id,) in rows).values())
    if modules := [target for target in targets if target.is_place]:
        return not subject.is_member and any(files[module.path].offsets(subject.name) for module in modules)
    if any(_is_holder(subject, target) for target in targets) or _is_declared_a_holder(subject, lookup, last, targets):
        return True
    return False if any(target.symbol_kind in CLASS_KINDS or target.is_outside for target in targets) else None


def _holders(subject: Subject) -> set[int | None]:
    """Returns the ids of the classes and literals that have the symbol as a member."""
    parents = [symbol.parent for symbol in subject.symbols if subject.is_member]
    return {*subject.kin, *parents, *(variable.id for variable in subject.literal_variables)}


def _is_holder(subject: Subject, target: Node) -> bool:
    return target.id in _holders(subject) or (target.name == _root_name(subject) and target.path == subject.first.path)


def _is_declared_a_holder(subject: Subject, lookup: Lookup, variable: str, targets: list[Node]) -> bool:
    """Whether the text gives a variable one of the symbol's classes as its type, or a module that is loaded by name."""
    classes = "|".join(re.escape(holder.name) for holder in subject.holders) or "$^"
    declarations = "\n".join([lookup.above, *(target.signature or "" for target in targets)])
    if re.search(rf"\b{variable}\s*[:=][^\n,=]*\b({classes})\b|\b({classes}) {variable}\b", declarations):
        return True
    loaders = lookup.file.conventions.module_loaders
    return not subject.is_member and re.search(rf"\b{variable}\s*=.*({loaders})", lookup.above) is not None


def _root_name(subject: Subject) -> str | None:
    """Returns the name of the variable that holds the literal which the symbol is a member of."""
    return subject.first.qualified_name.partition(".")[0] if subject.is_member else None
