"""What REST framework gives to a view, and which of a serializer's methods it runs."""

from __future__ import annotations

import re

from callsite.facts.expressions import Invocation
from callsite.facts.files import Placement, Site
from callsite.models import python_names as names
from callsite.models.django import requests
from callsite.models.rest_framework import SERIALIZERS, VIEWS, serializers
from callsite.resolve import evaluation, modelled
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.members import MAX_OUTSIDE_STEPS
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Outside, Value, Values

_VIEW = re.compile(VIEWS)
_SERIALIZER = re.compile(SERIALIZERS)
_REQUEST = Outside("rest_framework.request.Request", is_instance=True, carries=True, is_declared=True)
_REQUEST_MEMBERS = requests.OWN_MEMBERS | {"data", "query_params"}
_HOLDINGS = requests.HOLDINGS | {"query_params": requests.HOLDINGS["GET"]}
_RUN_BY = {"is_valid": serializers.VALIDATING, "save": "create|update"}


class RestFrameworkHooks(Hooks):
    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        if owner.is_instance and owner.name == _REQUEST.name and name in _REQUEST_MEMBERS:
            return (Outside(f"{owner.name}.{name}", MAX_OUTSIDE_STEPS),)
        return None

    def read(self, w: World, unit: Unit, member: Outside) -> Values | None:
        owner, _, name = member.name.rpartition(".")
        if owner == _REQUEST.name:
            return requests.user(w, unit) if name == "user" else (_HOLDINGS[name],) if name in _HOLDINGS else None
        return (_REQUEST,) if name == "request" and _VIEW.fullmatch(owner) else None

    def missing_member(self, w: World, instance: Instance, receiver: Value, name: str) -> Values | None:
        if name not in ("get_serializer", "get_object"):
            return None
        bases, view = modelled.outside_bases(w, instance.cls), instance.cls
        held = _rows(w, view) if name == "get_object" else requests.view_holding(w, view, "serializer_class")
        if not held or not all(_VIEW.fullmatch(base.name) for base in bases):
            return None
        return (Outside(f"{bases[0].name}.{name}", MAX_OUTSIDE_STEPS, carries=True, arguments=(held,)),)

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        owner, _, name = called.name.rpartition(".")
        is_held = called.arguments and name in ("get_serializer", "get_object") and _VIEW.fullmatch(owner)
        return called.arguments[0] if is_held else None

    def parameter(self, w: World, function: Symbol, position: int) -> Values | None:
        name = function.definition.parameters[position].name
        if name == "serializer" and function.name in ("perform_create", "perform_update"):
            return requests.view_holding(w, function.parent, "serializer_class")
        if name == "instance" and function.name == "perform_destroy":
            return _rows(w, function.parent) or None
        return (_REQUEST,) if name == "request" and position == 1 else None

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        owner, _, name = callee.rpartition(".")
        if name in _RUN_BY and _SERIALIZER.fullmatch(owner) and rows.unit.symbol(site.enclosing).name != name:
            names.run_methods(rows, site, call, _RUN_BY[name])
        elif name == "SerializerMethodField":
            serializers.add_method_field(rows, site, call)

    def add_class(self, rows: ModelRows, cls: Symbol, placement: Placement) -> None:
        if any(_SERIALIZER.fullmatch(base.name) for base in modelled.outside_bases(rows.w, cls)):
            for method in serializers.field_methods(rows.w, cls):
                reason = f"gives the value of the field {method.name.removeprefix('get_')}"
                rows.used_by_convention(method, placement, reason)


def _rows(w: World, view: Symbol) -> Values:
    """Returns the instances that a view's queryset yields."""
    unit, own = view.unit, (Instance(view),)
    if names.attribute(w, view, "get_queryset"):
        querysets = evaluation.invoke(w, unit, own, "get_queryset")
    else:
        querysets = evaluation.member_values(w, unit, own, "queryset")
    found = evaluation.elements(w, unit, querysets)
    return found if names.classes(found) else ()
