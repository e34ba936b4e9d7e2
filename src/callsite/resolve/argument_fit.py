"""How well a value fits the type of a parameter, with the conversions that the caller's language makes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Kind, Passing
from callsite.facts.language import Rules
from callsite.resolve import calls, evaluation, generics, hierarchy, standard_names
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

# Lower is better, and a base class is `BASE` plus the steps up to it.
SAME: Final = 0
INFERRED: Final = 1
BASE: Final = 2
WIDENED: Final = 50
LOOSE: Final = 100
CONVERTED: Final = 150
UNSURE: Final = 200
NO: Final = 300


def of_argument(w: World, arguments: Arguments, position: int, wanted: Values, function: Symbol) -> int:
    given, rules = arguments[position], arguments.unit.rules
    if not wanted:
        return NO if given and not any(map(is_vague, given)) else UNSURE if given else SAME
    if not given:  # null
        if rules.overload_phases and all(map(_is_primitive, wanted)):
            return NO
        return LOOSE if function.unit.rules.nominal_types else UNSURE
    each = [min(of_value(w, rules, value, option) for option in wanted) for value in given]
    fit = each[0] if len(set(each)) == 1 else min(max(each), UNSURE)
    if fit == NO and rules.constant_conversions and _may_be_constant(arguments.unit, arguments.exprs[position]):
        targets = {name for value in given for name in rules.constant_conversions.get(_standard_name(value), ())}
        return UNSURE if targets.intersection(map(_standard_name, wanted)) else NO
    return fit


def _may_be_constant(unit: Unit, expr: x.Expr) -> bool:
    held = unit.slots[expr.slot] if type(expr) is x.Local else expr
    return type(held) not in (x.ParameterValue, x.Typed, x.Call, x.New)


def of_value(w: World, rules: Rules, value: Value, wanted: Value) -> int:
    if type(wanted) is TypeVariable:
        if value == wanted:
            return SAME
        fit = min(of_value(w, rules, value, bound) for bound in generics.upper_bound(w, wanted))
        is_inferred = rules.type_parameters_fit_exactly and wanted.symbol.parent.is_function
        if is_inferred and _is_view(rules, value):
            return UNSURE
        return INFERRED if is_inferred and fit < UNSURE else max(LOOSE, fit)
    if is_vague(wanted) or (type(wanted) is Instance and wanted.cls is hierarchy.root(w, wanted.cls)):
        is_root = type(value) is Instance and identity(value) is identity(wanted)
        return SAME if is_root else LOOSE + 1
    if type(value) is TypeVariable:
        return min(of_value(w, rules, bound, wanted) for bound in _bounds(w, value))
    if type(value) is Ref and value.symbol.is_function:
        return _function_fit(w, value, wanted)
    if _has_no_known_type(value):
        return UNSURE
    if type(value) is Class or type(wanted) is Class:
        return SAME if type(value) is type(wanted) else UNSURE
    if type(value) is Instance and (fit_in_box := _boxed_fit(w, rules, value, wanted)) is not None:
        return fit_in_box
    return _instance_fit(w, rules, value, wanted)


def _bounds(w: World, variable: TypeVariable) -> Values:
    """Generic code is compiled once for all type arguments, so a variable with no bound is only of the root class."""
    unit = variable.symbol.unit
    is_compiled_once = unit.rules.nominal_types and not unit.rules.templates
    if variable.symbol.definition.bound is None and is_compiled_once and not unit.is_stub:
        if root := standard_names.class_named(w, unit, unit.rules.root_class):
            return (Instance(root),)
    return generics.upper_bound(w, variable)


def is_from_library(given: Values, wanted: Values) -> bool:
    """Whether a library's value is passed for a type of the project, which it seldom has."""
    return any(type(each) is Outside and not each.carries for each in given) and any(map(_must_be_named, wanted))


def _boxed_fit(w: World, rules: Rules, value: Instance, wanted: Value) -> int | None:
    """How well a primitive fits as its box, or a box as its primitive. None if the call needs neither."""
    name, unit = _standard_name(value), value.cls.unit
    if not name or _is_primitive(value) == _is_primitive(wanted):
        return None
    boxes = unit.rules.boxes
    other = boxes.get(name) or next((primitive for primitive, box in boxes.items() if box == name), None)
    cls = standard_names.class_named(w, unit, other)
    return None if cls is None else max(BASE, _instance_fit(w, rules, Instance(cls), wanted))


def _instance_fit(w: World, rules: Rules, value: Value, wanted: Value) -> int:
    if type(value) is Instance and type(wanted) is Instance and value.cls is wanted.cls and is_reified(value):
        return _arguments_fit(w, rules, value, wanted)
    if (steps := hierarchy.distance(w, value, wanted)) is not None:
        return min(BASE + steps, WIDENED - 1) if steps else SAME
    if any(type(each) is Instance and each.cls.flags & Flag.CONVERTS for each in (value, wanted)):
        return CONVERTED
    if type(value) is Instance:
        return _unrelated_fit(w, rules, value, wanted)
    return NO if _must_be_named(wanted) or _is_final(wanted) else UNSURE


