"""Hands each of the resolver's questions to the part of Django that it concerns."""

from __future__ import annotations

import re

from callsite.facts.expressions import Invocation
from callsite.facts.files import Placement, Site
from callsite.models import python_names as names
from callsite.models.django import (
    commands,
    conventions,
    declared,
    forms,
    members,
    requests,
    settings,
    settings_rows,
    urls,
)
from callsite.models.django import signals as own_signals
from callsite.models.django.classes import ADMINS, FORMS, VIEWS
from callsite.models.django_orm import registry
from callsite.models.signals import send
from callsite.models.written import argument
from callsite.resolve import evaluation, modelled, modules
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.members import MAX_OUTSIDE_STEPS
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWNS, Instance, Module, Outside, Ref, Value, Values

_REQUEST = re.compile(requests.REQUESTS)
_URLS = re.compile(r"urls\w*(/.*)?\.py$")
_VIEW = re.compile(VIEWS)
_RESOLVER_MATCH = re.compile(r"django\..*\.(ResolverMatch|resolver_match|resolve\(\))")
_SIGNALS = re.compile(r"django\.(.*\.signals(\.\w+)?|contrib\.auth\.user_\w+)")
_SIGNAL = re.compile(rf"{_SIGNALS.pattern}|django\.dispatch\.(dispatcher\.)?Signal")


def _has_base(w: World, cls: Symbol, pattern: str) -> bool:
    return any(re.fullmatch(pattern, base.name) for base in modelled.outside_bases(w, cls))


class DjangoHooks(Hooks):
    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        if owner.name == settings.SETTINGS:
            return settings.setting(w, unit, name)
        if owner.is_instance and name in requests.OWN_MEMBERS and _REQUEST.fullmatch(owner.name):
            return (Outside(f"{owner.name}.{name}", MAX_OUTSIDE_STEPS),)
        if name == "func" and _RESOLVER_MATCH.fullmatch(owner.name):
            return UNKNOWNS  # it may be any of the project's views
        if _SIGNALS.fullmatch(owner.name):
            return (Outside(f"{owner.name}.{name}", 1),)
        return declared.member(w, unit, owner, name)

    def read(self, w: World, unit: Unit, member: Outside) -> Values | None:
        owner, _, name = member.name.rpartition(".")
        if name == "request" and _VIEW.fullmatch(owner):
            return (requests.REQUEST,)
        if name in ("stdout", "stderr") and owner.startswith("django.core.management."):
            return (Outside("django.core.management.base.OutputWrapper", is_instance=True),)
        if name == "user" and _REQUEST.fullmatch(owner):
            return registry.users(w, unit)
        if name in requests.HOLDINGS and _REQUEST.fullmatch(owner):
            return (requests.HOLDINGS[name],)
        if owner == settings.SETTINGS:
            return settings.container(w, unit, name)
        return declared.ATTRIBUTES.values(w, unit, member.name)

    def attribute(self, w: World, found: Ref, held: Values) -> Values | None:
        return forms.bound_field(w, found, held)

    def proxied(self, w: World, unit: Unit, proxy: Outside) -> Values | None:
        return settings.as_modules(w, unit) if proxy.name == settings.SETTINGS else None

    def missing_member(self, w: World, instance: Instance, receiver: Value, name: str) -> Values | None:
        bases = modelled.outside_bases(w, instance.cls) if name == "get_form" else []
        if bases and all(_VIEW.fullmatch(base.name) for base in bases):
            if held := requests.view_holding(w, instance.cls, "form_class"):
                return (Outside(f"{bases[0].name}.{name}", MAX_OUTSIDE_STEPS, carries=True, arguments=(held,)),)
        return None

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        owner, _, name = called.name.rpartition(".")
        if name == "get_form" and called.arguments and _VIEW.fullmatch(owner):
            return called.arguments[0]
        return (
            declared.RESULTS.values(w, arguments.unit, called.name)
            or declared.bound_fields(w, arguments.unit, called)
            or declared.value_sent(w, called, arguments)
        )

    def required_result(self, w: World, unit: Unit, method: str) -> Values | None:
        return declared.RESULTS.values(w, unit, method) if re.match(f"{VIEWS}|{FORMS}", method) else None

    def parameter(self, w: World, function: Symbol, position: int) -> Values | None:
        cls = function.parent
        if position == 1 and function.name in ("form_valid", "form_invalid") and cls.is_class:
            return requests.view_holding(w, cls, "form_class") if _has_base(w, cls, VIEWS) else None
        if cls.is_class and any(base.name.startswith("rest_framework.") for base in modelled.outside_bases(w, cls)):
            return None
        if not requests.is_request(w, function, position):
            return None
        is_own_source = Module in map(type, modules.module(w, function.unit, "django.http"))
        return None if is_own_source else (requests.REQUEST,)

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        owner, _, name = callee.rpartition(".")
        match name:
            case "override_settings" | "modify_settings" | "settings":
                settings_rows.add_overridden(rows, site, call)
            case "include":
                urls.add_included(rows, site, call)
            case "path" | "re_path" if not _URLS.search(rows.unit.path):
                if site is next(each for each in rows.body.sites if each.name == site.name and each.call):
                    urls.add_own_urlconf(rows)
            case "register_converter":
                urls.add_converter(rows, site, call)
            case "call_command":
                commands.add_call_command(rows, site, call)
            case "import_string":
                _add_dotted_path(rows, site, call)
            case "redirect" | "resolve_url" if call.arguments:
                _add_redirection(rows, site, call)
            case "is_valid" | "full_clean" if re.fullmatch(FORMS, owner):
                names.run_methods(rows, site, call, members.CLEANING)
            case "connect" if _SIGNAL.fullmatch(owner):
                own_signals.add_connection(rows, call)
            case "send" | "send_robust" | "asend" | "asend_robust" if _SIGNAL.fullmatch(owner):
                own_signals.add_sending(rows, site, call)
            case _ if name in own_signals.SENT_BY_MODELS and ".models." in callee and ".forms." not in callee:
                own_signals.add_model_signals(rows, site, call, callee)
            case _ if callee in own_signals.SENT_BY_AUTH:
                send(rows, site, [own_signals.SENT_BY_AUTH[callee]], [])

    def add_class(self, rows: ModelRows, cls: Symbol, placement: Placement) -> None:
        conventions.add_class(rows, cls, placement)
        if _has_base(rows.w, cls, ADMINS):
            conventions.add_admin(rows, cls)

    def add_decorated(self, rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
        if decorator.startswith("django.dispatch."):
            own_signals.add_receiver(rows, symbol)

    def add_file(self, rows: ModelRows) -> None:
        settings_rows.add_settings(rows)
        if _URLS.search(rows.unit.path):
            urls.add_own_urlconf(rows)
        commands.add_command(rows)
        conventions.add_by_place(rows)


def _add_dotted_path(rows: ModelRows, site: Site, call: Invocation) -> None:
    for dotted in names.texts(rows.w, rows.unit, argument(call, 0, "dotted_path")):
        for start in rows.starts_of(dotted, site):
            names.refer_to_path(rows, site.enclosing, dotted, start)


def _add_redirection(rows: ModelRows, site: Site, call: Invocation) -> None:
    for cls in names.classes(evaluation.evaluate(rows.w, rows.unit, call.arguments[0])):
        for method in names.methods(rows.w, cls, "get_absolute_url"):
            rows.used_by_convention(method, site, "is called by Django on what it redirects to")
