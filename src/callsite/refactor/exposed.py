"""The doubts of a rename that come from exposure: the ways to reach a symbol that depend on its old name or its new."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.graph.exposure.relation import Exposures
from callsite.graph.exposure.rows import Cause, Exposure, Pin, at
from callsite.graph.nodes import USE_RELATIONS
from callsite.graph.occurrence_kinds import OccurrenceKind as Kind
from callsite.graph.occurrences import occurrences
from callsite.refactor.escapes import escapes
from callsite.refactor.subject import Subject
from callsite.refactor.words import Doubt, Files
from callsite.schema.vocabulary import Way

_MAY_ASK = (Kind.SITE, Kind.KEY, Kind.UNEXPLAINED, Kind.NAME_STRING, Kind.TEMPLATE)


def doubts(subject: Subject, files: Files, new: str) -> Iterator[Doubt]:
    exposures = Exposures(subject.reads)
    before = [one for symbol in subject.symbols for one in exposures.in_code(symbol)]
    before += (one for _, found in exposures.in_text(subject.symbols) for one in found)
    after = [one for symbol in subject.symbols for one in exposures.in_code(symbol, new) if one.pin is Pin.ALWAYS]
    uses = subject.reads.relations_to(subject.ids, USE_RELATIONS)
    is_named = any(edge.resolution != "dynamic" and edge.kind != "imports" for edge in uses)
    stays_a_test = all(any(one.cause == Cause.TEST for one in found) for found in (before, after))
    disproved = [one for one in before if _is_disproved(subject, one, subject.name)]
    known = {(one.place, one.reason) for one in before if one not in disproved}
    yield from _uses_through_bases(subject, {one.outside for one in disproved})
    yield from _uses_of_aliases(subject)
    for exposure in before:
        if exposure.cause == Cause.TEST and stays_a_test:
            continue
        if exposure.pin is Pin.ALWAYS or (exposure.pin is Pin.IF_UNNAMED and not is_named and not stays_a_test):
            yield from _doubts(subject, files, exposure, subject.name, "it")
    for exposure in after:
        if (exposure.place, exposure.reason) not in known and not (exposure.cause == Cause.TEST and stays_a_test):
            yield from _doubts(subject, files, exposure, new, f'as "{new}" it')


def _doubts(subject: Subject, files: Files, exposure: Exposure, name: str, lead: str) -> Iterator[Doubt]:
    if exposure.cause == Cause.PROTOCOL:
        # No library can call it if no object that has it is ever used but to take a member of it.
        for holder in subject.holders if name == subject.name else ():
            for file, offset in escapes(subject.reads, files, holder):
                yield Doubt(*file.place(offset), f'a {holder.name} is handed on, and libraries look for "{name}"')
    elif not _is_disproved(subject, exposure, name):
        reason = exposure.reason.removesuffix(f" {at(exposure.place)}")
        yield Doubt(*exposure.place, f"{lead} {reason}")


def _uses_through_bases(subject: Subject, bases: set[str]) -> Iterator[Doubt]:
    """Yields the sites that ask a class of a base's library for a member which it lacks. They mean a subclass's."""
    libraries = {base.partition(".")[0] for base in bases}
    for member in subject.reads.outside_named([subject.name]) if bases else ():
        cls = member.qualified_name.rpartition(".")[0]
        if cls.partition(".")[0] in libraries and subject.conventions.standard_base_lacks(cls, subject.name):
            for edge in subject.reads.relations_to([member.id], USE_RELATIONS):
                yield Doubt(*edge.site, f'{cls} has no "{subject.name}", so this may be that of a subclass')


def _uses_of_aliases(subject: Subject) -> Iterator[Doubt]:
    """Yields the words that may be a name which a framework derives from the subject's, and that are not bound."""
    reads = subject.reads
    exposing = reads.relations_to(subject.ids, ["exposes"])
    if aliases := {edge.detail for edge in exposing if edge.way == Way.ALIASED and edge.detail}:
        bound = {edge.site for edge in reads.relations_named(aliases, USE_RELATIONS) if edge.resolution == "exact"}
        for word in occurrences(reads, aliases, subject.symbols[0].family):
            if word.kind in _MAY_ASK and word.site not in bound:
                yield Doubt(*word.site, f'it may give its name to "{word.name}"')


def _is_disproved(subject: Subject, exposure: Exposure, name: str) -> bool:
    """Whether the standard library's own source shows that a base has no use for the name. This is slow."""
    return bool(exposure.outside) and subject.conventions.standard_base_lacks(exposure.outside, name)
