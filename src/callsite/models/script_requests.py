"""What the HTTP clients and the routers of scripts share: objects of options, base URLs, and templates of paths."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from callsite.facts import expressions as x
from callsite.facts.files import HOLE
from callsite.models.clients import Given, Request
from callsite.models.patterns import Arg
from callsite.models.script_literals import registrations

VERBS = "get post put patch delete head options"
FIRST, SECOND, THIRD = Arg(0), Arg(1), Arg(2)
_SAME_PLACE = re.compile(r"(\.[./]*)?([?#].*)?")
_PLACEHOLDER = re.compile(r"\{[^{}/]*\}")


def is_object(given: Given) -> bool:
    """Whether it may be an object literal."""
    return any(type(expr) is x.Typed and type(expr.name) is x.Defined for _, expr in given.written())


def is_function(given: Given) -> bool:
    return any(symbol.is_function for symbol in given.symbols())


def stated(options: Given, key: str) -> list[Given]:
    """Returns what options are seen to have under a key. Options that are only passed on are taken not to have it."""
    return [
        value
        for each in options.options()
        for value in each.key(key).options()
        if _spells(each, key) or not any(_is_passed_on(expr, key) for _, expr in value.written())
    ]


def _spells(options: Given, key: str) -> bool:
    return any(
        type(expr) is x.Typed
        and type(expr.name) is x.Defined
        and key in (unit.definitions[expr.name.definition].members or ())
        for unit, expr in options.written()
    )


def _is_passed_on(value: x.Expr, key: str) -> bool:
    return value == x.ANYTHING or (type(value) is x.Member and value.name == key)


def stated_texts(options: Given, key: str) -> list[str]:
    return [text for value in stated(options, key) for text in value.texts()]


def base_option(place: Arg, *keys: str) -> Callable[[Given], list[str]]:
    """Returns a reader of the base URL that a call's options have under one of these keys."""

    def read(call: Given) -> list[str]:
        options = call.argument(place)
        return next((texts for key in keys if (texts := options.key(key).texts())), [])

    return read


def assigned_bases(call: Given, name: str) -> Iterator[tuple[Given, Given]]:
    """Yields the owner and the value of each assignment, in any file, to a member of this name."""
    for unit, _ in call.written()[:1]:
        for each in registrations(call.w, unit, name):
            if type(each.expr) is x.Tuple:
                owner, value = each.expr.items
                yield call.trace(each.unit, owner), call.trace(each.unit, value)


def url_then_options(call: Given) -> Iterator[Request]:
    """Reads a call that takes its arguments as `fetch` does."""
    yield Request(call.argument(FIRST).texts(), call.argument(SECOND).key("method").methods())


def url_or_options(call: Given) -> Iterator[Request]:
    """Reads a call that takes a URL and then options, or only options that have the `url`."""
    first = call.argument(FIRST)
    if is_object(first):
        urls = [url for each in first.options() for url in (each.key("url") if is_object(each) else each).texts()]
        yield Request(urls, first.key("method").methods())
    elif call.argument(SECOND) or first.texts() != [HOLE]:
        yield from url_then_options(call)
    else:
        yield Request([HOLE], first.key("method").methods())


def with_holes(template: str) -> str:
    """Returns an OpenAPI path, such as `/items/{id}`, with a hole for each parameter."""
    return _PLACEHOLDER.sub(HOLE, template)


def under_unknown_base(url: str) -> str:
    return url if url.startswith(HOLE) or "://" in url else f"{HOLE}/{url.lstrip('/')}"


def destinations(target: Given, *keys: str) -> list[str]:
    """Returns where a router is sent, by a path or by an object that has one under a key. A step in the history, or
    a change of only the query, leads nowhere new."""
    found: list[str] = []
    for option in target.options():
        if is_object(option):
            found += [text for key in keys for text in option.key(key).texts()]
        elif not any(x.is_literal(expr, "Number") for _, expr in option.written()):
            found += option.texts()
    return [url for url in found if not _SAME_PLACE.fullmatch(url)]
