"""Where a value was made: follows names, members, parameters and results back to the expressions behind them.

The resolver knows what type a value has. A route needs more: which router it is, and what that was given.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS, Flag, Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, WRITES_BY_NAME, shared_key
from callsite.facts.locating import InFile
from callsite.features.entrypoints.program import Program
from callsite.features.entrypoints.statements import RESULT
from callsite.resolve import calls, evaluation, scopes
from callsite.resolve.memo import TooComplex
from callsite.resolve.units import Symbol, Unit
from callsite.resolve.values import Class, Instance, Module, Outside, Ref, Value, Values

MAX_STEPS = 2000
"""For one site."""
_PASSED_THROUGH = (x.Narrow, x.Guard, x.Tagged)
_NAMES = (x.Name, x.Member, x.Defined, x.Module, x.First, x.FirstDefined, x.Wanted, x.Extended)


class Origin(NamedTuple):
    """An expression that leads no further."""

    unit: Unit
    expr: Expr
    holder: str = ""
    """The variable that it was first put in, which tells it from an equal expression elsewhere."""
    named: Value | None = None
    """For a name: the function, class, module or outside name."""

    @property
    def call(self) -> x.Invocation | None:
        """Returns the expression, if it is a call that makes something."""
        return self.expr if isinstance(self.expr, (x.Call, x.New)) and not _summands(self.expr) else None


def address(symbol: Symbol) -> str:
    return f"{symbol.unit.path}#{symbol.definition.key}"


def result_of(function: Symbol) -> str:
    """Returns the node that holds what a function returns."""
    return address(function) + RESULT


def parameter_of(function: Symbol, position: int) -> str:
    """Returns the node that a parameter holds, where no caller is in sight."""
    return f"{address(function)}({position})"


def symbol_of(value: Value | None) -> Symbol | None:
    """Returns the function or class of the project that a value is."""
    if type(value) is Class and type(value.instance) is Instance:
        value = value.instance.cls.ref
    if type(value) is Ref and (value.symbol.is_function or value.symbol.is_class) and not value.symbol.unit.is_stub:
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

    def items(self, origins: list[Origin], depth: int = 6) -> list[Origin]:
        """Returns the origins with each list or tuple replaced by what it holds."""
        found = []
        for origin in origins:
            inner = (contents(origin.expr) or self._joined_lists(origin)) if depth else ()
            found += [item for each in inner for item in self.items(self.origins(origin.unit, each), depth - 1)]
            found += [] if inner else [origin]
        return found

    def _joined_lists(self, origin: Origin) -> tuple[Expr, ...]:
        """Returns the parts of a sum, if any of them is a list."""
        parts = _summands(origin.expr)
        inner = [each for part in parts for each in self.origins(origin.unit, part)]
        is_list = any(contents(each.expr) or (each != origin and self._joined_lists(each)) for each in inner)
        return parts if is_list else ()

    def key(self, origins: list[Origin], name: str) -> list[Origin]:
        """Returns what an object literal has under a key."""
        found = []
        for origin in origins:
            if type(origin.expr) is x.Typed and type(origin.expr.name) is x.Defined:
                if name in (origin.unit.definitions[origin.expr.name.definition].members or ()):
                    found += self.origins(origin.unit, x.Member(origin.expr, name))
        return found

    def text(self, origins: list[Origin], depth: int = 8) -> str:
        """Returns the one string that these origins are, with a `HOLE` for what is not known."""
        texts = {self._text(origin, depth - 1) for origin in origins} if depth else set()
        if "" in texts and all(HOLE in each for each in texts if each):
            return ""  # a prefix that only a deployment may set
        return texts.pop() if len(texts) == 1 else HOLE

    def _text(self, origin: Origin, depth: int) -> str:
        expr = origin.expr
        if type(expr) is x.Literal and expr.text is not None:
            return str(expr.text)
        parts = expr.form.items if type(expr) is x.Written and type(expr.form) is x.Tuple else _summands(expr)
        return "".join(self.text(self.origins(origin.unit, part), depth) for part in parts) if parts else HOLE

    def callees(self, unit: Unit, call: x.Invocation) -> Values:
        return calls.callees(self._w, unit, call.callee)

    def values(self, origin: Origin) -> Values:
        """Returns the values that the resolver gives an origin."""
        return evaluation.evaluate(self._w, origin.unit, origin.expr)

    def _follow(self, unit: Unit, expr: Expr, holder: str, seen: set[object]) -> Iterator[Origin]:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise TooComplex
        if type(expr) is x.Local:
            if _is_new((unit, expr.slot), seen):
                yield from self._follow(unit, unit.slots[expr.slot], f"{unit.path}#{expr.slot}", seen)
        elif (alternatives := _alternatives(expr)) is not None:
            for alternative in alternatives:
                yield from self._follow(unit, alternative, holder, seen)
        elif type(expr) is x.IfDefined:
            yield from self._follow(unit, evaluation.chosen_branch(self._w, unit, expr), holder, seen)
        elif type(expr) is x.Declared:
            yield from self._assigned(unit, expr.value, expr.type, holder, seen)
        elif isinstance(expr, _NAMES):
            for value in scopes.named(self._w, unit, expr, scopes.Want.VALUE):
                yield from self._named(Origin(unit, expr, holder, value), seen)
        elif type(expr) is x.ParameterValue:
            yield from self._passed(unit.symbol(expr.function), expr, seen)
        elif type(expr) is x.Element:
            for container in self._follow(unit, expr.owner, holder, seen):
                yield from self._elements(container, seen)
        elif type(expr) is x.Call:
            yield Origin(unit, expr, holder)
            yield from self._returned(unit, expr, seen)
        else:
            yield Origin(unit, expr.form if type(expr) is x.Written and type(expr.form) is x.New else expr, holder)

    def _elements(self, container: Origin, seen: set[object]) -> Iterator[Origin]:
        if type(container.named) is Outside and type(container.expr) is x.Member:
            yield container  # a library's list, such as `router.urls`, stands for what it holds
        else:
            for item in contents(container.expr) or (x.ANYTHING,):
                yield from self._follow(container.unit, item, "", seen)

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
        if type(value) is not Ref or value.symbol.unit.is_stub:
            yield origin
            return
        symbol, definition = value.symbol, value.symbol.definition
        self._program.depend_on(symbol)
        if (symbol.kind not in DATA_KINDS and symbol.kind != Kind.MODULE) or self._is_framework(symbol):
            yield origin
        elif _is_new(symbol, seen):
            yield from self._assigned(symbol.unit, definition.value, definition.type, address(symbol), seen)
            yield from self._added_to(symbol, seen)

    def _added_to(self, variable: Symbol, seen: set[object]) -> Iterator[Origin]:
        """Yields the lists that a module adds to its own variable, as in `patterns += [...]`."""
        unit = variable.unit
        for index in unit.published.get(shared_key(WRITES_BY_NAME, variable.name), ()):
            write = unit.definitions[index]
            if write.kind == Kind.ADDITION and variable.kind == Kind.VARIABLE and write.value is not None:
                yield from self._follow(unit, write.value, address(variable), seen)

    def _passed(self, function: Symbol, parameter: x.ParameterValue, seen: set[object]) -> Iterator[Origin]:
        """Yields what callers give a parameter. With no caller in sight, it is an origin itself."""
        position = parameter.position
        if not _is_new((function, position), seen):
            return
        found: list[Origin] = []
        bound = Ref(function, Instance(function.parent)) if function.parent.is_class else function.ref
        for unit, call in self._program.calls_of(function.parent if function.flags & Flag.CONSTRUCTOR else function):
            takers = calls.Arguments(self._w, unit, call).match(bound)
            passed = call.arguments
            if type(call.callee) is x.Extended and not position and function.flags & Flag.RECEIVER:
                takers, passed = [0], (call.callee.owner,)  # an extension function's receiver
            for argument, taken in zip(passed, takers, strict=True):
                if taken == position:
                    found += self._follow(unit, argument, "", seen)
        if (default := function.definition.parameters[position].default) is not None and not found:
            found += self._follow(function.unit, default, "", seen)
        yield from found or [Origin(function.unit, parameter, parameter_of(function, position))]

    def _returned(self, unit: Unit, call: x.Call, seen: set[object]) -> Iterator[Origin]:
        """Gives the origins of a call's result, if it calls a function of the project."""
        for callee in self.callees(unit, call):
            function = symbol_of(callee)
            if function and function.is_function and not self._is_framework(function) and _is_new(function, seen):
                self._program.depend_on(function)
                definition = function.definition
                yield from self._assigned(function.unit, definition.value, definition.type, result_of(function), seen)


