"""What pytest gives to a test's parameters, and the strings that name its fixtures."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag
from callsite.facts.files import WRITES_BY_NAME, Placement, Site, shared_key
from callsite.models.injection import injected
from callsite.models.pytest.fixtures import fixture_name, nearest, possible
from callsite.models.pytest.names import FIXTURE
from callsite.models.pytest.overrides import is_parametrized
from callsite.models.pytest.parameters import PARAMETRIZE, USE_FIXTURES, asking_positions, indirect_names
from callsite.models.written import argument, strings_in
from callsite.resolve import hierarchy, members, scopes, writes
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWNS, Instance, Outside, Ref, Value, Values, merge

_REQUEST = "pytest.FixtureRequest"
_GET_FIXTURE = r"[\w.]+\.(Fixture|Sub)Request\.getfixturevalue"
_TEST_OBJECT = r"pytest\.FixtureRequest\.(cls|instance)"
_OF_PLUGINS = (
    r"anyio_backend|event_loop(_policy)?|django_db_\w+|celery_\w+|vcr_\w+|browser_\w+_args|base_url|faker_\w+"
    r"|docker_(compose_\w+|setup|cleanup)|alembic_(config|engine)|doctest_namespace"
)
_BUILT_IN = {
    "cache": "pytest.Cache",
    "capfd": "pytest.CaptureFixture",
    "capfdbinary": "pytest.CaptureFixture",
    "caplog": "pytest.LogCaptureFixture",
    "capsys": "pytest.CaptureFixture",
    "capsysbinary": "pytest.CaptureFixture",
    "monkeypatch": "pytest.MonkeyPatch",
    "pytestconfig": "pytest.Config",
    "pytester": "pytest.Pytester",
    "recwarn": "pytest.WarningsRecorder",
    "tmp_path_factory": "pytest.TempPathFactory",
}


class PytestHooks(Hooks):
    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        is_test_object = re.fullmatch(_TEST_OBJECT, owner.name)
        return (Outside(f"{owner.name}.{name}", members.MAX_OUTSIDE_STEPS),) if is_test_object else None

    def missing_member(self, w: World, instance: Instance, receiver: Value, name: str) -> Values | None:
        """A fixture may put a member on the class of the tests that use it."""
        cls = instance.cls
        if not instance.is_self or not w.publishers(shared_key(WRITES_BY_NAME, name)):
            return None
        line = [each.cls for each in (instance, *hierarchy.subclasses(w, cls)) if type(each) is Instance]
        if not any(each.name.startswith("Test") or each.name.endswith(("Test", "TestCase")) for each in line):
            return None
        if any(members.declared(w, each, name, scopes.Want.VALUE, False) for each in line):
            return None
        places = tuple(Outside(f"{_REQUEST}.{holder}.{name}") for holder in ("cls", "instance"))
        return writes.on_outside(w, cls.unit, name, places) or None

    def parameter(self, w: World, function: Symbol, position: int) -> Values | None:
        if position not in asking_positions(w, function):
            return None
        name = function.definition.parameters[position].name
        if name == "request":
            return (Outside(_REQUEST, is_instance=True, arguments=((function.ref,),)),)
        if fixtures := possible(w, function, name):
            return merge([_given_by(w, fixtures), UNKNOWNS if is_parametrized(w, function, name) else ()])
        return (Outside(_BUILT_IN[name], is_instance=True),) if name in _BUILT_IN else None

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        if re.fullmatch(FIXTURE, called.name) and arguments.keywords:
            return (Outside(f"{called.name}()", is_instance=True),)
        if not re.fullmatch(_GET_FIXTURE, called.name) or not (called.arguments and arguments.exprs):
            return None
        askers = [each.symbol for each in called.arguments[0] if type(each) is Ref]
        names = strings_in(w, arguments.unit, arguments.exprs[0])
        return _given_by(w, [fixture for asker in askers for name in names for fixture in possible(w, asker, name)])

    def add_file(self, rows: ModelRows) -> None:
        for placement in rows.body.placements:
            symbol = rows.unit.symbol(placement.definition)
            if symbol.flags & Flag.TEST and fixture_name(rows.w, symbol) is None:
                _add_parameters(rows, symbol, placement)

    def add_decorated(self, rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
        if not re.fullmatch(FIXTURE, decorator.removesuffix("()")):
            return
        _add_parameters(rows, symbol, placement)
        rows.used_by_convention(symbol, placement, "is given by name to the parameters that ask for it", by_name=False)
        if fixture_name(rows.w, symbol) != symbol.name:
            return
        if re.fullmatch(_OF_PLUGINS, symbol.name):
            rows.used_by_convention(symbol, placement, "has the name of a fixture that a plugin asks for")
        for overridden in nearest(rows.w, symbol, symbol.name):
            rows.used_by_convention(symbol, placement, f"overrides the fixture in {overridden.unit.path}")
            if overridden.name == symbol.name:
                rows.used_by_convention(overridden, placement, f"is overridden by a fixture in {rows.unit.path}")

    def add_call(self, rows: ModelRows, site: Site, call: x.Invocation, callee: str) -> None:
        w, unit = rows.w, rows.unit
        if callee == USE_FIXTURES or re.fullmatch(_GET_FIXTURE, callee):
            _add_names(rows, site, [name for each in call.arguments for name in strings_in(w, unit, each)])
        elif callee == PARAMETRIZE and type(call) is x.Call:
            _add_names(rows, site, indirect_names(w, unit, call))
        elif re.fullmatch(FIXTURE, callee):
            fixture = unit.symbol(site.enclosing)
            if fixture.name in strings_in(w, unit, argument(call, None, "name")):
                for start in rows.starts_of(fixture.name, site)[:1]:
                    rows.refer(site.enclosing, [fixture], fixture.name, start)


def _given_by(w: World, fixtures: list[Symbol]) -> Values:
    bound = [Ref(each, Instance(each.parent)) if each.parent.is_class else each.ref for each in fixtures]
    return merge([injected(w, each) for each in bound]) or UNKNOWNS


def _add_parameters(rows: ModelRows, function: Symbol, placement: Placement) -> None:
    for position in asking_positions(rows.w, function):
        name = function.definition.parameters[position].name
        if fixtures := possible(rows.w, function, name):
            rows.refer(placement.definition, fixtures, name, placement.parameter_starts[position])


def _add_names(rows: ModelRows, site: Site, names: list[str]) -> None:
    for name in names:
        fixtures, starts = possible(rows.w, rows.unit.symbol(site.enclosing), name), rows.starts_of(name, site)
        for start in starts if fixtures else ():
            rows.refer(site.enclosing, fixtures, name, start)
        for fixture in fixtures:
            if fixture.name == name and (not starts or site.name == "parametrize"):
                rows.used_by_convention(fixture, site, f'is asked for by name in a call of "{site.name}"')
