"""The calls that request a route in Spring's clients and test clients, and in REST Assured."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import count

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE
from callsite.models.clients import Call, Client, Given, Request
from callsite.models.java_types import constant_text
from callsite.models.patterns import ANY_METHOD, Arg
from callsite.models.spring.settings import context_path
from callsite.resolve.units import Unit, World
from callsite.schema.vocabulary import Manner

MAX_CHAINED_CALLS = 16
_VERBS = "get post put patch delete head options"
_VERB = re.compile("|".join(_VERBS.split()))
_VARIABLE = re.compile(r"\{[^/{}]*\}")
_FIRST, _SECOND = Arg(0), Arg(1)
_ADD_PATH = ("path", "pathSegment", "fromPath", "fromUriString", "fromHttpUrl")

_Read = Callable[[Given], Iterator[Request]]


def _urls(call: Given, position: int, *, first_value: int | None = None) -> list[str]:
    """Returns the URLs of a template such as `/users/{id}`, whose values may be given from `first_value` on."""
    url = call.argument(Arg(position))
    built = [text for unit, expr in url.written() if (text := _built(call.w, unit, expr))]
    return [_filled(template, call, first_value) for template in built or url.texts()]


def _filled(template: str, call: Given, first_value: int | None) -> str:
    positions = count(first_value or 0)

    def value(_: re.Match[str]) -> str:
        texts = [] if first_value is None else call.argument(Arg(next(positions))).texts()
        return texts[0] if len(texts) == 1 and re.fullmatch(r"[-\w.]+", texts[0]) else HOLE

    return _VARIABLE.sub(value, template)


def _built(w: World, unit: Unit, expr: Expr) -> str:
    """Returns what a chain of calls on a builder of URIs spells, or that of a function which is given the builder."""
    is_given = type(expr) is x.Defined
    if type(expr) is x.Defined:
        expr = unit.definitions[expr.definition].value or x.ANYTHING
    parts: list[str] = []
    while type(expr) is x.Call and isinstance(expr.callee, x.Member | x.Extended):
        if expr.callee.name in _ADD_PATH:
            slash = "/" if expr.callee.name == "pathSegment" else ""
            parts.insert(0, "".join(slash + constant_text(w, unit, each) for each in expr.arguments))
        if expr.callee.name in _ADD_PATH[2:]:
            return "".join(parts)
        owner = expr.callee.owner
        expr = unit.slots[owner.slot] if type(owner) is x.Local else owner
    return "".join(parts) if is_given else ""


def _method_of(call: Given) -> str:
    name = call.called_name()
    return found[0].upper() if (found := _VERB.match(name)) else "POST" if name == "multipart" else ANY_METHOD


def _by_name(call: Given) -> Iterator[Request]:
    """Reads `get(template, values...)`. `multipart` may be given a method first."""
    if call.called_name() == "multipart" and any(
        "HttpMethod" in name for name in call.argument(_FIRST).outside_names()
    ):
        yield from _by_argument(call)
    else:
        yield Request(_urls(call, 0, first_value=1), [_method_of(call)])


def _by_argument(call: Given) -> Iterator[Request]:
    yield Request(_urls(call, 1, first_value=2), call.argument(_FIRST).methods())


def _of_template(call: Given) -> Iterator[Request]:
    """Reads a call of a `RestTemplate`. `exchange` may instead be given a whole request."""
    is_general = call.called_name() in ("exchange", "execute")
    yield Request(_urls(call, 0), call.argument(_SECOND).methods() if is_general else [_method_of(call)])


def _of_chain(call: Given) -> Iterator[Request]:
    """Reads `client.get().uri(template, values...)`."""
    link = call.receiver()
    for _ in range(MAX_CHAINED_CALLS):
        if not link or link.called_name() == "method" or _VERB.fullmatch(link.called_name()):
            break
        link = link.receiver()
    methods = link.argument(_FIRST).methods() if link.called_name() == "method" else [_method_of(link)]
    yield Request(_urls(call, 0, first_value=1), methods)


def _within_application(read: _Read) -> _Read:
    """Spring's test clients leave out the context path, which each route has."""

    def with_context_path(call: Given) -> Iterator[Request]:
        root = "".join("/" + context_path(call.w, unit) for unit, _ in call.written()[:1]).rstrip("/")
        for request in read(call):
            is_relative = [url.startswith("/") and not url.startswith(f"{root}/") for url in request.urls]
            urls = [root + url if lacks else url for url, lacks in zip(request.urls, is_relative, strict=True)]
            yield request._replace(urls=urls)

    return with_context_path


