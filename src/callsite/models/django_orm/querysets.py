"""Django's managers and querysets, the project's own among them, and what their methods return.

Each holds its rows. One of Django's own managers also holds the querysets that it makes, and whose methods it has.
"""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.expressions import Want
from callsite.models.django_orm import registry
from callsite.models.django_orm.classes import MANAGER_CLASS, QUERYSET_CLASS
from callsite.models.orms import declarations, results
from callsite.resolve import calls, evaluation, members
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWN, UNKNOWNS, Class, Instance, Outside, Ref, Value, Values, is_vague, merge

MANAGER, QUERYSET = "django.db.models.Manager", "django.db.models.QuerySet"
VALUES = "django.db.models.QuerySet.values()"
"""The class of a row that is a dict, a tuple or a single column. It holds the rows that it was taken from."""
_MANAGER_CLASS = re.compile(
    rf"{MANAGER_CLASS}|django\.db\.models(\.\w+)+\.(Many)?RelatedManager"
    r"|django\.contrib\.auth\.(models|base_user)\.(Base)?UserManager"
)
QUERY_CLASS = re.compile(f"{_MANAGER_CLASS.pattern}|{QUERYSET_CLASS}")

_CHAINING = results.names(
    "all none filter exclude complex_filter annotate alias order_by reverse distinct union intersection difference"
    " extra defer only using select_related prefetch_related select_for_update get_queryset db_manager __or__"
    " __and__ __xor__ __ior__ __iand__ __getslice__"
)
_SHAPES = results.by_name({
    "get create first last latest earliest get_by_natural_key create_user create_superuser __getitem__": "row",
    "get_or_create update_or_create": "row and flag",
    "bulk_create raw": "list",
    "iterator __iter__": "Iterator",
    "aiterator __aiter__": "AsyncIterator",
    "in_bulk": "dict",
    "values values_list dates datetimes": "values",
    "count update bulk_update __len__": "int",
    "exists contains": "bool",
    "explain": "str",
    "aggregate delete add remove set clear": "other",
})  # fmt: skip


def synchronous(name: str) -> str:
    """Returns `get` for `aget`, and any other name as it is."""
    return name[1:] if name not in _SHAPES and name.startswith("a") and name[1:] in _SHAPES else name


def is_query(w: World, value: Value) -> bool:
    if type(value) is Outside:
        return value.is_instance and QUERY_CLASS.fullmatch(value.name) is not None
    return type(value) is Instance and declarations.base_named(w, value.cls, QUERY_CLASS) is not None


def is_manager(w: World, value: Value) -> bool:
    if type(value) is Outside:
        return value.is_instance and _MANAGER_CLASS.fullmatch(value.name) is not None
    return type(value) is Instance and declarations.base_named(w, value.cls, _MANAGER_CLASS) is not None


def of_rows(query: Value, rows: Values) -> Value:
    """Returns a manager or a queryset as it is for another model."""
    if type(query) is Instance:
        return Instance(query.cls, (rows, *query.arguments[1:]))
    if type(query) is Outside and query.is_instance:
        return results.holder(query.name, rows, *query.arguments[1:])[0]
    return UNKNOWN


def rows_of(w: World, queries: Values) -> Values:
    """Returns the rows of some managers or querysets, and an unknown for whatever else is among them."""
    return merge([_rows_of(w, each) for each in queries])


def _rows_of(w: World, query: Value) -> Values:
    if type(query) is Outside and is_query(w, query):
        return results.held_in(query)
    if type(query) is not Instance or (base := declarations.base_named(w, query.cls, QUERY_CLASS)) is None:
        return UNKNOWNS
    for rows in (results.held_in(query), results.held_in(base)):
        if any(type(each) in (Instance, Outside) for each in rows):
            return rows
    return w.memo.get((query.cls, "managed rows"), _managed_rows, w, query.cls) or UNKNOWNS


def _managed_rows(w: World, cls: Symbol) -> Values:
    """Returns the rows of the models that declare a manager with this class, or with a subclass."""
    found: list[Value] = []
    for each in registry.with_subclasses(w, cls):
        for field in declarations.fields_with_word(w, cls.unit, each.name):
            if registry.is_model(w, field.parent) and _is_made_from(w, evaluation.held_by(w, field), each):
                found.append(Instance(field.parent))
    return tuple(dict.fromkeys(found))


def _is_made_from(w: World, managers: Values, cls: Symbol) -> bool:
    parts = [*managers, *(made for each in managers for made in _querysets_made_by(w, each))]
    return any(type(each) is Instance and each.cls is cls for each in parts)


def from_queryset(w: World, manager: Values, queryset: Values) -> Values:
    """Returns the class of manager that has the methods of both classes."""
    made = declarations.instances_of(queryset)
    return tuple(
        Class(Instance(each.cls, (UNKNOWNS, made)), is_named=True)
        if type(each) is Instance
        else Outside(MANAGER, carries=True, arguments=(UNKNOWNS, made))
        for each in manager
    )


def _copied_querysets(w: World, manager: Value) -> Values:
    """Returns instances of the queryset classes that `from_queryset` or `as_manager` made a manager from."""
    holders: list[Instance | Outside | None] = []
    if type(manager) is Instance:
        holders = [manager, declarations.base_named(w, manager.cls, _MANAGER_CLASS)]
    elif type(manager) is Outside:
        holders = [manager]
    return next((each.arguments[1] for each in holders if each is not None and len(each.arguments) > 1), ())


