"""The calls that request a route in Laravel: those of tests, links and redirects."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.files import HOLE
from callsite.models.clients import GLOBAL, Call, Client, Given, Request, RequestingFile, url_of_handler
from callsite.models.laravel import arrays
from callsite.models.patterns import ANY_METHOD, Arg
from callsite.resolve.values import project_symbols
from callsite.schema.vocabulary import Manner

_FACADES = "Illuminate.Support.Facades"
_VERBS = "get post put patch delete head options"
_TEST_VERBS = f"{_VERBS} getJson postJson putJson patchJson deleteJson optionsJson"
_SENDERS = (*_TEST_VERBS.split(), "json", "call")
_PREPARES = re.compile(r"actingAs\w*|be|from\w*|following\w+|with\w+|as[A-Z]\w*")
_PEST_TEST = re.compile(r"(?m)^\s*(it|test)\(")
_FIRST = Arg(0, "uri", "url", "path", "to")
_NAME = Arg(0, "name", "route")
_BY_NAME = "route signedRoute temporarySignedRoute"


def _from_root(url: Given) -> list[str]:
    """Laravel takes a path from the application's root, whether or not it starts with a slash."""
    return [text if text.startswith(("/", HOLE)) or "//" in text else f"/{text}" for text in url.texts()]


def _by_verb(call: Given) -> Iterator[Request]:
    yield Request(_from_root(call.argument(_FIRST)), [call.called_name().removesuffix("Json").upper()])


def _by_method(call: Given) -> Iterator[Request]:
    yield Request(_from_root(call.argument(Arg(1, "uri"))), call.argument(Arg(0, "method")).methods())


def _link(call: Given) -> Iterator[Request]:
    yield Request(_from_root(call.argument(_FIRST)))


def _redirect(call: Given) -> Iterator[Request]:
    yield Request(_from_root(call.argument(_FIRST)), ["GET"])


def _action(call: Given) -> Iterator[Request]:
    handlers = project_symbols(call.argument(_NAME).values())
    yield Request([url_of_handler(each) for each in handlers if each.is_function] or [HOLE])


def in_pest_closures(file: RequestingFile) -> Iterator[Request]:
    """Pest binds the `$this` of a test's closure to the test case, which no code says."""
    if file.unit is None or file.body is None or not _PEST_TEST.search(file.text):
        return
    for site in file.body.sites:
        if site.call and site.name in _SENDERS and file.text.startswith("$this->", site.start):
            root, links = arrays.chain(file.unit, site.call)
            if root == x.ANYTHING and all(_PREPARES.fullmatch(name) for name, _ in links[:-1]):
                read = _by_verb if site.name in _TEST_VERBS.split() else _by_method
                yield from (each._replace(at=site, manner=Manner.IN_PROCESS) for each in read(file.trace(site.call)))


def _test_calls(on: str | None) -> tuple[Call, ...]:
    return Call(_TEST_VERBS, on=on, read=_by_verb), Call("json call", on=on, read=_by_method)


CLIENTS = (
    Client(
        "laravel-test",
        ("Illuminate.Foundation.Testing", "Orchestra.Testbench", "Laravel.Lumen.Testing"),
        (Call("TestCase", makes="laravel-test"), *_test_calls("laravel-test")),
        Manner.IN_PROCESS,
    ),
    Client(
        "laravel-test",
        ("Pest.Laravel",),
        (
            Call("actingAs from followingRedirects withHeader withHeaders withSession withToken", makes="laravel-test"),
            *_test_calls(None),
            *_test_calls("laravel-test"),
        ),
        Manner.IN_PROCESS,
    ),
    Client(
        "laravel-url",
        (GLOBAL, _FACADES),
        (
            Call(
                "route URL.route URL.signedRoute URL.temporarySignedRoute",
                route_name=_NAME,
                method=ANY_METHOD,
                gives_url=True,
            ),
            Call("url secure_url URL.to URL.secure", read=_link, gives_url=True),
            Call("action URL.action", read=_action, gives_url=True),
        ),
        Manner.LINK,
    ),
    Client(
        "laravel-redirect",
        (GLOBAL, _FACADES, "Illuminate.Routing"),
        (
            Call("redirect Redirector", makes="laravel-redirector", read=_redirect),
            Call("to_route Redirect.route Redirect.signedRoute Redirect.temporarySignedRoute", route_name=_NAME),
            Call("Redirect.to Redirect.guest Redirect.intended", read=_redirect),
            Call("Redirect.action", read=_action),
            Call(_BY_NAME, on="laravel-redirector", route_name=_NAME),
            Call("to guest intended", on="laravel-redirector", read=_redirect),
            Call("action", on="laravel-redirector", read=_action),
        ),
        Manner.REDIRECT,
    ),
)
