"""The calls that declare routes in ASP.NET Core."""

from callsite.models.patterns import VERB, Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_VERBS = ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")
_TEMPLATE, _PATTERN = Arg(0, "template"), Arg(0, "pattern")


def _tokens(controller: str, action: str) -> dict[str, str]:
    return {"[controller]": controller.removesuffix("Controller"), "[action]": action.removesuffix("Async")}


ASP_NET = Framework(
    "aspnet",
    ObjectKind.ROUTE,
    ("Microsoft.AspNetCore",),
    (
        Pattern("Route RouteAttribute", declares=True, name=_TEMPLATE, lends_name=True),
        Pattern(
            " ".join(f"Http{verb} Http{verb}Attribute" for verb in _VERBS), declares=True, name=_TEMPLATE, method=VERB
        ),
        Pattern(
            "WebApplication.CreateBuilder WebApplication.CreateSlimBuilder WebApplication.Create "
            "WebApplication IEndpointRouteBuilder RouteGroupBuilder",
            makes="aspnet",
        ),
        Pattern("MapGroup", on="aspnet", makes="aspnet", name=Arg(0, "prefix")),
        Pattern(
            " ".join(f"Map{verb}" for verb in _VERBS),
            on="aspnet",
            declares=True,
            name=_PATTERN,
            method=VERB,
            handler=Arg(1, "handler"),
        ),
        Pattern("MapMethods", on="aspnet", declares=True, name=_PATTERN, method=Arg(1), handler=Arg(2, "handler")),
    ),
    spell=lambda template: template.removeprefix("~"),
    trailing_slash=False,
    rooted=("/",),
    placeholders=_tokens,
    is_unqualified=True,
)
