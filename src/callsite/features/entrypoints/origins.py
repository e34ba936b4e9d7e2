"""Where a value was made: follows names, members, parameters and results back to the expressions behind them.

The resolver knows what type a value has. A route needs more: which router it is, and what that was given.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS, Flag, Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE
from callsite.facts.locating import InFile
from callsite.features.entrypoints.program import Program
from callsite.features.entrypoints.statements import RESULT
from callsite.resolve import calls, evaluation, scopes
from callsite.resolve.memo import TooComplex
from callsite.resolve.units import Symbol, Unit
from callsite.resolve.values import Class, Instance, Module, Ref, Value, Values

MAX_STEPS = 2000
"""For one site."""
_PASSED_THROUGH = frozenset({x.NARROW, x.GUARD, x.TAGGED, x.AWAIT})
_NAMES = frozenset({x.NAME, x.MEMBER, x.DEFINED, x.MODULE, x.FIRST, x.FIRST_DEFINED, x.WANTED, x.EXTENDED})


class Origin(NamedTuple):
    """An expression that leads no further."""

    unit: Unit
    expr: Expr
    holder: str = ""
    """The variable that it was first put in, which tells it from an equal expression elsewhere."""
    named: Value | None = None
    """For a name: the function, class, module or outside name."""

    @property
    def is_call(self) -> bool:
        return self.expr[0] in (x.CALL, x.NEW) and not _is_sum(self.expr)


def address(symbol: Symbol) -> str:
    return f"{symbol.unit.path}#{symbol.definition.key}"


def result_of(function: Symbol) -> str:
    """The holder of what a function returns."""
    return address(function) + RESULT


def symbol_of(value: Value | None) -> Symbol | None:
    """The function or class of the project that a value is."""
    if type(value) is Class and type(value.instance) is Instance:
        value = value.instance.cls.ref
    if type(value) is Ref and (value.symbol.is_function or value.symbol.is_class) and not value.symbol.unit.is_table:
        return value.symbol
    return None


class Tracer:
    def __init__(self, program: Program, is_framework: Callable[[Symbol], bool]) -> None:
        self._program, self._w = program, program.world
        self._is_framework = is_framework
        self._steps = 0

    def start_site(self) -> None:
        self._steps = self._w.memo.spent = 0

    def origins(self, unit: Unit, expr: Expr, holder: str = "") -> list[Origin]:
        return list(self._follow(unit, expr, holder, set()))

    def items(self, origins: list[Origin], depth: int = 3) -> list[Origin]:
        """With each list or tuple replaced by what it holds."""
        found = []
        for origin in origins:
            inner = _contents(origin.expr) if depth else ()
            found += [item for each in inner for item in self.items(self.origins(origin.unit, each), depth - 1)]
            found += [] if inner else [origin]
        return found

    def key(self, origins: list[Origin], name: str) -> list[Origin]:
        """What an object literal has under a key."""
        found = []
        for origin in origins:
            if origin.expr[0] == x.TYPE and origin.expr[1][0] == x.DEFINED:
                if name in (origin.unit.definitions[origin.expr[1][1]].members or ()):
                    found += self.origins(origin.unit, (x.MEMBER, origin.expr, name))
        return found

    def text(self, origins: list[Origin], depth: int = 8) -> str:
        """The one string that these are, with a `HOLE` for what is not known."""
        texts = {self._text(origin, depth - 1) for origin in origins} if depth else set()
        return texts.pop() if len(texts) == 1 else HOLE

    def _text(self, origin: Origin, depth: int) -> str:
        expr = origin.expr
        if expr[0] == x.LITERAL and expr[2] is not None:
            return str(expr[2])
        parts = expr[2][1] if expr[0] == x.WRITTEN else (expr[1][1], *expr[2]) if _is_sum(expr) else None
        return "".join(self.text(self.origins(origin.unit, part), depth) for part in parts) if parts else HOLE

    def callees(self, unit: Unit, call: Expr) -> Values:
        return calls.callees(self._w, unit, call[1])

    def values(self, origin: Origin) -> Values:
        """What the resolver makes of it."""
        return evaluation.evaluate(self._w, origin.unit, origin.expr)

    def _follow(self, unit: Unit, expr: Expr, holder: str, seen: set[object]) -> Iterator[Origin]:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise TooComplex
        tag = expr[0]
        if tag == x.LOCAL:
            if _is_new((unit, expr[1]), seen):
                yield from self._follow(unit, unit.slots[expr[1]], f"{unit.path}#{expr[1]}", seen)
        elif tag == x.UNION:
            for option in expr[1]:
                yield from self._follow(unit, option, holder, seen)
        elif tag in _PASSED_THROUGH:
            yield from self._follow(unit, expr[1], holder, seen)
        elif tag == x.WRITTEN and expr[2][0] == x.NEW:
            yield Origin(unit, expr[2], holder)
        elif tag == x.DECLARED:
            yield from self._assigned(unit, expr[2], expr[1], holder, seen)
        elif tag in _NAMES:
            for value in scopes.named(self._w, unit, expr, scopes.Want.VALUE):
                yield from self._named(Origin(unit, expr, holder, value), seen)
        elif tag == x.PARAMETER:
            yield from self._passed(unit.symbol(expr[1]), expr, seen)
        elif tag == x.ELEMENT:
            for container in self._follow(unit, expr[1], holder, seen):
                for item in _contents(container.expr) or (x.ANYTHING,):
                    yield from self._follow(container.unit, item, "", seen)
        elif tag == x.CALL:
            yield from self._returned(Origin(unit, expr, holder), seen)
        else:
            yield Origin(unit, expr, holder)

    def _assigned(
        self, unit: Unit, value: Expr | None, declared: Expr | None, holder: str, seen: set[object]
    ) -> list[Origin]:
        found = list(self._follow(unit, value, holder, seen)) if value else []
        if declared is not None and all(origin.expr == x.ANYTHING for origin in found):
            return [Origin(unit, declared, holder)]
        return found

    def _named(self, origin: Origin, seen: set[object]) -> Iterator[Origin]:
        value = origin.named
        if type(value) is Module and type(value.location) is InFile:
            unit = self._w.unit(value.location.path)
            if unit is not None and unit.definitions[0].value is not None:
                value = unit.symbol(0).ref
        if type(value) is not Ref or value.symbol.unit.is_table:
            yield origin
            return
        symbol, definition = value.symbol, value.symbol.definition
        self._program.depend_on(symbol)
        if (symbol.kind not in DATA_KINDS and symbol.kind != Kind.MODULE) or self._is_framework(symbol):
            yield origin
        elif _is_new(symbol, seen):
            yield from self._assigned(symbol.unit, definition.value, definition.type, address(symbol), seen)

    def _passed(self, function: Symbol, parameter: Expr, seen: set[object]) -> Iterator[Origin]:
        """What callers give a parameter. With none in sight, it is an origin itself, and may have a type."""
        position = parameter[2]
        if not _is_new((function, position), seen):
            return
        found: list[Origin] = []
        bound = Ref(function, Instance(function.parent)) if function.parent.is_class else function.ref
        for unit, call in self._program.calls_of(function.parent if function.flags & Flag.CONSTRUCTOR else function):
            takers = calls.Arguments(self._w, unit, call).match(bound)
            passed = call[2]
            if call[1][0] == x.EXTENDED and not position and function.flags & Flag.RECEIVER:
                takers, passed = [0], call[1][1:2]  # an extension function's receiver
            for argument, taken in zip(passed, takers, strict=True):
                if taken == position:
                    found += self._follow(unit, argument, "", seen)
        if (default := function.definition.parameters[position][3]) is not None and not found:
            found += self._follow(function.unit, default, "", seen)
        yield from found or [Origin(function.unit, parameter, f"{address(function)}({position})")]

    def _returned(self, call: Origin, seen: set[object]) -> Iterator[Origin]:
        """The call itself, and then what it returns if it calls a function of the project."""
        yield call
        for callee in self.callees(call.unit, call.expr):
            function = symbol_of(callee)
            if function and function.is_function and not self._is_framework(function) and _is_new(function, seen):
                self._program.depend_on(function)
                definition = function.definition
                yield from self._assigned(function.unit, definition.value, definition.type, result_of(function), seen)


def _is_sum(expr: Expr) -> bool:
    """`a + b`, in a language where that calls a method."""
    return bool(expr[0] == x.CALL and expr[1][0] == x.MEMBER and expr[1][2] == "__add__")


def _is_new(key: object, seen: set[object]) -> bool:
    is_new = key not in seen
    seen.add(key)
    return is_new


def _contents(expr: Expr) -> tuple[Expr, ...]:
    if expr[0] == x.TUPLE:
        return tuple(expr[1])
    if expr[0] == x.SPREAD:
        return (expr[1],)
    if expr[0] == x.TYPE and expr[1][0] == x.STANDARD and expr[2]:
        last = expr[2][-1]
        return tuple(item for item in (last[1] if last[0] == x.UNION else (last,)) if item != x.ANYTHING)
    return ()
