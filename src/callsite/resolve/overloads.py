"""Which of several functions of one name a call means."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from callsite.facts.definitions import Flag, Kind, Passing
from callsite.facts.language import OverloadChoice
from callsite.resolve import calls, generics, hierarchy
from callsite.resolve.strategies import extension_functions
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    UNKNOWN,
    Class,
    Instance,
    Outside,
    Ref,
    TypeVariable,
    Value,
    Values,
    identity,
    is_vague,
)

if TYPE_CHECKING:
    from callsite.resolve.calls import Arguments

# How well an argument fits a parameter: the steps up to its type, or one of these. Lower is better.
_WIDENED: Final = 50
_LOOSE: Final = 100
_CONVERTED: Final = 150
_UNSURE: Final = 200
_NO: Final = 300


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
        chosen += _chosen(w, functions, arguments) if len(functions) > 1 else functions
    return tuple(chosen)


def _chooses_by_fit(unit: Unit) -> bool:
    return unit.rules.overload_choice is OverloadChoice.MOST_SPECIFIC


def _chosen(w: World, functions: list[Ref], arguments: Arguments) -> list[Ref]:
    if _chooses_by_fit(functions[0].symbol.unit) or _chooses_by_fit(arguments.unit):
        return _most_specific(w, functions, arguments)
    signatures = [function for function in functions if function.symbol.flags & Flag.DECLARATION]
    return _first_fitting(w, signatures, arguments) if signatures else functions


def _first_fitting(w: World, functions: list[Ref], arguments: Arguments) -> list[Ref]:
    """Signatures are tried in order. One that may not fit leaves the later ones in play, unless types are checked."""
    possible: list[Ref] = []
    for function in functions:
        worst = max(_fits(w, function, arguments), default=0)
        if worst < _NO:
            possible.append(function)
            if worst < _UNSURE or arguments.unit.rules.static_types:
                break
    return possible or functions[-1:]


def _most_specific(w: World, functions: list[Ref], arguments: Arguments) -> list[Ref]:
    scored = [(function, _fits(w, function, arguments)) for function in functions]
    possible = [(function, fits) for function, fits in scored if _NO not in fits]
    if not possible:
        return [function for function in functions if _takes(function, arguments)] or functions
    sure = [(function, fits) for function, fits in possible if _UNSURE not in fits]
    return [
        function
        for function, fits in possible
        if not any(_beats(w, other, its, function, fits) for other, its in possible)
        and not (_is_variadic(function) and any(not _is_variadic(other) for other, _ in sure))
    ] or [function for function, _ in possible]


def _beats(w: World, one: Ref, its: list[int], other: Ref, others: list[int]) -> bool:
    """Whether `one` fits at least as well everywhere and better somewhere, whatever the unknown arguments are."""
    if one is other or its == others or any(mine > theirs for mine, theirs in zip(its, others, strict=True)):
        return False
    return all(
        same_type(w, calls.parameter_type(w, one, position), calls.parameter_type(w, other, position))
        for position, fit in enumerate(its)
        if fit == _UNSURE
    )


def applies(w: World, function: Ref, arguments: Arguments) -> bool | None:
    """Whether a function takes these arguments, or None if that is not known."""
    return _verdict(max(_fits(w, function, arguments), default=0))


def takes(w: World, value: Value, wanted: Values) -> bool | None:
    """Whether a value fits a type, or None if that is not known."""
    return _verdict(min((_fit(w, value, option) for option in wanted), default=_NO))


def _verdict(fit: int) -> bool | None:
    return None if fit == _UNSURE else fit < _UNSURE


def _is_variadic(function: Ref) -> bool:
    return any(parameter.passing == Passing.REST for parameter in function.symbol.definition.parameters)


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


def _fits(w: World, function: Ref, arguments: Arguments) -> list[int]:
    if not _takes(function, arguments):
        return [_NO]
    symbol, filled = function.symbol, calls.bindings_of(function)
    fits: list[int] = []
    for position, index in enumerate(arguments.match(function)):
        if index is None:
            fits.append(_UNSURE)
            continue
        wanted = calls.own_parameter_type(w, symbol, index)
        if not any(map(is_vague, known := generics.substitute(wanted, filled))):
            wanted = known
        given = arguments[position]
        if not wanted:
            fits.append(_NO if given and not any(map(is_vague, given)) else _UNSURE if given else 0)
        elif given:
            each = [min(_fit(w, value, option) for option in wanted) for value in given]
            fits.append(each[0] if len(set(each)) == 1 else min(max(each), _UNSURE))
        else:
            fits.append(_LOOSE if symbol.unit.rules.nominal_types else _UNSURE)  # null
    if symbol.unit.rules.extension_functions:
        receiver = function.receiver if calls.takes_receiver(function) else None
        wanted = calls.own_parameter_type(w, symbol, 0) if receiver else ()
        fits.append(min((_fit(w, receiver, option) for option in wanted if receiver), default=0))
    return fits


def _fit(w: World, value: Value, wanted: Value) -> int:
    if type(wanted) is TypeVariable:
        return max(_LOOSE, min(_fit(w, value, bound) for bound in generics.upper_bound(w, wanted)))
    if is_vague(wanted) or (type(wanted) is Instance and wanted.cls is hierarchy.root(w, wanted.cls)):
        return _LOOSE + 1
    if type(value) is TypeVariable:
        return min(_fit(w, bound, wanted) for bound in generics.upper_bound(w, value))
    if type(value) is Ref and value.symbol.is_function:
        return _function_fit(w, value, wanted)
    if _has_no_known_type(value):
        return _UNSURE
    if type(value) is Class or type(wanted) is Class:
        return 0 if type(value) is type(wanted) else _UNSURE
    return _instance_fit(w, value, wanted)


def _has_no_known_type(value: Value) -> bool:
    """A library's variable, or the result of its function, may be of any type."""
    return is_vague(value) or (type(value) is Outside and (not value.is_instance or value.name.endswith(")")))


