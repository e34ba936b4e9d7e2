"""What the declared types of a function's parameters resolve to, in the words of `CodeObject.parameter_types`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec import Struct

from callsite.facts import expressions as x
from callsite.facts.definitions import Definition, Kind, Parameter
from callsite.facts.expressions import Expr
from callsite.facts.rows import passed_parameters
from callsite.resolve import evaluation, scopes
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Class, Instance, Ref, TypeVariable, Value
from callsite.schema.keys import id_text
from callsite.schema.signatures import TYPE_VARIABLE, VOID

_VALUE_NAMES = frozenset({x.Name, x.Member, x.Local})


class _NamedType(Struct, frozen=True):
    ids: tuple[str, ...]
    """Those of the project's classes and aliases that the name is, or stands for."""
    marks: tuple[str, ...]
    """`VOID` and `TYPE_VARIABLE`, where they hold."""


class ParameterTypes:
    """It serves one file, which names the same few types again and again."""

    def __init__(self, w: World, unit: Unit) -> None:
        self._w, self._unit = w, unit
        self._known: dict[Expr, _NamedType] = {}

    def of(self, function: Definition) -> tuple[str, ...]:
        """It is empty if there is nothing to say of any parameter."""
        described = [self._described(each) if each.type is not None else "" for each in passed_parameters(function)]
        return tuple(described) if any(described) else ()

    def _described(self, parameter: Parameter) -> str:
        words = [VOID] if parameter.may_be_void else []
        options = parameter.type.options if type(parameter.type) is x.Union else (parameter.type,)
        for option in options:
            if type(option) is x.Typed:
                words += self._named(option.name).marks
            self._add_ids(words, option)
        return " ".join(dict.fromkeys(words))

    def _add_ids(self, words: list[str], declared: Expr | None) -> None:
        if type(declared) is x.Typed:
            words += self._named(declared.name).ids
        elif declared is not None and type(declared) in _VALUE_NAMES:  # `typeof name`
            named = scopes.named(self._w, self._unit, declared, scopes.Want.VALUE)
            words += [id_text(each.symbol.id) for each in named if type(each) is Ref and each.symbol.is_in_graph]
        for part in self._parts(declared):
            self._add_ids(words, part)

    def _parts(self, declared: Expr | None) -> Iterable[Expr | None]:
        """The types that a type is written with."""
        if type(declared) is x.Typed:
            return (*declared.arguments, declared.name) if type(declared.name) is x.Defined else declared.arguments
        if type(declared) is x.Union:
            return declared.options
        if type(declared) is x.Tuple:
            return declared.items
        if type(declared) is x.ClassOf:
            return (declared.instance,)
        if type(declared) is x.Deferred:
            return (self._unit.definitions[declared.definition].target,)
        if type(declared) is x.Conditional:
            return (declared.then, declared.otherwise)
        if type(declared) is x.Await or type(declared) is x.Projection:
            return (declared.operand,)
        if type(declared) is x.Element or type(declared) is x.Index or type(declared) is x.Indexed:
            return (declared.owner,)
        if type(declared) is x.Defined:
            return self._parts_of_literal(self._unit.definitions[declared.definition])
        return ()

    def _parts_of_literal(self, literal: Definition) -> Iterator[Expr | None]:
        """The types in a function type, or in an object type that is written in place."""
        if literal.name.startswith("<"):
            yield literal.type
            yield from (parameter.type for parameter in literal.parameters)
            for indexes in (literal.members or {}).values():
                yield from (self._unit.definitions[index].type for index in indexes)

    def _named(self, name: Expr) -> _NamedType:
        if type(name) is x.Local and type(held := self._unit.slots[name.slot]) is x.Name:
            name = held
        known = self._known.get(name)
        if known is None:
            known = self._known[name] = self._resolved(name)
        return known

    def _resolved(self, name: Expr) -> _NamedType:
        if type(name) is x.Standard:
            return _NamedType((), ())
        named = scopes.named(self._w, self._unit, name, scopes.Want.TYPE)
        aliases = [each.symbol for each in named if type(each) is Ref and each.symbol.kind == Kind.TYPE]
        values = evaluation.evaluate(self._w, self._unit, x.Typed(name, ()))
        variables = [each.symbol for each in values if type(each) is TypeVariable]
        bounds = [evaluation.evaluate(self._w, each.unit, each.definition.bound or x.NOTHING) for each in variables]
        symbols = [*aliases, *_classes_in([values, *bounds])]
        marks = [TYPE_VARIABLE] if variables else []
        if aliases and not values:  # inference does not tell `void` from `undefined`, so it may be either
            marks.append(VOID)
        return _NamedType(tuple([id_text(each.id) for each in symbols if each.is_in_graph]), tuple(marks))


def _classes_in(groups: Iterable[Iterable[Value]]) -> Iterator[Symbol]:
    for values in groups:
        for value in values:
            instance = value.instance if type(value) is Class else value
            if type(instance) is Instance:
                yield instance.cls
                yield from _classes_in(instance.arguments)
