"""What a template's expressions may be: its variables, as its views and includers give them, and their members."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr, Want
from callsite.facts.locating import InFile
from callsite.models.templates import contexts, files, loader, parts, registry, renderings
from callsite.models.templates.parts import DJANGO, JINJA
from callsite.models.templates.renderings import Rendering
from callsite.resolve import calls, evaluation, members, writes
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    MISSING,
    UNKNOWNS,
    Class,
    Instance,
    Module,
    Outside,
    Ref,
    Value,
    Values,
    is_vague,
    merge,
)

_PROVIDED = frozenset(["request", "user", "perms", "messages", "site", "config", "session", "g", "current_user"])
"""The variables that the frameworks' own context processors may give."""
_KEEPING_FILTERS = frozenset(["list", "reject", "rejectattr", "reverse", "select", "selectattr", "sort", "unique"])
_KEEPING_IN_DJANGO = frozenset(["dictsort", "dictsortreversed", "slice"])
_PICKING_FILTERS = frozenset(["first", "last", "max", "min", "random"])
_DEFAULT_FILTERS = frozenset(["d", "default", "default_if_none"])


# Who renders a template


def renderings_of(w: World, template: Unit) -> tuple[Rendering, ...]:
    return w.memo.get((template, "rendered by"), _renderings_of, w, template)


def _renderings_of(w: World, template: Unit) -> tuple[Rendering, ...]:
    named = loader.published(w, parts.RENDERINGS, files.file_name(template.path))
    found = [each for recorded in named for each in renderings.of(w, recorded)]
    found += w.memo.get("computed renderings", _computed, w)
    return tuple(dict.fromkeys(each for each in found if template.path in loader.find(w, each.name)))


def _computed(w: World) -> tuple[Rendering, ...]:
    recorded = loader.published(w, parts.RENDERINGS, parts.COMPUTED)
    return tuple(each for one in recorded for each in renderings.of(w, one))


def _unnamed(w: World) -> tuple[Rendering, ...]:
    """Returns the renderings whose names are computed, or fit too many templates to be tied to any."""
    recorded = loader.published(w, parts.RENDERINGS, parts.UNNAMED)
    too_wide = (each for each in w.memo.get("computed renderings", _computed, w) if loader.fits_too_many(w, each.name))
    return (*(each for one in recorded for each in renderings.unnamed(w, one)), *too_wide)


def _inclusions(w: World, template: Unit) -> tuple[Symbol, ...]:
    keys = files.file_name(template.path), parts.COMPUTED
    found = (each for key in keys for each in loader.published(w, parts.INCLUSIONS, key))
    return tuple(
        each for each in found if template.path in loader.find(w, parts.spelled(each.definition.target or x.ANYTHING))
    )


def inclusions_of(w: World, template: Unit) -> tuple[Symbol, ...]:
    return w.memo.get((template, "included by"), _inclusions, w, template)


def views_of(w: World, template: Unit) -> tuple[Symbol, ...]:
    """Returns the class-based views and the inclusion tags whose contexts reach a template."""
    return w.memo.get((template, "views"), _views_of, w, template)


def _views_of(w: World, template: Unit) -> tuple[Symbol, ...]:
    inherited = (view for each in inclusions_of(w, template) for view in views_of(w, each.unit))
    return tuple(dict.fromkeys([*(each.view for each in renderings_of(w, template) if each.view), *inherited]))


def dialects_of(w: World, template: Unit) -> tuple[str, ...]:
    return w.memo.get((template, "dialects"), _dialects_of, w, template)


def _dialects_of(w: World, template: Unit) -> tuple[str, ...]:
    found = loader.texts_of(w, template, parts.DIALECT)
    found = found or [each.dialect for each in renderings_of(w, template) if each.dialect]
    found = found or [one for each in inclusions_of(w, template) for one in dialects_of(w, each.unit)]
    return tuple(dict.fromkeys(found))


def calls_by_itself(w: World, template: Unit) -> bool:
    """Whether naming a method calls it. Jinja's templates soon show what they are, by a call's parentheses."""
    dialects = dialects_of(w, template)
    return DJANGO in dialects or JINJA not in dialects


def _ancestors(w: World, template: Unit) -> tuple[Unit, ...]:
    found = [template]
    for each in found:
        for name in loader.texts_of(w, each, parts.PARENTS):
            found += [unit for path in loader.find(w, name) if (unit := w.unit(path)) and unit not in found]
    return tuple(found[1:])


# Variables


def _variable(w: World, template: Unit, name: x.Name) -> Values:
    if name.scope and (own := _top_level(w, template, name.name)):  # a macro sees what is defined after it
        return own
    around = [
        _in_context(w, ancestor, block.definition.value or x.NOTHING, name.name)
        for ancestor in w.memo.get((template, "ancestors"), _ancestors, w, template)
        for block in w.own_members(ancestor.symbol(0), parts.BLOCKS)
    ]
    # What a parent defines around a block hides the context, as far as macros go. Any other name may be either.
    if (outer := merge(around)) and all(_is_of_templates(each) for each in outer):
        return outer
    return merge([outer, _given(w, template, name.name)]) or UNKNOWNS


