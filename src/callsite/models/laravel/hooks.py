"""Laravel's answers to the resolver."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.expressions import Want
from callsite.facts.files import Placement, Site
from callsite.models.laravel import (
    arrays,
    attributes,
    classes,
    commands,
    container,
    events,
    folders,
    http,
    jobs,
    middleware,
    policies,
    queries,
    routing,
    views,
)
from callsite.resolve import calls, evaluation, modelled
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWNS, Class, Computed, Instance, Outside, Value, Values, merge

_PROVIDER = r"Illuminate\.[\w.]*ServiceProvider"
_APP_PROPERTY = (Outside("Illuminate.Support.ServiceProvider.app"),)
_MAIL = classes.object_of("Illuminate.Mail.PendingMail")
_MESSAGE = "Illuminate.Notifications.Messages.MailMessage"
_GIVEN_BY_HELPERS = {
    "auth": "Illuminate.Contracts.Auth.Guard",
    "request": "Illuminate.Http.Request",
    "response": "Illuminate.Routing.ResponseFactory",
}
_ADDERS = (
    (jobs.DISPATCHERS, jobs.add_dispatch),
    (jobs.SENDERS, jobs.add_sending),
    (re.compile(r"Illuminate\..*\.dispatch(If|Unless|Sync|AfterResponse)?"), jobs.add_own_dispatch),
    (events.DISPATCHERS, events.add_dispatch),
    (events.LISTENS, events.add_listen),
    (commands.RUNNERS, commands.add_run),
    (container.MAKERS, container.add_making),
    (middleware.CONFIGURERS, middleware.add_configuration),
    (policies.ASKS, policies.add_question),
)


class LaravelHooks(Hooks):
    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        if owner.is_instance and owner.arguments and queries.QUERIES.fullmatch(owner.name):
            return queries.scope(w, owner.arguments[0], (owner,), name)
        return None

    def proxied(self, w: World, unit: Unit, proxy: Outside) -> Values | None:
        """A query passes a method that it lacks on to its model's scopes."""
        return (queries.models_in(proxy, proxy.name) or UNKNOWNS) if queries.QUERIES.fullmatch(proxy.name) else None

    def magic_member(
        self, w: World, instance: Instance, receiver: Value, name: str, want: int, documented: Values
    ) -> Values | None:
        cls = instance.cls
        if type(receiver) is not Class and not documented and (passed := http.passed_on(w, cls, name)):
            return passed
        if want != Want.CALLEE:
            if name == "app" and classes.derives_from(w, cls, _PROVIDER):
                return (Computed(_APP_PROPERTY, _APP_PROPERTY, (container.APPLICATION,)),)
            if name in commands.PROPERTIES and classes.derives_from(w, cls, commands.COMMAND):
                own = (Outside(f"Illuminate.Console.Command.{name}"),)
                return (Computed(own, own, (Outside(commands.PROPERTIES[name], is_instance=True),)),)
            is_model = type(receiver) is not Class and classes.derives_from(w, cls, queries.MODELS)
            return attributes.property_of(w, cls, name, documented) if is_model else None
        for base in modelled.outside_bases(w, cls):
            if base.name == container.FACADE:
                return container.facade_method(w, cls, name, documented)
            if re.fullmatch(queries.MODELS, base.name):
                return queries.model_method(w, instance, receiver, name)
            if base.name in (queries.BUILDER, queries.FACTORY):
                return queries.inherited_method(w, instance, base.name, name)
        return None

    def declared_result(self, w: World, function: Symbol, declared: Outside) -> Values | None:
        return queries.with_models(w, function, declared)

    def result(self, w: World, called: Outside, arguments: calls.Arguments) -> Values | None:
        owner, _, name = called.name.rpartition(".")
        if container.MAKERS.fullmatch(called.name):
            return container.made(called, arguments)
        if http.GIVES_USER.fullmatch(called.name):
            return http.user(w, arguments.unit)
        if called.name in _GIVEN_BY_HELPERS and not arguments.exprs:
            return (Outside(_GIVEN_BY_HELPERS[called.name], is_instance=True),)
        if owner == container.FACADE and called.arguments:
            return called.arguments[1] or UNKNOWNS
        if routing.ROUTER.fullmatch(owner) and name not in ("current", "getRoutes", "input"):
            return (Outside("Illuminate.Routing.RouteRegistrar", is_instance=True),)
        if name in ("to", "cc", "bcc", "locale") and owner.endswith(("Mail", "Mailer")):
            return (_MAIL,)
        if owner == _MESSAGE and name != "render":
            return (Outside(_MESSAGE, is_instance=True),)
        if called.name == "collect" and arguments.exprs:
            items = evaluation.elements(w, arguments.unit, arguments[0])
            return (classes.object_of("Illuminate.Support.Collection", items or UNKNOWNS),)
        return queries.result(w, called, arguments)

    def add_call(self, rows: ModelRows, site: Site, call: x.Invocation, callee: str) -> None:
        for names, add in _ADDERS:
            if names.fullmatch(callee):
                add(rows, site, call)
        if views.RENDERS.fullmatch(callee):
            views.add_rendering(rows, site, call, callee)
        elif container.BINDERS.fullmatch(callee):
            container.add_binding(rows, call, callee)
        elif callee == f"{queries.ELOQUENT}.Attributes.ObservedBy":
            observers = classes.classes_in(rows.w, rows.unit, arrays.argument(call, 0, "classes"))
            events.add_observers(rows, site, rows.unit.symbol(site.enclosing), observers)
        elif type(call.callee) is x.Member:
            _add_method_call(rows, site, call, call.callee.owner, callee)

    def add_class(self, rows: ModelRows, cls: Symbol, placement: Placement) -> None:
        if classes.derives_from(rows.w, cls, queries.MODELS):
            attributes.add_model(rows, cls, placement)
        elif classes.derives_from(rows.w, cls, _PROVIDER):
            events.add_provider(rows, cls, placement)
        else:
            commands.add_command(rows, cls)

    def add_file(self, rows: ModelRows) -> None:
        if "Http/Controllers/" in rows.unit.path:
            http.add_actions(rows)
        else:
            folders.add_conventions(rows)
            folders.add_startup_constants(rows)
            routing.add_handlers(rows)


