"""The functions that pydantic runs when it makes a model's instance, and when it dumps one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr
from callsite.models.pydantic.names import BASE, COMPUTED_FIELD, SERIALIZER, VALIDATOR
from callsite.models.python_names import lineage
from callsite.models.written import argument, items_in, outside_names
from callsite.resolve import calls, evaluation, modelled
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Values

_VALIDATES = rf"{VALIDATOR}|pydantic(\.\w+)*\.(Before|After|Plain|Wrap)Validator"
_SERIALIZES = rf"{SERIALIZER}|{COMPUTED_FIELD}|pydantic(\.\w+)*\.(Plain|Wrap)Serializer"


def model_base(w: World, cls: Symbol) -> str | None:
    """Returns the name of the class of pydantic that a class derives from, as the project wrote it."""
    bases = (each.name for each in modelled.outside_bases(w, cls))
    return next((name for name in bases if re.fullmatch(BASE, name) or name == "sqlmodel.SQLModel"), None)


def validators_of(w: World, values: Values) -> list[Symbol]:
    """Returns those of the models among the values, with those of the models in their fields."""
    return _run_for(w, values, _VALIDATES)


def serializers_of(w: World, values: Values) -> list[Symbol]:
    return _run_for(w, values, _SERIALIZES)


def _run_for(w: World, values: Values, marks: str) -> list[Symbol]:
    models, found = list(dict.fromkeys(_models_in(w, values))), list[Symbol]()
    for model in models:
        found += w.memo.get((model, marks), _marked, w, model, marks)
        models += [each for each in w.memo.get((model, "nested models"), _nested, w, model) if each not in models]
    return found


def _models_in(w: World, values: Values) -> Iterator[Symbol]:
    for value in values:
        if type(value) is Instance:
            if value.cls.is_in_graph and model_base(w, value.cls):
                yield value.cls
            yield from (model for held in value.arguments for model in _models_in(w, held))


def members_of(w: World, model: Symbol) -> list[Symbol]:
    """Returns a model's members and those that it inherits from the project, without the overridden ones."""
    return list({each.name: each for cls in reversed(lineage(w, model)) for each in w.all_own_members(cls)}.values())


def _nested(w: World, model: Symbol) -> tuple[Symbol, ...]:
    fields = [each for each in members_of(w, model) if each.kind == Kind.FIELD and each.definition.type is not None]
    return tuple(dict.fromkeys(nested for each in fields for nested in _models_in(w, evaluation.held_by(w, each))))


def _marked(w: World, model: Symbol, marks: str) -> tuple[Symbol, ...]:
    found: list[Symbol] = []
    for member in members_of(w, model):
        definition = member.definition
        is_decorated = any(_is_among(w, member.unit, each, marks) for each in definition.decorators)
        if is_decorated or (member.name == "model_post_init" and marks == _VALIDATES):
            found.append(member)
        elif member.kind == Kind.FIELD:
            found += _in_annotation(w, member, definition.type, marks)
    return tuple(found)


def _in_annotation(w: World, holder: Symbol, declared: Expr | None, marks: str) -> list[Symbol]:
    """Finds the likes of `AfterValidator(check)` in the `Annotated` of a field, or of its type's aliases."""
    found: list[Symbol] = []
    for unit, mark in (item for each in holder.definition.metadata for item in items_in(w, holder.unit, each)):
        if type(mark) is x.Call and _is_among(w, unit, mark, marks):
            given = evaluation.evaluate(w, unit, argument(mark, 0, "func") or x.NOTHING)
            found += [each.symbol for each in calls.signatures(w, given)]
    for alias in modelled.aliases_in(w, holder.unit, declared):
        found += w.memo.get((alias, marks), _in_alias, w, alias, marks)
    return found


def _in_alias(w: World, alias: Symbol, marks: str) -> tuple[Symbol, ...]:
    return tuple(_in_annotation(w, alias, alias.definition.target, marks))


def _is_among(w: World, unit: Unit, mark: Expr, names: str) -> bool:
    called = mark.callee if type(mark) is x.Call else mark
    return any(re.fullmatch(names, name) for name in outside_names(w, unit, called))
