"""Unrelated classes and literals with a member of the same name, where one may be used as the other."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts.definitions import Flag
from callsite.graph.nodes import CALL_RELATIONS, CLASS_KINDS, USE_RELATIONS, Node
from callsite.languages.catalogue import is_test_path
from callsite.refactor.escapes import Escape, escapes
from callsite.refactor.subject import Subject
from callsite.refactor.words import Doubt, File, Files

MAX_CALL_CHARS = 1000
"""How far before an argument the name of its call may be."""


def doubts(subject: Subject, files: Files) -> Iterator[Doubt]:
    if not (subject.is_member and subject.conventions.is_duck_typed):
        return
    reads = subject.reads
    literals = (reads.object(symbol.parent) for symbol in subject.symbols if subject.owner(symbol) is None)
    ours = [*subject.holders, *filter(None, literals)]
    for other in subject.namesakes:
        rival = reads.object(other.owner)
        is_member = other.symbol_kind in ("method", "property", "field") and not other.flags & Flag.PRIVATE
        if rival is None or not is_member or other.id in subject.ids:
            continue
        if any(_may_be_swapped(subject, files, own, rival, other) for own in ours):
            yield Doubt(other.path, other.line, other.column, f"{other.qualified_name} may stand in for it")


def _may_be_swapped(subject: Subject, files: Files, own: Node, rival: Node, namesake: Node) -> bool:
    return (
        _imitates(subject, rival, {namesake.id, *subject.overrides.above([namesake.id])}, own)
        or _imitates(subject, own, subject.ids, rival)
        or _fits(subject, files, own, rival)
        or _fits(subject, files, rival, own)
    )


def _imitates(subject: Subject, double: Node, member: set[int], original: Node) -> bool:
    """Whether a class looks like a test double, which no declaration may show. Two of three signs give it away."""
    own, copied = _members(subject, double, methods_only=True), _members(subject, original)
    is_alike = 2 * len(own & copied) > len(own)
    is_for_tests = is_test_path(double.path) and not is_test_path(original.path)
    is_never_named = not subject.reads.relations_to(member, USE_RELATIONS)
    is_ever_made = double.is_anonymous or subject.reads.relations_to([double.id], USE_RELATIONS)
    return bool(is_ever_made) and [is_alike, is_for_tests, is_never_named].count(True) >= 2


def _fits(subject: Subject, files: Files, given: Node, wanted: Node) -> bool:
    """Whether an object of one class may be used where the other is declared."""
    reads = subject.reads
    is_literal = given.symbol_kind not in CLASS_KINDS or given.is_anonymous
    is_shape = wanted.symbol_kind in ("interface", "type") or "Protocol" in (wanted.signature or "")
    if is_shape and (is_literal or _required(subject, files, wanted) <= _members(subject, given)):
        return True
    if is_literal:
        file = files[given.path]
        places: Iterator[Escape] = iter([(file, file.offset(given.line, given.column))])
    else:
        places = escapes(reads, files, given)
    # A declaration that also names the given class has a place for it.
    own_line = {one.name for one in (given, *reads.objects(subject.classes.above([given.id])).values())}
    expectations = (set(re.findall(r"\w+", text)) for place in places for text in _expectations(subject, *place))
    return any(wanted.name in words and own_line.isdisjoint(words) for words in expectations)


def _members(subject: Subject, owner: Node, *, methods_only: bool = False) -> set[str]:
    """Returns a class's public members, with those that it inherits."""
    found = subject.reads.children([*subject.classes.whole([owner.id]), *subject.classes.above([owner.id])])
    public = (one for one in found if not (one.is_constructor or one.flags & Flag.PRIVATE or one.name.endswith("__")))
    return {
        one.name for one in public if not (methods_only and one.symbol_kind == "field" and one.name != subject.name)
    }


def _required(subject: Subject, files: Files, shape: Node) -> set[str]:
    members, file = subject.reads.children([shape.id]), files[shape.path]
    return {one.name for one in members if not file.text.startswith(one.name + "?", file.offset(one.line, one.column))}


def _expectations(subject: Subject, file: File, offset: int) -> Iterator[str]:
    """Yields the declarations that say which type is wanted at a place: an annotation, a parameter's, or a result's."""
    before, after = file.line_around(offset)
    yield from re.findall(r"(?::|cast\()([^=(]*)[=,]", before) + re.findall(r"\b(?:as|satisfies) (.*)", after)
    opening = _opening_of_call(file.text, offset)
    if opening is None and "return" not in before:
        return
    line = file.place(offset)[1]
    reads, around = subject.reads, subject.around(file.path, line)
    if opening is None:
        yield from ((one.signature or "").rpartition(")")[2] for one in around)
        return
    calls = reads.relations_from([one.id for one in around], CALL_RELATIONS)
    called = [edge.target for edge in calls if file.offset(edge.line, edge.column) + len(edge.name) == opening]
    arguments = _split(file.text[opening + 1 : offset])
    for callee in reads.objects(called).values():
        members = reads.children([callee.id]) if callee.symbol_kind in CLASS_KINDS else [callee]
        functions = [one for one in members if one.is_constructor or one == callee]
        for function in functions:
            yield _parameter(function, arguments)
        if not functions:  # the constructor is generated from the fields
            yield " ".join(one.signature or "" for one in members if one.symbol_kind == "field")


def _parameter(function: Node, arguments: list[str]) -> str:
    """Returns the declaration of the parameter that takes the last of the arguments."""
    parameters = _split((function.signature or "").partition("(")[2])[bool(function.flags & Flag.RECEIVER) :]
    if keyword := re.match(r"\s*(\w+)\s*=(?![=>])", arguments[-1]):
        return next((one for one in parameters if re.match(rf"\s*{keyword[1]}\b", one)), "")
    return "".join(parameters[: len(arguments)][-1:])


def _split(text: str) -> list[str]:
    """Returns the items of a list, up to its closing bracket."""
    items, depth = [""], 0
    for part in re.findall(r"=>|->| [<>]=? |.", text, re.DOTALL):
        depth += (part in ("(", "[", "{", "<")) - (part in (")", "]", "}", ">"))
        if depth < 0:
            break
        if part == "," and not depth:
            items.append("")
        else:
            items[-1] += part
    return items


def _opening_of_call(text: str, offset: int) -> int | None:
    """Returns the nearest parenthesis that is still open at an offset."""
    depth = 0
    for at in range(offset - 1, max(-1, offset - MAX_CALL_CHARS), -1):
        depth += (text[at] == ")") - (text[at] == "(")
        if depth < 0:
            return at
    return None
