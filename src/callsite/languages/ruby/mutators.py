"""The methods of `Array` and `Hash` that put other elements into their receiver."""

from __future__ import annotations

from collections.abc import Iterable

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Element, Expr, Invocation, Spread, standard, union
from callsite.languages.ruby.lowering import Lowering

_ADD_ARGUMENTS = frozenset({"push", "append", "unshift", "prepend", "insert"})
_ADD_ELEMENTS = frozenset({"concat", "replace"})
_REWRITE_ARRAY = frozenset({"map!", "collect!", "fill"})
_REWRITE_HASH = frozenset({"merge!", "update", "replace", "transform_values!", "transform_keys!"})
MUTATORS = _ADD_ARGUMENTS | _ADD_ELEMENTS | _REWRITE_ARRAY | _REWRITE_HASH | {"store"}


def note_element(b: Lowering, container: Node, held: Expr, value: Expr) -> None:
    """Record what `container[key] = value` leaves in a hash or an array."""
    b.grow(container, held, standard("Hash", ANYTHING, value))
    b.grow(container, held, standard("Array", value))


def note_mutation(b: Lowering, container: Node, held: Expr, name: str, call: Invocation) -> None:
    """Record what a call of one of `MUTATORS` may leave in the variable that it is called on."""
    given = call.arguments[1:] if name in ("insert", "store") else call.arguments
    added = union(Element(each.operand) if type(each) is Spread else each for each in given)
    if name in _ADD_ARGUMENTS:
        b.grow(container, held, standard("Array", added))
    elif name in _ADD_ELEMENTS:
        b.grow(container, held, standard("Array", Element(added)))
    elif name in _REWRITE_ARRAY:
        b.grow(container, held, standard("Array", ANYTHING))
    if name in _REWRITE_HASH or name == "store":
        b.grow(container, held, standard("Hash", ANYTHING, added if name == "store" else ANYTHING))


def note_shared(b: Lowering, values: Iterable[Node]) -> None:
    """Let each local array or hash among these hold anything, since another variable or a method now has it too."""
    for written in values:
        variable = b.own_variable(b.text(written)) if written.type == "identifier" else None
        if variable is not None and variable.assigned and b.is_container_literal(variable.assigned[0]):
            note_element(b, written, ANYTHING, ANYTHING)