def _add_method_call(rows: ModelRows, site: Site, call: x.Invocation, owner: x.Expr, callee: str) -> None:
    w, unit, name = rows.w, rows.unit, site.name
    if callee == queries.SCOPE or callee.startswith(container.FACADE):
        for called in calls.callees(w, unit, call.callee):
            if type(called) is Outside and called.name == callee and called.arguments:
                if callee != queries.SCOPE:
                    container.add_facade_call(rows, site, called)
                for scope in queries.scopes_in(called):
                    rows.runs(site, scope)
    elif attributes.TAKES_RELATIONS.fullmatch(name):
        held = [each for each in calls.callees(w, unit, call.callee) if type(each) is Outside]
        models = merge([queries.models_in(each, each.name.rpartition(".")[0]) for each in held])
        attributes.add_relation_names(rows, site, call, models)
    elif name in ("make", "collection"):
        http.add_resource(rows, site, owner)
    elif name in events.FIRED_BY or name == "observe":
        for model in _models_changed(w, unit, owner, name):
            if name == "observe":
                events.add_observers(rows, site, model, classes.classes_in(w, unit, arrays.argument(call, 0)))
            else:
                events.add_fired(rows, site, model, name)


def _models_changed(w: World, unit: Unit, owner: x.Expr, method: str) -> list[Symbol]:
    """A query that updates or deletes does so without its models, and so fires none of their events."""
    values = evaluation.evaluate(w, unit, owner)
    if "create" in method.lower():
        values = merge([queries.models_in(each, each.name) if type(each) is Outside else (each,) for each in values])
    return [cls for cls in classes.classes_among(values) if classes.derives_from(w, cls, queries.MODELS)]
