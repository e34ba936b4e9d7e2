"""What a context that Python code builds holds under a key. Nothing at all means that it surely lacks the key."""

from __future__ import annotations

from collections.abc import Callable

from callsite.facts import expressions as x
from callsite.facts.expressions import Want
from callsite.models.templates import parts
from callsite.models.templates.renderings import Given, frame_of
from callsite.resolve import calls, evaluation, generics, hierarchy, members, modelled
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNKNOWN, UNKNOWNS, Class, Instance, Ref, Values, merge

MAX_DEPTH = 10
MAX_SUBCLASSES = 16


def in_form(form: x.New, key: str, value_of: Callable[[x.Expr], Values], look_in: Callable[[x.Expr], Values]) -> Values:
    """Looks into what `parts.context` made."""
    first = len(form.arguments) - len(form.keywords)
    own = value_of(form.arguments[first + form.keywords.index(key)]) if key in form.keywords else ()
    found = merge([own, *map(look_in, form.arguments[:first])])
    inherited = look_in(form.callee)
    # The key is set over a base, but perhaps only on one branch. So what a base is known to hold stays possible.
    return merge([found, tuple(each for each in inherited if each is not UNKNOWN)]) if found else inherited


def lookup(w: World, context: Given, key: str, depth: int = 0) -> Values:
    if depth > MAX_DEPTH:
        return UNKNOWNS
    return merge([_in_option(w, each, key, depth + 1) for each in context.alternatives()])


def _in_option(w: World, context: Given, key: str, depth: int) -> Values:
    expr = context.expr
    if type(expr) is x.Written and type(expr.form) is x.New:
        return in_form(
            expr.form,
            key,
            lambda value: _values(w, context.at(value)),
            lambda other: lookup(w, context.at(other), key, depth),
        )
    if type(expr) is x.Await:
        return lookup(w, context.at(expr.operand), key, depth)
    if type(expr) is not x.Call:
        return UNKNOWNS
    groups = []
    for callee in calls.callees(w, context.unit, expr.callee):
        results = w.own_members(callee.symbol, parts.RETURNED) if type(callee) is Ref else []
        if type(callee) is not Ref or not results:
            groups.append(UNKNOWNS)
            continue
        frame = frame_of(w, context, callee)
        groups += [lookup(w, Given(r.unit, r.definition.value or x.ANYTHING, frame), key, depth) for r in results]
    return merge(groups)


def _values(w: World, given: Given) -> Values:
    options = list(given.alternatives()) if given.frame else [given]
    if options and all(each.frame is given.frame for each in options):
        options = [given]  # this keeps what tests have narrowed it to
    return generics.detached(merge([evaluation.evaluate(w, each.unit, each.expr) for each in options]))


def returned_by(w: World, owner: Symbol, key: str) -> Values:
    """Looks into the contexts that a function returns."""
    results = w.own_members(owner, parts.RETURNED)
    return merge([lookup(w, Given(each.unit, each.definition.value or x.ANYTHING), key) for each in results])


def of_view(w: World, view: Symbol, key: str) -> Values:
    """Looks into the context of an inclusion tag, or of a class-based view and of those that inherit its template."""
    if not view.is_class:
        return returned_by(w, view, key) if w.own_members(view, parts.RETURNED) else UNKNOWNS
    below = [each.cls for each in hierarchy.subclasses(w, view) if type(each) is Instance]
    if len(below) > MAX_SUBCLASSES:
        return UNKNOWNS
    heirs = [cls for cls in below if not w.own_members(cls, "template_name")]
    return merge([_of_class(w, cls, key) or UNKNOWNS for cls in (view, *heirs)])


def added_by_view(w: World, view: Symbol, key: str) -> Values:
    """Returns what a class-based view or any subclass puts under a key, by its own code or by Django's conventions."""
    below = [each.cls for each in hierarchy.subclasses(w, view) if type(each) is Instance]
    return merge([_of_class(w, cls, key) for cls in (view, *below)])


