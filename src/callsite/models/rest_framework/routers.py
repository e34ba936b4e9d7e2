"""The routes that a router makes of a view set: two for its standard actions, and one for each `@action`."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.models import python_names as names
from callsite.models.django.views import VERBS, allowed_of
from callsite.models.patterns import Arg, Attribute, Framework, Handling, Part, Pattern
from callsite.models.rest_framework import views
from callsite.models.written import argument
from callsite.resolve import evaluation
from callsite.resolve.units import Symbol, World
from callsite.schema.vocabulary import ObjectKind

_ON_THE_LIST = ("list", "create")


def _text(w: World, view: Symbol, name: str) -> str:
    fields = names.attribute(w, view, name)
    return next((text for field in fields for text in names.texts(w, field.unit, field.definition.value)), "")


def _basename(handling: Handling) -> str:
    """It is given, or else it is the name of the model of the view's queryset."""
    w = handling.w
    for given in names.texts(w, handling.unit, argument(handling.call, 2, "basename")):
        return given
    for field in names.attribute(w, handling.handler, "queryset"):
        for model in names.classes(evaluation.elements(w, field.unit, evaluation.held_by(w, field))):
            return model.name.lower()
    return ""


def _parts(handling: Handling) -> list[Part]:
    w, view = handling.w, handling.handler
    if not view.is_class:
        return []
    lookup = _text(w, view, "lookup_url_kwarg") or _text(w, view, "lookup_field") or "pk"
    # The slash is the default, so a router that mentions it is taken to turn it off.
    slash = "" if any("trailing_slash" in call.keywords for _, call in handling.receiver_makers) else "/"
    basename, found = _basename(handling), []
    for is_detail, path, name, verb, action in (*_standard_actions(w, view), *_extra_actions(handling)):
        if allowed_of(w, view, [verb]):
            whole = "".join(f"/{each}" for each in (f"<{lookup}>" if is_detail else "", path) if each) + slash
            label = f"{basename}-{name}" if basename else ""
            found.append(Part(whole, (verb.upper(),), views.handlers(w, view, action), label))
    return found


_Action = tuple[bool, str, str, str, str]
"""Whether it is on one object, its own path, the end of its route's name, its HTTP method, and its method's name."""


def _standard_actions(w: World, view: Symbol) -> Iterator[_Action]:
    for action, (verb, _, _) in views.ACTIONS.items():
        if views.has_action(w, view, action):
            is_detail = action not in _ON_THE_LIST
            yield is_detail, "", "detail" if is_detail else "list", verb, action


def _extra_actions(handling: Handling) -> Iterator[_Action]:
    w = handling.w
    methods = [each for each in names.methods(w, handling.handler, r"\w+") if each.definition.decorators]
    for method in methods:
        for decorator, call in names.decorator_calls(w, method):
            if call is None or decorator != "rest_framework.decorators.action":
                continue
            verbs, paths, labels = (
                list(names.texts(w, method.unit, argument(call, position, keyword)))
                for position, keyword in ((0, "methods"), (2, "url_path"), (3, "url_name"))
            )
            is_detail = "detail" in handling.true_keywords(method)
            route = is_detail, next(iter(paths), method.name), next(iter(labels), method.name.replace("_", "-"))
            yield from ((*route, verb.lower(), method.name) for verb in verbs or ["get"])
            yield from ((*route, verb, other.name) for other in methods for verb in _mapped_to(other, method))


def _mapped_to(method: Symbol, action: Symbol) -> Iterator[str]:
    """Finds the `delete` of `@password.mapping.delete`, which gives an action's route another handler."""
    for decorator in method.definition.decorators:
        match decorator:
            case x.Member(owner=x.Member(owner=owner, name="mapping"), name=verb) if verb in VERBS:
                for named in names.items(method.unit, owner):
                    if named == x.Defined(action.definition.index) or getattr(named, "name", "") == action.name:
                        yield verb


REST_FRAMEWORK = Framework(
    "rest_framework",
    ObjectKind.ROUTE,
    ("rest_framework.routers", "rest_framework_extensions.routers"),
    (
        Pattern("DefaultRouter SimpleRouter ExtendedDefaultRouter ExtendedSimpleRouter", makes="rest-router"),
        Pattern(
            "register",
            on="rest-router",
            declares=True,
            name=Arg(0, "prefix"),
            handler=Arg(1, "viewset"),
            divide=_parts,
        ),
    ),
    (Attribute("urls", "rest-router", on="rest-router", is_owner=True),),
)
