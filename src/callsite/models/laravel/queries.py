"""Eloquent's queries, relations, collections and factories, and what their methods give.

Each is an `Outside` that holds its class of models. A method that is reached through one of the project's own classes
holds that object too, to give it back.
"""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.expressions import Want
from callsite.models import inflection
from callsite.models.laravel import arrays, classes
from callsite.resolve import calls, evaluation, hierarchy, libraries, members
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import PERHAPS_OURS, UNKNOWNS, Class, Instance, Outside, Ref, Value, Values, is_ours, merge

ELOQUENT = "Illuminate.Database.Eloquent"
MODEL, BUILDER, COLLECTION = f"{ELOQUENT}.Model", f"{ELOQUENT}.Builder", f"{ELOQUENT}.Collection"
RELATIONS, FACTORY = f"{ELOQUENT}.Relations", f"{ELOQUENT}.Factories.Factory"
SCOPE = f"{BUILDER}.callScope"
MODELS = r"Illuminate\.(Database\.Eloquent\.(Model|Relations\.(Morph)?Pivot)|Foundation\.Auth\.User)"
QUERIES = re.compile(r"Illuminate\.(Contracts\.)?Database\.Eloquent\.(Builder|Relations\.\w+)")
COLLECTIONS = re.compile(r"Illuminate\.(Database\.Eloquent\.Collection|Support\.(Lazy)?Collection|.*Paginator)")
RELATES = re.compile("has(One|Many)(Through)?|belongsTo(Many)?|morph(One|Many|To|ToMany|edByMany)")

_NARROWS = re.compile(
    r"(or)?([wW]here|[hH]aving|[dD]oesntHave)\w*|(or)?[hH]as(Morph)?|with(?!outEvents|outTouching|outTimestamps)\w*"
    r"|(order|group)By\w*|\w*[jJ]oin\w*|(add)?[sS]elect\w*|latest(OfMany)?|oldest(OfMany)?|ofMany|inRandomOrder|reorder"
    r"|limit|take|skip|offset|forPage|distinct|from\w*|union(All)?|lock\w*|sharedLock|onlyTrashed|when|unless|tap|clone"
    r"|query|new(Model)?Query\w*|on|using|as|chaperone|scopes|useWritePdo"
)
_GIVES_ONE = re.compile(
    r"first(Where|OrFail|OrNew|OrCreate)?|find(OrFail|OrNew|Sole)?|sole|(force)?[cC]reate(Quietly|OrFirst)?|make"
    r"|updateOrCreate|getModel|getRelated|newModelInstance"
)
_GIVES_MANY = re.compile("get|all|findMany|createMany|hydrate|cursor|lazy(ById(Desc)?)?")
_PAGINATES = re.compile("(simple|cursor)?[pP]aginate")
_KEEPS_MODEL = re.compile(r"fresh|refresh|replicate|fill|forceFill|load\w*|make(Visible|Hidden)|append|setRelation")
_OF_MODELS = re.compile(
    "factory|observe|(save|update|delete)(OrFail)?|forceDelete|destroy|restore|is(Not)?|can(not|t)?|notify(Now)?"
)
_KEEPS_ITEMS = re.compile(
    r"filter|reject|where\w*|sort\w*|unique|values|reverse|shuffle|take\w*|skip\w*|slice|only|except|keyBy|each|load\w*"
    r"|fresh|diff|intersect|getIterator|getCollection|withQueryString|appends|toBase|lazy|collect|make(Visible|Hidden)"
)
_GIVES_ITEM = re.compile("current|offsetGet|first(Where|OrFail)?|last|sole|get|find(OrFail)?")
_KEEPS_FACTORY = re.compile(r"new|state|set|for\w*|has\w*|recycle|\w*[sS]equence|after\w+|connection|trashed")


def models_in(value: Outside, owner: str) -> Values:
    """A docblock gives a collection its keys first, and a relation its parent last."""
    if not value.arguments:
        return ()
    return value.arguments[-1 if COLLECTIONS.fullmatch(owner) else 0]


def query_on(w: World, model: Instance) -> Values:
    """Returns a query of the class that a model asks for."""
    own = (evaluation.held_by(w, each) for each in classes.methods(w, model.cls, "newEloquentBuilder"))
    return tuple(each for values in own for each in values if is_ours(each)) or (classes.object_of(BUILDER, (model,)),)


def scopes_named(w: World, models: Values, name: str) -> list[Symbol]:
    """Returns the scopes that a query's method of this name applies. One with `#[Scope]` has no prefix."""
    found = []
    for cls in classes.classes_among(models):
        found += classes.methods(w, cls, f"scope{name[:1].upper()}{name[1:]}")
        for method in classes.methods(w, cls, name):
            taken = calls.own_parameter_type(w, method, 0) if method.definition.parameters else ()
            if any(type(each) is Outside and QUERIES.fullmatch(each.name) for each in taken):
                found.append(method)
    return found


def scope(w: World, models: Values, query: Values, name: str) -> Values | None:
    found = scopes_named(w, models, name)
    return (Outside(SCOPE, arguments=(tuple(each.ref for each in found), query)),) if found else None


def model_method(w: World, model: Instance, receiver: Value, name: str) -> Values | None:
    """Returns a method that a model has from Eloquent. One that it lacks is passed on to a new query."""
    models = (model,)
    if RELATES.fullmatch(name) or _KEEPS_MODEL.fullmatch(name) or _OF_MODELS.fullmatch(name):
        return (Outside(f"{MODEL}.{name}", arguments=(models,)),)
    query = query_on(w, model)
    if found := scope(w, models, query, name):
        return found
    for builder in classes.classes_among(query):
        if members.declared(w, builder, name, Want.CALLEE, False):
            return members.of_values(w, model.cls.unit, query, name, Want.CALLEE)
    method = Outside(f"{BUILDER}.{name}", arguments=(models, query))
    if _is_of_queries(name):
        return (method,)
    is_ours_too = libraries.may_hide_member(w, model.cls.unit, classes.object_of(BUILDER), name)
    return (method, PERHAPS_OURS) if is_ours_too and type(receiver) is Class else None


