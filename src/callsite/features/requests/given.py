"""The tracer, in the form in which a model reads a request with it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE
from callsite.features.entrypoints.origins import contents, symbol_of
from callsite.features.requests.origins import Origin, outside_name
from callsite.features.requests.strings import Strings
from callsite.features.requests.tracer import Tracer
from callsite.models.clients import Given
from callsite.models.patterns import ANY_METHOD, Arg
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Values, merge

_HTTP_METHOD = re.compile("get|post|put|patch|delete|del|head|options|trace", re.I)
_METHOD_CONSTANT = re.compile(rf"(?:meth(?:od)?_?)?(?:{_HTTP_METHOD.pattern})", re.I)
"""The name of a library's constant for a method, such as `MethodGet` in `http.MethodGet`."""


def spelled_method(name: str) -> str:
    """Returns the method that a name such as `postJson` or `MethodGet` spells."""
    found = _HTTP_METHOD.search(name)
    return {"DEL": "DELETE"}.get(found[0].upper(), found[0].upper()) if found else ANY_METHOD


class Traced:
    """It implements `models.clients.Given`."""

    def __init__(self, tracer: Tracer, strings: Strings, origins: list[Origin]) -> None:
        self._tracer, self._strings, self.origins = tracer, strings, origins

    def _with(self, origins: Iterable[Origin]) -> Traced:
        return Traced(self._tracer, self._strings, list(origins))

    @property
    def w(self) -> World:
        return self._tracer.w

    def __bool__(self) -> bool:
        return bool(self.origins)

    def texts(self) -> list[str]:
        return self._strings.texts(self.origins)

    def methods(self, default: str = "GET") -> list[str]:
        found = []
        for origin in self.origins:
            name = outside_name(origin.named) if type(origin.expr) is not x.Literal else ""
            if _METHOD_CONSTANT.fullmatch(last := name.rpartition(".")[2]):
                found.append(spelled_method(last))
            else:
                texts = self._strings.texts([origin])
                found += [ANY_METHOD if HOLE in text else text.upper() or default for text in texts]
        return [ANY_METHOD] if ANY_METHOD in found else list(dict.fromkeys(found)) or [default]

    def key(self, name: str) -> Traced:
        found = []
        for origin in self.origins:
            if (call := origin.call) and type(call) is x.New and name in call.keywords:  # a struct literal
                found += self._with([origin]).argument(Arg(name)).origins
            elif type(origin.expr) is not x.Literal:
                found += self._tracer.member([origin], name)
        return self._with(found)

    def items(self) -> list[Given]:
        found: list[Given] = []
        for origin in self.origins:
            inside = [self._with(self._tracer.follow(origin.inner(item))) for item in contents(origin.expr)]
            found += inside or [self._with([origin])]
        return found

    def options(self) -> list[Given]:
        return [self._with([origin]) for origin in self.origins]

    def argument(self, place: Arg) -> Traced:
        return self._with(each for origin in self.origins for each in self._argument(origin, place))

    def _argument(self, at: Origin, place: Arg) -> list[Origin]:
        positional, keywords = self._tracer.arguments(at)
        for keyword in place.keywords:
            if keyword in keywords:
                return self._tracer.follow(keywords[keyword])
        given: list[Origin] = []
        if place.position is not None:
            before = positional[: place.position + 1] if place.position >= 0 else []
            if any(type(each.expr) is x.Spread for each in before):
                return [at.inner(x.ANYTHING)]
            chosen = positional[place.position :] if place.rest else positional[place.position :][:1]
            given = [origin for each in chosen for origin in self._tracer.follow(each)]
        if not place.keywords or at.unit.rules.keys_are_members is False:
            return given
        if given and not any(origin.literal_object for origin in given):
            return given
        for argument in reversed(positional[-2:]):
            options = [each for each in self._tracer.follow(argument) if each.literal_object]
            for keyword in place.keywords:
                if keyed := self._tracer.member(options, keyword):
                    return keyed
        return []

    def receiver(self) -> Traced:
        found = []
        for origin in self.origins:
            member = origin.call.callee if origin.call else origin.expr
            if origin.receiver is not None and not origin.call:
                found.append(origin.receiver)
            elif isinstance(member, (x.Member, x.Extended)):
                found += self._tracer.follow(origin.inner(member.owner))
        return self._with(found)

    def callee(self) -> Traced:
        return self._with(each for origin in self.origins for each in self._tracer.callees(origin))

    def result(self) -> Traced:
        found: list[Origin] = []
        for origin in self.origins:
            function = symbol_of(origin.named)
            returned = function.definition.value if function else None
            found += self._tracer.follow(Origin(function.unit, returned, origin.frame)) if function and returned else ()
        return self._with(found)

    def trace(self, unit: Unit, expr: Expr) -> Traced:
        self.w.unit(unit.path)
        return self._with(self._tracer.follow(Origin(unit, expr)))

    def called_name(self) -> str:
        for origin in self.origins:
            callee = origin.call.callee if origin.call else None
            if type(callee) is x.Local:
                callee = origin.unit.slots[callee.slot]
            while isinstance(callee, (x.First, x.FirstDefined)):
                callee = callee.options[-1]
            if isinstance(callee, (x.Name, x.Member, x.Extended)):
                return callee.name
        return ""

    def outside_names(self) -> list[str]:
        names = [
            name for each in self.origins for name in self._tracer.called_names(each) or [outside_name(each.named)]
        ]
        return [name for name in names if name]

    def symbols(self) -> list[Symbol]:
        return [symbol for origin in self.origins if (symbol := symbol_of(origin.named))]

    def values(self) -> Values:
        return merge([self._tracer.values(origin) for origin in self.origins])

    def written(self) -> list[tuple[Unit, Expr]]:
        return [(origin.unit, origin.expr) for origin in self.origins]

    def is_known(self) -> bool:
        return all(origin.is_known for origin in self.origins)