def _verbs(on: str | None, wrap: Callable[[_Read], _Read] = lambda read: read) -> tuple[Call, ...]:
    return Call(f"{_VERBS} multipart", on=on, read=wrap(_by_name)), Call("request", on=on, read=wrap(_by_argument))


_TEMPLATE_METHODS = (
    "getForObject getForEntity postForObject postForEntity postForLocation patchForObject put delete headForHeaders "
    "optionsForAllow exchange execute"
)
_STARTERS = "given when with"

CLIENTS = (
    Client(
        "mockmvc",
        (
            "org.springframework.test.web.servlet.request.MockMvcRequestBuilders",
            "org.springframework.restdocs.mockmvc.RestDocumentationRequestBuilders",
        ),
        _verbs(None, _within_application),
        Manner.IN_PROCESS,
    ),
    Client(
        "mockmvc",
        ("org.springframework.test.web.servlet",),
        (Call("MockMvc", makes="mockmvc"), *_verbs("mockmvc", _within_application)),  # Kotlin's extensions
        Manner.IN_PROCESS,
    ),
    Client(
        "webtestclient",
        ("org.springframework.test.web.reactive.server", "org.springframework.test.web.servlet.assertj",
         "org.springframework.test.web.servlet.client"),
        (
            Call(
                "WebTestClient RestTestClient MockMvcTester MockMvcTester.from MockMvcTester.of MockMvcTester.create "
                "WebTestClient.bindToController WebTestClient.bindToApplicationContext "
                "WebTestClient.bindToRouterFunction WebTestClient.bindToServer",
                makes="webtestclient",
            ),
            Call("baseUrl", on="webtestclient", makes="webtestclient", base=_FIRST),
            Call("uri", on="webtestclient", read=_within_application(_of_chain)),
        ),
        Manner.IN_PROCESS,
    ),
    Client(
        "testresttemplate",
        ("org.springframework.boot.test.web.client", "org.springframework.boot.resttestclient"),
        (
            Call("TestRestTemplate", makes="testresttemplate"),
            Call(_TEMPLATE_METHODS, on="testresttemplate", read=_within_application(_of_template)),
        ),
        Manner.IN_PROCESS,
    ),
    Client(
        "resttemplate",
        ("org.springframework.web.client",),
        (
            Call("RestTemplate RestOperations", makes="resttemplate", base=HOLE),
            Call(_TEMPLATE_METHODS, on="resttemplate", read=_of_template),
        ),
    ),
    Client(
        "webclient",
        ("org.springframework.web.client", "org.springframework.web.reactive.function.client"),
        (
            Call("WebClient WebClient.create RestClient RestClient.create", makes="webclient", base=_FIRST),
            Call("WebClient.builder WebClient.Builder RestClient.builder RestClient.Builder", makes="webclient"),
            Call("baseUrl", on="webclient", makes="webclient", base=_FIRST),
            Call("uri", on="webclient", read=_of_chain),
        ),
    ),
    Client(
        "rest-assured",
        (
            "io.restassured.module.mockmvc.RestAssuredMockMvc",
            "io.restassured.module.webtestclient.RestAssuredWebTestClient",
        ),
        (
            Call(_STARTERS, makes="rest-assured-mock"),
            *_verbs(None, _within_application),
            *_verbs("rest-assured-mock", _within_application),
        ),
        Manner.IN_PROCESS,
    ),
    Client(
        "rest-assured",
        ("io.restassured.RestAssured", "io.restassured.specification"),
        (
            # Static fields and shared specifications may set a base path.
            Call(f"{_STARTERS} RequestSpecification", makes="rest-assured", base=HOLE),
            Call("basePath", on="rest-assured", makes="rest-assured", base=_FIRST),
            Call(_VERBS, read=_by_name, base=HOLE),
            *_verbs("rest-assured"),
        ),
        Manner.IN_PROCESS,
    ),
)  # fmt: skip
