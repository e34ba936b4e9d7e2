"""What callers pass: summarised by each file in the first pass, and taken up by parameters in the late one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, TypeAlias, assert_never

from msgspec import Struct, json

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Passing
from callsite.resolve import calls, evaluation, hierarchy, members, scopes, standard_names
from callsite.resolve.project import Summary
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNKNOWN, CallerArgument, Class, Instance, Ref, Value, Values

if TYPE_CHECKING:
    from callsite.resolve.calls import Arguments

MAX_SUMMARISED = 40
"""A parameter that is given more different things than this says nothing about any one call."""
PLAIN_KINDS = frozenset({x.Literal, x.Unknown, x.Spread})
"""The kinds of argument that cannot lead back into the project."""


class _Passed(Struct, frozen=True, array_like=True):
    """What a caller passes, in a form that holds in any state of the project. It is stored as JSON."""


class _PassedClass(_Passed, frozen=True, tag="class"):
    address: str


class _PassedFunction(_Passed, frozen=True, tag="function"):
    address: str


class _PassedParameter(_Passed, frozen=True, tag="given"):
    """Whatever the caller's own parameter is given."""

    position: int
    address: str


class _PassedInstance(_Passed, frozen=True, tag="instance"):
    address: str


class _PassedContainer(_Passed, frozen=True, tag="of"):
    standard_class: str
    element: _Argument


_Argument: TypeAlias = _PassedClass | _PassedFunction | _PassedParameter | _PassedInstance | _PassedContainer


def address(symbol: Symbol) -> str:
    return f"{symbol.unit.path}\n{symbol.definition.key}"


def at_address(w: World, text: str) -> Symbol | None:
    path, _, key = text.rpartition("\n")
    return w.symbol_at(path, key)


def of_call(w: World, function: Ref, arguments: Arguments) -> Iterator[Summary]:
    """What one call gives to the parameters whose types do not already say it."""
    symbol = function.symbol
    parameters = symbol.definition.parameters
    for position, index in enumerate(arguments.match(function)):
        if index is None or type(arguments.exprs[position]) in PLAIN_KINDS or parameters[index].passing >= Passing.REST:
            continue
        is_callback = False
        if parameters[index].type is not None:
            declared = calls.own_parameter_type(w, symbol, index)
            is_callback = any(calls.is_function_type(w, each) for each in declared)
            if not is_callback and declared != (UNKNOWN,):
                continue
        for value in arguments[position]:
            if not is_callback or type(value) is not Instance:
                for passed in _described(value):
                    yield f"{index} {address(symbol)}", json.encode(passed).decode()


def _described(value: Value) -> Iterator[_Argument]:
    """Only what can lead back into the project is worth telling."""
    if type(value) is Ref and value.parameter is not None:
        value = value.parameter
    if type(value) is CallerArgument:
        yield _PassedParameter(value.position, address(value.function))
    elif type(value) is Ref:
        if value.symbol.is_function and value.symbol.is_in_graph:
            yield _PassedFunction(address(value.symbol))
    elif type(value) is Class:
        if type(value.instance) is Instance and not value.instance.cls.unit.is_stub:
            yield _PassedClass(address(value.instance.cls))
    elif type(value) is Instance and not value.cls.unit.is_stub:
        yield _PassedInstance(address(value.cls))
    elif type(value) is Instance and len(value.arguments) == 1 and value.items is None and value.nesting == 1:
        for held in value.arguments[0]:
            yield from (_PassedContainer(value.cls.outside_name, element) for element in _described(held))


def passed_by_callers(w: World, parameter: CallerArgument) -> Values:
    """What a parameter is given by the callers that we can see. There may be others."""
    return (*w.memo.get((parameter.function, "given", parameter.position), _given, w, parameter), UNKNOWN)


def _given(w: World, parameter: CallerArgument) -> Values:
    # Parameters pass values on to each other in cycles, which a plain search gets through in one go.
    pending, found = [CallerArgument(parameter.function, parameter.position)], dict[Value, None]()
    for current in pending:
        if len(pending) > MAX_SUMMARISED:
            break
        for value in w.memo.get((current.function, "summarised", current.position), _summarised, w, current):
            if type(value) is not CallerArgument:
                found[value] = None
            elif (source := CallerArgument(value.function, value.position)) not in pending:
                pending.append(source)
    return tuple(value for value in found if value is not UNKNOWN)[:MAX_SUMMARISED]


def _summarised(w: World, parameter: CallerArgument) -> Values:
    function, position = parameter.function, parameter.position
    if position >= len(function.definition.parameters):
        return ()
    texts = w.summarised(f"{position} {address(function)}")
    groups = [_read(w, function, _decoder().decode(text)) for text in texts] if len(texts) <= MAX_SUMMARISED else []
    if (default := function.definition.parameters[position].default) is not None:
        groups.append(evaluation.evaluate(w, function.unit, default))
    if function.parent.is_class and not function.flags & Flag.CONSTRUCTOR:
        # A call of the method that it overrides may run this one.
        for found in members.declared(w, function.parent, function.name, scopes.Want.CALLEE, False, 1):
            if type(found) is Ref and found.symbol.is_function and not found.symbol.unit.is_stub:
                groups.append((CallerArgument(found.symbol, position),))
    return tuple(value for group in groups for value in group)


@cache
def _decoder() -> json.Decoder[_Argument]:
    return json.Decoder(_Argument)


def _read(w: World, function: Symbol, passed: _Argument) -> Values:
    if isinstance(passed, _PassedContainer):
        unit = function.unit
        cls = standard_names.class_named(w, unit, passed.standard_class.removeprefix(unit.language.standard_prefix))
        return (Instance(cls, (_read(w, function, passed.element),)),) if cls else ()
    symbol = at_address(w, passed.address)
    if symbol is None:
        return ()
    match passed:
        case _PassedParameter():
            return (CallerArgument(symbol, passed.position, kept=True),)
        case _PassedFunction():
            return (Ref(symbol, hierarchy.own_instance(w, symbol.parent) if symbol.parent.is_class else None),)
        case _PassedClass():
            return (Class(Instance(symbol), is_named=True),)
        case _PassedInstance():
            return (Instance(symbol),)
        case _:
            assert_never(passed)
