"""The calls that declare routes in Django."""

from callsite.models.patterns import Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_VERBS = "get post put patch delete head options trace"
_VIEW = Arg(1, "view")

DJANGO = Framework(
    "django",
    ObjectKind.ROUTE,
    ("django.urls", "django.conf.urls"),
    (
        Pattern("path re_path url", makes="django", declares=True, name=Arg(0, "route"), handler=_VIEW, mounts=_VIEW),
        Pattern("include", makes="django", mounts=Arg(0, "arg"), only_wraps=True),
    ),
    spell=lambda route: route.removeprefix("^").removesuffix("$"),
    view_methods=(*_VERBS.split(), "dispatch"),
)
