"""Unrelated classes and literals with a member of the same name, where one may be used as the other."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from callsite.facts.definitions import Flag
from callsite.graph.hierarchy import OVERRIDES, Dispatch, Hierarchy
from callsite.graph.nodes import CALL_RELATIONS, CLASS_KINDS, FUNCTION_KINDS, USE_RELATIONS, Edge, Node
from callsite.graph.reads import Reads
from callsite.languages.catalogue import is_test_path
from callsite.refactor.escapes import Escape, class_escapes, escapes
from callsite.refactor.subject import Subject
from callsite.refactor.words import Doubt, File, Files
from callsite.schema.keys import id_from_text
from callsite.schema.signatures import RECEIVER, TYPE_VARIABLE, UNRESOLVED, VOID

MAX_CALL_CHARS = 1000
"""How far before an argument the name of its call may be."""
_OWN_PUNCTUATION = re.compile(r"""(["'`])(?:\\.|(?!\1).)*\1|(?:#|//)[^\n]*|/\*.*?\*/|\blambda\b[^:]*""", re.DOTALL)
"""Strings, comments and a lambda's parameters, whose commas and brackets are not those of the call around them."""


def doubts(subject: Subject, files: Files) -> Iterator[Doubt]:
    if not (subject.is_member and subject.conventions.is_duck_typed):
        return
    reads = subject.reads
    literals = (reads.object(symbol.parent) for symbol in subject.symbols if subject.owner(symbol) is None)
    ours = [*subject.holders, *filter(None, literals)]
    overrides = Hierarchy(reads, OVERRIDES)
    tied = {*overrides.next_to(subject.ids, upward=True), *overrides.next_to(subject.ids, upward=False)}
    for other in subject.namesakes:
        rival = reads.object(other.owner)
        is_member = other.symbol_kind in ("method", "property", "field") and not other.flags & Flag.PRIVATE
        if other.id in subject.ids:
            continue
        if other.id in tied or (
            rival is not None and is_member and any(_may_be_swapped(subject, files, own, rival, other) for own in ours)
        ):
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
        places = _handed_on(subject, files, given, wanted)
    # A declaration that also names the given class has a place for it.
    own_line = {one.name for one in (given, *reads.objects(subject.classes.above([given.id])).values())}
    expectations = (set(re.findall(r"\w+", text)) for place in places for text in _expectations(subject, *place))
    return any(wanted.name in words and own_line.isdisjoint(words) for words in expectations)


def _handed_on(subject: Subject, files: Files, given: Node, wanted: Node) -> Iterator[Escape]:
    """Yields the places where a class, a subclass of it, or an instance of either is handed on."""
    subclasses = set(subject.classes.below([given.id])) - {wanted.id, *subject.classes.below([wanted.id])}
    for cls in (given, *subject.reads.objects(sorted(subclasses)).values()):
        yield from escapes(subject.reads, files, cls)
        yield from class_escapes(subject.reads, files, cls)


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
        yield from ((one.signature or "").rpartition(")")[2] for one in around if one.symbol_kind not in CLASS_KINDS)
        return
    calls = reads.relations_from([one.id for one in around], CALL_RELATIONS)
    argument = _argument_after(file.text[opening + 1 : offset])
    for call in calls:
        if file.offset(call.line, call.column) + len(call.name) == opening:
            yield from _parameter_types(subject, call, argument)


def _argument_after(written: str) -> int | None:
    """Returns the index of the argument in which this start of a call's arguments ends, or None if that is in doubt."""
    if any(re.search(r"[,()\[\]{}<>]", found[0]) for found in _OWN_PUNCTUATION.finditer(written)):
        return None
    return len(_split(written)) - 1


def _parameter_types(subject: Subject, call: Edge, argument: int | None) -> Iterator[str]:
    """Yields the names in the type of the parameter that an argument fills, or of each one that it may fill."""
    reads = subject.reads
    callee = reads.object(call.target)
    if callee is None or callee.is_outside:
        return
    index = None if argument is None else _filled_parameter(call, argument)
    if callee.symbol_kind not in CLASS_KINDS:
        yield from _overloaded_types(subject, callee, index)
        return
    # Every constructor that runs takes the arguments. Without any, one is generated from the fields.
    dispatch = Dispatch(reads)
    if matched := reads.object(call.constructor):
        yield from _overloaded_types(subject, matched, index)
    for constructor in dispatch.constructors([callee.id])[callee.id]:
        if matched is None or constructor.name != matched.name:
            yield from _declared_types(reads, constructor, None)
    if matched is None and not any(one.is_constructor for one in reads.children([callee.id])):
        members = reads.children([callee.id, *dispatch.classes.above([callee.id])])
        yield from (one.signature or "" for one in members if one.symbol_kind == "field")


def _overloaded_types(subject: Subject, taker: Node, index: int | None) -> Iterator[str]:
    """Yields the names in a parameter's type, and in the types of the function's overloads.

    An overload may order its parameters in its own way, so each of them counts.
    """
    yield from _declared_types(subject.reads, taker, index)
    for other in subject.named(taker.name):
        if other.flags & Flag.DECLARATION and other != taker and subject.is_beside(taker, other):
            yield from _declared_types(subject.reads, other, None)


def _declared_types(reads: Reads, taker: Node, index: int | None) -> Iterator[str]:
    """Yields the names in the type of one parameter, or of each if there is no index."""
    if taker.symbol_kind not in FUNCTION_KINDS:
        yield taker.signature or ""
    elif not taker.parameter_types:
        # The parameters may have their types from the variable that holds the function.
        yield (taker.signature or "").rpartition(")")[0]
    else:
        types = taker.parameter_types.split("\t")
        if index is not None:
            types = types[index : index + 1]
        for words in types:
            ids = [id_from_text(word) for word in words.split() if word not in (VOID, TYPE_VARIABLE)]
            named = reads.objects(ids).values()
            yield " ".join(one.name for one in named)
            yield " ".join(one.name for one in _behind_aliases(reads, named))


def _behind_aliases(reads: Reads, types: Iterable[Node]) -> set[Node]:
    """Returns the types that aliases and call signatures are written with, as `Disk` in `type New = new () => Disk`."""
    found: set[Node] = set()
    level = set(types)
    while ids := [one.id for one in level if one.symbol_kind in ("type", "interface")]:
        signatures = [one.id for one in reads.children(ids) if one.is_constructor or one.name.startswith("<")]
        edges = reads.relations_from([*ids, *signatures], ["references"])
        level = set(reads.objects(edge.target for edge in edges).values()) - found
        found |= level
    return found


def _filled_parameter(call: Edge, argument: int) -> int | None:
    """Returns the index of the parameter that takes an argument, counted as written, or None if it is not known."""
    if call.filled_parameters is None:
        return None if call.bound_by else argument
    filled = call.filled_parameters.split("\t")
    if UNRESOLVED in filled or argument >= len(filled) or filled[argument] == RECEIVER:
        return None
    return int(filled[argument])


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
