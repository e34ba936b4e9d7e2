"""Namespaces that a macro opens, as `#define GEO_BEGIN namespace geo {` does.

No macro is expanded, so what is written after one is published in the namespace around it. The macro's file says that
`geo` may stand for that namespace, and a file that uses the macro also sees what is really written in `geo`.
"""

from __future__ import annotations

import re

from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import NOTHING, IfDefined, Member, Namespace
from callsite.facts.files import ALIASES
from callsite.languages.c.lowering import Lowering
from callsite.languages.c.preprocessor import Removed

_OPENERS = "<opens a namespace>"
_OPENING = re.compile(rb"(inline\s+)?\bnamespace\s+([\w:]+)\s*\{")
_MAY_OPEN = re.compile(rb"(\w*(?:BEGIN|START|OPEN|ENTER|NAMESPACE)\w*)\s*(?:\(([\w\s,:]*)\))?")


def define_opener(b: Lowering, macro: Definition, body: bytes) -> bool:
    """Record the namespaces that a macro's body leaves open. Returns whether it has any."""
    opened = _OPENING.findall(body)[: max(0, body.count(b"{") - body.count(b"}"))]
    parameters = {parameter.name for parameter in macro.parameters}
    names = [name.decode() for is_inline, name in opened if not is_inline and name.decode() not in parameters]
    if names:
        macro.value = Namespace(_open(b, names, macro))
        b.publish(_OPENERS, macro.name, macro)
    if len(names) < len(opened) and parameters.isdisjoint(with_inline := [name.decode() for _, name in opened]):
        _open(b, with_inline, macro)
    return bool(opened)


def use_openers(b: Lowering, macros: list[Removed]) -> None:
    """Let a file see the namespaces that its macros may open."""
    for found in filter(None, map(_MAY_OPEN.fullmatch, sorted({macro.code for macro in macros}))):
        name, given = found[1].decode(), re.findall(r"[\w:]+", (found[2] or b"").decode())
        if given and "NAMESPACE" in name and "END" not in name:
            b.module.wildcards += (Namespace(_open(b, given, b.define(Kind.NAMESPACE, "<macro>"))),)
        elif not given:
            opener = Member(Namespace(_OPENERS), name)
            b.module.wildcards += (IfDefined(opener, opener, NOTHING),)


def _open(b: Lowering, names: list[str], opener: Definition) -> str:
    namespace = "::".join(names)
    b.publish_namespace(namespace)
    b.publish(namespace, ALIASES, opener)
    return namespace
