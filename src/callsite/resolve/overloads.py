"""Which of several functions of one name a call means."""

from __future__ import annotations

from enum import Enum, IntEnum
from typing import TYPE_CHECKING, Final

from msgspec import Struct

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Kind, Passing
from callsite.facts.language import OverloadChoice, Rules
from callsite.resolve import argument_fit, calls, generics, hierarchy, overriding, standard_names
from callsite.resolve.argument_fit import BASE, INFERRED, LOOSE, NO, SAME, UNSURE, WIDENED
from callsite.resolve.strategies import extension_functions
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    UNKNOWN,
    Instance,
    Outside,
    Ref,
    TypeVariable,
    Value,
    Values,
    identity,
    is_vague,
    merge,
)

if TYPE_CHECKING:
    from callsite.resolve.calls import Arguments

_NO_CONVERSIONS = Rules()
_NULLABLE: Final = "?"
"""The mark of a parameter that takes null, where types say so. Values do not say whether they may be null."""


class _Phase(IntEnum):
    """What it takes for an overload to accept a call's arguments."""

    STRICT = 1
    BOXING = 2
    VARIADIC = 3


class _Order(Enum):
    """How one overload's parameter compares with another's, for the same argument."""

    BETTER = "it fits better"
    LEVEL = "neither fits better"
    UNKNOWN = "the other may fit better, or not at all"
    WORSE = "it fits worse, or may not fit where the other does"


class _Candidate(Struct):
    """An overload, as one call sees it."""

    function: Ref
    fits: list[int]
    wanted: list[Values]
    """The type that each of the `fits` was measured against."""
    nullable: set[int] = set()
    """The positions where its parameter is marked as taking null, and the argument may be null."""
    phase: _Phase = _Phase.STRICT
    """The earliest in which it may apply."""

    @property
    def worst(self) -> int:
        return max(self.fits, default=SAME)


def choose(w: World, called: Values, arguments: Arguments) -> Values:
    """Keep, of each set of overloads, those that the arguments may mean."""
    sets: dict[object, list[Ref]] = {}
    chosen: list[Value] = []
    arguments.has_chosen = True
    if arguments.unit.rules.extension_functions:
        called = extension_functions.choose(w, called, arguments)
    for value in called:
        if type(value) is Ref and value.symbol.is_function:
            # Signatures that are tried in order belong to one body. The most specific is chosen across classes.
            declarer = None if _chooses_by_fit(value.symbol.unit) else value.symbol.parent
            sets.setdefault((value.receiver, declarer, value.symbol.name), []).append(value)
        else:
            chosen.append(value)
    for functions in sets.values():
        kept = _chosen(w, functions, arguments) if len(functions) > 1 else functions
        chosen += kept
        if arguments.unit.rules.overload_phases and all(_may_yield_to_library(w, each, arguments) for each in kept):
            chosen.append(UNKNOWN)
    return tuple(chosen)


def _may_yield_to_library(w: World, function: Ref, arguments: Arguments) -> bool:
    """Whether an unread base may have a better overload, since this one is of the last phase or is unlikely to fit."""
    owner = function.symbol.parent
    if not owner.is_class or function.symbol.flags & Flag.CONSTRUCTOR or hierarchy.is_fully_known(w, owner):
        return False
    candidate = _candidate(w, function, arguments)
    if candidate.worst != UNSURE:
        return candidate.worst == NO
    return argument_fit.is_variadic(function) or any(
        argument_fit.is_from_library(arguments[position], wanted) for position, wanted in enumerate(candidate.wanted)
    )


def _chooses_by_fit(unit: Unit) -> bool:
    return unit.rules.overload_choice is OverloadChoice.MOST_SPECIFIC


def _chosen(w: World, functions: list[Ref], arguments: Arguments) -> list[Ref]:
    if _chooses_by_fit(functions[0].symbol.unit) or _chooses_by_fit(arguments.unit):
        return _most_specific(w, functions, arguments)
    signatures = [function for function in functions if function.symbol.flags & Flag.DECLARATION]
    return _first_fitting(w, signatures, arguments) if signatures else functions


