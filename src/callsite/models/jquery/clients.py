"""What `$.ajax` and its short forms request."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from callsite.facts.files import HOLE
from callsite.models.clients import Call, Client, Given, Request
from callsite.models.script_requests import FIRST, SECOND, is_object


def _ajax(call: Given) -> Iterator[Request]:
    """`type` is the older name of `method`."""
    first = call.argument(FIRST)
    settings = call.argument(SECOND) or (first if is_object(first) or first.texts() == [HOLE] else None)
    methods = ["GET"] if settings is None else (settings.key("method") or settings.key("type")).methods()
    yield Request(_urls(first), methods)


def _short_form(method: str, call: Given) -> Iterator[Request]:
    yield Request(_urls(call.argument(FIRST)), [method])


def _urls(first: Given) -> list[str]:
    return (first.key("url") if is_object(first) else first).texts()


JQUERY = Client(
    "jquery",
    ("jquery", "$", "jQuery", "window.$", "window.jQuery"),
    (
        Call("JQueryStatic", makes="jquery", held_as="$ jQuery"),
        *(
            pattern
            for role in (None, "jquery")
            for pattern in (
                Call("ajax", on=role, read=_ajax),
                Call("get getJSON getScript", on=role, read=partial(_short_form, "GET")),
                Call("post", on=role, read=partial(_short_form, "POST")),
            )
        ),
    ),
)
