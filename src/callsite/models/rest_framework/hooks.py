"""What REST framework gives to a view, and which of a serializer's methods it runs."""

from __future__ import annotations

import re

from callsite.facts.expressions import Invocation
from callsite.facts.files import Placement, Site
from callsite.models import python_names as names
from callsite.models.django import requests
from callsite.models.django_orm import registry
from callsite.models.rest_framework import serializers
from callsite.models.rest_framework.classes import SERIALIZERS, VIEWS
from callsite.models.written import argument
from callsite.resolve import evaluation, modelled
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.members import MAX_OUTSIDE_STEPS
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Class, Instance, Outside, Value, Values

_VIEW = re.compile(VIEWS)
_SERIALIZER = re.compile(SERIALIZERS)
_REQUEST = Outside("rest_framework.request.Request", is_instance=True, carries=True, is_declared=True)
_REQUEST_MEMBERS = requests.OWN_MEMBERS | {"data", "query_params"}
_HOLDINGS = requests.HOLDINGS | {"query_params": requests.HOLDINGS["GET"]}
_RUN_BY = {"is_valid": serializers.VALIDATING, "save": "create|update"}


def _is_serializer(w: World, cls: Symbol) -> bool:
    return any(_SERIALIZER.fullmatch(base.name) for base in modelled.outside_bases(w, cls))


class RestFrameworkHooks(Hooks):
    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        if owner.is_instance and owner.name == _REQUEST.name and name in _REQUEST_MEMBERS:
            return (Outside(f"{owner.name}.{name}", MAX_OUTSIDE_STEPS),)
        return None

    def read(self, w: World, unit: Unit, member: Outside) -> Values | None:
        owner, _, name = member.name.rpartition(".")
        if owner == _REQUEST.name:
            return registry.users(w, unit) if name == "user" else (_HOLDINGS[name],) if name in _HOLDINGS else None
        return (_REQUEST,) if name == "request" and _VIEW.fullmatch(owner) else None

    def missing_member(self, w: World, instance: Instance, receiver: Value, name: str) -> Values | None:
        if name != "get_serializer":
            return None
        bases, view = modelled.outside_bases(w, instance.cls), instance.cls
        held = requests.view_holding(w, view, "serializer_class")
        if not held or not bases or not all(_VIEW.fullmatch(base.name) for base in bases):
            return None
        classes = tuple(Class(each) for each in held)
        return (Outside(f"{bases[0].name}.{name}", MAX_OUTSIDE_STEPS, carries=True, arguments=(classes,)),)

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        owner, _, name = called.name.rpartition(".")
        is_held = called.arguments and name == "get_serializer" and _VIEW.fullmatch(owner)
        return evaluation.instances(w, called.arguments[0], ()) if is_held else None

    def parameter(self, w: World, function: Symbol, position: int) -> Values | None:
        name = function.definition.parameters[position].name
        if name == "serializer" and function.name in ("perform_create", "perform_update"):
            return requests.view_holding(w, function.parent, "serializer_class")
        return (_REQUEST,) if name == "request" and position <= 1 else None

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        owner, _, name = callee.rpartition(".")
        if name in _RUN_BY and _SERIALIZER.fullmatch(owner) and rows.unit.symbol(site.enclosing).name != name:
            names.run_methods(rows, site, call, _RUN_BY[name])
        elif name == "SerializerMethodField":
            serializers.add_method_field(rows, site, call)

    def add_construction(self, rows: ModelRows, site: Site, call: Invocation, cls: Symbol) -> None:
        """A serializer that is given an instance is made to represent it."""
        if argument(call, 0, "instance") is not None and _is_serializer(rows.w, cls):
            for method in serializers.run_for(rows.w, cls, "retrieve"):
                rows.runs(site, method)

    def add_class(self, rows: ModelRows, cls: Symbol, placement: Placement) -> None:
        if _is_serializer(rows.w, cls):
            for method in serializers.field_methods(rows.w, cls):
                reason = f"gives the value of the field {method.name.removeprefix('get_')}"
                rows.used_by_convention(method, placement, reason)
