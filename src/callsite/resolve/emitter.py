"""Collects the rows of one pass over one file."""

from __future__ import annotations

import re

from callsite.facts.files import Placement, Site
from callsite.facts.rows import OutsideRow, RelationRow, Span, span_of
from callsite.resolve import lookups
from callsite.resolve.outcomes import Binding, Target
from callsite.resolve.project import Resolved
from callsite.resolve.units import Symbol, Unit, World
from callsite.schema.keys import file_key, object_id, outside_key, symbol_key
from callsite.schema.vocabulary import Confidence, RelationKind, Resolution

_OWN, _IMPORTED = Confidence.EXACT, Confidence.IMPORT_RESOLVED
_ARITY = re.compile(r"`\d+")
"""What tells generic classes of one name apart, and is no part of that name."""

KnownOutside = dict[tuple[str, str], OutsideRow]
"""The rows of outside names, by family and name. They are the same for every file, so a resolver makes each once."""


class Emitter:
    def __init__(self, w: World, unit: Unit, line_starts: list[int], known_outside: KnownOutside) -> None:
        self.w, self.unit, self.line_starts = w, unit, line_starts
        self.resolved = Resolved()
        self.calls: dict[int, Binding] = {}
        """What each call site is bound to, by the offset of its token."""
        self.stand_ins: set[tuple[Symbol, Target]] = set()
        """Each symbol that is known to stand in for another, with that other. A file has one row for a pair."""
        self.awaits_callers = False
        """Whether the stand-ins that were last looked for depend on what callers pass."""
        self.decorators: dict[int, tuple[str, ...]] = {}
        """The resolved names of each decorated definition's decorators."""
        self._known_outside = known_outside
        self._outside: dict[str, OutsideRow] = {}

    @property
    def outside_names(self) -> list[str]:
        """Those that the rows point at so far."""
        return list(self._outside)

    def finish(self) -> Resolved:
        resolved = self.resolved
        resolved.outside = list(self._outside.values())
        resolved.summaries = list(dict.fromkeys(resolved.summaries))
        resolved.lookups = lookups.pack(self.w.memo.take_lookups())
        return resolved

    def span(self, placed: Site | Placement) -> Span:
        return span_of(self.line_starts, placed.name_start, placed.start, placed.end)

    def relate(
        self, kind: RelationKind, source: int, target: Target, name: str, span: Span, resolution: Resolution
    ) -> RelationRow:
        row = RelationRow(kind, source, self.id_of(target), name, span, resolution, self.confidence_in(target))
        self.resolved.relations.append(row)
        return row

    def id_of(self, target: Target) -> int:
        """An outside name is added to the file's rows when its id is first asked for."""
        if isinstance(target, Symbol):
            return target.id
        if isinstance(target, str):
            return (self._outside.get(target) or self._outside_row(target)).id
        return object_id(file_key(target.path))

    def name_of(self, target: Symbol | str) -> str:
        """A symbol's key, or an outside name as its object has it."""
        if isinstance(target, Symbol):
            return symbol_key(target.unit.path, target.definition.key)
        return _ARITY.sub("", target)

    def confidence_in(self, target: Target) -> Confidence:
        is_own = type(target) is Symbol and target.unit is self.unit and not self.w.is_late
        return _OWN if is_own else _IMPORTED

    def _outside_row(self, name: str) -> OutsideRow:
        language = self.unit.language
        key = language.family, _ARITY.sub("", name) if "`" in name else name
        if key not in self._known_outside:
            self._known_outside[key] = OutsideRow(object_id(outside_key(*key)), *key, language.locator.package(name))
        row = self._outside[name] = self._known_outside[key]
        return row
