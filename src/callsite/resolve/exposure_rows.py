"""The `exposes` relations of a file: which classes, modules and members each exposing expression may reach."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS, Flag, Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, Body, Exposing
from callsite.facts.locating import InFile
from callsite.facts.rows import RelationRow, span_of
from callsite.languages.catalogue import conventions_of
from callsite.languages.reflection import Reflection
from callsite.resolve import declarations, evaluation, hierarchy, modelled, summaries
from callsite.resolve.emitter import Emitter
from callsite.resolve.exposure_names import Patterns
from callsite.resolve.exposure_sites import OWN, Finder, alternatives, own_instance
from callsite.resolve.memo import LIMITS
from callsite.resolve.outcomes import Target
from callsite.resolve.spelled_names import add_printed_names, add_spelled_names
from callsite.resolve.units import Symbol
from callsite.resolve.values import (
    FROM_CALLERS,
    UNKNOWNS,
    CallerArgument,
    Class,
    Instance,
    Module,
    Outside,
    Ref,
    TypeVariable,
    Value,
    Values,
    is_vague,
)
from callsite.schema.keys import ROOT_KEY, object_id
from callsite.schema.vocabulary import COMPUTED, Confidence, RelationKind, Resolution, Way

_ROOT_ID = object_id(ROOT_KEY)
_LOOKUPS = (Way.LOOKED_UP, Way.CALLED_BY_NAME, Way.ASSIGNED_BY_NAME, Way.FORWARDED)
_KEPT_IF_UNKNOWN = (*_LOOKUPS, Way.ENUMERATED, Way.LOADED)


def add_exposures(out: Emitter, body: Body) -> list[Exposing]:
    """Returns the expressions for which the late pass may find more."""
    conventions = conventions_of(out.unit.language.name)
    if conventions.macros_spell_arguments:
        add_spelled_names(out, body)
    add_printed_names(out, body)
    reflection = conventions.reflection()
    if reflection is None:
        return []
    rows = _Rows(out, reflection)
    return [each for each in Finder(out, body, conventions, reflection).exposings() if rows.add(each)]


def add_late_exposures(out: Emitter, exposings: Iterable[Exposing]) -> None:
    rows = _Rows(out, conventions_of(out.unit.language.name).reflection() or Reflection())
    for exposing in exposings:
        rows.add(exposing)


class _Rows:
    def __init__(self, out: Emitter, reflection: Reflection) -> None:
        self._out, self._w, self._unit = out, out.w, out.unit
        self._reflection = reflection
        self._conventions = conventions_of(out.unit.language.name)
        self._patterns = Patterns(out.w, reflection)
        self._handed: set[tuple[int, Way, str]] = set()

    def add(self, exposing: Exposing) -> bool:
        """Adds an expression's rows, and returns whether its value depends on what callers pass."""
        self._w.memo.spent = 0
        try:
            return self._add(exposing)
        except LIMITS:
            if exposing.way in _KEPT_IF_UNKNOWN and not self._w.is_late:
                self._relate(exposing, exposing.way, None, HOLE)
            return False

    def _add(self, exposing: Exposing) -> bool:
        way, details = exposing.way, self._details(exposing)
        if not details:
            return False
        values = self._values(exposing.value, way)
        from_callers = any(type(value) is CallerArgument or value is FROM_CALLERS for value in values)
        if way is Way.HANDED_OVER:
            return self._hand_over(exposing, values, details[0]) and from_callers
        values = self._in_reach(exposing, values)
        is_written = way in _LOOKUPS and type(exposing.detail) is x.Literal and HOLE not in details[0]
        for value in values:
            for target, how, is_exact in self._targets(value, way) if type(value) is Module or not is_written else ():
                for detail in details:
                    self._relate(exposing, how, target, detail, is_exact=is_exact)
        if is_written:
            return False  # the name is a string, and counts as text
        if way in _KEPT_IF_UNKNOWN and not self._w.is_late and any(self._is_unknown(each, way) for each in values):
            for detail in details:
                self._relate(exposing, way, None, detail)
        return from_callers and way is not Way.ESCAPES

    def _in_reach(self, exposing: Exposing, values: Values) -> Values:
        """A number picks no member by its name, but it does get the name of an enum's member."""
        if exposing.way in _LOOKUPS and exposing.detail is not None and self._is_number(exposing.detail):
            return tuple(each for each in values if type(each) is Class)
        return values or UNKNOWNS

    def _details(self, exposing: Exposing) -> tuple[str, ...]:
        detail = exposing.detail
        if detail is None:
            return ("",)
        if exposing.way is Way.HANDED_OVER:
            return (detail.text or "",) if type(detail) is x.Literal else self._taker(detail)
        return self._patterns.of(self._unit, detail)

    def _taker(self, assigned: Expr) -> tuple[str, ...]:
        """Returns the outside name of a member that is assigned, if it is a library's."""
        values = evaluation.evaluate(self._w, self._unit, assigned)
        names = [value.name for value in values if type(value) is Outside]
        name = names[0] if names else declarations.field_name(self._w, self._unit, assigned)
        return () if name is None else (name,)

    def _is_number(self, key: Expr) -> bool:
        values = evaluation.evaluate(self._w, self._unit, key) if self._unit.rules.keys_are_members else ()
        return bool(values) and all(type(each) is Instance and each.cls.name == "Number" for each in values)

    def _values(self, expr: Expr, way: Way) -> Values:
        options = expr.options if type(expr) is x.Union else (expr,)
        values: list[Value] = []
        for option in options:
            if option == OWN or (way is not Way.HANDED_OVER and self._is_own_module(option)):
                values.append(Module(InFile(self._unit.path), self._unit))
            else:
                values += evaluation.evaluate(self._w, self._unit, self._as_class(option, way))
        is_lookup = way in (Way.LOOKED_UP, Way.CALLED_BY_NAME)
        for proxy in [each for each in values if type(each) is Outside] if is_lookup else ():
            values += modelled.proxied(self._w, self._unit, proxy)
        return tuple(each for value in dict.fromkeys(values) for each in self._passed(value))

    def _is_own_module(self, expr: Expr) -> bool:
        for each in alternatives(self._unit, expr):
            if isinstance(each, x.Name | x.Member) and each.name in self._reflection.own_modules:
                return True
            if type(each) is x.Index and not isinstance(each.key, int):
                keys = alternatives(self._unit, each.key)
                return any(type(key) is x.Name and key.name == self._reflection.own_module_key for key in keys)
        return False

    def _as_class(self, expr: Expr, way: Way) -> Expr:
        """Writes `value.getClass()` and its like as the class that it is."""
        if self._reflection.class_getters and way is not Way.HANDED_OVER:
            for each in alternatives(self._unit, expr):
                getter = each.callee if type(each) is x.Call else each
                if isinstance(getter, x.Member | x.Extended) and getter.name in self._reflection.class_getters:
                    return x.ClassOf(getter.owner)
                if type(getter) is x.Name and getter.name in self._reflection.class_getters:
                    return x.ClassOf(own_instance(self._unit, getter.scope))
        return expr

    def _passed(self, value: Value) -> Values:
        if type(value) is CallerArgument and self._w.is_late:
            return summaries.passed_by_callers(self._w, value)
        if type(value) is Instance and value.cls.unit.is_stub and value.cls.name in self._reflection.class_objects:
            named = value.arguments[0] if value.arguments else UNKNOWNS
            return tuple(Class(each) if type(each) is Instance else UNKNOWNS[0] for each in named)
        return (value,)

    def _is_unknown(self, value: Value, way: Way) -> bool:
        """A type that only describes a shape says little of the objects whose members are called."""
        instance = value.instance if type(value) is Class else value
        if type(instance) is Instance and instance.cls.unit.is_stub:
            return instance.cls.name == self._unit.rules.root_class
        if type(instance) is Instance:
            is_shape = instance.cls.kind == Kind.INTERFACE or not self._w.member_names(instance.cls)
            return way is Way.CALLED_BY_NAME and is_shape and self._unit.rules.keys_are_members
        return is_vague(instance) or type(instance) is TypeVariable

    def _targets(self, value: Value, way: Way) -> Iterator[tuple[Target, Way, bool]]:
        """Yields what is exposed, the way, and whether it is surely not a subclass."""
        whole = Way.ENUMERATED if way is Way.SERIALISED else way
        if type(value) is Module:
            if type(value.location) is InFile and way is not Way.NAME_READ:
                yield value.location, whole, True
        elif way is Way.ESCAPES:
            return
        elif type(value) is Class and type(value.instance) is Instance:
            if value.instance.cls.is_in_graph:
                yield value.instance.cls, whole, value.is_named
        elif type(value) is Ref:
            if value.symbol.is_in_graph and value.symbol.is_function == (way is Way.NAME_READ):
                yield value.symbol, whole, True
        elif way is not Way.NAME_READ:
            yield from self._instance_targets(value, way, whole)

    def _instance_targets(self, value: Value, way: Way, whole: Way) -> Iterator[tuple[Target, Way, bool]]:
        if type(value) is Instance and value.cls.is_in_graph:
            yield value.cls, way, False
        elif type(value) is Instance and not value.cls.unit.is_stub:
            yield from ((member, whole, True) for member in self._members(value.cls) if member.is_in_graph)
        elif type(value) is Outside and value.is_instance and way in _LOOKUPS and not value.name.endswith(")"):
            yield value.name, way, False

    def _members(self, literal: Symbol) -> list[Symbol]:
        """Returns the members of an object whose class is no symbol, with those that are spread into it."""
        w = self._w
        line = [each.cls for each in hierarchy.ancestors(w, literal) if type(each) is Instance]
        classes = [cls for cls in line if not cls.is_in_graph and not cls.unit.is_stub]
        return [member for cls in classes for member in w.all_own_members(cls)]

    def _hand_over(self, exposing: Exposing, values: Values, taker: str) -> bool:
        """Adds the rows of what a taker is given. Returns whether it is a library that we know nothing of."""
        is_plain = self._conventions.is_plain_library(taker) or self._w.is_plain_taker(self._unit, taker)
        is_opaque = bool(taker) and not is_plain
        given = list(dict.fromkeys(self._held(values, is_opaque)))
        for target, way in given:
            self._relate_once(exposing, way, target, taker)
        for target, way in given if is_opaque else ():
            if type(target) is Symbol and target.is_class and way is Way.HANDED_OVER:
                # It may go on to the objects in the fields, which is as likely as that unknown code does.
                for inner, how in dict.fromkeys(self._held(self._in_fields(target), is_opaque=False)):
                    self._relate_once(exposing, how, inner, "")
        return is_opaque

    def _in_fields(self, cls: Symbol) -> Values:
        w, hidden = self._w, self._conventions.private_names
        fields = [each for each in w.all_own_members(cls) if each.kind == Kind.FIELD and not each.flags & Flag.PRIVATE]
        held = (evaluation.held_by(w, each) for each in fields if not re.fullmatch(hidden, each.name))
        return tuple(value for values in held for value in values)

    def _held(self, values: Values, is_opaque: bool) -> Iterator[tuple[Target, Way]]:
        """Yields what a library finds in these values, through containers and literals, and by calling functions."""
        pending, seen = list(values), set(values)
        for value in pending:
            yield from self._handed_itself(value)
            for inner in self._inside(value, is_opaque):
                if inner not in seen:
                    seen.add(inner)
                    pending.append(inner)

    def _handed_itself(self, value: Value) -> Iterator[tuple[Target, Way]]:
        if type(value) is Instance and value.cls.is_in_graph:
            yield value.cls, Way.HANDED_OVER
        elif type(value) is Instance and not value.cls.unit.is_stub:
            yield from ((member, Way.HANDED_OVER) for member in self._members(value.cls) if member.is_in_graph)
        elif type(value) is Class and type(value.instance) is Instance and value.instance.cls.is_in_graph:
            yield value.instance.cls, Way.CLASS_HANDED_OVER
        elif type(value) is Module and type(value.location) is InFile:
            yield value.location, Way.HANDED_OVER
        elif type(value) is Ref and value.symbol.is_function and value.symbol.is_in_graph:
            if value.symbol.parent.kind == Kind.MODULE and not value.symbol.is_nested:
                yield value.symbol, Way.HANDED_OVER

    def _inside(self, value: Value, is_opaque: bool) -> Values:
        """Only a library that we know nothing of is taken to use what a function returns."""
        if type(value) is Ref and is_opaque and value.symbol.is_function and not value.symbol.unit.is_stub:
            return evaluation.held_by(self._w, value.symbol)
        if type(value) is not Instance or value.cls.is_in_graph:
            return ()
        if value.cls.unit.is_stub:
            if not is_opaque and value.cls.name in self._unit.rules.awaitables:
                return ()
            return tuple(each for group in value.arguments for held in group for each in self._passed(held))
        members = [one for one in self._members(value.cls) if one.kind in DATA_KINDS or (is_opaque and one.is_function)]
        return tuple(each for member in members for each in evaluation.held_by(self._w, member))

    def _relate_once(self, exposing: Exposing, way: Way, target: Target, taker: str) -> None:
        """A file may hand one class to one taker again and again. The first place says it."""
        key = self._out.id_of(target), way, taker
        if key not in self._handed:
            self._handed.add(key)
            self._relate(exposing, way, target, taker)

    def _relate(
        self, exposing: Exposing, way: Way, target: Target | None, detail: str, *, is_exact: bool = False
    ) -> None:
        out = self._out
        source, target_id = self._unit.symbol(exposing.enclosing).id, _ROOT_ID if target is None else out.id_of(target)
        span = span_of(out.line_starts, exposing.name_start, exposing.start, exposing.end)
        resolution = Resolution.EXACT if is_exact else Resolution.OVERLOAD
        name = COMPUTED if way in _LOOKUPS else ""
        row = RelationRow(RelationKind.EXPOSES, source, target_id, name, span, resolution, Confidence.IMPORT_RESOLVED)
        row.way, row.detail = way, detail
        out.resolved.relations.append(row)