def _is_of_templates(value: Value) -> bool:
    return type(value) is Module or (type(value) is Ref and value.symbol.kind == Kind.MACRO)


def _top_level(w: World, template: Unit, name: str) -> Values:
    found = w.own_members(template.symbol(0), parts.top_level(name))
    return merge([evaluate(w, template, each.definition.value or x.ANYTHING) for each in found])


def _given(w: World, template: Unit, name: str) -> Values:
    return w.memo.get((template, "given", name), _find_given, w, template, name)


def _find_given(w: World, template: Unit, name: str) -> Values:
    groups = [
        contexts.lookup(w, each.context, name) if each.view is None else contexts.of_view(w, each.view, name)
        for each in renderings_of(w, template)
    ]
    groups += [
        _in_context(w, each.unit, each.definition.value or x.NOTHING, name) for each in inclusions_of(w, template)
    ]
    shared = registry.shared_variable(w, name) or _provided(w, template, name)
    if not groups:  # a library renders it, or code that computes its name
        groups.append(UNKNOWNS)
    found = merge([_with_shared(each, shared) for each in groups])
    if all(map(is_vague, found)):
        return found
    computed = w.memo.get(("given under a computed name", name), _given_unnamed, w, name)
    fitting = [values for pattern, values in computed if loader.may_find(w, pattern, template.path)]
    # A template that chooses another by a computed name is taken not to choose itself.
    fitting += [
        _in_context(w, each.unit, each.definition.value or x.NOTHING, name)
        for each in loader.published(w, parts.INCLUSIONS, parts.UNNAMED)
        if each.unit is not template
    ]
    return merge([found, *(_with_shared(each, shared) for each in fitting if each)])


def _given_unnamed(w: World, name: str) -> tuple[tuple[str, Values], ...]:
    """Returns what the `_unnamed` renderings give to a variable, each with what is known of its template's name."""
    found = []
    for each in w.memo.get("unnamed renderings", _unnamed, w):
        if each.view is None:
            values = contexts.lookup(w, each.context, name)
        else:
            values = contexts.added_by_view(w, each.view, name)
        if values and not (each.is_forwarded and values == UNKNOWNS and not contexts.has_key(each.context, name)):
            found.append((each.name, values))
    return tuple(dict.fromkeys(found))


def _with_shared(given: Values, shared: Values) -> Values:
    """A context that is not known is not taken to hide a function that the project gives to every template."""
    if not given or (given == UNKNOWNS and shared and all(type(each) is Ref for each in shared)):
        return shared
    return merge([given, shared]) if given == UNKNOWNS else given


def _passed(w: World, macro: Symbol, position: int) -> Values:
    """Returns what the calls of a macro give to one of its parameters."""
    parameter, groups = macro.definition.parameters[position], list[Values]()
    for recorded in loader.published(w, parts.MACRO_CALLS, macro.name):
        if type(call := recorded.definition.value) is not x.Call:
            continue
        called = held(w, recorded.unit, call.callee)
        if macro.ref not in called and not any(map(is_vague, called)):
            continue
        first = len(call.arguments) - len(call.keywords)
        named = dict(zip(call.keywords, call.arguments[first:], strict=True))
        given = call.arguments[position] if position < first else named.get(parameter.name, x.NOTHING)
        is_known = macro.ref in called and x.Spread not in map(type, call.arguments)
        groups.append(evaluate(w, recorded.unit, given) if is_known else UNKNOWNS)
    return merge([*groups, evaluate(w, macro.unit, parameter.default or x.NOTHING)]) if groups else UNKNOWNS


def _provided(w: World, template: Unit, name: str) -> Values:
    """Returns what the frameworks' own context processors give. Their models know the members of these."""
    python = loader.python_unit(w)
    if name in ("request", "user") and DJANGO in dialects_of(w, template):
        request = Outside("django.http.HttpRequest", is_instance=True, is_declared=True)
        return (request,) if name == "request" else evaluation.member_values(w, python, (request,), name)
    if name == "g" and JINJA in dialects_of(w, template):
        return (Outside("flask.g", 1),)
    return UNKNOWNS if name in _PROVIDED else ()


def _in_context(w: World, template: Unit, context: Expr, name: str) -> Values:
    if context == parts.INHERITED:
        return _given(w, template, name)
    if type(context) is not x.Written or type(form := context.form) is not x.New:
        return ()
    if name in form.keywords:
        return evaluate(w, template, form.arguments[form.keywords.index(name)])
    return _in_context(w, template, form.callee, name)


# Expressions


