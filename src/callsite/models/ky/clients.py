"""What the calls of ky and got, and of their instances, request."""

from __future__ import annotations

from callsite.models.clients import Call, Client, Given
from callsite.models.patterns import VERB
from callsite.models.script_requests import FIRST, SECOND, VERBS, base_option, stated_texts, url_or_options

_BASES = ("prefixUrl", "prefix", "baseUrl")


def _base_of_request(call: Given) -> list[str]:
    return [text for key in _BASES for text in stated_texts(call.argument(SECOND), key)]


KY = Client(
    "ky",
    ("ky", "ky-universal", "got"),
    (
        Call("KyInstance Got", makes="ky", base=base_option(FIRST, *_BASES)),
        *(
            pattern
            for role in (None, "ky")
            for pattern in (
                Call("create extend", on=role, makes="ky", base=base_option(FIRST, *_BASES)),
                Call(VERBS, on=role, url=FIRST, method=VERB, base=_base_of_request),
                Call(".", on=role, read=url_or_options, base=_base_of_request),
            )
        ),
    ),
)
