"""Mapped classes: what their columns and relationships hold, and the attributes that backrefs add."""

from __future__ import annotations

import re
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr
from callsite.models.orms import declarations, results
from callsite.models.sqlalchemy.classes import DECLARATIVE_BASE, PACKAGE
from callsite.models.written import argument
from callsite.resolve import evaluation
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWN, UNKNOWNS, Class, Instance, Outside, Ref, TypeVariable, Value, Values, merge

BASE = re.compile(rf"{DECLARATIVE_BASE}|sqlmodel(\.main)?\.SQLModel")
COLUMN = "sqlalchemy.orm.InstrumentedAttribute"
DYNAMIC = "sqlalchemy.orm.AppenderQuery"
RELATIONSHIPS = ("relationship", "relation", "Relationship", "dynamic_loader")
_NAME = re.compile(rf"{PACKAGE}\.\w+")
_COLUMNS = ("Column", "mapped_column", "column_property", "deferred")
_WRAPPERS = ("Mapped", "DynamicMapped", "WriteOnlyMapped")
_VALUE_CLASSES = results.by_name({
    "String Text Unicode UnicodeText VARCHAR CHAR TEXT": "str",
    "Integer BigInteger SmallInteger INTEGER BIGINT": "int",
    "Boolean BOOLEAN": "bool",
    "Float Double FLOAT": "float",
    "LargeBinary BLOB": "bytes",
    "Numeric DECIMAL NUMERIC": "decimal.Decimal",
    "Date DATE": "datetime.date",
    "DateTime TIMESTAMP DATETIME": "datetime.datetime",
    "Time": "datetime.time",
    "Interval": "datetime.timedelta",
    "Uuid UUID": "uuid.UUID",
    "JSON JSONB": "json.loads()",
})  # fmt: skip


def own_name(w: World, unit: Unit, expr: Expr | None) -> str | None:
    """Returns the last part of the name of SQLAlchemy's that an expression is, or that it calls."""
    named = expr.callee if type(expr) is x.Call else expr
    if named is None or type(named) not in (x.Name, x.Member, x.Local):
        return None
    found = (each.name for each in evaluation.evaluate(w, unit, named) if type(each) is Outside)
    return next((declarations.last_name(name) for name in found if _NAME.fullmatch(name)), None)


class Mapped(NamedTuple):
    """A column or a relationship."""

    symbol: Symbol
    call: x.Call
    maker: str


def declared_by(w: World, symbol: Symbol) -> Mapped | None:
    found = w.memo.get((symbol, "mapped"), _declared_by, w, symbol) if symbol.kind == Kind.FIELD else ()
    return found[0] if found else None


def _declared_by(w: World, symbol: Symbol) -> tuple[Mapped, ...]:
    makers = [(call, own_name(w, symbol.unit, call)) for call in declarations.calls_assigned_to(symbol)]
    return tuple(Mapped(symbol, call, name) for call, name in makers if name and name in (*_COLUMNS, *RELATIONSHIPS))


def attribute(w: World, found: Ref, held: Values) -> Values | None:
    symbol, receiver = found.symbol, found.receiver
    wrappers = [each for each in held if type(each) is Outside and declarations.last_name(each.name) in _WRAPPERS]
    mapped = declared_by(w, symbol)
    if type(receiver) is Class:
        is_column = wrappers or mapped or (symbol.definition.type is not None and _is_sqlmodel(w, symbol))
        return (Outside(COLUMN, is_instance=True),) if is_column else None
    if type(receiver) is not Instance:
        return None
    if wrappers:
        rows = results.held_in(wrappers[0])
        return rows if wrappers[0].name.endswith(".Mapped") else results.holder(DYNAMIC, rows)
    if mapped is None or symbol.definition.type is not None or declarations.subclass_declares(w, receiver, symbol.name):
        return None
    if mapped.maker in RELATIONSHIPS:
        rows = related_rows(w, mapped)
        return _collection(w, mapped, mapped.call, rows, _is_to_many(w, mapped, rows))
    return results.with_assigned_objects(w, found, _column_value(w, mapped), held)


def _is_sqlmodel(w: World, field: Symbol) -> bool:
    base = declarations.base_named(w, field.parent, BASE)
    value = field.definition.value
    is_column = value in (None, x.NOTHING) or own_name(w, field.unit, value) == "Field" or type(value) is x.Literal
    return base is not None and base.name.endswith(".SQLModel") and is_column and not field.name.isupper()


def _column_value(w: World, column: Mapped) -> Values:
    unit = column.symbol.unit
    for given in (*declarations.positional(column.call), argument(column.call, None, "type_")):
        name = own_name(w, unit, given)
        if name in _VALUE_CLASSES:
            return results.plain(w, unit, _VALUE_CLASSES[name])
        if name in ("Enum", "ENUM") and type(given) is x.Call and given.arguments:
            return declarations.instances_of(evaluation.evaluate(w, unit, given.arguments[0]))
    return UNKNOWNS


def named_rows(w: World, unit: Unit, path: str) -> Values:
    """Returns the rows of the mapped class that a string such as `Order` or `shop.models.Order` names."""
    module, _, name = path.rpartition(".")
    found = [
        cls
        for cls in declarations.classes_named(w, unit, name)
        if cls.name == name and module.replace(".", "/") in cls.unit.path and _is_mapped(w, cls)
    ]
    return tuple(map(Instance, declarations.nearest(found, unit))) or UNKNOWNS


