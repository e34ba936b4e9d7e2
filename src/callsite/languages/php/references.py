"""Variables that a call may change, since its function takes them by reference.

The function may be in any file. It is published by name, and a variable asks whether it was passed to such a name.
"""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag
from callsite.facts.expressions import ANYTHING, NOTHING, IfDefined, Member, Namespace, union
from callsite.languages.php.lowering import Lowering

_CONSTRUCTOR = "new"


def _takers(parameter: int | str) -> Namespace:
    """The namespace of the functions that take the parameter of this position or name by reference."""
    return Namespace(f"<by reference {parameter}>")


def publish_reference_parameter(b: Lowering, function: Definition) -> None:
    """Say that the last parameter which a function was given is a reference."""
    name = _CONSTRUCTOR if function.flags & Flag.CONSTRUCTOR else function.name.lower()
    for parameter in (len(function.parameters) - 1, function.parameters[-1].name):
        b.publish(_takers(parameter).name, name, function)


def note_passed_variables(b: Lowering, callee: Node, arguments: list[Node], *, new: bool) -> None:
    for position, argument in enumerate(arguments):
        value = argument.children[-1]
        if value.type == "variable_name" and (variable := b.own_variable(b.text(value))) is not None:
            keyword = argument.child_by_field_name("name")
            takers = _takers(position if keyword is None else b.text(keyword))
            taker = Member(takers, _CONSTRUCTOR if new else b.text(callee).lower())
            b.passed_variables.setdefault(variable, []).append(IfDefined(taker, ANYTHING, NOTHING))


def settle_passed_variables(b: Lowering) -> None:
    for variable, values in b.passed_variables.items():
        variable.written_elsewhere.append(b.slot(union(values)))
