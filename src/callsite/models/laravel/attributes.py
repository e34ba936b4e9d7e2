"""The properties that a model has from its relations, accessors and casts, and the strings that name relations."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.expressions import Want
from callsite.facts.files import Placement, Site
from callsite.models import inflection
from callsite.models.laravel import arrays, classes, queries
from callsite.resolve import evaluation
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNKNOWNS, Computed, Instance, Outside, Values, is_vague, merge

TAKES_RELATIONS = re.compile(
    r"(with|load)(Only|Missing|Count|Exists|Sum|Avg|Min|Max|WhereHas)?|without|relationLoaded"
    r"|(or)?([wW]here)?([hH]as|[dD]oesntHave|Relation)"
)
_ATTRIBUTE = f"{queries.ELOQUENT}.Casts.Attribute"
_TO_ONE = re.compile(r".*\.(HasOne(Through)?|BelongsTo|MorphOne|MorphTo)")
_BY_PREFIX = re.compile(r"[gs]et\w+Attribute|boot(ed|ing)|(boot|initialize)[A-Z]\w*")
_SCOPE = re.compile(r"scope([A-Z]\w*)")
_STORED = (Outside(f"{queries.MODEL}.__get"),)


def _returned(w: World, method: Symbol, start: str) -> list[Outside]:
    held = () if method.definition.parameters else evaluation.held_by(w, method)
    return [each for each in held if type(each) is Outside and each.name.startswith(start)]


def property_of(w: World, model: Symbol, name: str, documented: Values) -> Values | None:
    """`documented` is the type that a `@property` gives it, if any."""
    written = tuple(each.ref for each in classes.methods(w, model, f"set{inflection.studly(name)}Attribute")) or _STORED
    for getter in classes.methods(w, model, f"get{inflection.studly(name)}Attribute"):
        return (Computed((getter.ref,), written, documented or evaluation.held_by(w, getter) or UNKNOWNS),)
    for method in classes.methods(w, model, inflection.camel(name)):
        if _returned(w, method, _ATTRIBUTE):
            return (Computed((method.ref,), (method.ref,), documented or UNKNOWNS),)
    for method in classes.methods(w, model, name):
        if relations := _returned(w, method, queries.RELATIONS):
            related = merge([_related(each) for each in relations])
            is_known = all(each.arguments and not any(map(is_vague, each.arguments[0])) for each in relations)
            return (Computed((method.ref,), written, related if is_known else documented or related),)
    held = documented or _cast(w, model, name)
    return (Computed(_STORED, written, held or UNKNOWNS),) if held or written != _STORED else None


def _related(relation: Outside) -> Values:
    models = queries.models_in(relation, relation.name) or UNKNOWNS
    return models if _TO_ONE.fullmatch(relation.name) else (classes.object_of(queries.COLLECTION, models),)


def _cast(w: World, model: Symbol, name: str) -> Values:
    for unit, casts in (classes.setting(w, model, "casts", Want.CALLEE), classes.setting(w, model, "casts")):
        for cls in classes.classes_in(w, unit, arrays.options(w, unit, casts).get(name, x.NOTHING)):
            if cls.kind == "enum":
                return (Instance(cls),)
            return merge([evaluation.held_by(w, each) for each in classes.methods(w, cls, "get")])
    return ()


def add_model(rows: ModelRows, model: Symbol, placement: Placement) -> None:
    """Eloquent finds these methods by names that are derived from theirs, and that reach it in many ways."""
    w = rows.w
    for method in classes.public_methods(w, model):
        w.memo.spent = 0
        if scope := _SCOPE.fullmatch(method.name):
            for alias in _spellings(scope[1]):
                rows.aliases(method, placement, alias)
        elif _BY_PREFIX.fullmatch(method.name) or _returned(w, method, _ATTRIBUTE):
            rows.used_by_convention(method, placement, "is an accessor or a hook, which Eloquent finds by name")
        elif relations := _returned(w, method, queries.RELATIONS):
            _add_relation(rows, method, placement, relations)
    for field in w.own_members(model, "with") + w.own_members(model, "withCount") + w.own_members(model, "touches"):
        _refer_to_relations(rows, placement, (Instance(model),), (field.definition.value or x.NOTHING,))


def _spellings(name: str) -> list[str]:
    """PHP ignores the case of a method's name, and keys and filters are written in snake case."""
    return list(dict.fromkeys((inflection.camel(name), inflection.studly(name), name.lower(), inflection.snake(name))))


def _add_relation(rows: ModelRows, method: Symbol, placement: Placement, relations: list[Outside]) -> None:
    """Factories and `whereBelongsTo` guess a relation from its class, and a route's binding from its singular."""
    related = classes.classes_among(merge([queries.models_in(each, each.name) for each in relations]))
    one, studly = inflection.singular(inflection.snake(method.name)), inflection.studly(method.name)
    if not related or any(
        method.name.lower().startswith(cls.name.lower()[:-1]) or inflection.snake(cls.name) == one for cls in related
    ):
        rows.used_by_convention(method, placement, "is a relation, which Eloquent may guess from its class of models")
    else:
        for alias in dict.fromkeys((*_spellings(method.name), *_spellings(one), f"has{studly}", f"for{studly}")):
            rows.aliases(method, placement, alias)


def add_relation_names(rows: ModelRows, site: Site, call: x.Invocation, models: Values) -> None:
    takes_many = re.fullmatch("(with|load)(Only|Missing|Count|Exists)?|without", site.name)
    _refer_to_relations(rows, site, models, call.arguments if takes_many else call.arguments[:1])


def _refer_to_relations(rows: ModelRows, at: Site | Placement, models: Values, given: tuple[x.Expr, ...]) -> None:
    """A string is a path such as `album.artist:id,name`."""
    w, unit = rows.w, rows.unit
    keys = tuple(key for each in given for key, _ in arrays.entries(unit, each))
    for path in dict.fromkeys(arrays.texts(w, unit, (*given, *keys))):
        # In a chain, the strings before the method's name are those of earlier calls.
        for start in (each for each in rows.starts_of(path, at) if each > at.name_start):
            owners = models
            for name in path.partition(":")[0].split("."):
                named = [each for cls in classes.classes_among(owners) for each in classes.methods(w, cls, name)]
                relations = [each for method in named for each in _returned(w, method, queries.RELATIONS)]
                if not relations:
                    break
                rows.refer(at.enclosing, named, name, start)
                owners = merge([queries.models_in(each, each.name) for each in relations])
                start += len(name) + 1