def _querysets_made_by(w: World, manager: Value) -> Values:
    if type(manager) is Instance and declarations.declared(w, manager.cls, "get_queryset"):
        made = w.memo.get((manager.cls, "querysets"), _own_querysets, w, manager.cls)
        if made:
            return made
    return _copied_querysets(w, manager) or results.holder(QUERYSET)


def _own_querysets(w: World, cls: Symbol) -> Values:
    made = evaluation.invoke(w, cls.unit, (Instance(cls),), "get_queryset")
    return merge([(of_rows(each, ()) if is_query(w, each) else UNKNOWN,) for each in made])


def member(w: World, unit: Unit, query: Instance | Outside, class_name: str, name: str) -> Values | None:
    """Returns a member that a manager or a queryset has from Django, or from the queryset that it was made from."""
    copied = _copied_querysets(w, query)
    if any(type(each) is Instance and declarations.declared(w, each.cls, name) for each in copied):
        rows = _rows_of(w, query)
        return members.of_values(w, unit, tuple(of_rows(each, rows) for each in copied), name, Want.CALLEE)
    if name == "model":
        return tuple(Class(row) if type(row) is Instance else UNKNOWN for row in _rows_of(w, query))
    if name not in _CHAINING and synchronous(name) not in _SHAPES:
        return None
    own = results.method(class_name, name, (query,))
    if type(query) is Outside and query.is_declared:
        return (own, *results.overrides_in_subclasses(w, unit, [declarations.last_name(class_name)], name))
    return (own,)


def result(w: World, called: Outside, arguments: calls.Arguments) -> Values | None:
    """Returns the result of a method that `member` gave."""
    name, queries, unit = declarations.last_name(called.name), results.held_in(called), arguments.unit
    if name in _CHAINING:
        return merge([_chained(w, each, name) for each in queries])
    rows = rows_of(w, queries)
    if name == "__getitem__" and arguments.exprs and x.is_standard(arguments.exprs[0], "slice"):
        return merge([_chained(w, each, name) for each in queries])
    shape = _SHAPES.get(synchronous(name))
    if shape is None:
        return None
    value = results.holder(QUERYSET, _as_values(rows)) if shape == "values" else _shaped(w, unit, shape, rows)
    return value if synchronous(name) == name else results.standard(w, unit, "typing.Awaitable", value)


def _chained(w: World, query: Value, name: str) -> Values:
    if name == "db_manager" or not is_manager(w, query):
        return (query,)
    # This is Django's own `get_queryset`, which an override reaches through `super`.
    own = (_copied_querysets(w, query) or results.holder(QUERYSET)) if name == "get_queryset" else ()
    rows = _rows_of(w, query)
    return merge([(of_rows(each, rows),) for each in own or _querysets_made_by(w, query)])


def _as_values(rows: Values) -> Values:
    return (Outside(VALUES, is_instance=True, arguments=(source_rows(rows),)),)


def source_rows(rows: Values) -> Values:
    """Returns the rows whose fields a query names, although it may give only some of their values."""
    return merge([results.held_in(each) if type(each) is Outside and each.name == VALUES else (each,) for each in rows])


def _shaped(w: World, unit: Unit, shape: str, rows: Values) -> Values:
    rows = tuple(UNKNOWN if type(each) is Outside and each.name == VALUES else each for each in rows)
    match shape:
        case "row":
            return rows
        case "row and flag":
            return results.tuple_of(w, unit, rows, results.plain(w, unit, "bool"))
        case "list":
            return results.standard(w, unit, "list", rows)
        case "Iterator" | "AsyncIterator":
            return results.standard(w, unit, f"typing.{shape}", rows)
        case "dict":
            return results.standard(w, unit, "dict", UNKNOWNS, rows)
        case "other":
            return UNKNOWNS
    return results.plain(w, unit, shape)


def default_manager(w: World, row: Value) -> Values:
    """Returns the manager that is declared first in a row's model, or else Django's own."""
    declared = w.memo.get((row.cls, "default manager"), _declared_manager, w, row.cls) if type(row) is Instance else ()
    return tuple(of_rows(each, (row,)) for each in declared) or results.holder(MANAGER, (row,))


def _declared_manager(w: World, cls: Symbol) -> Values:
    option = registry.meta_option(w, cls, "default_manager_name")
    chosen = declarations.text_of(option.definition.value) if option is not None else None
    for ancestor in declarations.own_ancestors(w, cls):
        for field in sorted(w.all_own_members(ancestor), key=lambda each: each.definition.index):
            if field.kind == Kind.FIELD and chosen in (None, field.name) and _may_make_manager(field):
                if managers := tuple(each for each in evaluation.held_by(w, field) if is_manager(w, each)):
                    return managers
    return ()


def _may_make_manager(field: Symbol) -> bool:
    """It spares evaluating every column of a model."""
    callees = [declarations.written_name(field.unit, call.callee) for call in declarations.calls_assigned_to(field)]
    return any(not name.endswith(("Field", "ForeignKey")) for name in callees)


def related_managers(w: World, rows: Values) -> Values:
    """The manager of a relation derives from the class of the default manager of the related model."""
    return merge([UNKNOWNS if is_vague(row) else default_manager(w, row) for row in rows])


def as_read(w: World, found: Ref, held: Values) -> Values | None:
    """Returns a declared manager as it is read through a model, or None if the field holds no manager."""
    receiver = found.receiver
    if type(receiver) is not Class or not any(is_manager(w, each) for each in held):
        return None
    return merge([(of_rows(each, (receiver.instance,)),) for each in held])
