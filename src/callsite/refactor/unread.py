"""Code that may name a symbol where a rename can neither see nor edit it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, partial

from callsite.graph.nodes import USE_RELATIONS
from callsite.graph.text_words import is_inert, is_prose
from callsite.languages.catalogue import is_parsed
from callsite.refactor.subject import Subject
from callsite.refactor.words import Doubt, Files, Place
from callsite.workspace.source import ABSENT
from callsite.workspace.text import TOO_LARGE


def doubts(subject: Subject, files: Files) -> Iterator[Doubt]:
    yield from _in_unread_code(subject, files)
    if not subject.is_local:
        yield from _absent_files(subject, files)
        yield from _other_spellings(subject, files)
        yield from _only_traced(subject)


def _in_unread_code(subject: Subject, files: Files) -> Iterator[Doubt]:
    for file in [files[subject.first.path]] if subject.is_local else files:
        is_unread = file.is_skipped or (file.unread and file.family == subject.first.family)
        is_large_text = file.unread == TOO_LARGE and not (is_prose(file.path) or is_inert(file.path))
        if is_unread and (is_parsed(file.language or "") or is_large_text) and file.may_hold(subject.name):
            offset = next(iter(file.offsets(subject.name)), 0)
            yield Doubt(*file.place(offset), f"the file holds the name, and was not read: {file.unread}")


def _absent_files(subject: Subject, files: Files) -> Iterator[Doubt]:
    """Yields the files that are not checked out and may name the symbol. They can be neither searched nor edited."""
    for file in files:
        if file.unread not in ABSENT or is_prose(file.path) or is_inert(file.path):
            continue
        if file.family == subject.first.family or not is_parsed(file.language or ""):
            yield Doubt(file.path, 1, 1, f"it may hold the name, and was not read: {file.unread}")


def _other_spellings(subject: Subject, files: Files) -> Iterator[Doubt]:
    """Yields the words that a language takes to be the name, though they are not spelled as it is."""
    of_others = cache(partial(_places_of_others, subject))
    for file in files.of_family(subject.first.family):
        if file.language and (pattern := subject.conventions.other_spellings(subject.name, file.conventions.name)):
            for found in re.finditer(pattern, file.text):
                place = file.place(found.start())
                if place not in of_others(found[0]):
                    yield Doubt(*place, "another spelling of its name")


def _places_of_others(subject: Subject, word: str) -> set[Place]:
    """Returns the sites of a word that are proved to name another symbol of the project."""
    edges = subject.reads.relations_named([word], USE_RELATIONS)
    others = {node.id for node in subject.named(word)} - set(subject.ids)
    proved = {edge.site for edge in edges if edge.target in others and edge.resolution == "exact"}
    return proved - {edge.site for edge in edges if edge.target in subject.ids}


def _only_traced(subject: Subject) -> Iterator[Doubt]:
    """Yields the sites of another name from which a run got to the symbol.

    Unless some site hands the symbol over as a value, the run found it by its name.
    """
    edges = subject.reads.relations_to(subject.ids, USE_RELATIONS)
    traced = [edge for edge in edges if edge.resolution == "dynamic"]
    if not any(edge.kind == "references" for edge in edges):
        for edge in traced:
            if len(traced) == len(edges) or not edge.name.isidentifier():
                yield Doubt(*edge.site, "seen only in a trace")
