"""Hands each of the resolver's questions to the part of the ORM that it is about."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.files import Placement, Site
from callsite.models.django_orm import fields, lookups, migrations, options, querysets, registry, rows, users_of_models
from callsite.models.django_orm.classes import MODEL_CLASS
from callsite.models.orms import declarations, results
from callsite.models.orms.references import placement_of
from callsite.models.written import argument
from callsite.resolve import evaluation
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWN, UNKNOWNS, Class, Instance, Outside, Ref, Value, Values, merge

_MODULE = re.compile(r"django\.db\.(transaction|models(\.(query|manager|functions|expressions|fields|aggregates))?)")
_GET_MODEL = re.compile(r"django\.(apps\.(registry\.)?[aA]pps|db\.migrations\.state\.StateApps)\.get_model")
_PAGINATOR, _PAGE = "django.core.paginator.Paginator", "django.core.paginator.Page"
_MODEL = "django.db.models.Model"


class DjangoOrmHooks(Hooks):
    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        if querysets.QUERY_CLASS.fullmatch(owner.name):
            if owner.is_instance:
                return querysets.member(w, unit, owner, owner.name, name)
            return (results.method(owner.name, name, (owner,)),) if name in ("from_queryset", "as_manager") else None
        if registry.LIBRARY_MODEL.fullmatch(owner.name):
            if owner.is_instance:
                return rows.member_of_library_row(w, unit, owner, name)
            return rows.member_of_class(w, Outside(owner.name, is_instance=True), name)
        if _MODULE.fullmatch(owner.name) or (owner.name, name) == ("django.apps.apps", "get_model"):
            return (Outside(f"{owner.name}.{name}", 1),)
        if owner.name == _PAGE and name == "object_list":
            return results.standard(w, unit, "list", results.held_in(owner))
        return None

    def missing_member(self, w: World, instance: Instance, receiver: Value, name: str) -> Values | None:
        cls = instance.cls
        found: Values | None = None
        if (base := declarations.base_named(w, cls, querysets.QUERY_CLASS)) is not None:
            if type(receiver) is not Class:
                found = querysets.member(w, cls.unit, instance, base.name, name)
            elif name in ("from_queryset", "as_manager"):
                found = (results.method(base.name, name, (Instance(cls),)),)
        elif registry.is_model(w, cls):
            if type(receiver) is Class:
                found = rows.member_of_class(w, instance, name)
            else:
                found = rows.member_of_row(w, cls.unit, instance, _MODEL, name)
        elif (base := declarations.base_named(w, cls, users_of_models.BASE)) and type(receiver) is not Class:
            found = users_of_models.member(w, instance, base, name)
        # What a class declares itself is missing only for `super`, which no subclass takes part in.
        if found and not declarations.declared(w, cls, name) and declarations.subclass_declares(w, receiver, name):
            return None
        return found

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        owner, _, name = called.name.rpartition(".")
        if querysets.QUERY_CLASS.fullmatch(called.name) and not called.is_instance:
            return results.holder(called.name, *called.arguments)
        if querysets.QUERY_CLASS.fullmatch(owner) and called.arguments:
            if name == "as_manager":
                return results.holder(querysets.MANAGER, UNKNOWNS, _as_instances(results.held_in(called)))
            if name == "from_queryset" and arguments.exprs:
                return querysets.from_queryset(w, results.held_in(called), arguments[0])
            return querysets.result(w, called, arguments)
        if users_of_models.BASE.fullmatch(owner) and called.arguments:
            return users_of_models.result(w, called)
        if called.arguments and rows.FIELD_METHOD.fullmatch(name) and re.fullmatch(MODEL_CLASS, owner):
            return results.held_in(called)
        if called.name == _PAGINATOR or owner in (_PAGINATOR, _PAGE):
            return _of_paginator(w, called, arguments)
        return _of_function(w, called.name, arguments)

    def attribute(self, w: World, found: Ref, held: Values) -> Values | None:
        return results.added_value(found) or rows.attribute(w, found, held)

    def parameter(self, w: World, function: Symbol, position: int) -> Values | None:
        return migrations.parameter(function, position) or users_of_models.parameter(w, function, position)

    def reads_keywords(self, callee: str) -> bool:
        return lookups.takes_lookups(callee)

    def add_call(self, rows: ModelRows, site: Site, call: x.Invocation, callee: str) -> None:
        if callee.startswith("rest_framework.serializers."):
            options.add_serializer_field(rows, site, call)
        elif declarations.last_name(callee) in (*fields.TO_ONE, *fields.TO_MANY, "get_model"):
            _add_label(rows, site, call)
        else:
            lookups.add_call(rows, site, call, callee)
            lookups.add_methods_run(rows, site, call, callee)

    def add_construction(self, rows: ModelRows, site: Site, call: x.Invocation, cls: Symbol) -> None:
        """A keyword such as `author_id` refers to the relation that it is the key of."""
        for keyword, start in zip(call.keywords, site.keyword_starts, strict=False):
            if fields.with_key_name(rows.w, cls, keyword):
                lookups.add_path(rows, site.enclosing, (Instance(cls),), keyword, start)

    def add_class(self, rows: ModelRows, cls: Symbol, placement: Placement) -> None:
        options.add_class(rows, cls)
        for member in rows.w.all_own_members(cls):
            if (field := fields.declared_by(rows.w, member)) and (place := placement_of(rows, member)):
                for name in field.derived_names:
                    rows.aliases(member, place, name)


def _add_label(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    """Adds a reference to each model that is named in a string. A migration names a model as it once was."""
    if migrations.is_migration(rows.unit):
        return
    labels = [_label(call)] if site.name == "get_model" else []
    given = [argument(call, 0, "to"), argument(call, None, "through")]
    for label in filter(None, labels or map(declarations.text_of, given)):
        name = declarations.last_name(label)
        models = registry.labelled(rows.w, rows.unit, label)
        classes = [each.cls for each in models if type(each) is Instance and each.cls.name == name]
        starts = [start + len(label) - len(name) for start in rows.starts_of(label, site)] or rows.starts_of(name, site)
        if classes and starts:
            rows.refer(site.enclosing, () if UNKNOWN in models else classes, name, starts[0])


def _label(call: x.Invocation) -> str | None:
    """Returns the label that `get_model` is given, whole or in two parts."""
    parts = [argument(call, 0, "app_label"), argument(call, 1, "model_name")]
    texts = [declarations.text_of(part) for part in parts if part is not None]
    return ".".join(filter(None, texts)) if texts and all(texts) else None


def _as_instances(querysets_or_classes: Values) -> Values:
    return merge(
        [(each,) if type(each) is Instance else results.holder(querysets.QUERYSET) for each in querysets_or_classes]
    )


def _as_classes(models: Values) -> Values:
    """Returns the class of each of these rows, as its name would give it."""
    return tuple(
        Class(each, is_named=True)
        if type(each) is Instance
        else Outside(each.name, 1)
        if type(each) is Outside
        else each
        for each in models
    )


def _of_function(w: World, callee: str, arguments: Arguments) -> Values | None:
    unit = arguments.unit
    if callee == "django.contrib.auth.get_user_model":
        return _as_classes(registry.users(w, unit))
    if registry.LIBRARY_MODEL.fullmatch(callee):
        return (Outside(callee, is_instance=True),)
    if _GET_MODEL.fullmatch(callee):
        if migrations.is_migration(unit) and not callee.endswith(".apps.get_model"):
            return (Outside(migrations.HISTORICAL_MODEL, 1),)
        label = _label(x.Call(x.ANYTHING, arguments.exprs, arguments.keywords, ()))
        return _as_classes(registry.labelled(w, unit, label)) if label else UNKNOWNS
    if lookups.SHORTCUT.fullmatch(callee) and arguments.exprs:
        found = lookups.rows_given(w, arguments[0])
        found = results.standard(w, unit, "list", found) if "get_list" in callee else found
        return results.standard(w, unit, "typing.Awaitable", found) if ".aget_" in callee else found
    return None


def _of_paginator(w: World, called: Outside, arguments: Arguments) -> Values | None:
    name, unit = declarations.last_name(called.name), arguments.unit
    if called.name == _PAGINATOR and arguments.exprs:
        return results.holder(_PAGINATOR, evaluation.elements(w, unit, arguments[0]))
    items = results.held_in(called)
    if name in ("page", "get_page"):
        return results.holder(_PAGE, items)
    if name == "__iter__":
        is_of_page = called.name.startswith(f"{_PAGE}.")
        return results.standard(w, unit, "typing.Iterator", items if is_of_page else results.holder(_PAGE, items))
    return items if name == "__getitem__" else None
