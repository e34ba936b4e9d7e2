"""Keeps the parts of a URL that `%` puts together, so that a request can be followed to its route."""

from __future__ import annotations

import re

from callsite.facts.expressions import ANYTHING, Expr, Literal, Tuple, joined

_CONVERSION = re.compile(r"%(?:%|(\([^)]*\))?[-#0 +]*\d*(?:\.\d+)?[a-zA-Z])")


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
