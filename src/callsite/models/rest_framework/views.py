"""Which HTTP methods REST framework's views answer, and which of their own methods then run."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.models import python_names as names
from callsite.models.django import views
from callsite.models.django.classes import VIEWS as DJANGO_VIEWS
from callsite.models.patterns import Handling, Part
from callsite.models.rest_framework import members, serializers
from callsite.models.rest_framework.classes import VIEWS
from callsite.models.written import argument, items_in
from callsite.resolve import evaluation, modelled
from callsite.resolve.units import Symbol, Unit, World

ACTIONS = {
    "list": ("get", "List|ModelViewSet", ()),
    "create": ("post", "Create|^ModelViewSet", ("perform_create", "get_success_headers")),
    "retrieve": ("get", "Retrieve|ModelViewSet", ()),
    "update": ("put", "Update|^ModelViewSet", ("perform_update",)),
    "partial_update": ("patch", "Update|^ModelViewSet", ("update", "perform_update")),
    "destroy": ("delete", "Destroy|^ModelViewSet", ("perform_destroy",)),
}
"""For each action: its method, a pattern for the names of the bases that have it, and what else it runs."""
_POLICIES = {
    "authentication_classes": "authenticate|authenticate_credentials",
    "permission_classes": "has_permission|has_object_permission",
    "throttle_classes": "allow_request",
}
_OF_ONE_ACTION = (*views.VERBS, *ACTIONS, *(name for _, _, runs in ACTIONS.values() for name in runs))


def _bases(w: World, view: Symbol) -> list[str]:
    return [each.name.rpartition(".")[2] for each in modelled.outside_bases(w, view) if re.fullmatch(VIEWS, each.name)]


def has_action(w: World, view: Symbol, action: str) -> bool:
    return any(re.search(ACTIONS[action][1], base) for base in _bases(w, view)) or bool(
        names.attribute(w, view, action)
    )


def handlers(w: World, view: Symbol, *actions: str) -> list[Symbol]:
    further = [name for action in actions if action in ACTIONS for name in ACTIONS[action][2]]
    found = views.handlers(w, view, members.VIEW, [*actions, *further], _OF_ONE_ACTION)
    for serializer in names.classes(names.instances_in(w, view, "serializer_class")):
        found += [
            each for action in actions if action in ACTIONS for each in serializers.run_for(w, serializer, action)
        ]
    return found + list(_policies(w, view))


def _policies(w: World, view: Symbol) -> Iterator[Symbol]:
    """Yields the methods that decide whether a view is run at all."""
    for option, called in _POLICIES.items():
        for unit, listed in _given_as(w, view, option):
            for item_unit, item in items_in(w, unit, listed):
                for policy in names.classes(evaluation.evaluate(w, item_unit, item)):
                    yield from names.methods(w, policy, called)


def _given_as(w: World, view: Symbol, option: str) -> list[tuple[Unit, x.Expr | None]]:
    """A class has an option as an attribute, and a function has it from the decorator of that name."""
    if view.is_class:
        return [(field.unit, field.definition.value) for field in names.attribute(w, view, option)]
    calls = [call for name, call in names.decorator_calls(w, view) if name == f"rest_framework.decorators.{option}"]
    return [(view.unit, argument(call, 0, option)) for call in calls if call]


def parts(handling: Handling) -> list[Part]:
    """Divides the route of a view that a URL pattern names."""
    w, view = handling.w, handling.handler
    for name, call in names.decorator_calls(w, view):
        if name == "rest_framework.decorators.api_view" and call is not None:
            listed = names.texts(w, view.unit, argument(call, 0, "http_method_names"))
            return [Part("", tuple(each.upper() for each in listed) or ("GET",), [view, *_policies(w, view)])]
    if not view.is_class or not _bases(w, view):
        return []
    if mapped := list(_mapped_actions(handling)):
        return [Part("", (verb.upper(),), handlers(w, view, action)) for verb, action in mapped]
    bases = views.library_bases(w, view, f"{VIEWS}|{DJANGO_VIEWS}")
    generic = [
        action
        for action, (_, having, _) in ACTIONS.items()
        if any(re.match(f".*({having}).*APIView", each) for each in bases)
    ]
    inherited = [ACTIONS[action][0] for action in generic] + ["post"] * ("ObtainAuthToken" in bases)
    return [
        Part("", (verb.upper(),), handlers(w, view, verb, *(each for each in generic if ACTIONS[each][0] == verb)))
        for verb in (views.allowed_verbs(w, view, inherited) if bases else ())
    ]


def _mapped_actions(handling: Handling) -> Iterator[tuple[str, str]]:
    """Reads `as_view({"get": "list"})`. A dictionary keeps only its distinct keys and values, in their order."""
    for unit, call in handling.makers:
        given = argument(call, 0, "actions") or x.ANYTHING
        if x.is_standard(given, "dict"):
            verbs, actions = (list(names.texts(handling.w, unit, each)) for each in given.arguments)
            is_paired = len(verbs) == len(actions)
            yield from zip(verbs, actions, strict=True) if is_paired else ((v, a) for v in verbs for a in actions)
