"""Keeps what a URL or a client is made of, which inference does not need, so that a request can be followed."""

from __future__ import annotations

import re
from collections.abc import Sequence

from callsite.facts.expressions import ANYTHING, MAX_JOINED, Expr, Literal, Tuple, Written, joined
from callsite.facts.files import HOLE

_CONVERSION = re.compile(r"%(?:%|(\([^)]*\))?[-#0 +]*\d*(?:\.\d+)?[a-zA-Z])")
_ROUTE_NAME = re.compile(rf"[\w{HOLE}]+(?:[:-][\w{HOLE}]+)+")
_URL_WORD = re.compile(r"(?i)url|uri|path|link|href|endpoint|route|reverse")
_CLIENT_WORD = re.compile(r"Client|Session")


def may_give_request_part(name: str, declared: str, decorators: Sequence[str], returned: Expr) -> bool:
    """Whether a function with this declared result may return a URL, or a client that has a base URL."""
    if declared.startswith(("str", "Optional[str")):
        return type(returned) is Written or "fixture" in decorators or _URL_WORD.search(name) is not None
    return _CLIENT_WORD.search(declared) is not None


def formatted(string: Literal, parts: Sequence[Expr]) -> Expr:
    """Returns an f-string. Its parts are also kept if it looks like a route's name, such as `shop:{page}`."""
    if len(parts) <= MAX_JOINED and _ROUTE_NAME.fullmatch(string.text or ""):
        return Written(string, Tuple(tuple(parts)))
    return joined(string, parts)


def interpolated(string: Expr, template: str, given: Expr) -> Expr:
    """Returns the result of `template % given`."""
    if "/" not in template or " " in template:
        return string
    conversions = [each for each in _CONVERSION.finditer(template) if each[0] != "%%"]
    values = given.items if type(given) is Tuple else (given,)
    if len(values) != len(conversions) or any(each[1] for each in conversions):
        values = (ANYTHING,) * len(conversions)
    parts: list[Expr] = []
    at = 0
    for conversion, value in zip(conversions, values, strict=True):
        parts += [Literal("str", template[at : conversion.start()].replace("%%", "%")), value]
        at = conversion.end()
    parts.append(Literal("str", template[at:].replace("%%", "%")))
    return joined(string, [part for part in parts if part != Literal("str", "")])
