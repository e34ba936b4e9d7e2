"""Where objects are handed on, and so may be used as something that they are not declared to be."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.graph.nodes import CALL_RELATIONS, CLASS_KINDS, Node
from callsite.graph.reads import Reads
from callsite.languages.tokens import Role
from callsite.refactor.words import File, Files

MAX_FACTORY_DEPTH = 3

Escape = tuple[File, int]

_ASSIGNED = re.compile(r"(?:^\s*|\b(?:const|let|var|self|this)[ .])\$?(\w+)\s*:?=\s*$")
_STAYS = re.compile(r"\s*(\??\.|->|:?=(?!=)|:$)")
_RECEIVER_PASSED = re.compile(r"(?<!def )\b\w+\((?:[^()\n]*[ =])?(self|this)[,)]")


def escapes(reads: Reads, files: Files, maker: Node, depth: int = 0) -> Iterator[Escape]:
    """Yields the places where an object that a class or a factory makes is used other than to read a member."""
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
            for use in _uses_as_a_whole(file, variable[1]):
                if not _is_only_inspected(reads, files, *use):
                    yield use
        elif context.strip() == "return" and depth < MAX_FACTORY_DEPTH and (factory := reads.object(edge.source)):
            is_as_another = _returns_another_type(factory.signature or "", maker.name)
            yield from [(file, offset)] if is_as_another else escapes(reads, files, factory, depth + 1)
        elif context.strip() or (before.startswith((" ", "\t")) and after.rstrip().endswith(",")):
            yield file, offset
    if maker.symbol_kind in CLASS_KINDS:
        file = files[maker.path]
        start, end = file.offset(maker.start_line), file.offset(maker.end_line + 1)
        yield from ((file, found.start(1)) for found in _RECEIVER_PASSED.finditer(file.text, start, end))


def _is_only_inspected(reads: Reads, files: Files, file: File, offset: int) -> bool:
    """Whether a value is the sole argument of a function of the project that only asks which private members it has."""
    before, after = file.line_around(offset)
    called = re.search(r"(\w+)\($", before)
    if called is None or not re.match(r"\w+\)", after):
        return False
    site = file.place(offset - len(called[0]))
    edges = [edge for edge in reads.relations_named([called[1]], CALL_RELATIONS) if edge.site == site]
    function = reads.object(edges[0].target) if len(edges) == 1 and edges[0].resolution == "exact" else None
    parameter = function and re.search(r"\((\w+)(:[^,()]*)?\)", function.signature or "")
    if function is None or function.is_outside or not parameter or reads.relations_to([function.id], ["overrides"]):
        return False
    home = files[function.path]
    start, end = home.offset(function.start_line), home.offset(function.end_line + 1)
    uses = [at for _, at in _uses_as_a_whole(home, parameter[1]) if start <= at < end]
    is_tested = [re.search(r"#\w+\s+in\s+$", home.line_around(at)[0]) is not None for at in uses]
    return bool(uses) and all(is_tested) and "arguments" not in home.text[start:end]


def _returns_another_type(signature: str, name: str) -> bool:
    """Whether a factory declares a result that is neither the named class nor a type variable that stands for it."""
    result = re.search(r"\)\s*(?::|->)?\s*(\w+)\W*$", signature)
    if result and re.match(rf"[^(]*[<\[](?:[^(]*, *)?{result[1]}\b", signature):
        return False
    return re.search(r"\)\s*\S", signature) is not None and name not in signature


def class_escapes(reads: Reads, files: Files, cls: Node) -> Iterator[Escape]:
    """Yields the places where a class itself is handed on as a value, so that other code can make its instances."""
    for edge in reads.relations_to([cls.id], ["references"]):
        file = files[edge.path]
        offset = file.offset(edge.line, edge.column)
        before, after = file.line_around(offset)
        is_tested = re.search(file.conventions.type_test, before)
        if edge.is_type_only or is_tested or before.endswith("typeof ") or _STAYS.match(after, len(edge.name)):
            continue
        yield file, offset
        if variable := _ASSIGNED.search(re.sub(r"[\w.]*$", "", before)):
            yield from _uses_as_a_whole(file, variable[1])


def _uses_as_a_whole(file: File, variable: str) -> Iterator[Escape]:
    for word in file.words(variable):
        is_value = word.role in (Role.NAME, Role.MEMBER, Role.SHORTHAND)
        if is_value and not _STAYS.match(file.line_around(word.offset)[1], len(variable)):
            yield file, word.offset
