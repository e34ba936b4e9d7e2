"""Places that get a member by a name which is a value, as `getattr(self, name)` and `this[key]` do."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from callsite.graph.nodes import CLASS_KINDS, USE_RELATIONS
from callsite.languages.tokens import Role
from callsite.refactor.strings import MIN_FRAGMENT
from callsite.refactor.subject import Subject
from callsite.refactor.words import Doubt, File, Files

MAX_CONTEXT = 1000
"""How far from a lookup, in characters, to look for where its name comes from and where its result goes."""

_LITERAL = re.compile(r"""("[^"]*"|'[^']*'|`[^`$]*`|:\w+[?!]?)\s*([,)\]]|$)""")
_BUILT = re.compile(r"""\s*(?:[\w.()]+\s*\+\s*)?[(\[{]?[a-z:]?(["'`])(.*?)\1""")
_SAME_MEMBERS = re.compile(r"^(?:vars|type)\((.+)\)$|^(.+)\.(?:__dict__|__class__|class|prototype)$")
_OWN_MODULE = re.compile(r"(globals|locals|vars)\(\)|(module\.)?exports|globalThis|window")
_RECEIVERS = frozenset({"self", "this", "$this", "cls", "static", "getClass()", "GetType()", "super()"})
_FORWARDERS = re.compile(r"__(get|set|del)attr(ibute)?__|method_missing|__call")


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
        """False if it is built with a fixed start that the name lacks."""
        start = re.match(r"""(?:f["']|`)(\w+)\$?\{|["'](\w+)(?:%s|["']\s*\+)""", self.name)
        return not start or name.startswith(start[1] or start[2])

    @property
    def is_forwarding(self) -> bool:
        """A proxy passes on a name that some site has spelled."""
        functions = re.findall(r"\b(?:def|function) (\w+)\((.*)", self.above)
        variable = re.match(r"\$?\w+(?=\s*[,)(])", self.name)
        return bool(
            functions and variable and _FORWARDERS.fullmatch(functions[-1][0]) and variable[0] in functions[-1][1]
        )

    @property
    def is_called(self) -> bool:
        before, after = self.file.line_around(self.offset)
        variable = re.search(r"(\w+)\s*:?=\s*$", before)
        below = self.file.text[self.offset : self.offset + MAX_CONTEXT]
        calls_variable = variable and re.search(rf"\b{variable[1]}(\(|\.(call|apply|invoke)\()", below)
        return bool(calls_variable or re.search(r"[)\]](\?\.|!)?\(|\.([iI]nvoke|Call)\(|send\b|\$\w+\(", after))


def find_lookups(db: sqlite3.Connection, subject: Subject, files: Files) -> dict[Lookup, bool]:
    """The lookups by a name that could be any, on what may have the symbol. For each, whether it is known to."""
    pattern, found = re.compile(subject.dialect.lookup), {}
    for file in files.of_family(subject.first.family):
        for match in pattern.finditer(file.text):
            groups = match.groupdict()
            owner = groups.get("owner") or groups.get("whole") or "self"
            lookup = Lookup(file, match.start(), owner, file.line_around(match.end())[1])
            # Where a lookup is written as a subscript, most are of lists and tables.
            is_subscript = subject.first.family == "javascript" and owner != "this" and not lookup.is_called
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
    owner = _SAME_MEMBERS.sub(r"\1\2", lookup.owner)
    if _OWN_MODULE.fullmatch(owner) or owner.endswith("modules[__name__]"):
        return not subject.is_member and bool(file.offsets(subject.name))
    holders = subject.kin | {symbol.parent for symbol in subject.symbols if subject.is_member}
    if owner in _RECEIVERS:
        return any(one.id in holders for one in subject.around(file.path, line))

    last = (re.findall(r"\w+", owner) or [""])[-1]
    rows = db.execute("SELECT out_id FROM relations WHERE path = ? AND line = ? AND name = ?", (file.path, line, last))
    targets = list(subject.reads.objects(id for (id,) in rows).values())
    if any(target.is_place for target in targets):
        return not subject.is_member and any(files[one.path].offsets(subject.name) for one in targets if one.is_place)
    if any(
        target.id in holders or (target.name == _root_name(subject) and target.path == subject.first.path)
        for target in targets
    ):
        return True
    classes = "|".join(re.escape(heir.name) for heir in subject.heirs) or "$^"
    declarations = "\n".join([lookup.above, *(target.signature or "" for target in targets)])
    if re.search(rf"\b{last}\s*[:=][^\n,=]*\b({classes})\b|\b({classes}) {last}\b", declarations):
        return True
    if not subject.is_member and re.search(
        rf"\b{last}\s*=.*(import_module|__import__|modules\[|require\()", lookup.above
    ):
        return True
    return False if any(target.symbol_kind in CLASS_KINDS or target.is_outside for target in targets) else None


def _root_name(subject: Subject) -> str | None:
    """The variable that holds the literal which it is a member of."""
    return subject.first.qualified_name.partition(".")[0] if subject.is_member else None