def _first_fitting(w: World, functions: list[Ref], arguments: Arguments) -> list[Ref]:
    """Signatures are tried in order. One that may not fit leaves the later ones in play, unless types are checked."""
    possible: list[_Candidate] = []
    for function in functions:
        candidate = _candidate(w, function, arguments)
        if candidate.worst < NO and not any(_comes_first(earlier, candidate) for earlier in possible):
            possible.append(candidate)
            if candidate.worst < UNSURE or arguments.unit.rules.static_types:
                break
    return [each.function for each in possible] or functions[-1:]


def _comes_first(earlier: _Candidate, later: _Candidate) -> bool:
    """Whether a standard signature fits whenever a later one does, since both want the same of each unsure argument."""
    places = zip(earlier.fits, earlier.wanted, later.wanted, strict=True)
    return later.function.symbol.unit.is_bundled and all(fit < UNSURE or mine == theirs for fit, mine, theirs in places)


def _most_specific(w: World, functions: list[Ref], arguments: Arguments) -> list[Ref]:
    functions = [function for function in functions if _is_eligible(function.symbol, arguments)] or functions
    candidates = [_candidate(w, function, arguments) for function in functions]
    possible = [each for each in candidates if each.worst < NO]
    if not possible:
        return [function for function in functions if _takes(function, arguments)] or functions
    hiding = [each for each in possible if each.function.symbol.definition.hides and each.worst < UNSURE]
    possible = [each for each in possible if not any(_hides(w, other.function, each.function) for other in hiding)]
    rules = arguments.unit.rules
    best = [each for each in possible if not any(_beats(w, rules, other, each) for other in possible)]
    return [each.function for each in best or possible]


def _is_eligible(function: Symbol, arguments: Arguments) -> bool:
    """Whether the caller can see an overload, and it has room for the type arguments that are written."""
    rules, definition = arguments.unit.rules, function.definition
    if (
        rules.reified_generics
        and not arguments.is_new
        and len(arguments.type_arguments) > len(definition.type_parameters)
    ):
        return False
    is_in_one_file = function.parent.definition.extended is None and not rules.out_of_line_members
    return not (function.flags & Flag.PRIVATE and is_in_one_file and function.unit is not arguments.unit)


def _hides(w: World, one: Ref, other: Ref) -> bool:
    """Whether `other` was first declared in a base of the class that declares `one`."""
    if one is other or calls.takes_receiver(one):
        return False
    line = [other.symbol]
    while above := [each for each in overriding.overridden(w, line[-1]) if each.parent.kind == Kind.CLASS]:
        if above[0] in line:
            break
        line.append(above[0])
    subclass, base = hierarchy.owner(w, one.symbol), hierarchy.owner(w, line[-1])
    if subclass is None or base is None or hierarchy.distance(w, Instance(base), Instance(subclass)) is not None:
        return False
    return hierarchy.distance(w, Instance(subclass), Instance(base)) is not None


def _beats(w: World, rules: Rules, one: _Candidate, other: _Candidate) -> bool:
    """Whether `other` cannot be the choice, whatever the unknown arguments are."""
    if one is other or not other.nullable <= one.nullable:
        return False
    places = list(zip(one.fits, one.wanted, other.fits, other.wanted, strict=True))
    if any(fit == UNSURE and not _is_one_type(wanted, theirs) for fit, wanted, _, theirs in places):
        return False
    if one.phase != other.phase and (rules.overload_phases or _takes_anything(one) or _takes_anything(other)):
        return one.phase < other.phase
    orders = {_compare(w, rules, *place) for place in places}
    if _Order.WORSE in orders:
        return False
    return _Order.BETTER in orders or (_Order.UNKNOWN not in orders and one.phase < other.phase)


def _takes_anything(candidate: _Candidate) -> bool:
    """Whether it has a rest parameter of no type, which is a last resort."""
    parameters = candidate.function.symbol.definition.parameters
    return any(each.passing == Passing.REST and each.type in (None, x.ANYTHING) for each in parameters)


def _is_one_type(one: Values, other: Values) -> bool:
    return set(map(_erased, one)) == set(map(_erased, other))


def _compare(w: World, rules: Rules, fit: int, wanted: Values, their_fit: int, theirs: Values) -> _Order:
    if fit == UNSURE:
        return _Order.LEVEL
    if their_fit == UNSURE:
        return _Order.UNKNOWN if fit != SAME and _may_be_narrower(w, rules, theirs, wanted) else _Order.BETTER
    if BASE < fit < WIDENED and BASE < their_fit < WIDENED and fit != their_fit:
        # An interface may come before its own subtype in the order of lookup.
        if argument_fit.is_subtype(w, wanted, theirs):
            return _Order.BETTER
        if argument_fit.is_subtype(w, theirs, wanted):
            return _Order.WORSE
    return _Order.LEVEL if fit == their_fit else _Order.BETTER if fit < their_fit else _Order.WORSE


