"""The calls of Flask and Quart that request a route, make its URL or redirect to it."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.files import HOLE
from callsite.models.clients import Call, Client, Given, Request, url_of_name
from callsite.models.patterns import ANY_METHOD, VERB, Arg
from callsite.schema.vocabulary import Manner

_ROLE = "flask-test-client"
_PACKAGES = ("flask", "quart")
_PATH = Arg(0, "path")


def url_of_endpoint(name: str) -> str:
    """One that starts with a dot is of the blueprint that handles the current request, or else of the application."""
    return url_of_name(HOLE + name if name.startswith(".") else name)


def _endpoint(call: Given) -> Iterator[Request]:
    names = [name for name in call.argument(Arg(0, "endpoint")).texts() if name.rpartition(".")[2] != "static"]
    urls = [url_of_endpoint(name) for name in names]
    yield Request(urls, call.argument(Arg("_method")).methods(ANY_METHOD))


def _redirection(call: Given) -> Iterator[Request]:
    """The codes 307 and 308 keep the method, and the value of a number is not recorded."""
    methods = [ANY_METHOD if call.argument(Arg(1, "code")) else "GET"]
    yield Request(call.argument(Arg(0, "location", "new_url")).texts(), methods)


URLS = Client(
    "flask",
    _PACKAGES,
    (
        Call(
            "url_for helpers.url_for current_app.url_for Flask.url_for app.Flask.url_for",
            read=_endpoint,
            gives_url=True,
        ),
    ),
    Manner.LINK,
)
REDIRECTS = Client(
    "flask",
    (*_PACKAGES, "flask.helpers", "werkzeug.utils", "werkzeug.routing"),
    (Call("redirect RequestRedirect", read=_redirection),),
    Manner.REDIRECT,
)
TEST_CLIENT = Client(
    "flask",
    (*_PACKAGES, "werkzeug", "flask_testing"),
    (
        Call("Flask.test_client app.Flask.test_client Quart.test_client app.Quart.test_client", makes=_ROLE),
        Call("current_app.test_client testing.FlaskClient testing.QuartClient TestCase.client", makes=_ROLE),
        Call("Client test.Client", makes=_ROLE, application=Arg(0, "application")),
        Call("get post put patch delete head options trace", on=_ROLE, url=_PATH, method=VERB),
        Call("open", on=_ROLE, url=_PATH, method=Arg("method")),
    ),
    Manner.IN_PROCESS,
)