def _arguments_fit(w: World, rules: Rules, value: Instance, wanted: Instance) -> int:
    """A pointer or an array fits as its elements do, but for conversions."""
    worst = SAME
    for mine, theirs in zip(value.arguments, wanted.arguments, strict=False):
        fit = max(
            (min((of_value(w, rules, one, other) for other in theirs), default=UNSURE) for one in mine), default=UNSURE
        )
        if WIDENED <= fit < LOOSE or fit == CONVERTED:
            fit = NO
        elif fit < NO and needs_boxing(mine, theirs):
            fit = NO if rules.overload_phases else UNSURE
        elif fit == NO and value.cls.kind == Kind.INTERFACE and is_subtype(w, theirs, mine):
            fit = UNSURE  # the type parameter may be contravariant
        worst = max(worst, fit)
    return worst


def _unrelated_fit(w: World, rules: Rules, value: Instance, wanted: Value) -> int:
    """How well an instance fits a type that is not among its known ancestors."""
    cls = value.cls
    if type(wanted) is Ref:
        return BASE if calls.signatures(w, (value,)) else NO
    if type(wanted) is Instance and (fit := _unrelated_class_fit(w, rules, value, wanted)) is not None:
        return fit
    if type(wanted) is Outside and cls.unit.is_stub:
        return UNSURE
    return NO if hierarchy.is_fully_known(w, cls) else UNSURE


def _unrelated_class_fit(w: World, callers_rules: Rules, value: Instance, wanted: Instance) -> int | None:
    cls, other, rules = value.cls, wanted.cls, value.cls.unit.rules
    if cls.unit.is_stub and other.name in callers_rules.widenings.get(cls.name, ()):
        # Of two types that both take it, the one that widens further is the nearer.
        return LOOSE - 1 - min(len(rules.widenings.get(other.name, ())), WIDENED - 1)
    if _must_be_named(wanted):
        return UNSURE if UNKNOWN in hierarchy.ancestors(w, cls) else NO
    if _is_final(wanted) or (_is_final(value) and other.kind != Kind.INTERFACE):
        return NO
    is_shape = other.kind == Kind.INTERFACE or other.flags & Flag.ABSTRACT
    return UNSURE if is_shape and not rules.nominal_types else None


def _function_fit(w: World, function: Ref, wanted: Value) -> int:
    if type(wanted) is Outside:
        return UNSURE
    shapes = calls.signatures(w, (wanted,))
    if not shapes:
        is_shape = type(wanted) is Instance and wanted.cls.kind == Kind.INTERFACE and wanted.cls.unit.is_stub
        return UNSURE if is_shape and not function.symbol.unit.rules.nominal_types else NO
    if not function.symbol.unit.rules.nominal_types or not function.symbol.is_nested:
        return BASE
    taken = calls.passed_parameters(function)
    least = sum(parameter.default is None and parameter.passing < Passing.REST for parameter in taken)
    most = NO if is_variadic(function) else len(taken)
    return BASE if any(least <= len(calls.passed_parameters(shape)) <= most for shape in shapes) else NO


def array_of(w: World, unit: Unit, elements: Values) -> Values:
    if unit.rules.array_class is None:
        return ()
    return evaluation.instances(
        w, evaluation.values_of(w, standard_names.named(w, unit, unit.rules.array_class)), (elements,)
    )


def needs_boxing(given: Values, wanted: Values) -> bool:
    """Whether a primitive is surely passed for an object, or an object for a primitive."""
    if not given or any(map(_has_no_known_type, given)):
        return False
    return all(_is_primitive(value) != _is_primitive(option) for value in given for option in wanted)


def is_subtype(w: World, one: Values, other: Values) -> bool:
    return len(one) == len(other) == 1 and hierarchy.distance(w, one[0], other[0]) is not None


def is_variadic(function: Ref) -> bool:
    return any(parameter.passing == Passing.REST for parameter in function.symbol.definition.parameters)


def is_reified(value: Instance) -> bool:
    return bool(value.arguments) and (value.cls.unit.rules.reified_generics or _is_array(value))


def _has_no_known_type(value: Value) -> bool:
    """A library's variable, or the result of its function, may be of any type."""
    return is_vague(value) or (type(value) is Outside and (not value.is_instance or value.name.endswith(")")))


def _must_be_named(wanted: Value) -> bool:
    """Whether it is a type of the project that only the classes which name it have."""
    return type(wanted) is Instance and not wanted.cls.unit.is_stub and wanted.cls.unit.rules.nominal_types


def _is_array(value: Value) -> bool:
    return type(value) is Instance and _standard_name(value) == value.cls.unit.rules.array_class


def _is_final(value: Value) -> bool:
    """Whether it is a primitive: the classes that widen are all that can stand for each other."""
    if type(value) is not Instance or not value.cls.unit.is_stub:
        return False
    name, rules = value.cls.name, value.cls.unit.rules
    return name in rules.widenings or name in rules.boxes or name in rules.boxes.values()


def _is_primitive(value: Value) -> bool:
    return type(value) is Instance and _standard_name(value) in value.cls.unit.rules.boxes


def _standard_name(value: Value) -> str:
    return value.cls.name if type(value) is Instance and value.cls.unit.is_stub else ""


def _is_view(rules: Rules, value: Value) -> bool:
    """Whether it is a view of memory that an array converts to. Few type parameters can stand for one."""
    return _standard_name(value) in rules.widenings.get((rules.array_class or "").partition("`")[0], ())
