"""The syntax of Ruby that the grammar lacks, and how each form is respelled."""

from __future__ import annotations

import re

from callsite.languages.repairs import Repair

_ENDLESS = re.compile(
    rb"""\bdef [\w.]+[?!]?(?:\([^()\n]*\))? = [\w.@:]+[?!]? (?=[\w"':@])(?!(?:if|unless|rescue|and|or|do)\b).*"""
)


def _as_operands(method: re.Match[bytes]) -> bytes:
    """An endless method's body may be a call without brackets. As operands, its parts are still all read."""
    head, equals, body = method[0].partition(b" = ")
    callee, _, arguments = body.partition(b" ")
    return head + equals + callee + b"^" + re.sub(rb",|(?<=\w):(?= )", b"^", arguments)


REPAIRS: list[Repair] = [(_ENDLESS, _as_operands)]