def _is_mapped(w: World, cls: Symbol) -> bool:
    return declarations.base_named(w, cls, BASE) is not None or bool(declarations.declared(w, cls, "__tablename__"))


def related_rows(w: World, relationship: Mapped) -> Values:
    symbol = relationship.symbol
    target = argument(relationship.call, 0, "argument")
    if path := declarations.text_of(target):
        return named_rows(w, symbol.unit, path)
    if target is None:
        return _annotated_rows(evaluation.held_by(w, symbol))
    if type(target) is x.Defined and symbol.unit.symbol(target.definition).is_function:
        target = x.Call(target, (), (), ())
    return declarations.instances_of(evaluation.evaluate(w, symbol.unit, target))


def _annotated_rows(types: Values) -> Values:
    """Returns the classes inside an annotation such as `Mapped[list[Order]]`."""
    groups: list[Values] = []
    for each in types:
        if type(each) is Instance and not each.cls.unit.is_stub:
            groups.append((each,))
        elif (type(each) is Instance or type(each) is Outside) and each.arguments:
            groups.append(_annotated_rows(each.arguments[-1]))
        else:
            groups.append(UNKNOWNS)
    return merge(groups)


def _collection(
    w: World, relationship: Mapped, options: x.Call | None, rows: Values, is_to_many: bool | None
) -> Values:
    """Returns what one side of a relationship holds. `options` is the call that sets up that side."""
    unit, keywords = relationship.symbol.unit, options.keywords if options is not None else ()
    loading = declarations.text_of(argument(options, None, "lazy")) if options is not None else None
    if loading in ("dynamic", "write_only") or (
        relationship.maker == "dynamic_loader" and options is relationship.call
    ):
        return results.holder(DYNAMIC, rows)
    if "collection_class" in keywords:
        return UNKNOWNS
    if is_to_many is False or "remote_side" in keywords:
        return rows
    # Facts do not tell `True` from `False`, so with `uselist` it may be either.
    listed = results.standard(w, unit, "list", rows)
    return listed if is_to_many and "uselist" not in keywords else merge([rows, listed])


def _is_to_many(w: World, relationship: Mapped, rows: Values) -> bool | None:
    """The side whose table holds the foreign key has one row. None if the keys do not tell."""
    owner, keywords = relationship.symbol.parent, relationship.call.keywords
    if "secondary" in keywords or len(declarations.positional(relationship.call)) > 1:
        return True
    if len(rows) != 1 or type(target := rows[0]) is not Instance:
        return None
    if target.cls is owner:
        return "remote_side" not in keywords
    points_there, points_back = _has_key_to(w, owner, target.cls), _has_key_to(w, target.cls, owner)
    return None if points_there == points_back else points_back


def _has_key_to(w: World, cls: Symbol, target: Symbol) -> bool:
    snake_case = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", target.name).lower()
    names = (declarations.text_setting(w, target, "__tablename__") or snake_case, target.name)
    return any(table in names for table in w.memo.get((cls, "foreign tables"), _foreign_tables, w, cls))


def _foreign_tables(w: World, cls: Symbol) -> tuple[str, ...]:
    """Returns the tables, or else the classes, that a class's foreign keys point at."""
    members = [member for each in declarations.own_ancestors(w, cls) for member in w.all_own_members(each)]
    tables: list[str] = []
    for column in filter(None, (declared_by(w, member) for member in members)):
        for key in column.call.arguments:
            if type(key) is x.Call and key.arguments and own_name(w, column.symbol.unit, key) == "ForeignKey":
                to = key.arguments[0]
                if type(to) is x.Member:
                    tables.append(declarations.written_name(column.symbol.unit, to.owner))
                tables += (declarations.text_of(to) or "").split(".")[-2:-1]
    return tuple(tables)


def backrefs(w: World, row: Instance, name: str) -> list[tuple[Symbol, Values]]:
    """Returns each relationship that adds an attribute of this name to a row, with what that attribute holds."""
    found: list[tuple[Symbol, Values]] = []
    for symbol in declarations.fields_with_word(w, row.cls.unit, name):
        if (relationship := declared_by(w, symbol)) is None:
            continue
        given = argument(relationship.call, None, "backref")
        options = given if type(given) is x.Call else None
        if declarations.text_of(argument(options, 0, "name") if options else given) != name:
            continue
        if declarations.is_instance_of(w, row, targets := related_rows(w, relationship)):
            is_to_many = _is_to_many(w, relationship, targets)
            if is_to_many is not None and "secondary" not in relationship.call.keywords:
                is_to_many = not is_to_many
            found.append((symbol, _collection(w, relationship, options, (Instance(symbol.parent),), is_to_many)))
    return found


def entities(values: Values) -> Values:
    """Returns what a query gives for one of the things that it selects. Only a mapped class is followed."""
    return tuple(_entity(each) for each in values)


def _entity(value: Value) -> Value:
    return value.instance if type(value) is Class and type(value.instance) in (Instance, TypeVariable) else UNKNOWN