def _instance_fit(w: World, value: Value, wanted: Value) -> int:
    if type(value) is Instance and type(wanted) is Instance and value.cls is wanted.cls and _is_reified(value):
        return _arguments_fit(w, value, wanted)
    if (steps := hierarchy.distance(w, value, wanted)) is not None:
        return min(steps, _WIDENED - 1)
    if any(type(each) is Instance and each.cls.flags & Flag.CONVERTS for each in (value, wanted)):
        return _CONVERTED
    if type(value) is Instance:
        return _unrelated_fit(w, value, wanted)
    return _NO if _must_be_named(wanted) or _is_final(wanted) else _UNSURE


def _must_be_named(wanted: Value) -> bool:
    """Whether it is a type of the project that only the classes which name it have."""
    return type(wanted) is Instance and not wanted.cls.unit.is_stub and wanted.cls.unit.rules.nominal_types


def _is_reified(value: Instance) -> bool:
    return bool(value.arguments) and value.cls.unit.rules.reified_generics


def _arguments_fit(w: World, value: Instance, wanted: Instance) -> int:
    """A pointer fits as what it points to does, but for conversions. Other type arguments must be the same."""
    fits = [
        max((min((_fit(w, one, other) for other in theirs), default=_UNSURE) for one in mine), default=_UNSURE)
        for mine, theirs in zip(value.arguments, wanted.arguments, strict=False)
    ]
    worst = max(fits, default=0)
    return _NO if _WIDENED <= worst < _LOOSE or worst == _CONVERTED else worst


def _is_final(value: Value) -> bool:
    """Whether it is a primitive: the classes that widen are all that can stand for each other."""
    if type(value) is not Instance or not value.cls.unit.is_stub:
        return False
    return value.cls.name in value.cls.unit.rules.widenings


def _unrelated_fit(w: World, value: Instance, wanted: Value) -> int:
    """How well an instance fits a type that is not among its known ancestors."""
    cls = value.cls
    if type(wanted) is Ref:
        return 0 if calls.signatures(w, (value,)) else _NO
    if type(wanted) is Instance and (fit := _unrelated_class_fit(w, value, wanted)) is not None:
        return fit
    if type(wanted) is Outside and cls.unit.is_stub:
        return _UNSURE
    return _NO if hierarchy.is_fully_known(w, cls) else _UNSURE


def _unrelated_class_fit(w: World, value: Instance, wanted: Instance) -> int | None:
    cls, other, rules = value.cls, wanted.cls, value.cls.unit.rules
    if cls.unit.is_stub and other.name in rules.widenings.get(cls.name, ()):
        # Of two types that both take it, the one that widens further is the nearer.
        return _LOOSE - 1 - min(len(rules.widenings.get(other.name, ())), _WIDENED - 1)
    if _must_be_named(wanted):
        return _UNSURE if UNKNOWN in hierarchy.ancestors(w, cls) else _NO
    if _is_final(wanted) or (_is_final(value) and other.kind != Kind.INTERFACE):
        return _NO
    is_shape = other.kind == Kind.INTERFACE or other.flags & Flag.ABSTRACT
    return _UNSURE if is_shape and not rules.nominal_types else None


def _function_fit(w: World, function: Ref, wanted: Value) -> int:
    if type(wanted) is Outside:
        return _UNSURE
    shapes = calls.signatures(w, (wanted,))
    if not shapes:
        is_shape = type(wanted) is Instance and wanted.cls.kind == Kind.INTERFACE and wanted.cls.unit.is_stub
        return _UNSURE if is_shape and not function.symbol.unit.rules.nominal_types else _NO
    if not function.symbol.unit.rules.nominal_types or not function.symbol.is_nested:
        return 0
    taken = calls.passed_parameters(function)
    least = sum(parameter.default is None and parameter.passing < Passing.REST for parameter in taken)
    most = _NO if _is_variadic(function) else len(taken)
    return 0 if any(least <= len(calls.passed_parameters(shape)) <= most for shape in shapes) else _NO


def same_type(w: World, one: Values, other: Values) -> bool:
    """Whether two parameter types may be one, once type arguments are erased."""
    if any(type(value) is TypeVariable or is_vague(value) for value in (*one, *other)):
        return True
    match one, other:
        case (Instance() as a,), (Instance() as b,) if a.cls is b.cls and _is_reified(a):
            return all(same_type(w, *pair) for pair in zip(a.arguments, b.arguments, strict=False))
    return {_erased(value) for value in one} == {_erased(value) for value in other}


def _erased(value: Value) -> object:
    return Ref if type(value) is Ref else identity(value)


def same_signature(w: World, one: Ref, other: Ref) -> bool:
    mine, theirs = _own_parameters(one.symbol), _own_parameters(other.symbol)
    return len(mine) == len(theirs) and all(
        same_type(
            w,
            generics.substitute(calls.own_parameter_type(w, one.symbol, a), dict(one.bindings)),
            generics.substitute(calls.own_parameter_type(w, other.symbol, b), dict(other.bindings)),
        )
        for a, b in zip(mine, theirs, strict=True)
    )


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