def _alternatives(expr: Expr) -> tuple[Expr, ...] | None:
    """Returns the expressions whose value this one has, unchanged, or None if it makes a value of its own."""
    if type(expr) is x.Union:
        return expr.options
    if isinstance(expr, _PASSED_THROUGH):
        return (expr.value,)
    return (expr.operand,) if type(expr) is x.Await else None


def _summands(expr: Expr) -> tuple[Expr, ...]:
    """Returns the parts of `a + b`, in a language where that calls a method."""
    if type(expr) is x.Call and type(expr.callee) is x.Member and expr.callee.name == "__add__":
        return expr.callee.owner, *expr.arguments
    if type(expr) is x.Call and type(expr.callee) is x.FirstDefined:  # `a += b` tries two methods
        return _summands(x.Call(expr.callee.options[-1], expr.arguments, (), ()))
    return ()


def _is_new(key: object, seen: set[object]) -> bool:
    is_new = key not in seen
    seen.add(key)
    return is_new


def contents(expr: Expr) -> tuple[Expr, ...]:
    if type(expr) is x.Tuple:
        return tuple(expr.items)
    if type(expr) is x.Spread:
        return (expr.operand,)
    if type(expr) is x.Typed and type(expr.name) is x.Standard and expr.arguments:
        last = expr.arguments[-1]
        return tuple(item for item in (last.options if type(last) is x.Union else (last,)) if item != x.ANYTHING)
    return ()
