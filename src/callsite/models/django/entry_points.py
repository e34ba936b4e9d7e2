"""The calls that declare routes in Django."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.models import python_names as names
from callsite.models.django import views
from callsite.models.patterns import Arg, Framework, Handling, Part, Pattern
from callsite.models.rest_framework import views as rest_views
from callsite.models.written import argument
from callsite.resolve import evaluation
from callsite.resolve.units import Unit, World
from callsite.schema.vocabulary import ObjectKind

_VIEW = Arg(1, "view")


def _parts(handling: Handling) -> list[Part]:
    return rest_views.parts(handling) or views.parts(handling)


def _namespace(w: World, unit: Unit, call: x.Invocation) -> str:
    """It is given, or else it is the app's name: the second of a pair, or the included module's `app_name`."""
    included = argument(call, 0, "arg") or x.ANYTHING
    found = list(names.texts(w, unit, argument(call, 1, "namespace")))
    if type(included) is x.Tuple:
        found += names.texts(w, unit, included.items[-1])
    elif type(included) is not x.Typed:
        modules = [each for dotted in names.texts(w, unit, included) for each in names.imported(w, unit, dotted)]
        for module in names.units_of(w, tuple(modules) or evaluation.evaluate(w, unit, included)):
            found += names.texts(w, module, x.Name("app_name", 0))
    return next(iter(found), "")


DJANGO = Framework(
    "django",
    ObjectKind.ROUTE,
    ("django.urls", "django.conf.urls"),
    (
        Pattern(
            "path re_path url",
            makes="django",
            declares=True,
            name=Arg(0, "route"),
            handler=_VIEW,
            mounts=_VIEW,
            divide=_parts,
            label=Arg(3, "name"),
        ),
        Pattern("include", makes="django", mounts=Arg(0, "arg"), only_wraps=True, label=_namespace),
        Pattern("i18n_patterns", makes="django", mounts=Arg(0, rest=True), only_wraps=True),
    ),
    spell=lambda route: route.removeprefix("^").removesuffix("$").removesuffix("\\Z"),
    view_methods=(*views.VERBS, "dispatch"),
    module_variable="urlpatterns",
)