def evaluate(w: World, template: Unit, expr: Expr) -> Values:
    if type(expr) is x.Local:
        return w.memo.get((template, "template slot", expr.slot), evaluate, w, template, template.slots[expr.slot])
    python = loader.python_unit(w)
    match expr:
        case x.Name() | x.Member():
            return _settled(w, template, held(w, template, expr))
        case x.Union():
            return merge([evaluate(w, template, each) for each in expr.options])
        case x.Call():
            return _result(w, template, expr)
        case x.Element():
            return evaluation.elements(w, python, evaluate(w, template, expr.owner))
        case x.Item():
            return merge([_item(w, each, expr.position) for each in evaluate(w, template, expr.owner)])
        case x.Index():
            owners = evaluate(w, template, expr.owner)
            if isinstance(expr.key, int):
                return merge([_item(w, each, expr.key) for each in owners])
            return evaluation.invoke(w, python, owners, python.rules.indexing, UNKNOWNS)
        case x.Tuple():
            items = tuple(evaluate(w, template, each) for each in expr.items)
            made = evaluation.evaluate(w, python, x.standard("tuple"))
            return tuple(
                Instance(each.cls, (merge(list(items)),), items=items) for each in made if type(each) is Instance
            )
        case x.Module():
            return tuple(Module(InFile(path), template) for path in loader.find(w, expr.specifier)) or UNKNOWNS
        case x.ParameterValue():
            macro = template.symbol(expr.function)
            return w.memo.get((macro, "macro argument", expr.position), _passed, w, macro, expr.position)
        case x.Defined():
            return (template.symbol(expr.definition).ref,)
        case x.Literal():
            return evaluation.evaluate(w, python, expr)
    return UNKNOWNS


def held(w: World, template: Unit, expr: Expr) -> Values:
    """Returns the values of a variable or a member, before the engine calls them."""
    if type(expr) is x.Name:
        return w.memo.get((template, "variable", expr), _variable, w, template, expr)
    if type(expr) is x.Member:
        values = evaluation.values_of(w, named(w, template, expr))
        if Outside in map(type, values):
            return merge([values, writes.on_outside(w, loader.python_unit(w), expr.name, values)])
        return values
    return evaluate(w, template, expr)


def named(w: World, template: Unit, member: x.Member) -> Values:
    """Returns the definitions that a member, a filter or a tag binds to."""
    if type(member.owner) is x.Namespace:
        return registry.entries(w, template, member.owner.name, member.name)
    found = merge([_member(w, each, member.name) for each in evaluate(w, template, member.owner)])
    return tuple(each for each in found if each is not MISSING) or UNKNOWNS


def _member(w: World, owner: Value, name: str) -> Values:
    if type(owner) is Module and type(owner.location) is InFile and (unit := w.unit(owner.location.path)):
        if found := _top_level(w, unit, name):
            return found
        if unit.language.family != files.LANGUAGE:
            return UNKNOWNS
    python = loader.python_unit(w)
    found = members.of_values(w, python, (owner,), name, Want.VALUE)
    if type(owner) is Instance and MISSING in found:
        # Both engines also try the name as a key.
        if members.declared(w, owner.cls, python.rules.indexing, Want.CALLEE, False):
            return UNKNOWNS
    return found


def _settled(w: World, template: Unit, values: Values) -> Values:
    if not any(map(is_callable, values)) or not calls_by_itself(w, template):
        return values
    nothing = calls.Arguments.of(w, loader.python_unit(w))
    return merge([calls.result(w, (each,), nothing) if _is_called(each) else (each,) for each in values]) or UNKNOWNS


def is_callable(value: Value) -> bool:
    return type(value) is Class or (type(value) is Ref and value.symbol.is_function) or _is_library_method(value)


def _is_library_method(value: Value) -> bool:
    return type(value) is Outside and not value.is_instance


def _is_called(value: Value) -> bool:
    return is_callable(value) and not _is_of_templates(value)


def _item(w: World, owner: Value, position: int) -> Values:
    if type(owner) is Instance and owner.items is not None and position < len(owner.items):
        return owner.items[position]
    return evaluation.elements(w, loader.python_unit(w), (owner,))


def _result(w: World, template: Unit, call: x.Call) -> Values:
    python, callee = loader.python_unit(w), call.callee
    called = held(w, template, callee)
    positional = call.arguments[: len(call.arguments) - len(call.keywords)]
    given = [evaluate(w, template, each) for each in positional]
    if type(callee) is x.Member and type(callee.owner) is x.Namespace:
        if callee.owner.name != parts.FILTERS:
            given = [UNKNOWNS] * len(given)  # a tag may be given the context before them
        elif not called:
            return _built_in_filter(w, template, callee.name, given)
    if any(map(_is_of_templates, called)):
        return UNKNOWNS
    return calls.result(w, called, calls.Arguments.of(w, python, *given)) or UNKNOWNS


def _built_in_filter(w: World, template: Unit, name: str, given: list[Values]) -> Values:
    if name in _PICKING_FILTERS:
        return evaluation.elements(w, loader.python_unit(w), given[0])
    if name in _DEFAULT_FILTERS:
        return merge(given[:2])
    if name in _KEEPING_IN_DJANGO and DJANGO in dialects_of(w, template):
        return given[0]
    return given[0] if name in _KEEPING_FILTERS else UNKNOWNS
