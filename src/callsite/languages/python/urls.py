"""Keeps the parts of a string that may be a URL, so that a request can be followed to its route."""

from __future__ import annotations

import re
from collections.abc import Sequence

from callsite.facts.expressions import ANYTHING, MAX_JOINED, Call, Expr, Literal, Tuple, Written, joined
from callsite.languages.python.lowering import Lowering

_CONVERSION = re.compile(r"%(?:%|(\([^)]*\))?[-#0 +]*\d*(?:\.\d+)?[a-zA-Z])")
_MARK = re.compile(r"[/?]")
_SPACE = re.compile(r"\s")


def _may_be_url(text: str) -> bool:
    return _MARK.search(text) is not None and _SPACE.search(text) is None


def concatenated(b: Lowering, string: Expr, parts: Sequence[Expr]) -> Expr:
    """Returns a string that is made of parts. Unlike any other, a URL also keeps those that are calls."""
    texts = [part.text or "" for part in parts if type(part) is Literal]
    is_url = _may_be_url("".join(texts)) if texts else len(parts) > 1
    if not is_url or len(parts) > MAX_JOINED:
        return joined(string, parts)
    return Written(string, Tuple(tuple([b.slot(part) if type(part) is Call else part for part in parts])))


def interpolated(b: Lowering, string: Expr, template: str, given: Expr) -> Expr:
    """Returns the result of `template % given`."""
    if not _may_be_url(template):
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
    return concatenated(b, string, [part for part in parts if part != Literal("str", "")])
