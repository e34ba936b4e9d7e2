"""The expressions whose values pytest gives to a parameter: a fixture's result, or those that `parametrize` lists."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag
from callsite.facts.expressions import Expr
from callsite.models.django import settings
from callsite.models.pytest.fixtures import possible
from callsite.models.pytest.overrides import is_parametrized
from callsite.models.pytest.parameters import PARAMETRIZE, asking_positions, marks, names_in
from callsite.models.written import argument
from callsite.resolve.units import Symbol, Unit, World

_OF_DJANGO = {
    "client": "Client",
    "admin_client": "Client",
    "async_client": "AsyncClient",
    "rf": "RequestFactory",
    "async_rf": "AsyncRequestFactory",
}
_WRAPPED_RESULTS = ("Generator", "AsyncGenerator", "Coroutine")


def supplied(w: World, function: Symbol, position: int) -> list[tuple[Unit, Expr]]:
    name = function.definition.parameters[position].name
    if position not in asking_positions(w, function):
        return _listed(w, function, name) if function.flags & Flag.TEST else []
    found = [(each.unit, _result(each)) for each in possible(w, function, name)] or _of_plugin(w, function, name)
    return [*found, (function.unit, x.ANYTHING)] if found and is_parametrized(w, function, name) else found


def _result(fixture: Symbol) -> Expr:
    result = fixture.definition.value or x.ANYTHING
    if type(result) is x.Typed and any(x.is_standard(result, name) for name in _WRAPPED_RESULTS):
        return result.arguments[-1]
    return result


def _of_plugin(w: World, function: Symbol, name: str) -> list[tuple[Unit, Expr]]:
    """pytest-django gives clients to a project that has settings, and pytest-flask to one that has a fixture `app`."""
    if name in _OF_DJANGO and settings.entry_modules(w, function.unit):
        made = x.Member(x.Module("django.test"), _OF_DJANGO[name])
        return [(function.unit, x.Call(made, (), (), ()))]
    applications = possible(w, function, "app") if name == "client" else []
    return [(each.unit, x.method_result(_result(each), "test_client")) for each in applications]


def _listed(w: World, test: Symbol, name: str) -> list[tuple[Unit, Expr]]:
    for unit, mark in marks(w, test, PARAMETRIZE):
        names = names_in(w, unit, mark)
        if name in names:
            case = x.Element(argument(mark, 1, "argvalues") or x.ANYTHING)
            return [(unit, case if len(names) == 1 else x.Item(case, names.index(name)))]
    return []
