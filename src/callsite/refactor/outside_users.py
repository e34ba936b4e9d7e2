"""Code that the graph cannot see may use a name: a library's base class, a decorator, a framework or a runtime."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts.definitions import Flag
from callsite.graph.decorators import Decorator, decorators_of
from callsite.graph.nodes import BASE_RELATIONS, CALL_RELATIONS, CLASS_KINDS, HANDLER_RELATIONS, Node
from callsite.refactor.subject import Subject
from callsite.refactor.words import Doubt, Files

_PUBLISHING_MODIFIERS = re.compile(r'\bnative\b|extern "C"')


def doubts(subject: Subject, files: Files, new: str) -> Iterator[Doubt]:
    first = subject.first
    for outside in subject.overridden_outside:
        yield _at(first, f"overrides {outside.qualified_name}, which is outside the project")
    if first.symbol_kind == "field":
        yield _at(first, "a field can be named by keyword arguments, literals and serialisers")
    if not subject.is_local:
        yield from _hooks(subject, new)
    for symbol in subject.symbols:
        yield from _published(subject, symbol, files)
    if subject.is_member and not subject.overridden_outside and _may_override_unseen(subject, files):
        yield from _outside_bases(subject, new)


def _at(symbol: Node, reason: str) -> Doubt:
    return Doubt(symbol.path, symbol.line, symbol.column, reason)


def _hooks(subject: Subject, new: str) -> Iterator[Doubt]:
    first, conventions, names = subject.first, subject.conventions, (subject.name, new)
    are_tests = [name.startswith(conventions.test_prefixes) for name in names]
    if all(are_tests) or all(name.endswith(("Test", "Tests")) for name in names):
        return  # a test that stays one
    for name, is_test_name in zip(names, are_tests, strict=True):
        if (is_test_name and first.is_test) or _is_looked_for(subject, name):
            yield _at(first, f'a runtime or a framework looks for the name "{name}"')


def _is_looked_for(subject: Subject, name: str) -> bool:
    conventions = subject.conventions
    if not subject.is_member:
        return re.fullmatch(conventions.module_hooks, name) is not None
    is_called = conventions.is_implicit_method(name) and not conventions.protocols_are_declared
    return is_called or re.fullmatch(conventions.member_hooks, name) is not None


def _published(subject: Subject, symbol: Node, files: Files) -> Iterator[Doubt]:
    """Yields the decorators and attributes that may make the symbol's name part of an interface."""
    reads, conventions = subject.reads, subject.conventions
    decorators = decorators_of(reads, symbol)
    if found := _PUBLISHING_MODIFIERS.search(files[symbol.path].head_of(symbol)):
        yield _at(symbol, f"{found[0]} publishes its name")
    edges = [*reads.relations_to([symbol.id], HANDLER_RELATIONS), *reads.relations_from([symbol.id], HANDLER_RELATIONS)]
    if decorators and any(edge.kind != "handles_route" for edge in edges):
        yield _at(symbol, "a command or a tool may be named after it")
    for decorator in decorators:
        if {decorator.name, decorator.written_name} & set(conventions.publishing_decorators.split()):
            yield _at(symbol, f"{decorator.written_name} publishes its name")
        elif _may_register(subject, decorator, symbol, files):
            yield _at(symbol, f"@{decorator.written} may register it under its name")


def _may_register(subject: Subject, decorator: Decorator, symbol: Node, files: Files) -> bool:
    """Whether a decorator may read the name. Whole files count, since it may leave that to another function."""
    plain = subject.conventions.plain_decorators
    if plain is None or decorator.is_among(plain) or decorator.makes_property(symbol):
        return False
    if symbol.flags & Flag.PROVIDER and decorator.written_name == "fixture":
        return False  # the parameters that ask for it are sites, and are renamed with it
    if decorator.path is None:
        return True
    code = _code_of(subject, decorator, symbol)
    paths = {decorator.path, *(one.path for one in code if one.path)}
    if any(re.search(r"(?<=\.)__(qual)?name__", files[path].text) for path in paths):
        return True
    if any(edge.kind in BASE_RELATIONS for edge in subject.reads.open_from([one.id for one in code])):
        return True
    return any(one.is_outside and not _is_plain_base(subject, one) for one in code)


def _code_of(subject: Subject, decorator: Decorator, symbol: Node) -> list[Node]:
    """Returns a decorator of the project, what applying it calls, and the classes and bases that these belong to."""
    reads = subject.reads
    named = [one for one in reads.objects_named([decorator.name]) if one.key == decorator.resolved]
    calls = reads.relations_from([symbol.id], CALL_RELATIONS)
    applied = (call.target for call in calls if call.line < symbol.line and call.name == decorator.written_name)
    own = [one for one in (*named, *reads.objects(applied).values()) if not one.is_outside]
    classes = [(subject.owner(one) or one).id for one in own]
    return [*own, *reads.objects([*classes, *subject.classes.above(classes)]).values()]


def _is_plain_base(subject: Subject, base: Node) -> bool:
    """Whether an outside base of a decorator's class is known to register nothing."""
    conventions = subject.conventions
    is_harmless = conventions.members_of_harmless(base.qualified_name) is not None
    return is_harmless or base.name in f"{conventions.plain_decorators} {conventions.inert_decorators}".split()


def _may_override_unseen(subject: Subject, files: Files) -> bool:
    first, rules = subject.first, subject.rules
    if not rules.bases_override or all(symbol.flags & Flag.PRIVATE for symbol in subject.symbols):
        return False
    if (first.flags & Flag.STATIC and rules.static_types) or (
        first.is_test and first.name.startswith(subject.conventions.test_prefixes)
    ):
        return False
    in_an_interface = any(owner.symbol_kind == "interface" for owner in subject.owners)
    if marks := subject.conventions.overriding_marks:
        heads = (files[symbol.path].head_of(symbol) for symbol in subject.symbols)
        return in_an_interface or any(re.search(marks, head) for head in heads)
    if subject.conventions.implements_in_blocks:
        return not in_an_interface
    return True


def _outside_bases(subject: Subject, new: str) -> Iterator[Doubt]:
    """Yields the bases whose members the symbol may override. The graph lacks what a library's class calls itself."""
    reads, reason = subject.reads, "may override a member of {}, which is outside the project"
    if subject.conventions.implements_in_blocks:
        yield _at(subject.first, reason.format("its trait"))
        return
    for edge in reads.open_from(subject.kin):
        if edge.kind in BASE_RELATIONS:
            yield Doubt(*edge.site, f"may override a member of {edge.name}, which was not found")
    for edge in reads.relations_from(subject.kin, BASE_RELATIONS):
        base = reads.object(edge.target)
        if base is None or base.symbol_kind in CLASS_KINDS or base.symbol_kind == "type":
            continue
        if _may_use(subject, base, subject.name) or _may_use(subject, base, new):
            yield Doubt(*edge.site, reason.format(base.qualified_name))


def _may_use(subject: Subject, base: Node, name: str) -> bool:
    """Whether an outside base may have a member of this name, or look for one."""
    conventions = subject.conventions
    members = conventions.members_of_harmless(base.qualified_name)
    if members is not None:
        return name in members
    return not conventions.standard_base_lacks(base.qualified_name, name)
