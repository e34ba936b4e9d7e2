"""What a site was found to request, before any route is looked at."""

from __future__ import annotations

import marshal
from typing import NamedTuple

from callsite.features.entrypoints.statements import Place


class Asked(NamedTuple):
    """One request. It may be any of its paths, with any of its methods."""

    paths: tuple[str, ...]
    methods: tuple[str, ...]
    manner: str
    application: str = ""
    has_unknown_client: bool = False
    has_unknown_host: bool = False
    is_certain: bool = True
    """It is false if a call on the way to the client may run another function instead."""
    is_literal: bool = False
    declarations: tuple[int, ...] = ()
    leads_to_pages: bool = False


class Finding(NamedTuple):
    source: int
    """The id of the symbol or the file that holds the site."""
    place: Place
    requests: tuple[Asked, ...]
    wrapper: str = ""
    """The key of the function around the site whose callers decide what is requested, if there is one."""
    wrapper_ids: tuple[int, ...] = ()
    """The objects that a call of that function may be bound to."""
    site: int = 0
    """Its index among its file's sites."""


class Link(NamedTuple):
    """One call on the way from a caller to the client, and the function that holds it."""

    path: str
    site: int
    wrapper: str


def pack(findings: list[Finding]) -> bytes:
    return marshal.dumps([(*each[:2], tuple(map(tuple, each.requests)), *each[3:]) for each in findings], 2)


def unpack(data: bytes) -> list[Finding]:
    return [
        Finding(source, place, tuple(Asked(*each) for each in requests), *rest)
        for source, place, requests, *rest in marshal.loads(data)
    ]