def _is_of_queries(name: str) -> bool:
    return any(each.fullmatch(name) for each in (_NARROWS, _GIVES_ONE, _GIVES_MANY, _PAGINATES))


def inherited_method(w: World, instance: Instance, base: str, name: str) -> Values | None:
    """Returns a method that one of the project's builders, collections or factories has from its base."""
    held = [each for each in hierarchy.lineage(w, instance) if type(each) is Outside and each.name == base]
    models = models_in(held[0], base) if held else ()
    if base == FACTORY:
        models = _made_by(w, instance.cls) or models
    models = models or UNKNOWNS
    if base == BUILDER and (found := scope(w, models, (instance,), name)):
        return found
    if base == BUILDER and not _is_of_queries(name):
        return None
    return (Outside(f"{base}.{name}", arguments=(models, (instance,))),)


def _made_by(w: World, factory: Symbol) -> Values:
    found = classes.classes_in(w, *classes.setting(w, factory, "model"))
    name = factory.name.removesuffix("Factory")
    return tuple(map(Instance, found or classes.named(w, factory.unit, f"App\\Models\\{name}", f"App\\{name}")))


def _factory_of(w: World, unit: Unit, model: Symbol) -> Values:
    if own := classes.methods(w, model, "newFactory"):
        made = classes.classes_in(w, *classes.setting(w, model, "newFactory", Want.CALLEE))
        return tuple(map(Instance, made)) or evaluation.held_by(w, own[0])
    inner = model.unit.folder.partition("Models/")[2].replace("/", "\\")
    name = "\\".join(filter(None, ("Database\\Factories", inner, f"{model.name}Factory")))
    return tuple(map(Instance, classes.named(w, unit, name))) or UNKNOWNS


def result(w: World, called: Outside, arguments: calls.Arguments) -> Values | None:
    owner, _, name = called.name.rpartition(".")
    if called.name == SCOPE:
        return called.arguments[1]
    if not (models := models_in(called, owner)):
        return None
    if COLLECTIONS.fullmatch(owner):
        if _GIVES_ITEM.fullmatch(name):
            return _one_or_many(models, name, arguments)
        return (classes.object_of(owner, models),) if _KEEPS_ITEMS.fullmatch(name) else None
    if owner == MODEL:
        return _of_model(w, models, name, arguments)
    if owner == FACTORY and len(called.arguments) > 1:
        if re.fullmatch("(create|make)(One)?(Quietly)?", name):
            return models
        return called.arguments[1] if _KEEPS_FACTORY.fullmatch(name) else None
    if not QUERIES.fullmatch(owner):
        return None
    if _NARROWS.fullmatch(name):
        is_kept = owner == BUILDER and len(called.arguments) > 1
        return called.arguments[1] if is_kept else (classes.object_of(owner, models),)
    if _GIVES_ONE.fullmatch(name):
        return _one_or_many(models, name, arguments)
    if _PAGINATES.fullmatch(name):
        return (classes.object_of("Illuminate.Pagination.AbstractPaginator", models),)
    return (classes.object_of(COLLECTION, models),) if _GIVES_MANY.fullmatch(name) else None


def _one_or_many(models: Values, name: str, arguments: calls.Arguments) -> Values:
    """`find` gives a collection if it is given several keys."""
    keys = arguments[0] if name.startswith("find") and arguments.exprs else ()
    is_many = any(type(each) is Outside or (type(each) is Instance and each.cls.name == "array") for each in keys)
    return (classes.object_of(COLLECTION, models),) if is_many else models


def _of_model(w: World, models: Values, name: str, arguments: calls.Arguments) -> Values | None:
    if name == "factory":
        is_counted = bool(arguments.exprs) and not x.is_standard(arguments.exprs[0], "array")
        return (
            None
            if is_counted
            else merge([_factory_of(w, arguments.unit, each) for each in classes.classes_among(models)])
        )
    if not RELATES.fullmatch(name):
        return models if _KEEPS_MODEL.fullmatch(name) else None
    kind = "MorphToMany" if name == "morphedByMany" else inflection.studly(name)
    return (classes.object_of(f"{RELATIONS}.{kind}", _related(w, arguments.unit, name, arguments.exprs)),)


def _related(w: World, unit: Unit, method: str, given: tuple[x.Expr, ...]) -> Values:
    related = classes.classes_in(w, unit, given[0]) if given and method != "morphTo" else []
    return tuple(map(Instance, related)) or UNKNOWNS


def with_models(w: World, function: Symbol, declared: Outside) -> Values | None:
    """A method that is declared to return just `HasMany` says of which models in what it returns."""
    if not QUERIES.fullmatch(declared.name):
        return None
    unit, value = function.unit, function.definition.value or x.NOTHING
    root, links = arrays.chain(unit, arrays.held(unit, value))
    if type(root) is x.Self and links and RELATES.fullmatch(links[0][0]):  # in a trait, `$this` has no known base
        return (declared.holding((_related(w, unit, links[0][0], links[0][1].arguments),)),)
    match evaluation.evaluate(w, unit, value):
        case (Outside(name=name, arguments=(models,)),) if QUERIES.fullmatch(name):
            return (declared.holding((models,)),)
    return None


def scopes_in(called: Outside) -> list[Symbol]:
    return [each.symbol for each in called.arguments[0] if type(each) is Ref]
