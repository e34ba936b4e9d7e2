"""What the tracer finds: expressions, each with the chain of calls in which it is evaluated."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.models.string_calls import PREFIX_TEST
from callsite.resolve.units import Symbol, Unit
from callsite.resolve.values import Class, Instance, Outside, Ref, Value

MAX_ORIGINS = 32


class Frame:
    """One call of a function of the project."""

    def __init__(self, function: Origin, symbol: Symbol, call: Origin, passed: Sequence[Passed] = ()) -> None:
        self.symbol, self.call, self.passed = symbol, call, passed
        self.receiver = function.receiver
        self.outer = function.frame
        """The call in which the function was made, whose parameters it may use."""
        self.depth: int = 1 + (call.frame.depth if call.frame else 0)


class Origin(NamedTuple):
    """An expression that leads no further, in the call in which it is evaluated."""

    unit: Unit
    expr: Expr
    frame: Frame | None = None
    named: Value | None = None
    """For a name: the function, class, module or outside name."""
    receiver: Origin | None = None
    """For a method: what it is read from."""

    @property
    def call(self) -> x.Invocation | None:
        return self.expr if isinstance(self.expr, (x.Call, x.New)) else None

    @property
    def literal_object(self) -> Symbol | None:
        """Returns the class that stands for it, if it is an object literal."""
        if type(self.expr) is x.Typed and type(self.expr.name) is x.Defined:
            symbol = self.unit.symbol(self.expr.name.definition)
            return symbol if symbol.is_class and not symbol.definition.is_symbol else None
        return None

    @property
    def is_known(self) -> bool:
        is_written = isinstance(self.expr, (x.Literal, x.Written, x.Call, x.New, x.Tuple))
        return is_written or self.literal_object is not None or type(self.named) in (Ref, Outside)

    def inner(self, expr: Expr) -> Origin:
        """Returns a part of the expression, which is still to be followed."""
        return Origin(self.unit, expr, self.frame)


class Passed(NamedTuple):
    """An argument, which is still to be followed."""

    value: Origin
    keyword: str
    parameter: int | None
    """The index of the parameter that takes it."""


def tested_prefix(expr: Expr) -> str | None:
    """Returns the text that a test has found a string to start with, or not to start with."""
    if type(expr) is not x.Guard:
        return None
    callee, arguments = expr.call.callee, expr.call.arguments
    if type(callee) is x.Member and callee.name == PREFIX_TEST and type(arguments[0]) is x.Literal:
        return arguments[0].text
    return None


def outside_name(value: Value | None) -> str:
    """Returns the dotted name of a library's function, class or instance, or else the empty string."""
    if type(value) is Outside:
        return value.name
    instance = value.instance if type(value) is Class else value
    symbol = instance.cls if type(instance) is Instance else value.symbol if type(value) is Ref else None
    if symbol is not None:
        return symbol.outside_name if symbol.unit.is_stub else ""
    return instance.name if type(instance) is Outside else ""


def frames_around(frame: Frame | None) -> Iterator[Frame]:
    """Yields a call, and each call in which the function of the one before was made."""
    while frame is not None:
        yield frame
        frame = frame.outer


def limited(origins: list[Origin]) -> list[Origin]:
    """Returns each origin once. Too many are cut short, with an unknown value in the place of the rest."""
    found = list(dict.fromkeys(origins)) if len(origins) > 1 else origins
    return found if len(found) <= MAX_ORIGINS else [*found[:MAX_ORIGINS], found[0].inner(x.ANYTHING)]
