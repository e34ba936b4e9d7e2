"""What the calls of axios and of its instances request."""

from __future__ import annotations

from functools import partial

from callsite.models.clients import Call, Client, Given
from callsite.models.patterns import VERB, Arg
from callsite.models.script_requests import FIRST, SECOND, THIRD, assigned_bases, stated_texts, url_or_options

_BASE = "baseURL"
_WITHOUT_BODY = "get delete head options $get $delete"
_WITH_BODY = "post put patch postForm putForm patchForm $post $put $patch"
"""The names with a dollar sign are those of Nuxt's module."""


def _default_base(client: Given) -> list[str]:
    """Returns what any file assigns to this client's `defaults.baseURL`."""
    return [
        text
        for defaults, value in assigned_bases(client, _BASE)
        if _are_same(defaults.receiver(), client)
        for text in value.texts()
    ]


def _are_same(one: Given, other: Given) -> bool:
    return (_is_module(one) and _is_module(other)) or not set(one.written()).isdisjoint(other.written())


def _is_module(given: Given) -> bool:
    return not given.called_name() and any(name in _MODULES for name in given.outside_names())


def _base(places: tuple[Arg, ...], call: Given) -> list[str]:
    """The base of a request is that of its own options, or else its client's."""
    own = [text for place in places for text in stated_texts(call.argument(place), _BASE)]
    return own or _default_base(call.receiver() or call.callee())


def _base_of_instance(call: Given) -> list[str]:
    return call.argument(FIRST).key(_BASE).texts() or _default_base(call.receiver())


_MODULES = ("axios", "axios.default", "window.axios", "redaxios")
_ANY_BASE = partial(_base, (FIRST, SECOND))

AXIOS = Client(
    "axios",
    _MODULES,
    (
        Call("create Axios AxiosInstance", makes="axios", base=_base_of_instance, held_as="axios $axios $http"),
        Call("create", on="axios", makes="axios", base=_base_of_instance),
        *(
            pattern
            for role in (None, "axios")
            for pattern in (
                Call(_WITHOUT_BODY, on=role, url=FIRST, method=VERB, base=partial(_base, (SECOND,))),
                Call(_WITH_BODY, on=role, url=FIRST, method=VERB, base=partial(_base, (THIRD,))),
                Call(". request", on=role, read=url_or_options, base=_ANY_BASE),
            )
        ),
    ),
)
