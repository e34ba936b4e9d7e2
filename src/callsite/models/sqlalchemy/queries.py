"""What sessions, statements, queries and results give. Each of the last three holds one argument for each entity."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.models.orms import declarations, results
from callsite.models.sqlalchemy import mapping
from callsite.models.sqlalchemy.classes import PACKAGE, QUERY_CLASS
from callsite.resolve.calls import Arguments
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWNS, Instance, Outside, Value, Values, merge

QUERY, SESSION = "sqlalchemy.orm.Query", "sqlalchemy.orm.Session"
SELECT, RESULT, SCALARS = "sqlalchemy.Select", "sqlalchemy.Result", "sqlalchemy.ScalarResult"
PAGINATION = "flask_sqlalchemy.pagination.Pagination"
QUERY_BASE = re.compile(QUERY_CLASS)
SESSION_CLASS = re.compile(rf"{PACKAGE}\.(Session|AsyncSession|scoped_session|async_scoped_session)")
HOLDER = re.compile(rf"{QUERY_CLASS}|{PACKAGE}\.(Select(OfScalar)?|Update|Delete|Insert|(Scalar)?Result|Pagination)")

_SHAPES = results.by_name({
    "filter filter_by where join join_from outerjoin outerjoin_from order_by group_by having distinct limit offset"
    " slice options params select_from with_for_update with_hint with_parent with_session execution_options yield_per"
    " populate_existing autoflush correlate union union_all intersect except_ from_statement enable_eagerloads"
    " prefix_with suffix_with unique tuples values": "same",
    "first one one_or_none get get_or_404 first_or_404 one_or_404 fetchone __getitem__ __next__ pop": "row",
    "all fetchall fetchmany __getslice__": "list",
    "__iter__": "iterator",
    "scalar scalar_one scalar_one_or_none": "scalar",
    "scalars": "scalars",
    "paginate": "pagination",
    "with_entities with_only_columns returning": "other entities",
    "add_columns add_column add_entity": "more entities",
    "count": "int",
    "delete update append remove extend add add_all select": "unknown",
    "subquery scalar_subquery exists label cte alias as_scalar": "clause",
})  # fmt: skip
_AWAITED = ("get", "get_one", "merge", "execute", "exec", "scalar", "scalars")
_SESSION_METHODS = results.names(
    "query add add_all delete commit rollback flush refresh expire expire_all expunge expunge_all close begin"
    " begin_nested remove __enter__ __aenter__ __call__"
).union(_AWAITED)


def is_holder(w: World, value: Value) -> bool:
    if type(value) is Outside:
        return value.is_instance and HOLDER.fullmatch(value.name) is not None
    return type(value) is Instance and declarations.base_named(w, value.cls, QUERY_BASE) is not None


def is_chaining(method_name: str) -> bool:
    return _SHAPES.get(method_name) == "same"


def query_of(w: World, row: Instance) -> Values:
    """Returns Flask-SQLAlchemy's `Model.query`, which is of the model's `query_class`."""
    own = declarations.instances_of(declarations.setting(w, row.cls, "query_class"))
    return tuple(Instance(each.cls, ((row,),)) if type(each) is Instance else each for each in own) or results.holder(
        QUERY, (row,)
    )


def entities_in(w: World, holder: Value) -> tuple[Values, ...]:
    if not (type(holder) is Instance or type(holder) is Outside) or not is_holder(w, holder):
        return (UNKNOWNS,)
    if type(holder) is Instance and not holder.arguments:
        return (w.memo.get((holder.cls, "queried rows"), _queried_rows, w, holder.cls) or UNKNOWNS,)
    return holder.arguments or (UNKNOWNS,)


def _queried_rows(w: World, cls: Symbol) -> Values:
    """Returns the rows of the models that have a class as their `query_class`."""
    fields = declarations.fields_with_word(w, cls.unit, cls.name)
    models = [each.parent for each in fields if each.name == "query_class"] + [cls.parent] * cls.parent.is_class
    own = Instance(cls)
    return merge([
        (Instance(model),) for model in models
        if own in declarations.instances_of(declarations.setting(w, model, "query_class"))
    ])  # fmt: skip


def member(w: World, unit: Unit, holder: Instance | Outside, class_name: str, name: str) -> Values | None:
    if name == "items" and class_name.endswith("Pagination"):
        return results.standard(w, unit, "list", _rows(w, unit, holder))
    if name == "session":
        return (Outside(SESSION, is_instance=True),)
    if name not in _SHAPES:
        return None
    own = results.method(class_name, name, (holder,))
    if type(holder) is Outside and holder.is_declared and QUERY_BASE.fullmatch(class_name):
        return (own, *results.overrides_in_subclasses(w, unit, ["Query", "BaseQuery"], name))
    return (own,)


def _rows(w: World, unit: Unit, holder: Value) -> Values:
    entities = entities_in(w, holder)
    gives_tuples = len(entities) > 1 or (type(holder) is Outside and holder.name.endswith(".Result"))
    return results.tuple_of(w, unit, *entities) if gives_tuples else entities[0]


def selected(arguments: Arguments) -> tuple[Values, ...]:
    if arguments.is_spread or not arguments.exprs:
        return (UNKNOWNS,)
    return tuple(mapping.entities(arguments[at]) for at in range(len(arguments.exprs) - len(arguments.keywords)))


def result(w: World, holder: Value, name: str, arguments: Arguments) -> Values:
    unit, shape = arguments.unit, _SHAPES.get(name)
    if name == "__getitem__" and arguments.exprs and x.is_standard(arguments.exprs[0], "slice"):
        shape = "list"
    match shape:
        case "same":
            return (holder,)
        case "row":
            return _rows(w, unit, holder)
        case "list":
            return results.standard(w, unit, "list", _rows(w, unit, holder))
        case "iterator":
            return results.standard(w, unit, "typing.Iterator", _rows(w, unit, holder))
        case "scalar":
            return entities_in(w, holder)[0]
        case "scalars":
            return results.holder(SCALARS, entities_in(w, holder)[0])
        case "pagination":
            return results.holder(PAGINATION, _rows(w, unit, holder))
        case "other entities" | "more entities":
            kept = entities_in(w, holder) if shape == "more entities" else ()
            entities = (*kept, *selected(arguments))
            if type(holder) is Instance:
                return (Instance(holder.cls, entities),)
            return (holder.holding(entities),) if type(holder) is Outside else UNKNOWNS
        case "int":
            return results.plain(w, unit, "int")
        case "clause":
            return (Outside("sqlalchemy.ClauseElement", is_instance=True),)
    return UNKNOWNS


def session_member(w: World, unit: Unit, session: Outside, name: str) -> Values | None:
    if name not in _SESSION_METHODS:
        return None
    bases = [declarations.last_name(session.name)] if session.is_declared else []
    return (results.method(session.name, name), *results.overrides_in_subclasses(w, unit, bases, name))


def session_result(w: World, class_name: str, name: str, arguments: Arguments) -> Values | None:
    unit, session = arguments.unit, (Outside(class_name, is_instance=True),)
    if name == "query":
        return results.holder(QUERY, *selected(arguments))
    if name in ("__enter__", "__call__"):
        return session
    if name == "__aenter__":
        return results.standard(w, unit, "typing.Awaitable", session)
    if name not in _AWAITED or not arguments.exprs:
        return None
    value = run(w, name, arguments)
    return results.standard(w, unit, "typing.Awaitable", value) if "async" in class_name.lower() else value


def run(w: World, name: str, arguments: Arguments) -> Values:
    """Returns what a method gives that takes a mapped class, a row or a statement as its first argument."""
    if name in ("get", "get_one", "get_or_404"):
        return mapping.entities(arguments[0])
    if name == "merge":
        return arguments[0]
    return merge([_run(name, entities_in(w, statement)) for statement in arguments[0]])


def _run(name: str, entities: tuple[Values, ...]) -> Values:
    if name == "execute" or (name == "exec" and len(entities) > 1):
        return results.holder(RESULT, *entities)
    if name in ("scalars", "exec"):
        return results.holder(SCALARS, entities[0])
    return results.holder(PAGINATION, entities[0]) if name == "paginate" else entities[0]
