"""The filters, tags, tests and variables that the project gives to all its templates."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.expressions import Want
from callsite.facts.files import module_name
from callsite.models.templates import contexts, loader, parts
from callsite.resolve import evaluation, modelled, scopes
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWNS, Instance, Outside, Ref, Values, is_vague, merge

_REGISTRARS = re.compile(r"(django\.template|django_jinja|flask|quart|jinja2|fastapi|starlette)\b.*")


def _registrations(w: World, namespace: str, name: str) -> list[Symbol]:
    """Leaves out those that prove to be made on something else than a framework's object."""
    return [each for each in loader.published(w, namespace, name) if _may_register(w, each)]


def _may_register(w: World, registration: Symbol) -> bool:
    registrars = evaluation.evaluate(w, registration.unit, registration.definition.target or x.ANYTHING)
    for each in registrars:
        libraries = modelled.outside_bases(w, each.cls) if type(each) is Instance else [each]
        if is_vague(each) or any(type(one) is Outside and _REGISTRARS.fullmatch(one.name) for one in libraries):
            return True
    return False


def _registered(w: World, registration: Symbol) -> Values:
    return scopes.named(w, registration.unit, registration.definition.value or x.ANYTHING, Want.VALUE)


def entries(w: World, template: Unit, namespace: str, name: str) -> Values:
    """Returns what a name of a filter, a tag or a test binds to. With nothing, it is the engine's or a library's."""
    return w.memo.get((template, namespace, name), _entries, w, template, namespace, name)


def _entries(w: World, template: Unit, namespace: str, name: str) -> Values:
    found = _registrations(w, namespace, name)
    loadable = [each for each in found if "templatetags/" in each.unit.path]
    libraries = loader.texts_of(w, template, parts.LIBRARIES) if loadable else []
    if loaded := [each for each in loadable if module_name(each.unit.path) in libraries]:
        return merge([_registered(w, each) for each in loaded])
    # A library that is not loaded counts only if the settings make it built in, or give it another name.
    return merge([*(_registered(w, each) for each in found), UNKNOWNS if loadable else ()])


def processors(w: World) -> tuple[Symbol, ...]:
    return w.memo.get(parts.PROCESSORS, _processors, w)


def _processors(w: World) -> tuple[Symbol, ...]:
    found = (value for each in _registrations(w, parts.PROCESSORS, parts.COMPUTED) for value in _registered(w, each))
    return tuple(dict.fromkeys(each.symbol for each in found if type(each) is Ref and each.symbol.is_function))


def providers_of(w: World, name: str) -> tuple[Symbol, ...]:
    """Returns the context processors that spell a variable's name."""
    return w.memo.get(
        (parts.PROCESSORS, name), lambda: tuple(each for each in processors(w) if contexts.spells(w, each, name))
    )


def shared_variable(w: World, name: str) -> Values:
    """Returns what Jinja's globals and the context processors hold under a name."""
    return w.memo.get((parts.GLOBALS, name), _shared_variable, w, name)


def _shared_variable(w: World, name: str) -> Values:
    groups = [evaluation.values_of(w, _registered(w, each)) for each in _registrations(w, parts.GLOBALS, name)]
    return merge([*groups, *(contexts.returned_by(w, each, name) for each in providers_of(w, name))])
