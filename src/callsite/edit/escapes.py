"""Where objects are handed on, and so may be used as something that they are not declared to be."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.edit.subject import Subject
from callsite.edit.words import Doubt, File, Files
from callsite.facts.definitions import Flag
from callsite.languages.tokens import Role
from callsite.query.nodes import CALL_RELATIONS, CLASS_KINDS, Node
from callsite.query.reads import Reads

MAX_FACTORY_DEPTH = 3
MAX_CALL_CHARS = 1000
"""How far before an argument the name of its call may be."""

Escape = tuple[File, int]

_ASSIGNED = re.compile(r"(?:^\s*|\b(?:const|let|var|self|this)[ .])\$?(\w+)\s*:?=\s*$")
_STAYS = re.compile(r"\s*(\??\.|->|:?=(?!=)|:$)")
_RECEIVER_PASSED = re.compile(r"(?<!def )\b\w+\((?:[^()\n]*[ =])?(self|this)[,)]")


def doubts(subject: Subject, files: Files) -> Iterator[Doubt]:
    if subject.is_member and subject.name in subject.dialect.protocol.split():
        for heir in subject.heirs:
            for file, offset in _escapes(subject.reads, files, heir):
                yield Doubt(*file.place(offset), f'a {heir.name} is handed on, and libraries look for "{subject.name}"')
    if subject.is_member and subject.dialect.is_duck_typed:
        yield from _stand_ins(subject, files)


def _stand_ins(subject: Subject, files: Files) -> Iterator[Doubt]:
    """Unrelated classes and literals with a member of the same name, where one may be used as the other."""
    reads = subject.reads
    literals = (reads.object(symbol.parent) for symbol in subject.symbols if subject.owner(symbol) is None)
    ours = [*subject.heirs, *filter(None, literals)]
    for other in subject.namesakes:
        rival = reads.object(other.parent)
        is_member = other.symbol_kind in ("method", "property", "field") and not other.flags & Flag.PRIVATE
        if rival is None or not is_member or other.id in subject.ids:
            continue
        if any(_fits(subject, files, own, rival) or _fits(subject, files, rival, own) for own in ours):
            yield Doubt(other.path, other.line, other.column, f"{other.qualified_name} may stand in for it")


def _fits(subject: Subject, files: Files, given: Node, wanted: Node) -> bool:
    """Whether an object of one class may be used where the other is declared."""
    reads = subject.reads
    have, need = _members(reads, [given.id, *subject.classes.above([given.id])]), _members(reads, [wanted.id])
    is_literal = given.symbol_kind not in CLASS_KINDS or given.is_anonymous
    is_shape = wanted.symbol_kind in ("interface", "type") or "Protocol" in (wanted.signature or "")
    if is_shape and (need <= have or is_literal):
        return True
    if is_literal:
        file = files[given.path]
        places: Iterator[Escape] = iter([(file, file.offset(given.line, given.column))])
    else:
        places = _escapes(reads, files, given)
    # A declaration that also names the given class has a place for it.
    own_line = [given, *reads.objects(subject.classes.above([given.id])).values()]
    expectations = (set(re.findall(r"\w+", text)) for place in places for text in _expectations(reads, *place))
    return any(wanted.name in words and not any(one.name in words for one in own_line) for words in expectations)


def _members(reads: Reads, owners: list[int]) -> set[str]:
    return {one.name for one in reads.children(owners) if not one.is_constructor and not one.flags & Flag.PRIVATE}


def _expectations(reads: Reads, file: File, offset: int) -> Iterator[str]:
    """The declarations that say which type is wanted at a place: an annotation, a callee's, or its result's."""
    before, after = file.line_around(offset)
    yield from re.findall(r"(?::|cast\()([^=(]*)[=,]", before) + re.findall(r"\b(?:as|satisfies) (.*)", after)
    line = file.place(offset)[1]
    around = [one for one in reads.objects_in([file.path]) if one.is_place or one.start_line <= line <= one.end_line]
    if "return" in before:
        yield from ((one.signature or "").rpartition(")")[2] for one in around)
    opening = _opening_of_call(file.text, offset)
    calls = reads.relations_from([one.id for one in around], CALL_RELATIONS)
    called = [edge.target for edge in calls if file.offset(edge.line, edge.column) + len(edge.name) == opening]
    for callee in reads.objects(called).values():
        members = reads.children([callee.id]) if callee.symbol_kind in CLASS_KINDS else []
        yield " ".join(one.signature or "" for one in members if one.is_constructor or one.symbol_kind == "field")
        yield "" if members else (callee.signature or "").rpartition(")")[0]


def _opening_of_call(text: str, offset: int) -> int | None:
    """The nearest parenthesis that is still open at an offset."""
    depth = 0
    for at in range(offset - 1, max(-1, offset - MAX_CALL_CHARS), -1):
        depth += (text[at] == ")") - (text[at] == "(")
        if depth < 0:
            return at
    return None


def _escapes(reads: Reads, files: Files, maker: Node, depth: int = 0) -> Iterator[Escape]:
    """Where what a class or a factory makes is put to any use but reading a member of it."""
    for edge in reads.relations_to([maker.id], (*CALL_RELATIONS, "references")):
        file = files[edge.path]
        offset = file.offset(edge.line, edge.column)
        before, after = file.line_around(offset)
        context = re.sub(r"(?:new |await |&)?[\w.]*$", "", before)
        if edge.kind == "references":
            if re.search(r"(\w=|\bnew\(|\bvar \w+ )$", before):
                yield file, offset
        elif re.match(r"\w+\([^()]*\)\.\w", after):
            continue
        elif variable := _ASSIGNED.search(context) or re.search(r"\bas (\w+):$", after):
            yield from _uses_as_a_whole(file, variable[1])
        elif context.strip() == "return" and depth < MAX_FACTORY_DEPTH and (factory := reads.object(edge.source)):
            is_as_another = re.search(r"\)\s*\S", factory.signature or "") and maker.name not in str(factory.signature)
            yield from [(file, offset)] if is_as_another else _escapes(reads, files, factory, depth + 1)
        elif context.strip() or (before.startswith((" ", "\t")) and after.rstrip().endswith(",")):
            yield file, offset
    if maker.symbol_kind in CLASS_KINDS:
        file = files[maker.path]
        start, end = file.offset(maker.start_line), file.offset(maker.end_line + 1)
        yield from ((file, found.start(1)) for found in _RECEIVER_PASSED.finditer(file.text, start, end))


def _uses_as_a_whole(file: File, variable: str) -> Iterator[Escape]:
    for word in file.words(variable):
        is_value = word.role in (Role.NAME, Role.MEMBER, Role.SHORTHAND)
        if is_value and not _STAYS.match(file.line_around(word.offset)[1], len(variable)):
            yield file, word.offset
