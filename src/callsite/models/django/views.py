"""Which HTTP methods a view answers, and which of its own methods then run."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from callsite.models import python_names as names
from callsite.models.django import members
from callsite.models.django.classes import VIEWS
from callsite.models.patterns import Handling, Part
from callsite.models.written import argument
from callsite.resolve import hierarchy
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Outside

VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
_INHERITED = {
    r"(Base)?(Form|Create|Update|Delete|ProcessForm|Login|Password(Change|Reset|ResetConfirm))View": ("get", "post"),
    r"LogoutView|DeletionMixin": ("post",),
    r"\w+View": ("get",),
    r"View|\w+Mixin": (),
}
"""The methods that a subclass has from one of Django's classes. The first pattern that fits counts."""
_ON_SUBMISSION = ("form_valid", "form_invalid", "get_success_url", "get_success_message")
_REQUIRED = {"require_GET": ("GET",), "require_POST": ("POST",), "require_safe": ("GET", "HEAD")}


def parts(handling: Handling) -> list[Part]:
    w, view = handling.w, handling.handler
    if not view.is_class:
        methods = tuple(_required_methods(handling))
        return [Part("", methods, [view])] if methods else []
    bases = library_bases(w, view, VIEWS)
    if not bases:
        return []
    verbs = [verb for base in bases for verb in next((v for p, v in _INHERITED.items() if re.fullmatch(p, base)), ())]
    return [Part("", (verb.upper(),), _run_for(w, view, verb)) for verb in allowed_verbs(w, view, verbs)]


def _run_for(w: World, view: Symbol, verb: str) -> list[Symbol]:
    if verb == "get":
        return handlers(w, view, members.VIEW, [verb], (*VERBS, *_ON_SUBMISSION))
    forms = names.classes(names.instances_in(w, view, "form_class"))
    cleaners = [each for form in forms for each in names.methods(w, form, members.CLEANING)]
    return handlers(w, view, members.VIEW, [verb], VERBS) + cleaners


def library_bases(w: World, view: Symbol, pattern: str) -> list[str]:
    """Returns the last names of a class's bases in libraries, or none if any is not known to fit a pattern."""
    others = [each for each in hierarchy.ancestors(w, view) if type(each) is not Instance]
    fitting = [each.name for each in others if type(each) is Outside and re.fullmatch(pattern, each.name)]
    return [name.rpartition(".")[2] for name in fitting] if len(fitting) == len(others) else []


def allowed_verbs(w: World, view: Symbol, inherited: Collection[str]) -> list[str]:
    return [verb for verb in allowed_of(w, view, VERBS) if verb in inherited or names.attribute(w, view, verb)]


def allowed_of(w: World, view: Symbol, verbs: Iterable[str]) -> list[str]:
    """Returns those of the methods that a view's `http_method_names` lets through."""
    fields = names.attribute(w, view, "http_method_names")
    listed = [text for field in fields for text in names.texts(w, field.unit, field.definition.value)]
    return [verb for verb in verbs if verb in listed or not listed]


def handlers(w: World, view: Symbol, called: str, own: Collection[str], others: Collection[str]) -> list[Symbol]:
    """Returns a view, its `own` methods for one kind of request, and those that the framework calls for any."""
    first = [method for name in own for method in names.attribute(w, view, name)]
    shared = [each for each in names.methods(w, view, called) if each.name not in (*others, "as_view")]
    return [*first, view, *shared]


def _required_methods(handling: Handling) -> Iterable[str]:
    """A decorator that limits the methods is written on the function, or around it in the URL configuration."""
    w, view = handling.w, handling.handler
    found = [(view.unit, name, call) for name, call in names.decorator_calls(w, view)]
    found += [(unit, *each) for unit, made in handling.makers for each in names.applied(w, unit, made.callee)]
    for unit, name, call in found:
        module, _, last = name.rpartition(".")
        if module == "django.views.decorators.http" and last in _REQUIRED:
            return _REQUIRED[last]
        if module == "django.views.decorators.http" and last == "require_http_methods" and call:
            return [each.upper() for each in names.texts(w, unit, argument(call, 0, "request_method_list"))]
    return ()
