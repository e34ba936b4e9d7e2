"""Finds the sites of a file that expose a value: calls of reflection, and calls that hand something to a library."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from operator import attrgetter

from callsite.facts import expressions as x
from callsite.facts.definitions import CALLED, DATA_KINDS, Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import CONCRETE_TYPES, HOLE, Body, Exposing, Site, Use, shared_key
from callsite.languages.conventions import Conventions
from callsite.languages.reflection import ANY_VALUE, OWN_MODULE, OWN_SCOPE, RECEIVER, Reflection, Reflective
from callsite.resolve import declarations, evaluation
from callsite.resolve.emitter import Emitter
from callsite.resolve.memo import LIMITS
from callsite.resolve.outcomes import Binding, Open
from callsite.resolve.units import Symbol, Unit
from callsite.resolve.values import Instance, Outside, Value, Values
from callsite.schema.vocabulary import Way

MAX_HOPS = 4
OWN = x.Defined(0)
"""The file's own module, as a value."""
_PLAIN = frozenset({x.Literal, x.Unknown, x.Written})
"""The kinds of argument that hold nothing of the project."""


def alternatives(unit: Unit, expr: Expr, hops: int = MAX_HOPS) -> Iterator[Expr]:
    """Yields what an expression is written as, through locals, joins and tests."""
    if hops and type(expr) is x.Local:
        yield from alternatives(unit, unit.slots[expr.slot], hops - 1)
    elif hops and type(expr) is x.Union:
        for option in expr.options:
            yield from alternatives(unit, option, hops - 1)
    elif hops and (type(expr) is x.Narrow or type(expr) is x.Guard or type(expr) is x.Declared):
        yield from alternatives(unit, expr.value, hops - 1)
    elif hops and type(expr) is x.IfBinds:
        yield from alternatives(unit, x.Union((expr.then, expr.otherwise)), hops - 1)
    else:
        yield expr


def own_instance(unit: Unit, definition: int) -> Expr:
    """Returns the instance whose code a definition is part of, or else its module."""
    symbol = unit.symbol(definition)
    while symbol.definition.index and not symbol.is_class:
        symbol = symbol.parent
    return x.Self(symbol.definition.index) if symbol.is_class else OWN


@cache
def _is_inert(pattern: str, outside_name: str) -> bool:
    return re.fullmatch(pattern, outside_name) is not None


