"""What Flask's proxies give, and the hooks that it runs around each route."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.files import Placement, Site
from callsite.models import routers
from callsite.models.flask import proxies
from callsite.models.flask.names import HOOK, REQUEST_HOOK, REST, ROUTE, SCAFFOLD, VERBS
from callsite.models.written import argument, strings_in
from callsite.resolve import calls, evaluation, modelled
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWN, Outside, Values, is_vague, merge

_METHOD = rf"{SCAFFOLD}\.(?P<name>\w+)"
_MADE = rf"{SCAFFOLD}|flask_login(\.\w+)?\.LoginManager|{REST}\.(Api|Namespace)"
_WITH_ARGUMENTS = rf"{SCAFFOLD}\.({ROUTE}|(app_)?errorhandler)"
_KEEPS_FUNCTION = rf"({_WITH_ARGUMENTS})\(\)|{SCAFFOLD}\.({HOOK})"
_CLIENT = "flask.testing.FlaskClient"
_EVERY_ROUTE = "flask application"


class FlaskHooks(Hooks):
    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        return proxies.member(w, unit, owner, name)

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        if re.fullmatch(_MADE, called.name):
            return (Outside(called.name, is_instance=True),)  # it hands back nothing that it is given
        if re.fullmatch(_WITH_ARGUMENTS, called.name):
            return (Outside(f"{called.name}()", is_instance=True),)
        if arguments.exprs and re.fullmatch(_KEEPS_FUNCTION, called.name):
            return arguments[0]
        if re.fullmatch(rf"{SCAFFOLD}\.test_client|{_CLIENT}\.__enter__", called.name):
            return (Outside(_CLIENT, is_instance=True),)
        if re.fullmatch(rf"{_CLIENT}\.({VERBS}|open)", called.name):
            return (Outside("werkzeug.test.TestResponse", is_instance=True),)
        if re.fullmatch(r"(flask|quart)\.g\.(get|pop)", called.name) and arguments.exprs:
            package, names = called.name.partition(".")[0], strings_in(w, arguments.unit, arguments.exprs[0])
            kept = [proxies.kept_on_g(w, arguments.unit, package, name) for name in names]
            return merge([*kept, *(arguments[at] for at in range(1, len(arguments.exprs)))]) if kept else None
        if called.arguments and called.name.endswith(f".{proxies.UNWRAP}"):
            return called.arguments[0]
        if called.name == proxies.LOCAL_PROXY and not called.is_instance and len(arguments.exprs) == 1:
            results = calls.result(w, arguments[0], Arguments.of(w, arguments.unit))
            behind = tuple(UNKNOWN if is_vague(each) else each for each in results)
            return (Outside(called.name, is_instance=True, carries=True, arguments=(behind,)),) if behind else None
        return None

    def add_file(self, rows: ModelRows) -> None:
        routers.add_served(rows, ("app", "application", "create_app", "make_app"), SCAFFOLD)

    def add_class(self, rows: ModelRows, cls: Symbol, placement: Placement) -> None:
        if any(re.fullmatch(rf"{REST}\.Resource", base.name) for base in modelled.outside_bases(rows.w, cls)):
            rows.reads_name(cls, placement, "gives its name to its endpoint")

    def add_decorated(self, rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
        if not re.fullmatch(rf"{SCAFFOLD}\.({ROUTE})", decorator):
            return
        for site, call in routers.decorator_calls(rows, placement):
            if decorator.endswith(f".{site.name}"):
                for channel in (*routers.channels_of_receiver(rows, site, call), _EVERY_ROUTE):
                    rows.send(channel, site)

    def add_call(self, rows: ModelRows, site: Site, call: x.Invocation, callee: str) -> None:
        if callee.endswith(".url_for"):
            _add_endpoint(rows, site, call)
        method = re.fullmatch(_METHOD, callee)
        if method is None:
            return
        name = method["name"]
        if name == "register_blueprint":
            for channel in routers.channels_of(rows, site, argument(call, 0, "blueprint")):
                for outer in routers.channels_of_receiver(rows, site, call):
                    rows.forward(channel, outer)
        elif re.fullmatch(REQUEST_HOOK, name) and call.arguments:
            _add_request_hook(rows, site, call, is_for_all="app_" in name)


def _add_endpoint(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    """An endpoint ends in its view's name. Which view that is depends on how the blueprints are registered."""
    for endpoint in strings_in(rows.w, rows.unit, argument(call, 0, "endpoint")):
        name = endpoint.rpartition(".")[2]
        for start in rows.starts_of(endpoint, site) if name.isidentifier() and name != "static" else ():
            rows.refer(site.enclosing, (), name, start + len(endpoint) - len(name))


def _add_request_hook(rows: ModelRows, site: Site, call: x.Invocation, *, is_for_all: bool) -> None:
    given = call.arguments[0]
    if type(given) is x.Defined:
        hooks = [rows.unit.symbol(given.definition)]
    else:
        hooks = [each.symbol for each in calls.signatures(rows.w, evaluation.evaluate(rows.w, rows.unit, given))]
    for channel in [_EVERY_ROUTE] if is_for_all else routers.channels_of_receiver(rows, site, call):
        for hook in hooks:
            rows.subscribe(channel, hook)
