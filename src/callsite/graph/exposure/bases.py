"""What a class's bases may do with it and its members: one that is not read may call any, and some register it."""

from __future__ import annotations

import re

from callsite.graph.exposure.rows import Cause, Exposure, Pin, place_of
from callsite.graph.nodes import BASE_RELATIONS, USE_RELATIONS
from callsite.models.catalogue import is_declared, models_for
from callsite.schema.flags import Flag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.graph.exposure.name_readers import NameReaders
    from callsite.graph.exposure.rows import Place
    from callsite.graph.exposure.symbol import Symbol
    from callsite.graph.hierarchy import Dispatch
    from callsite.graph.nodes import Node

    UnreadBase = tuple[str, Place, bool]
    """Its name, the place that names it, and whether it is known to be outside the project."""


class Bases:
    def __init__(self, dispatch: Dispatch, name_readers: NameReaders) -> None:
        self._dispatch, self._reads, self._name_readers = dispatch, dispatch.reads, name_readers
        self._unread: dict[tuple[int, ...], list[UnreadBase]] = {}
        self._watchers: dict[int, list[Node]] = {}

    def exposures(self, symbol: Symbol) -> Iterator[Exposure]:
        node = symbol.node
        overridden = self._reads.objects(self._dispatch.members.above([node.id])).values()
        if node.is_constructor:
            return
        if outside := next((one for one in overridden if one.is_outside), None):
            reason = f"overrides {outside.qualified_name}, outside the project"
            yield Exposure(Cause.OUTSIDE_BASE, place_of(node), reason, Pin.ALWAYS)
        elif symbol.owner is not None and not node.flags & Flag.PRIVATE:
            yield from self._of_member(symbol, symbol.owner)
        if symbol.is_class:
            yield from self._of_class(symbol)

    def _of_member(self, symbol: Symbol, owner: Node) -> Iterator[Exposure]:
        conventions = symbol.conventions
        for base, place, is_outside in self._unread_bases(symbol.line):
            if is_outside and base in symbol.node.indifferent_bases:
                continue
            if not is_outside or _may_use(base, symbol):
                reason = f"may override a member of {base}, {'outside the project' if is_outside else 'not found'}"
                pin = Pin.ALWAYS if _can_override(symbol, owner) else Pin.NEVER
                # A base that registers nothing calls a subclass's members only if something else uses the subclass.
                is_plain = is_outside and is_declared(symbol.node.family, base, lambda model: model.plain_bases)
                yield Exposure(Cause.OUTSIDE_BASE, place, reason, pin, needs_owner=is_plain, outside=base * is_outside)
            elif is_declared(symbol.node.family, base, lambda model: model.row_bases):
                if not symbol.is_private and self._reads.relations_to([symbol.node.id], USE_RELATIONS):
                    reason = "belongs to a row, which templates and serialisers may be given"
                    yield Exposure(Cause.DATA, place, reason, Pin.NEVER, needs_owner=True)
            elif conventions.is_library_held(base):
                reason = f"belongs to a subclass of {base}, so a library that catches or receives one may call it"
                yield Exposure(Cause.ESCAPE, place, reason, Pin.NEVER)
        for cls in self._with_metaclass([owner, *self._ancestors(owner)]):
            reason = f"is shown to the metaclass of {cls.name}"
            yield Exposure(Cause.REGISTERED, place_of(cls), reason, Pin.IF_UNNAMED, needs_owner=True)

    def _of_class(self, symbol: Symbol) -> Iterator[Exposure]:
        conventions, ancestors = symbol.conventions, self._ancestors(symbol.node)
        if conventions.bases_register:
            for base, place, is_outside in self._unread_bases([symbol.node.id]):
                if not is_outside or _may_register(base, symbol):
                    pin = Pin.ALWAYS if conventions.is_duck_typed and not symbol.node.is_test else Pin.NEVER
                    yield Exposure(Cause.REGISTERED, place, f"derives from {base}, which may register it", pin)
        for cls in self._with_metaclass([symbol.node, *ancestors]):
            yield Exposure(Cause.REGISTERED, place_of(cls), f"is made by the metaclass of {cls.name}", Pin.ALWAYS)
        if conventions.subclass_hook:
            for hook in self._reads.children([cls.id for cls in ancestors]):
                if hook.name == conventions.subclass_hook:
                    pin = Pin.ALWAYS if self._name_readers.are_in([hook.path], conventions) else Pin.NEVER
                    yield Exposure(Cause.REGISTERED, place_of(hook), f"is handed to {hook.qualified_name}", pin)

    def _ancestors(self, cls: Node) -> list[Node]:
        found = self._reads.objects(self._dispatch.classes.above([cls.id]))
        return [node for node in found.values() if not node.is_outside]

    def _with_metaclass(self, classes: list[Node]) -> list[Node]:
        return [cls for cls in classes if re.search(cls.conventions.metaclass_mark, cls.signature or "")][:1]

    def _unread_bases(self, classes: list[int]) -> list[UnreadBase]:
        key = tuple(classes)
        if key not in self._unread:
            reads, ids = self._reads, [*classes, *self._dispatch.classes.above(classes)]
            edges = sorted(reads.relations_from(ids, BASE_RELATIONS), key=lambda edge: (edge.site, edge.target))
            bases = reads.objects(edge.target for edge in edges)
            outside = [(bases[edge.target], edge.site) for edge in edges if edge.target in bases]
            self._unread[key] = [
                *((base.qualified_name, place, True) for base, place in outside if base.is_outside),
                *((site.name, site.site, False) for site in reads.open_from(ids) if site.kind in BASE_RELATIONS),
            ]
        return self._unread[key]


def _may_use(base: str, member: Symbol) -> bool:
    models = models_for(member.node.family, base)
    is_left_alone = any(not model.base_may_use(base, member.name) for model in models)
    return not is_left_alone and member.conventions.base_may_use(base, member.name)


def _may_register(base: str, cls: Symbol) -> bool:
    if cls.conventions.is_plain_library(base) or cls.conventions.is_standard(base):
        return False
    return not is_declared(cls.node.family, base, lambda model: model.plain_bases)


def _can_override(symbol: Symbol, owner: Node) -> bool:
    """Whether its declaration lets it stand in for a member of a base. A trait's items say so themselves."""
    node, conventions = symbol.node, symbol.conventions
    if not conventions.bases_call_back or conventions.implements_in_blocks:
        return False
    if node.flags & Flag.STATIC and not conventions.is_duck_typed:
        return False
    if node.is_test and node.name.startswith(conventions.test_prefixes):
        return False
    marks = conventions.overriding_marks
    return not marks or owner.symbol_kind == "interface" or re.search(marks, symbol.head) is not None
