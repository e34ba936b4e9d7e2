"""The classes that work on one model's rows: generic views, admins, model forms and serializers."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.models.django_orm import querysets, registry
from callsite.models.orms import declarations, results
from callsite.resolve import evaluation
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNKNOWNS, Instance, Outside, Values, is_vague, merge

VIEW = re.compile(
    r"django\.views\.generic(\.\w+)?\.((Base)?(Detail|Create|Update|Delete|List)View|(Single|Multiple)ObjectMixin)"
    r"|rest_framework\.(generics\.\w+APIView|viewsets\.(Generic|Model|ReadOnlyModel)ViewSet)"
)
ADMIN = re.compile(
    r"django\.contrib\.(admin(\.options)?\.(ModelAdmin|(Tabular|Stacked)Inline)|auth\.admin\.(User|Group)Admin)"
)
FORM = re.compile(r"django\.(forms(\.models)?\.ModelForm|contrib\.auth\.forms\.User(Creation|Change)Form)")
SERIALIZER = re.compile(r"rest_framework\.serializers\.(Hyperlinked)?ModelSerializer")
BASE = re.compile("|".join(each.pattern for each in (VIEW, ADMIN, FORM, SERIALIZER)))

_ROW_METHODS = ("get_object", "save")
_ROW_PARAMETERS = results.by_name({
    "save_model delete_model get_readonly_fields get_fields get_fieldsets has_change_permission has_delete_permission"
    " has_view_permission response_add response_change": 2,
    "view_on_site perform_destroy update to_representation": 1,
})  # fmt: skip


def rows_of(w: World, cls: Symbol) -> Values:
    """Returns the rows that a class works on. It is empty if the class does not say."""
    return w.memo.get((cls, "rows worked on"), _rows_of, w, cls)


def _rows_of(w: World, cls: Symbol) -> Values:
    if (option := registry.meta_option(w, cls, "model")) is not None:
        return declarations.instances_of(evaluation.held_by(w, option))
    if declarations.base_named(w, cls, ADMIN) is not None and (registered := _registered_rows(w, cls)):
        return registered
    if declarations.declared(w, cls, "get_queryset"):
        own = querysets.rows_of(w, evaluation.invoke(w, cls.unit, (Instance(cls),), "get_queryset"))
        if not all(map(is_vague, own)):
            return own
    return _set_rows(w, cls)


def _set_rows(w: World, cls: Symbol) -> Values:
    if queryset := declarations.setting(w, cls, "queryset"):
        return querysets.rows_of(w, queryset)
    return declarations.instances_of(declarations.setting(w, cls, "model"))


def _registered_rows(w: World, cls: Symbol) -> Values:
    """Reads `@admin.register(Model)`."""
    calls = [each for each in cls.definition.decorators if type(each) is x.Call]
    registering = [call for call in calls if declarations.written_name(cls.unit, call.callee) == "register"]
    return merge(
        [registry.named_by(w, cls.unit, each) for call in registering for each in declarations.positional(call)]
    )


def _rows_of_any(w: World, instance: Instance) -> Values:
    """The methods of a class also run for its subclasses, which may name other models."""
    classes = registry.with_subclasses(w, instance.cls) if instance.is_self else [instance.cls]
    return merge([rows_of(w, cls) for cls in classes])


def member(w: World, instance: Instance, base: Outside, name: str) -> Values | None:
    is_view = VIEW.fullmatch(base.name) is not None
    if name in _ROW_METHODS or name == "get_queryset":
        return (results.method(base.name, name, (instance,)),)
    if name in (("object",) if is_view else ("instance",)):
        return _rows_of_any(w, instance) or None
    if name == "object_list" and is_view:
        return _queryset(w, instance)
    return None


def result(w: World, called: Outside) -> Values | None:
    """Returns the result of a method that `member` gave."""
    name, (owner, *_) = declarations.last_name(called.name), results.held_in(called)
    if type(owner) is not Instance or name not in (*_ROW_METHODS, "get_queryset"):
        return None
    return _rows_of_any(w, owner) or UNKNOWNS if name in _ROW_METHODS else _queryset(w, owner)


def _queryset(w: World, instance: Instance) -> Values:
    cls = instance.cls
    is_shared = instance.is_self and len(registry.with_subclasses(w, cls)) > 1
    if not is_shared and (given := declarations.setting(w, cls, "queryset")):
        return evaluation.invoke(w, cls.unit, given, "all")
    rows = _rows_of_any(w, instance) if is_shared else _registered_rows(w, cls) or _set_rows(w, cls)
    return evaluation.invoke(w, cls.unit, querysets.related_managers(w, rows), "all") if rows else UNKNOWNS


def parameter(w: World, function: Symbol, position: int) -> Values | None:
    cls = function.parent
    if function.kind != Kind.METHOD or (base := declarations.base_named(w, cls, BASE)) is None:
        return None
    instance = Instance(cls, is_self=True)
    if _ROW_PARAMETERS.get(function.name) == position and not (function.name == "update" and VIEW.fullmatch(base.name)):
        return _rows_of_any(w, instance) or None
    if ADMIN.fullmatch(base.name):
        if position == 1 and _is_listed(w, function, "list_display", "readonly_fields"):
            return _rows_of_any(w, instance) or None
        if position == 2 and (function.name == "delete_queryset" or _is_listed(w, function, "actions")):
            return _queryset(w, instance)
    if SERIALIZER.fullmatch(base.name) and position == 1 and function.name.startswith("get_"):
        if declarations.declared(w, cls, function.name.removeprefix("get_")):  # a `SerializerMethodField`
            return _rows_of_any(w, instance) or None
    return None


def _is_listed(w: World, method: Symbol, *options: str) -> bool:
    lists = [each for option in options for each in declarations.declared(w, method.parent, option)]
    return any(method.name in declarations.texts_in(each.definition.value) for each in lists)