def _may_be_narrower(w: World, rules: Rules, one: Values, other: Values) -> bool:
    return not one or any(
        type(mine) is Ref or type(theirs) is Ref or argument_fit.of_value(w, rules, mine, theirs) < NO
        for mine in one
        for theirs in other
    )


def applies(w: World, function: Ref, arguments: Arguments) -> bool | None:
    """Whether a function takes these arguments, or None if that is not known."""
    return _verdict(_candidate(w, function, arguments).worst)


def takes(w: World, value: Value, wanted: Values, rules: Rules = _NO_CONVERSIONS) -> bool | None:
    """Whether a value fits a type, with the conversions that `rules` allow, or None if that is not known."""
    return _verdict(min((argument_fit.of_value(w, rules, value, option) for option in wanted), default=NO))


def _verdict(fit: int) -> bool | None:
    return None if fit == UNSURE else fit < UNSURE


def _takes(function: Ref, arguments: Arguments) -> bool:
    """Whether the number and the names of the arguments fit."""
    if arguments.is_spread:
        return True
    taken, parameters = arguments.match(function), function.symbol.definition.parameters
    required = (
        index
        for index in range(calls.takes_receiver(function), len(parameters))
        if parameters[index].passing < Passing.REST and parameters[index].default is None
    )
    return None not in taken and all(index in taken for index in required)


def _candidate(w: World, function: Ref, arguments: Arguments) -> _Candidate:
    if not _takes(function, arguments):
        return _Candidate(function, [NO], [()])
    symbol, rules, filled = function.symbol, arguments.unit.rules, calls.bindings_of(function)
    parameters, taken = symbol.definition.parameters, arguments.match(function)
    made, is_expanded = _Candidate(function, [], []), argument_fit.is_variadic(function)
    for position, index in enumerate(taken):
        wanted = () if index is None else calls.own_parameter_type(w, symbol, index)
        if not any(map(is_vague, known := generics.substitute(wanted, filled))):
            wanted = known
        fit = UNSURE if index is None else argument_fit.of_argument(w, arguments, position, wanted, symbol)
        if index is not None and parameters[index].passing == Passing.REST and taken.count(index) == 1:
            is_variable = TypeVariable in map(type, arguments[position])  # which no array can bound
            array = () if is_variable else argument_fit.array_of(w, arguments.unit, wanted)
            if array and (whole := argument_fit.of_argument(w, arguments, position, array, symbol)) < NO:
                fit, wanted, is_expanded = whole if whole < LOOSE or fit == NO else UNSURE, array, False
        if rules.overload_phases and argument_fit.needs_boxing(arguments[position], wanted):
            made.phase = _Phase.BOXING
        if (
            index is not None
            and _NULLABLE in parameters[index].marks
            and type(arguments.exprs[position]) is not x.Literal
        ):
            made.nullable.add(position)
        made.fits.append(fit)
        made.wanted.append(wanted)
    if is_expanded:
        made.phase = _Phase.VARIADIC
    if rules.type_parameters_fit_exactly:
        _doubt_inference(made, arguments)
    if rules.extension_functions:
        receiver = function.receiver if calls.takes_receiver(function) else None
        wanted = calls.own_parameter_type(w, symbol, 0) if receiver else ()
        made.fits.append(
            min((argument_fit.of_value(w, rules, receiver, option) for option in wanted if receiver), default=SAME)
        )
        made.wanted.append(wanted)
    return made


def _doubt_inference(candidate: _Candidate, arguments: Arguments) -> None:
    """A type parameter that is given values of different types may have no type argument at all."""
    given: dict[Values, Values] = {}
    for position, wanted in enumerate(candidate.wanted):
        if (
            candidate.fits[position] == INFERRED
            and given.setdefault(wanted, arguments[position]) != arguments[position]
        ):
            candidate.fits[position] = UNSURE


