"""What a call's arguments say: names, methods and handlers."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE
from callsite.features.entrypoints.origins import Origin, Tracer, symbol_of
from callsite.models.patterns import ANY_METHOD, VERB, Arg, Pattern
from callsite.resolve.units import Symbol, Unit
from callsite.resolve.values import Instance, Outside

MAX_WRAPPERS = 4
HTTP_METHOD = re.compile("get|post|put|patch|delete|head|options|trace|connect", re.I)


class Arguments:
    def __init__(self, tracer: Tracer, unit: Unit, call: x.Invocation) -> None:
        self._tracer, self._unit = tracer, unit
        self._all: tuple[Expr, ...] = call.arguments
        self._positional = self._all[: len(self._all) - len(call.keywords)]
        self._keywords = dict(zip(call.keywords, self._all[len(self._positional) :], strict=True))

    def given(self, place: Arg | None) -> list[list[Origin]]:
        """Returns the origins of each argument in this place."""
        if place is None:
            return []
        written = [self._keywords[keyword] for keyword in place.keywords if keyword in self._keywords]
        if written:
            return self._origins(written)
        if place.keywords:
            options = [origin for origins in self._origins(self._positional[-2:]) for origin in origins]
            if keyed := [found for keyword in place.keywords if (found := self._tracer.key(options, keyword))]:
                return keyed
        if place.position is None:
            return []
        return self._origins(self._all[place.position :] if place.rest else self._positional[place.position :][:1])

    def _origins(self, written: list[Expr] | tuple[Expr, ...]) -> list[list[Origin]]:
        return [origins for expr in written if (origins := self._tracer.origins(self._unit, expr))]

    def starts_with(self, name: str) -> bool:
        first = [origin.named for origins in self.given(Arg(0)) for origin in origins]
        return any(type(value) is Outside and value.name.endswith(f".{name}") for value in first)

    def is_text(self, place: Arg) -> bool:
        """Whether the argument may be a string: it is no function, and nothing that a call made."""
        origins = [item for origins in self.given(place) for item in self._tracer.items(origins)]
        is_literal = any(isinstance(origin.expr, (x.Literal, x.Written)) for origin in origins)
        return is_literal or (len(self._all) > 1 and not any(origin.call for origin in origins))

    def names(self, place: Arg | str | None) -> list[str]:
        """Returns a name for each item of a list. A function or an object of options in a name's place is no name."""
        if isinstance(place, str):
            return [place]
        tracer = self._tracer
        if place is not None and place.rest:
            given = self._origins(self._positional[place.position :])
            return list(dict.fromkeys(tracer.text([item]) for origins in given for item in tracer.items(origins)))
        origins = next(iter(self.given(place)), [])
        if any(
            symbol_of(each.named) or (type(each.expr) is x.Typed and type(each.expr.name) is x.Defined)
            for each in origins
        ):
            return []
        if (items := tracer.items(origins)) != origins:
            return list(dict.fromkeys(tracer.text([item]) for item in items))
        return [tracer.text(origins)] if origins else []

    def methods(self, pattern: Pattern, called: str) -> tuple[str, ...]:
        if isinstance(pattern.method, str):
            return (_spelled_method(called) if pattern.method == VERB else pattern.method,)
        items = [item for origins in self.given(pattern.method) for item in self._tracer.items(origins)]
        return tuple(dict.fromkeys(map(self._method, items))) or (pattern.default_method,)

    def _method(self, origin: Origin) -> str:
        if type(origin.named) is Outside:  # a constant of a library, such as `http.MethodGet`
            return _spelled_method(origin.named.name.rpartition(".")[2])
        text = self._tracer.text([origin])
        return ANY_METHOD if HOLE in text or not text else text.upper()

    def handlers(self, origins: list[Origin], depth: int = MAX_WRAPPERS) -> dict[Symbol, bool]:
        """Returns the functions and classes that an argument may be, and whether each is named and not wrapped."""
        tracer = self._tracer
        found: dict[Symbol, bool] = {}
        origins = tracer.items(origins)
        for origin in origins:
            if (symbol := symbol_of(origin.named)) is not None:
                found[symbol] = len(origins) == 1
            elif origin.call and depth:
                found |= dict.fromkeys(self._wrapped(origin.unit, origin.call, depth - 1), False)
        return {symbol: is_named for symbol, is_named in found.items() if symbol.definition.is_symbol}

    def functions(self, origins: list[Origin]) -> list[Symbol]:
        """Returns the functions of the project that one argument may be."""
        return [symbol for origin in origins if (symbol := symbol_of(origin.named)) and symbol.is_function]

    def instances(self, origins: list[Origin]) -> list[Symbol]:
        """Returns the classes of the project that one argument may be an instance of."""
        values = [value for origin in origins if origin.named is None for value in self._tracer.values(origin)]
        return [value.cls for value in values if type(value) is Instance and not value.cls.unit.is_stub]

    def _wrapped(self, unit: Unit, call: x.Invocation, depth: int) -> list[Symbol]:
        """Finds what `login_required(view)`, `View.as_view()`, `handler.bind(this)` or `Handler(db)` leads to."""
        tracer, callee = self._tracer, call.callee
        inner = [each for expr in call.arguments for each in self.handlers(tracer.origins(unit, expr), depth)]
        if functions := [symbol for symbol in inner if symbol.is_function or type(callee) is not x.Member]:
            return functions
        if type(callee) is x.Member:
            if owners := [each for origin in tracer.origins(unit, callee.owner) if (each := symbol_of(origin.named))]:
                return owners
        return [symbol for value in tracer.callees(unit, call) if (symbol := symbol_of(value))]


def _spelled_method(name: str) -> str:
    found = HTTP_METHOD.search(name)
    return found[0].upper() if found else ANY_METHOD
