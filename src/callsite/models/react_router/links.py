"""The links, the forms and the navigation of React Router."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.models.clients import Call, Client, Given, Request
from callsite.models.patterns import ANY_METHOD
from callsite.models.script_requests import FIRST, SECOND, destinations
from callsite.schema.vocabulary import Manner


def _of_link(element: Given) -> Iterator[Request]:
    yield Request(destinations(element.argument(FIRST).key("to"), "pathname"), ["GET"])


def _of_call(call: Given) -> Iterator[Request]:
    yield Request(destinations(call.argument(FIRST), "pathname"), ["GET"])


def _submitted(options: Given) -> Iterator[Request]:
    """A route's one `action` takes every method but GET, and is listed under POST."""
    methods = [each if each in ("GET", ANY_METHOD) else "POST" for each in options.key("method").methods()]
    yield Request(destinations(options.key("action")), methods)


def _of_form(element: Given) -> Iterator[Request]:
    return _submitted(element.argument(FIRST))


def _of_submission(call: Given) -> Iterator[Request]:
    return _submitted(call.argument(SECOND))


LINKS = Client(
    "react-router",
    ("react-router", "react-router-dom", "@remix-run/react", "@remix-run/node"),
    (
        Call("Link NavLink Navigate Redirect", read=_of_link),
        Call("Form", read=_of_form),
        Call("redirect redirectDocument replace", read=_of_call, manner=Manner.REDIRECT),
        Call("useNavigate NavigateFunction", makes="react-navigate"),
        Call(".", on="react-navigate", read=_of_call),
        Call("useHistory createBrowserRouter createHashRouter", makes="react-history"),
        Call("push replace navigate", on="react-history", read=_of_call),
        Call("useSubmit useFetcher", makes="react-fetcher"),
        Call(". submit", on="react-fetcher", read=_of_submission),
        Call("load", on="react-fetcher", read=_of_call),
        Call("Form", on="react-fetcher", read=_of_form),
    ),
    Manner.LINK,
    leads_to_pages=True,
)
