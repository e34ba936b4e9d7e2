"""Which parameter each argument of a call fills, in the words of `CodeRelation.filled_parameters`."""

from __future__ import annotations

from msgspec import Struct

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Passing
from callsite.facts.rows import CallDetail, RelationRow
from callsite.resolve import calls
from callsite.resolve.binding import BoundCall
from callsite.resolve.emitter import Emitter
from callsite.resolve.outcomes import Target
from callsite.resolve.units import Symbol, Unit
from callsite.resolve.values import Instance, Ref
from callsite.schema.signatures import RECEIVER, UNRESOLVED

_NAMES = frozenset({x.Name, x.Member, x.Defined, x.ClassOf, x.Self, x.First, x.FirstDefined, x.Wanted, x.Extended})


class Callee(Struct, gc=False):
    """What takes the arguments of a call to one target."""

    function: Ref | None
    """It is None where it is not known how they are taken."""
    in_order: int = 0
    """How many positional arguments fill the parameters in their order, which needs no record."""
    constructor_id: int | None = None


def callee_of(out: Emitter, call: x.Invocation, bound: BoundCall, target: Target) -> Callee | None:
    """It is None for a target that has no parameters in the project."""
    if type(target) is not Symbol:
        return None
    if target.is_class:
        function = _constructor(target, bound)
        if function is None:
            return None
    elif target.is_function:
        function = next((each for each in bound.runs if each.symbol is target), None)
    else:
        return None
    if function is None:
        return Callee(None)
    is_listed = function.symbol.is_in_graph
    constructor_id = function.symbol.id if target.is_class and is_listed else None
    if _may_be_partial(out.unit, call, bound):
        return Callee(None, 0, constructor_id)
    return Callee(function, _in_order(function) if is_listed else 0, constructor_id)


def _may_be_partial(unit: Unit, call: x.Invocation, bound: BoundCall) -> bool:
    """Whether what is called is a value, which inference does not tell from a partial application of it."""
    if unit.rules.static_types and not unit.rules.binders:
        return False
    callee = unit.slots[call.callee.slot] if type(call.callee) is x.Local else call.callee
    return bool(bound.carriers) or type(callee) not in _NAMES


def describe_arguments(out: Emitter, row: RelationRow, callee: Callee, call: x.Invocation, detail: CallDetail) -> None:
    row.constructor_id = callee.constructor_id
    if len(call.arguments) <= callee.in_order and not call.keywords and not detail.has_spread:
        return
    if callee.function is None:
        row.filled_parameters = (UNRESOLVED,) * len(call.arguments)
        return
    receivers = 1 if callee.function.symbol.flags & Flag.RECEIVER else 0
    taken = calls.Arguments(out.w, out.unit, call).match(callee.function)
    filled = []
    for argument, index in zip(call.arguments, taken, strict=True):
        if index is None or type(argument) is x.Spread:
            filled.append(UNRESOLVED)
        else:
            filled.append(RECEIVER if index < receivers else str(index - receivers))
    row.filled_parameters = tuple(filled)


def _constructor(cls: Symbol, bound: BoundCall) -> Ref | None:
    """The one constructor that runs. One that initialises the instance is preferred to one that allocates it."""
    found = [each for each in bound.runs if type(each.receiver) is Instance and each.receiver.cls is cls]
    if len(found) > 1:
        found = [each for each in found if not each.symbol.flags & (Flag.STATIC | Flag.DECLARATION)]
    return found[0] if len(found) == 1 else None


def _in_order(function: Ref) -> int:
    if function.symbol.flags & Flag.RECEIVER and not calls.takes_receiver(function):
        return 0
    count = 0
    for parameter in calls.passed_parameters(function):
        if parameter.passing != Passing.KEYWORD and parameter.passing != Passing.KEYWORD_REST:
            count += 1
        if parameter.passing != Passing.EITHER and parameter.passing != Passing.POSITION:
            break
    return count
