"""The calls that declare commands and routes in Flask, and the resources of Flask-RESTful and Flask-RESTX."""

from callsite.facts import expressions as x
from callsite.facts.files import HOLE
from callsite.models.click.entry_points import CLICK
from callsite.models.patterns import VERB, Arg, Attribute, Framework, Pattern
from callsite.models.python_names import classes
from callsite.models.written import argument, items_in, strings_in
from callsite.resolve import evaluation
from callsite.resolve.units import Unit, World
from callsite.schema.vocabulary import ObjectKind

_VERBS = "get post put patch delete head options trace"
_NAME = Arg(0, "name")
_METHODS = Arg("methods")
_RULE = Arg(0, "rule")
_NAMESPACE = Arg(0, "path", "name")
_VIEW_METHODS = (*_VERBS.split(), "dispatch_request")
_ENDPOINT = Arg("endpoint")


def _endpoint_of_rule(w: World, unit: Unit, call: x.Invocation) -> str:
    """It is given to `add_url_rule`, or else to the `as_view` that makes the view."""
    given = argument(call, 1, "endpoint")
    if given in (None, x.NOTHING):
        for owner, view in items_in(w, unit, argument(call, 2, "view_func")):
            if type(view) is x.Call and type(view.callee) is x.Member and view.callee.name == "as_view":
                return next(iter(strings_in(w, owner, argument(view, 0, "name"))), HOLE)
        return ""
    return next(iter(strings_in(w, unit, given)), HOLE)


def _endpoint_of_resource(w: World, unit: Unit, call: x.Invocation) -> str:
    """It is given to `add_resource`, or else it is the class's name in lower case."""
    if given := argument(call, None, "endpoint"):
        return next(iter(strings_in(w, unit, given)), HOLE)
    resource = evaluation.evaluate(w, unit, argument(call, 0, "resource") or x.ANYTHING)
    return next((each.name.lower() for each in classes(resource)), HOLE)


FLASK_CLI = Framework(
    "flask-cli",
    ObjectKind.COMMAND,
    ("flask",),
    (
        Pattern("AppGroup FlaskGroup", makes="flask-cli", name=_NAME),
        Pattern("command group", on="flask-cli", makes="flask-cli", declares=True, name=_NAME),
        Pattern("add_command", on="flask-cli", mounts=Arg(0, "cmd"), at=Arg(1, "name"), renames=True),
    ),
    (Attribute("cli", "flask-cli", on="flask"),),
    name_from_handler=CLICK.name_from_handler,
)

FLASK = Framework(
    "flask",
    ObjectKind.ROUTE,
    ("flask", "quart"),
    (
        Pattern("Flask Quart", makes="flask"),
        Pattern("Blueprint", makes="flask", name=Arg(5, "url_prefix"), label=_NAME),
        Pattern("route", on="flask", declares=True, name=_RULE, method=_METHODS, default_method="GET", label=_ENDPOINT),
        Pattern(_VERBS, on="flask", declares=True, name=_RULE, method=VERB, needs_handler=True, label=_ENDPOINT),
        Pattern(
            "add_url_rule",
            on="flask",
            declares=True,
            name=_RULE,
            method=_METHODS,
            default_method="GET",
            handler=Arg(2, "view_func"),
            needs_handler=True,
            label=_endpoint_of_rule,
        ),
        Pattern("register_blueprint", on="flask", mounts=Arg(0, "blueprint"), at=Arg("url_prefix"), renames=True),
    ),
    label_from_handler=True,
    label_separator=".",
    view_methods=_VIEW_METHODS,
    views_choose_methods=True,
)

RESOURCES = Framework(
    "flask-restful",
    ObjectKind.ROUTE,
    ("flask_restful", "flask_restx", "flask_restplus"),
    (
        Pattern("Api", makes="flask-restful", name=Arg("prefix"), within=Arg(0, "app")),
        Pattern("Namespace", makes="flask-restful", name=_NAMESPACE),
        Pattern("namespace", on="flask-restful", makes="flask-restful", name=_NAMESPACE),
        Pattern("init_app", on="flask-restful", within=Arg(0, "app")),
        Pattern("add_namespace", on="flask-restful", mounts=Arg(0, "ns"), at=Arg(1, "path"), renames=True),
        Pattern(
            "add_resource",
            on="flask-restful",
            declares=True,
            name=Arg(1, rest=True),
            method=_METHODS,
            handler=Arg(0, "resource"),
            label=_endpoint_of_resource,
        ),
        Pattern("route resource", on="flask-restful", declares=True, name=Arg(0, rest=True), method=_METHODS),
    ),
    label_separator=".",
    view_methods=_VIEW_METHODS,
    views_choose_methods=True,
)
