"""What a decorator or an annotation may do with the symbol that it is written on."""

from __future__ import annotations

import re

from callsite.graph.decorators import decorators_of
from callsite.graph.exposure.rows import Cause, Exposure, Pin, at, place_of
from callsite.graph.nodes import BASE_RELATIONS, CALL_RELATIONS
from callsite.models.catalogue import is_declared, models_for, models_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.graph.decorators import Decorator
    from callsite.graph.exposure.name_readers import NameReaders
    from callsite.graph.exposure.symbol import Symbol
    from callsite.graph.nodes import Node


def exposures(symbol: Symbol, name_readers: NameReaders) -> Iterator[Exposure]:
    node, conventions = symbol.node, symbol.conventions
    for decorator in decorators_of(symbol.reads, node):
        # A project's own `cached_property` is taken to act like the library's. Other kinds may register the method.
        is_plain_property = decorator.makes_property(node) and decorator.name in conventions.inert_decorators.split()
        if is_plain_property or _is_inert(symbol, decorator):
            continue
        if decorator.is_among(conventions.override_decorator or "") and symbol.dispatch.members.above([node.id]):
            continue  # what it overrides speaks for it
        if _may_use_name(symbol, decorator, name_readers):
            reason = f"is handed to @{decorator.written}, which may register it under its name"
            yield Exposure(Cause.DECORATOR, place_of(node), reason, Pin.ALWAYS)
        else:
            yield Exposure(Cause.DECORATOR, place_of(node), f"is handed to @{decorator.written}", Pin.NEVER)
            yield from _by_registered_name(symbol, decorator)
    if symbol.owner is not None and not symbol.is_private and not node.is_constructor:
        yield from _through_class(symbol, symbol.owner)


def _by_registered_name(symbol: Symbol, decorator: Decorator) -> Iterator[Exposure]:
    """A string or a template may ask for a service by its name. So may a variable, among several of its type."""
    node = symbol.node
    names = {
        model.registered_name(decorator.resolved, node.name) for model in models_for(node.family, decorator.resolved)
    }
    if not (wanted := {name for name in names if name}):
        return
    from callsite.graph.occurrences import OccurrenceKind, occurrences

    classes = symbol.dispatch.classes
    kin = symbol.reads.objects(classes.below(classes.above([node.id]))).values()
    has_rivals = any(one != node and one.written_decorators and not one.is_test for one in kin)
    kinds = [OccurrenceKind.NAME_STRING, OccurrenceKind.TEMPLATE, OccurrenceKind.SETTING]
    kinds += [OccurrenceKind.DEFINITION, OccurrenceKind.LOCAL] if has_rivals else []
    for word in occurrences(symbol.reads, wanted, node.family):
        before = symbol.reads.line(word.path, word.line)[: word.column - 1]
        if word.kind in kinds or (word.kind == OccurrenceKind.STRING and before.endswith(("@", "(", '"'))):
            reason = f'may be asked for as "{word.name}" {at(word.site)}'
            yield Exposure(Cause.TEXT, word.site, reason, Pin.ALWAYS, is_use=False)


def _through_class(symbol: Symbol, owner: Node) -> Iterator[Exposure]:
    """Whoever is handed a class has its members too."""
    conventions = symbol.conventions
    for decorator in decorators_of(symbol.reads, owner):
        if not (decorator.is_in_project or _is_plain(symbol, decorator) or conventions.implements_in_blocks):
            is_data = symbol.is_accessor
            if is_declared(symbol.node.family, decorator.resolved, lambda model: model.data_decorators):
                if symbol.is_behaviour:
                    continue
                is_data = is_data or symbol.node.symbol_kind in ("property", "field")
            reason = f"belongs to a class that is handed to @{decorator.written}"
            pin = Pin.ALWAYS if is_data else Pin.IF_UNNAMED
            yield Exposure(Cause.DECORATOR, place_of(owner), reason, pin, needs_owner=True)


def _is_plain(symbol: Symbol, decorator: Decorator) -> bool:
    if not decorator.is_resolved and any(
        re.fullmatch(model.plain_decorator_names, decorator.name) for model in models_of(symbol.node.family)
    ):
        return True
    is_modelled = is_declared(symbol.node.family, decorator.resolved, lambda model: model.plain_decorators)
    return is_modelled or decorator.is_among(symbol.conventions.plain_decorators) or _is_inert(symbol, decorator)


def _is_inert(symbol: Symbol, decorator: Decorator) -> bool:
    is_modelled = is_declared(symbol.node.family, decorator.resolved, lambda model: model.inert_decorators)
    return is_modelled or decorator.is_among(symbol.conventions.inert_decorators)


def _may_use_name(symbol: Symbol, decorator: Decorator, name_readers: NameReaders) -> bool:
    """Whole files count, since a decorator may leave the reading of the name to another function."""
    node, conventions = symbol.node, symbol.conventions
    if _is_plain(symbol, decorator) or (decorator.makes_property(node) and not decorator.is_in_project):
        return False
    if decorator.path is None:
        return True
    if not conventions.decorators_run:
        return name_readers.are_in(_users_of(symbol, decorator), conventions)
    code = _code_of(symbol, decorator)
    if name_readers.are_in([decorator.path, *(one.path for one in code)], conventions):
        return True
    if any(member.name == conventions.name_hook for member in symbol.reads.children([one.id for one in code])):
        return decorator.name not in conventions.inert_decorators.split()
    if decorator.makes_property(node):
        return False
    if any(edge.kind in BASE_RELATIONS for edge in symbol.reads.open_from([one.id for one in code])):
        return True
    return conventions.decorators_get_names or any(one.is_outside and not _is_plain_base(symbol, one) for one in code)


def _definitions(symbol: Symbol, decorator: Decorator) -> list[Node]:
    return [one for one in symbol.reads.objects_named([decorator.name]) if one.key == decorator.resolved]


def _users_of(symbol: Symbol, annotation: Decorator) -> set[str]:
    """Returns the files that name an annotation as a type or a value, which those that look for it must."""
    ids = [one.id for one in _definitions(symbol, annotation)]
    return {edge.path for edge in symbol.reads.relations_to(ids, ("references",))}


def _code_of(symbol: Symbol, decorator: Decorator) -> list[Node]:
    """Returns a decorator of the project, what applying it calls, and the classes and bases that these belong to."""
    reads, node, dispatch = symbol.reads, symbol.node, symbol.dispatch
    calls = reads.relations_from([node.id], CALL_RELATIONS)
    applied = (call.target for call in calls if call.line < node.line and call.name == decorator.written_name)
    own = [one for one in (*_definitions(symbol, decorator), *reads.objects(applied).values()) if not one.is_outside]
    classes = [(dispatch.class_of(one) or one).id for one in own]
    return [*own, *reads.objects([*classes, *dispatch.classes.above(classes)]).values()]


def _is_plain_base(symbol: Symbol, base: Node) -> bool:
    """Whether an outside base of a decorator's class is known to register nothing."""
    conventions = symbol.conventions
    is_harmless = conventions.members_of_harmless(base.qualified_name) is not None
    return is_harmless or base.name in f"{conventions.plain_decorators} {conventions.inert_decorators}".split()
