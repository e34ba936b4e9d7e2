"""Variables that change without an assignment that names them: through a reference, a `global` or a computed name.

The function that changes one may be in any file, so it is published by a name that the variable can ask about.
"""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import ANYTHING, NOTHING, Expr, IfDefined, Member, Namespace, union
from callsite.languages.php.lowering import Lowering

_CONSTRUCTOR = "new"
_GLOBALS = Namespace("<globals>")
"""Where a function is published under the name of each global variable that it may assign."""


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


def add_elements(b: Lowering, container: Node, held: Expr, more: Expr) -> None:
    """Say that a variable or a property, whose value is `held`, now also has the elements of the array `more`."""
    if container.type != "variable_name":
        if type(held) is Member:
            b.write(held, more)
    elif (variable := b.own_variable(b.text(container))) is not None:
        b.store(variable, union([held, more]))


def publish_global_write(b: Lowering, name: str) -> None:
    writer = b.owner if b.in_function else b.define(Kind.FUNCTION, "<write>")
    b.publish(_GLOBALS.name, name, writer)


def doubt_variable(b: Lowering, name: str) -> None:
    """Say that a variable has another name, through which it may change at any time."""
    if (variable := b.own_variable(name)) is not None:
        variable.written_elsewhere.append(ANYTHING)


def doubt_all_variables(b: Lowering) -> None:
    """From here on, any variable may hold anything, as after `extract`."""
    for name, variable in b.scope.function.variables.items():
        if name.startswith("$"):
            b.store(variable, union([b.name(name), ANYTHING]))


def settle_passed_variables(b: Lowering) -> None:
    for name, variable in b.global_variables.items():
        b.passed_variables.setdefault(variable, []).append(IfDefined(Member(_GLOBALS, name), ANYTHING, NOTHING))
    for variable, values in b.passed_variables.items():
        variable.written_elsewhere.append(b.slot(union(values)))
