"""Hands each of the resolver's questions to the part of SQLAlchemy that it is about."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.expressions import Want
from callsite.facts.files import Site
from callsite.models.orms import declarations, results
from callsite.models.sqlalchemy import mapping, names, queries
from callsite.resolve import members
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Unit, World
from callsite.resolve.values import Class, Instance, Outside, Ref, Value, Values

_EXTENSION = re.compile(r"flask_sqlalchemy(\.extension)?\.SQLAlchemy")
_MODULE = re.compile(
    r"(sqlalchemy|sqlmodel)(\.(orm|sql|ext|exc|event|types|future|asyncio|hybrid|declarative|expression|func))*"
    r"|flask_sqlalchemy\.SQLAlchemy\.(func|event|orm)"
)
_FUNCTION = re.compile(r".*\.func\.\w+")
_CLAUSE = Outside("sqlalchemy.ColumnElement", is_instance=True)
_CLAUSE_MAKERS = results.names(
    "and_ or_ not_ asc desc cast case text literal literal_column exists extract distinct tuple_ true false null"
    " col joinedload selectinload subqueryload lazyload noload raiseload contains_eager load_only defer undefer"
)
_MAKERS_OF_SESSIONS = ("sessionmaker", "async_sessionmaker", "scoped_session", "async_scoped_session")
_ASYNC_SESSION = "sqlalchemy.ext.asyncio.AsyncSession"
_STATEMENTS = {
    "select": queries.SELECT,
    "update": "sqlalchemy.Update",
    "delete": "sqlalchemy.Delete",
    "insert": "sqlalchemy.Insert",
}


class SqlAlchemyHooks(Hooks):
    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        if not owner.is_instance:
            return (Outside(f"{owner.name}.{name}", 1),) if _MODULE.fullmatch(owner.name) else None
        if queries.HOLDER.fullmatch(owner.name):
            return queries.member(w, unit, owner, owner.name, name)
        if queries.SESSION_CLASS.fullmatch(owner.name):
            return queries.session_member(w, unit, owner, name)
        if _EXTENSION.fullmatch(owner.name):
            if name == "session":
                return (Outside("sqlalchemy.orm.scoped_session", is_instance=True),)
            return (Outside(f"{owner.name}.{name}", 1, arguments=owner.arguments if name == "Model" else ()),)
        return None

    def missing_member(self, w: World, instance: Instance, receiver: Value, name: str) -> Values | None:
        cls = instance.cls
        found: Values | None = None
        if (base := declarations.base_named(w, cls, queries.QUERY_BASE)) is not None:
            found = queries.member(w, cls.unit, instance, base.name, name)
        elif (base := declarations.base_named(w, cls, mapping.BASE)) is not None:
            found = _of_given_base(w, base, receiver, name) or _of_mapped_class(w, instance, receiver, name)
        if found and not declarations.declared(w, cls, name) and declarations.subclass_declares(w, receiver, name):
            return None
        return found

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        owner, _, name = called.name.rpartition(".")
        if called.is_instance:
            return _made_session(called)
        if queries.HOLDER.fullmatch(owner) and called.arguments:
            return queries.result(w, results.held_in(called)[0], name, arguments)
        if queries.SESSION_CLASS.fullmatch(owner):
            return queries.session_result(w, owner, name, arguments)
        if owner in (mapping.COLUMN, _CLAUSE.name) or name in _CLAUSE_MAKERS or _FUNCTION.fullmatch(called.name):
            return (_CLAUSE,)
        if declarations.last_name(owner) in _MAKERS_OF_SESSIONS and name == "begin":
            return _made_session(Outside(owner))
        return _of_function(w, called, arguments)

    def attribute(self, w: World, found: Ref, held: Values) -> Values | None:
        return results.added_value(found) or mapping.attribute(w, found, held)

    def reads_keywords(self, callee: str) -> bool:
        return declarations.last_name(callee) in names.TAKING_KEYWORDS

    def add_call(self, rows: ModelRows, site: Site, call: x.Invocation, callee: str) -> None:
        names.add_call(rows, site, call, declarations.last_name(callee))


def _of_given_base(w: World, base: Outside, receiver: Value, name: str) -> Values:
    """Returns a member of the class that was given as `declarative_base(cls=...)` or as `model_class`."""
    given = [each.cls for each in results.held_in(base) if type(each) is Instance]
    found = [each for cls in given for each in members.declared(w, cls, name, Want.VALUE, False)]
    return tuple(Ref(each.symbol, receiver) for each in found if type(each) is Ref)


def _of_mapped_class(w: World, row: Instance, receiver: Value, name: str) -> Values | None:
    if name == "query":
        return queries.query_of(w, row)
    column = (Outside(mapping.COLUMN, is_instance=True),)
    backrefs = mapping.backrefs(w, row, name)
    return (
        tuple(results.added_by(field, column if type(receiver) is Class else value) for field, value in backrefs)
        or None
    )


def _made_session(maker: Outside) -> Values | None:
    name = declarations.last_name(maker.name)
    if name not in _MAKERS_OF_SESSIONS:
        return None
    return (Outside(_ASYNC_SESSION if name.startswith("async") else queries.SESSION, is_instance=True),)


def _given(arguments: Arguments, keyword: str) -> Values:
    if keyword not in arguments.keywords:
        return ()
    return arguments[len(arguments.exprs) - len(arguments.keywords) + arguments.keywords.index(keyword)]


def _of_function(w: World, called: Outside, arguments: Arguments) -> Values | None:
    owner, _, name = called.name.rpartition(".")
    if name in _STATEMENTS and (_MODULE.fullmatch(owner) or _EXTENSION.fullmatch(owner) or ".dialects." in owner):
        return results.holder(_STATEMENTS[name], *queries.selected(arguments))
    if name in _MAKERS_OF_SESSIONS:
        classes = _given(arguments, "class_")
        if any(type(each) is not Outside for each in classes):
            return None
        is_async = any(type(each) is Outside and each.name.endswith("AsyncSession") for each in classes)
        return (Outside(f"{owner}.async_sessionmaker" if is_async else called.name, is_instance=True),)
    if name == "declarative_base":
        return (Outside(f"{called.name}()", 1, arguments=(declarations.instances_of(_given(arguments, "cls")),)),)
    if _EXTENSION.fullmatch(called.name):
        base = declarations.instances_of(_given(arguments, "model_class"))
        return (Outside(called.name, is_instance=True, arguments=(base,) if base else ()),)
    if name == "aliased" and arguments.exprs:
        return arguments[0]
    if _EXTENSION.fullmatch(owner) and arguments.exprs and (name == "paginate" or name.endswith("_or_404")):
        return queries.run(w, name, arguments)
    return None
