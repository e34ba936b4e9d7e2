"""Whether anything else has a symbol's name, so that an undecided site of that name may mean the other thing."""

from __future__ import annotations

import re

from callsite.languages.catalogue import load
from callsite.languages.tokens import Role
from callsite.refactor.subject import Subject
from callsite.refactor.words import Files, Word
from callsite.resolve.units import lowered_stub

MAX_CONTEXT = 400
"""How far before a string the call may start that makes a field of it."""


def has_rivals(subject: Subject, files: Files) -> bool:
    if any(node.id not in subject.ids for node in subject.namesakes):
        return True
    if any(node.family == subject.first.family for node in subject.reads.outside_named([subject.name])):
        return True
    words = (word for file in files.of_family(subject.first.family) for word in file.words(subject.name))
    return _is_standard_member(subject) or any(map(_may_make_a_field, words))


def _is_standard_member(subject: Subject) -> bool:
    conventions, name = subject.conventions, subject.name
    stub = lowered_stub(load(subject.first.language or ""), "")
    is_in_stub = stub is not None and any(name in (each.members or ()) for each in stub.definitions[1:])
    return is_in_stub or conventions.is_protocol_method(name) or conventions.is_standard_member(name)


def _may_make_a_field(word: Word) -> bool:
    """Whether it is a keyword or a key, or a string from which a call makes a class."""
    if word.role != Role.STRING:
        return word.role in (Role.KEY, Role.SHORTHAND)
    before = word.file.text[max(0, word.token.start - MAX_CONTEXT) : word.token.start]
    return re.search(word.file.conventions.field_makers, before) is not None