def _of_class(w: World, cls: Symbol, key: str) -> Values:
    groups = []
    for ancestor in hierarchy.ancestors(w, cls):
        if type(ancestor) is Instance and not ancestor.cls.unit.is_stub:
            for maker in (ancestor.cls, *w.own_members(ancestor.cls, "get_context_data")):
                found = returned_by(w, maker, key)
                groups.append(found if found != UNKNOWNS else ())
                if found == UNKNOWNS and spells(w, maker, key):
                    return UNKNOWNS
    return merge(groups) or _by_convention(w, cls, key)


def spells(w: World, maker: Symbol, key: str) -> bool:
    """Whether a context has the key itself, so that an unknown value is not merely that of the framework's base."""
    results = w.own_members(maker, parts.RETURNED)
    return any(has_key(Given(each.unit, each.definition.value or x.NOTHING), key) for each in results)


def has_key(context: Given, key: str) -> bool:
    pending = [context]
    for given in pending:
        for each in given.alternatives():
            if type(each.expr) is x.Written and type(form := each.expr.form) is x.New:
                if key in form.keywords:
                    return True
                inner = map(each.at, (form.callee, *form.arguments[: len(form.arguments) - len(form.keywords)]))
                pending += [one for one in inner if one not in pending]
    return False


def _by_convention(w: World, cls: Symbol, key: str) -> Values:
    """Returns what Django's generic views put in a context."""
    bases = " ".join(each.name for each in modelled.outside_bases(w, cls) if each.name.startswith("django."))
    if not bases:
        return ()
    if key == "view":
        return (Instance(cls),)
    if key == "form":
        return () if _field(w, cls, "get_form_class") else _instances(_field(w, cls, "form_class"))
    is_list = any(word in bases for word in ("ListView", "MultipleObject", "ArchiveView"))
    is_detail = any(word in bases for word in ("DetailView", "SingleObject", "UpdateView", "DeleteView"))
    rows = _rows(w, cls)
    declared = members.declared(w, cls, "context_object_name", Want.VALUE, False)
    own = [parts.spelled(each.symbol.definition.value or x.ANYTHING) for each in declared if type(each) is Ref]
    usual = [each.cls.name.lower() + "_list" * is_list for each in rows if type(each) is Instance]
    if is_list and key in ("object_list", *(own or usual)):
        if overridden := _field(w, cls, "get_queryset"):
            given = calls.result(w, overridden, calls.Arguments.of(w, cls.unit))
            rows = merge([rows, evaluation.elements(w, cls.unit, given)])
        listed = evaluation.evaluate(w, cls.unit, x.standard("list"))
        return tuple(Instance(each.cls, (rows or UNKNOWNS,)) for each in listed if type(each) is Instance)
    if is_detail and key in ("object", *(own or usual)):
        overridden = _field(w, cls, "get_object")
        return merge([rows, calls.result(w, overridden, calls.Arguments.of(w, cls.unit))]) if overridden else rows
    return ()


def _rows(w: World, view: Symbol) -> Values:
    queries = _field(w, view, "queryset")
    return _instances(_field(w, view, "model")) or (evaluation.elements(w, view.unit, queries) if queries else ())


def models_of(w: World, view: Symbol) -> list[Symbol]:
    """Returns the classes whose rows a generic view shows."""
    return [each.cls for each in _rows(w, view) if type(each) is Instance] if view.is_class else []


def named_after(w: World, view: Symbol, key: str) -> list[Symbol]:
    """Returns the models from whose names a generic view makes this key."""
    models = [each for each in models_of(w, view) if each.name.lower() == key.removesuffix("_list")]
    return [] if models and members.declared(w, view, "context_object_name", Want.VALUE, False) else models


def _field(w: World, cls: Symbol, name: str) -> Values:
    if not members.declared(w, cls, name, Want.VALUE, False):
        return ()
    return evaluation.member_values(w, cls.unit, (Instance(cls),), name)


def _instances(classes: Values) -> Values:
    return tuple(each.instance if type(each) is Class else UNKNOWN for each in classes)