def same_type(w: World, one: Values, other: Values) -> bool:
    """Whether two parameter types may be one, once type arguments are erased."""
    if any(type(value) is TypeVariable or is_vague(value) for value in (*one, *other)):
        return True
    match one, other:
        case (Instance() as a,), (Instance() as b,) if a.cls is b.cls and argument_fit.is_reified(a):
            return all(same_type(w, *pair) for pair in zip(a.arguments, b.arguments, strict=False))
        case (Ref() as f,), (Ref() as g,) if f.symbol.unit.rules.overloading:
            return _have_one_shape(f.symbol, g.symbol)
    return _is_one_type(one, other) or _is_one_type(_as_declared(one), _as_declared(other))


def _as_declared(types: Values) -> Values:
    """A library's type has an outside name in the project, and is a class in the library's own signatures."""
    return merge([each.declaration if type(each) is Outside and each.declaration else (each,) for each in types])


def _have_one_shape(one: Symbol, other: Symbol) -> bool:
    """Whether two function types may be one."""
    mine, theirs = one.definition, other.definition
    if one.unit.rules.reified_generics and (mine.type == x.NOTHING) != (theirs.type == x.NOTHING):
        return False
    return len(mine.parameters) + bool(mine.receiver) == len(theirs.parameters) + bool(theirs.receiver)


def _erased(value: Value) -> object:
    return Ref if type(value) is Ref else identity(value)


def same_signature(w: World, one: Ref, other: Ref) -> bool:
    mine, theirs = _own_parameters(one.symbol), _own_parameters(other.symbol)
    return len(mine) == len(theirs) and all(
        _same_parameter(w, one, a, other, b) for a, b in zip(mine, theirs, strict=True)
    )


def _same_parameter(w: World, one: Ref, index: int, other: Ref, their_index: int) -> bool:
    mine, theirs = one.symbol.definition.parameters[index], other.symbol.definition.parameters[their_index]
    own = generics.substitute(calls.own_parameter_type(w, one.symbol, index), dict(one.bindings))
    their = generics.substitute(calls.own_parameter_type(w, other.symbol, their_index), dict(other.bindings))
    rules = one.symbol.unit.rules
    if not rules.overloading or rules.out_of_line_members:  # where a body may specialise its declaration
        return same_type(w, own, their)
    if mine.marks.strip(_NULLABLE) != theirs.marks.strip(_NULLABLE):
        return False
    if mine.marks != theirs.marks and mine.type == theirs.type and rules is other.symbol.unit.rules:
        return False
    if mine.passing == Passing.REST != theirs.passing:
        own = argument_fit.array_of(w, one.symbol.unit, own)
    elif theirs.passing == Passing.REST != mine.passing:
        their = argument_fit.array_of(w, other.symbol.unit, their)
    if TypeVariable in map(type, own) and TypeVariable in map(type, their):
        return True
    return same_type(w, _erasure(w, one.symbol.unit, own), _erasure(w, one.symbol.unit, their))


def _erasure(w: World, unit: Unit, declared: Values) -> Values:
    """A type variable matches no other type than its first bound."""
    match declared:
        case (TypeVariable() as variable,) if variable.symbol.definition.bound is not None:
            return generics.upper_bound(w, variable)[:1]
        case (TypeVariable(),) if root := standard_names.class_named(w, unit, unit.rules.root_class):
            return (Instance(root),)
    return declared


def _own_parameters(function: Symbol) -> range:
    return range(1 if function.flags & Flag.RECEIVER else 0, len(function.definition.parameters))


def is_hidden(w: World, inherited: Value, nearer: list[Value]) -> bool:
    """Whether an inherited member is overridden by, or is no overload of, those found nearer."""
    if type(inherited) is not Ref or not inherited.symbol.is_function:
        return True
    return any(type(each) is Ref and same_signature(w, each, inherited) for each in nearer)


def bodies(w: World, chosen: Ref, namesakes: Values) -> list[Ref]:
    """What runs when a signature is called: the bodies that go with it, or itself where there is none."""
    if not chosen.symbol.flags & Flag.DECLARATION:
        return [chosen]
    functions = [each for each in namesakes if type(each) is Ref and each.symbol.is_function]
    found = [each for each in functions if not each.symbol.flags & Flag.DECLARATION]
    if chosen.symbol.unit.rules.overloading:
        found = [each for each in found if same_signature(w, each, chosen)]
    elif beside := [each for each in found if each.symbol.parent is chosen.symbol.parent]:
        found = beside
    elif chosen.symbol.parent.kind != Kind.MODULE:
        found = []
    return found or [chosen]