class Finder:
    def __init__(self, out: Emitter, body: Body, conventions: Conventions, reflection: Reflection) -> None:
        self._out, self._unit, self._body = out, out.unit, body
        self._conventions, self._reflection = conventions, reflection
        self._reflected_on = Counter(each.value for each in body.exposings if each.way is not Way.HANDED_OVER)
        """How often reflection is applied to each value. The rows of such a use say more than that it escapes."""
        self._lookups = {each.start: each for each in reversed(body.exposings) if each.way is Way.LOOKED_UP}
        self._entries: set[int] = set()
        """The identities of the lookups that are in a table of some value's members, and so stand for that value."""

    def exposings(self) -> Iterator[Exposing]:
        reflection, calls = self._reflection, self._out.calls
        imported = {each.name for each in self._unit.definitions if each.kind == Kind.ALIAS}
        whole_values: list[Site] = []
        for site in self._body.sites:
            if site.use == Use.CALL:
                if (call := site.call) is not None and (binding := calls.get(site.name_start)) is not None:
                    yield from self._of_call(site, call, binding)
            elif site.use == Use.READ:
                if site.name in reflection.attributes and isinstance(site.expr, x.Member | x.Extended):
                    yield from self._listing(reflection.attributes[site.name], site, site.expr, site.expr.owner)
                elif _first_name(site) in imported and site.end >= self._widest[site.start]:
                    whole_values.append(site)
            elif reflection.hands_over_type_arguments and type(site.expr) is x.Typed and site.expr.arguments:
                yield from self._of_generic_type(site, site.expr)
        times = Counter(site.expr for site in whole_values)
        for site in {site.expr: site for site in reversed(whole_values)}.values():
            if times[site.expr] > self._reflected_on[site.expr]:
                yield _at(site, Way.ESCAPES, site.expr)
        yield from (self._called(each) for each in self._body.exposings if id(each) not in self._entries)
        if self._unit.rules.structural_interfaces:
            yield from self._given_outside_types()

    @cached_property
    def _widest(self) -> dict[int, int]:
        """Where the widest site ends that starts at each offset. A narrower one is the owner of a member."""
        ends: dict[int, int] = {}
        for site in self._body.sites:
            if site.end > ends.get(site.start, -1):
                ends[site.start] = site.end
        return ends

    @cached_property
    def _calls(self) -> list[x.Invocation]:
        return [call for site in self._body.sites if (call := site.call) is not None]

    @cached_property
    def _callees(self) -> set[Expr]:
        callees = (call.callee for call in self._calls)
        forwarders = self._unit.rules.forwarders | self._unit.rules.binders
        called = (each.owner if type(each) is x.Member and each.name in forwarders else each for each in callees)
        return {one for each in called for one in alternatives(self._unit, each) if type(one) in (x.Call, x.Index)}

    def _called(self, exposing: Exposing) -> Exposing:
        """A subscript whose result is called says more than one that is only read."""
        is_lookup = exposing.way is Way.LOOKED_UP and exposing.detail is not None
        if is_lookup and x.Index(exposing.value, exposing.detail or 0) in self._callees:
            return _at(exposing, Way.CALLED_BY_NAME, exposing.value, exposing.detail)
        return exposing

    def _of_call(self, site: Site, call: x.Invocation, binding: Binding) -> Iterator[Exposing]:
        outside = [target for target in binding.targets if type(target) is str]
        if not outside and type(binding) is not Open:
            if self._unit.rules.structural_interfaces and call.arguments:
                yield from self._given_to_outside_types(site, call, binding)
            return
        if self._unit.rules.structural_interfaces and len(call.arguments) > 1:
            yield from self._added_to_outside_types(site, call, outside)
        reflection = self._reflection
        reflective = next((reflection.functions[name] for name in outside if name in reflection.functions), None)
        if reflective is None and len(outside) == len(binding.targets):
            reflective = reflection.methods.get(site.name)
        if reflective is not None:
            yield from self._reflective(site, call, reflective)
            return
        taker = next((name for name in outside if not _is_inert(reflection.inert_calls, name)), None)
        if taker is None and (outside or binding.targets):
            return
        given = [argument for argument in call.arguments if type(argument) not in _PLAIN]
        if reflection.hands_over_type_arguments:
            given += map(x.ClassOf, call.type_arguments)
        if given:
            yield _at(site, Way.HANDED_OVER, x.Union(tuple(given)), x.Literal("", taker))

    def _reflective(self, site: Site, call: x.Invocation, reflective: Reflective) -> Iterator[Exposing]:
        way, arguments = reflective.way, call.arguments
        value = self._exposed(site, call, reflective.value)
        if value is None:
            return
        self._reflected_on[value] += 1
        if reflective.name is None:
            yield from self._listing(way, site, call, value)
        elif reflective.name < len(arguments):
            is_called = way is Way.LOOKED_UP and call in self._callees
            yield from self._lookup(site, Way.CALLED_BY_NAME if is_called else way, value, arguments[reflective.name])

    def _lookup(self, site: Site, way: Way, value: Expr, name: Expr) -> Iterator[Exposing]:
        """Yields nothing for a name that is spelled in full elsewhere: at a site, or in a dotted path."""
        if way is Way.LOADED:
            if not self._is_cut_from_path(name):
                yield _at(site, way, value, name)
        elif self._is_built_in_proxy(site, name):
            yield _at(site, Way.FORWARDED, value, name)
        elif not self._is_forwarded(name):
            yield _at(site, way, value, name)

    def _exposed(self, site: Site, call: x.Invocation, position: int) -> Expr | None:
        if position == ANY_VALUE:
            return x.ANYTHING
        if position == OWN_MODULE:
            return OWN
        if position == OWN_SCOPE:
            return x.Union((OWN, own_instance(self._unit, site.enclosing)))
        if position == RECEIVER:
            if isinstance(call.callee, x.Member | x.Extended):
                return call.callee.owner
            return own_instance(self._unit, site.enclosing)
        if position < len(call.arguments):
            return call.arguments[position]
        return OWN if site.enclosing == 0 else None  # inside a function, it lists only locals

    def _is_built_in_proxy(self, site: Site, name: Expr) -> bool:
        """Whether a proxy puts a fixed part to a name, which is then the one that it was asked for."""
        function = self._unit.definitions[site.enclosing].name
        is_built = type(name) is x.Written or (type(name) is x.Literal and HOLE in (name.text or ""))
        return is_built and re.fullmatch(self._conventions.forwarding_methods, function) is not None

    def _is_cut_from_path(self, name: Expr) -> bool:
        """Whether a module's name is cut from a dotted path. That path has the symbol's name in it, and is text."""
        parts = [each.owner for each in alternatives(self._unit, name) if type(each) is x.Item]
        calls = (one for part in parts for one in alternatives(self._unit, part) if type(one) is x.Call)
        return any(type(call.callee) is x.Member and call.callee.name in self._reflection.splitters for call in calls)

    def _is_forwarded(self, name: Expr) -> bool:
        """Whether a proxy passes on a name that it was asked for. Some site spells that name, and is open."""
        return all(
            type(each) is x.ParameterValue
            and re.fullmatch(self._conventions.forwarding_methods, self._unit.definitions[each.function].name)
            for each in alternatives(self._unit, name)
        )

    def _listing(self, way: Way, site: Site, table: Expr, value: Expr) -> Iterator[Exposing]:
        """A table of members that is only asked for one entry, as in `globals()[name]`, is a lookup."""
        entry = self._lookups.get(site.start)
        if way not in (Way.ENUMERATED, Way.SERIALISED) or entry is None or entry.value != table:
            yield _at(site, way, value)
        else:
            self._entries.add(id(entry))
            yield from self._lookup(site, self._called(entry).way, value, entry.detail or x.ANYTHING)

    def _of_generic_type(self, site: Site, written: x.Typed) -> Iterator[Exposing]:
        for value in self._evaluated(x.Typed(written.name, ())):
            name = value.name if type(value) is Outside else None
            if type(value) is Instance and value.cls.unit.is_stub:
                name = value.cls.outside_name
            if name and not _is_inert(self._reflection.inert_calls, name):
                yield _at(site, Way.HANDED_OVER, x.Union(written.arguments), x.Literal("", name))

    # Where a type meets an interface by its shape, to be declared with a library's type is to be handed to it.

    def _given_outside_types(self) -> Iterator[Exposing]:
        sites = sorted(self._body.sites, key=attrgetter("start"))
        starts = [site.start for site in sites]
        for placed in self._body.placements:
            declared = self._unit.definitions[placed.definition].type
            if declared is not None and (name := self._library_type(self._evaluated(declared))):
                made = [
                    site.expr for site in sites[bisect_left(starts, placed.start) : bisect_left(starts, placed.end)]
                ]
                way, taker, start = Way.HANDED_OVER.value, x.Literal("", name), placed.name_start
                yield Exposing(way, x.Union(tuple(made)), taker, placed.definition, start, start, placed.end)

    def _given_to_outside_types(self, site: Site, call: x.Invocation, binding: Binding) -> Iterator[Exposing]:
        for target in binding.targets:
            if type(target) is Symbol and (name := self._library_type(self._taken_types(target))):
                yield _at(site, Way.HANDED_OVER, x.Union(call.arguments), x.Literal("", name))

    def _added_to_outside_types(self, site: Site, call: x.Invocation, callees: list[str]) -> Iterator[Exposing]:
        """A built-in function that is given a container of a library's type may add its other arguments to that."""
        if any(each.partition(".")[0] in self._conventions.builtin_packages for each in callees):
            container = call.arguments[0]
            if name := self._library_type(self._evaluated(container)) or self._library_field(container):
                yield _at(site, Way.HANDED_OVER, x.Union(call.arguments[1:]), x.Literal("", name))

    def _library_field(self, expr: Expr) -> str | None:
        """Returns the name of a field that a library declares, which may hold values of any type."""
        self._out.w.memo.spent = 0
        try:
            name = declarations.field_name(self._out.w, self._unit, expr)
        except LIMITS:
            return None
        return None if name is None or self._conventions.is_plain_library(name) else name

    def _taken_types(self, taker: Symbol) -> Values:
        """Returns the types of a function's parameters, or of a class's fields."""
        declared = [parameter.type for parameter in taker.definition.parameters]
        if taker.is_class:
            members = self._out.w.all_own_members(taker)
            declared = [each.definition.type for each in members if each.kind in DATA_KINDS]
        return self._evaluated(x.Union(tuple(filter(None, declared))), taker.unit)

    def _library_type(self, types: Values) -> str | None:
        for value in types:
            if type(value) is Outside and not self._conventions.is_plain_library(value.name):
                # Nothing of the project can be given as a library's struct.
                is_struct = bool(value.declaration) and all(map(_is_struct, value.declaration))
                if not is_struct and not self._out.w.publishers(shared_key(CONCRETE_TYPES, value.name)):
                    return value.name
            if type(value) is Instance and value.cls.unit.is_library and not _is_struct(value):
                if not self._conventions.is_plain_library(value.cls.outside_name):
                    return value.cls.outside_name
            if type(value) is Instance and value.cls.unit.is_stub:
                if found := self._library_type(tuple(each for group in value.arguments for each in group)):
                    return found
        return None

    def _evaluated(self, expr: Expr, unit: Unit | None = None) -> Values:
        self._out.w.memo.spent = 0
        try:
            return evaluation.evaluate(self._out.w, unit or self._unit, expr)
        except LIMITS:
            return ()


def _is_struct(value: Value) -> bool:
    """Whether it is of a library's class that is no interface, and is not defined as a container or a function."""
    if type(value) is not Instance or value.cls.kind != Kind.CLASS:
        return False
    return not value.cls.definition.has_underlying_type and CALLED not in (value.cls.definition.members or ())


def _at(place: Site | Exposing, way: Way, value: Expr, detail: Expr | None = None) -> Exposing:
    return Exposing(way.value, value, detail, place.enclosing, place.name_start, place.start, place.end)


def _first_name(site: Site) -> str:
    """Returns the name that a chain of members starts with. A local is known only by the site's own token."""
    expr = site.expr
    while type(expr) is x.Member:
        expr = expr.owner
    return expr.name if type(expr) is x.Name else site.name
