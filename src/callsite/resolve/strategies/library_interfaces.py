"""Uses of a library's interface that may reach a method of the project, whose class meets it without naming it."""

from __future__ import annotations

import re

from callsite.facts.files import CONCRETE_TYPES, METHODS, shared_key
from callsite.resolve.units import Unit, World
from callsite.resolve.values import Outside, Value


def may_reach_ours(w: World, unit: Unit, named: Value) -> bool:
    """Whether it is a member of a library's type that may be an interface, and the project has a method of its name."""
    if type(named) is not Outside:
        return False
    owner, _, name = named.name.rpartition(".")
    if re.fullmatch(unit.rules.possible_interfaces, owner) is None or not w.publishers(shared_key(METHODS, name)):
        return False
    return not w.publishers(shared_key(CONCRETE_TYPES, owner))
