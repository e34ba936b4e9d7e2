"""Binds the words of a mapper's XML: its interface, its statements' methods, its classes and their properties."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS, Flag, Parameter
from callsite.facts.expressions import Expr, Want
from callsite.facts.files import Site, Use
from callsite.models.java_types import TabledResults, class_argument, constant_text
from callsite.models.mybatis import providers
from callsite.resolve import calls, evaluation, members, scopes
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Outside, Ref, Values, merge

_WHOLE_PARAMETER = ("list", "collection", "array", "_parameter")
"""The names under which a statement can ask for a method's only parameter."""
_PARAM = "org.apache.ibatis.annotations.Param"
_NOT_PASSED_ON = (".RowBounds", ".ResultHandler")


class MyBatisHooks(TabledResults):
    def add_call(self, rows: ModelRows, site: Site, call: x.Invocation, callee: str) -> None:
        if callee.endswith(providers.ANNOTATIONS):
            providers.add_provider(rows, site, call)

    def add_file(self, rows: ModelRows) -> None:
        for site in rows.body.model_sites:
            rows.w.memo.spent = 0
            _Binder(rows).add(site)


HOOKS = MyBatisHooks({r".*\.SqlSession\w*\.getMapper": class_argument})


def _symbols(found: Values) -> list[Symbol]:
    return [each.symbol for each in found if type(each) is Ref and not each.symbol.unit.is_stub]


class _Parameter(NamedTuple):
    names: tuple[str, ...]
    """Those under which a statement can ask for it."""
    values: Values
    has_annotation: bool


def _parameters_of(w: World, method: Ref) -> list[_Parameter]:
    unit, found = method.symbol.unit, list[_Parameter]()
    w.unit(unit.path)  # only the lookup of a whole file depends on the text of its strings
    for position, parameter in enumerate(method.symbol.definition.parameters):
        values = calls.parameter_type(w, method, position)
        if not any(type(each) is Outside and each.name.endswith(_NOT_PASSED_ON) for each in values):
            given = list(_annotated_names(w, unit, parameter))
            found.append(_Parameter((*(given or [parameter.name]), f"param{len(found) + 1}"), values, bool(given)))
    return found


def _annotated_names(w: World, unit: Unit, parameter: Parameter) -> Iterator[str]:
    for annotation in parameter.metadata:
        if isinstance(annotation, x.New | x.Call) and annotation.arguments:
            named = evaluation.evaluate(w, unit, annotation.callee)
            if any(type(each) is Outside and each.name == _PARAM for each in named):
                yield constant_text(w, unit, annotation.arguments[0])


class _Binder:
    """A word that names nothing which is known gets no row, and so stays text."""

    def __init__(self, rows: ModelRows) -> None:
        self._rows, self._w, self._unit = rows, rows.w, rows.unit

    def add(self, site: Site) -> None:
        if type(site.expr) is not x.Member:
            self._rows.serialises(self._values(site.expr), site, "MyBatis")
        elif site.use == Use.TYPE:
            self._add_class(site)
        elif site.use == Use.CALL:
            self._refer(site, _symbols(self._methods(site.expr)))
        else:
            self._add_property(site, self._owners(site.expr))

    def _refer(self, site: Site, symbols: list[Symbol]) -> None:
        if targets := [each for each in symbols if each.is_in_graph]:
            self._rows.refer(0, targets, site.name, site.name_start)
        # A statement is its method's body, so the method still needs a caller.
        for target in targets if site.use != Use.CALL else ():
            self._rows.used_by_convention(target, site, "is named by a MyBatis mapper", by_name=False)

    def _add_class(self, site: Site) -> None:
        classes = _symbols(scopes.named(self._w, self._unit, site.expr, Want.TYPE))
        for cls in classes if site.is_tentative else ():
            self._rows.used_by_convention(cls, site, "is a part of a nested class's name in a MyBatis mapper")
        self._refer(site, [] if site.is_tentative else classes)

    def _add_property(self, site: Site, owners: Values) -> None:
        self._refer(site, _symbols(self._fields(owners, site.name)))
        for accessor in _symbols(
            self._accessors(owners, site.name, ("set",) if site.use == Use.WRITE else ("get", "is"))
        ):
            self._rows.used_by_convention(accessor, site, f'gives a MyBatis mapper the property "{site.name}"')

    def _methods(self, statement: x.Member) -> Values:
        found = members.of_values(self._w, self._unit, self._values(statement.owner), statement.name, Want.CALLEE)
        return tuple(each for each in found if type(each) is Ref and each.symbol.flags & Flag.ABSTRACT)

    def _fields(self, owners: Values, name: str) -> Values:
        found = members.of_values(self._w, self._unit, owners, name, Want.VALUE) if owners else ()
        return tuple(each for each in found if type(each) is Ref and each.symbol.kind in DATA_KINDS)

    def _accessors(self, owners: Values, name: str, prefixes: tuple[str, ...]) -> Values:
        names = [prefix + name[:1].upper() + name[1:] for prefix in prefixes if owners]
        found = merge([members.of_values(self._w, self._unit, owners, each, Want.CALLEE) for each in names])
        return tuple(each for each in found if type(each) is Ref and each.symbol.is_function)

    def _parameters(self, given: Expr) -> list[list[_Parameter]]:
        """Returns the parameters of each of a statement's methods."""
        methods = self._methods(given.callee) if type(given) is x.Call and type(given.callee) is x.Member else ()
        return [_parameters_of(self._w, method) for method in methods if type(method) is Ref]

    def _owners(self, member: x.Member) -> Values:
        """Returns what has a property. A path's first word names one only of a lone parameter with no `@Param`."""
        if type(member.owner) is not x.Call:
            return self._values(member.owner)
        lone = [each[0] for each in self._parameters(member.owner) if len(each) == 1]
        return merge([each.values for each in lone if not each.has_annotation])

    def _values(self, expr: Expr) -> Values:
        if type(expr) is x.Element:
            held = [each.arguments for each in self._values(expr.owner) if type(each) is Instance]
            return merge([arguments[-1] for arguments in held if arguments])
        if type(expr) is not x.Member:
            return evaluation.evaluate(self._w, self._unit, expr)
        owners = self._owners(expr)
        if getters := [each for each in self._accessors(owners, expr.name, ("get",)) if type(each) is Ref]:
            return merge([calls.declared_result(self._w, each) for each in getters])
        if fields := self._fields(owners, expr.name):
            return evaluation.values_of(self._w, fields)
        if expr.name in _WHOLE_PARAMETER and type(expr.owner) is x.Call and owners:
            return owners
        return merge([each.values for own in self._parameters(expr.owner) for each in own if expr.name in each.names])
