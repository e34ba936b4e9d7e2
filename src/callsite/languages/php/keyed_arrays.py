"""How the facts keep the keys of an array, which inference does not need and a framework's model does.

They are one more option of the array's elements. That option has no value, so it adds nothing to what the array holds.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from callsite.facts.expressions import ANYTHING, NOTHING, Expr, Local, Tuple, Written


def as_option(entries: Iterable[tuple[Expr, Expr]]) -> Expr:
    return Written(NOTHING, Tuple(tuple([Tuple(entry) for entry in entries])))


def key_of(element: Expr) -> Expr:
    """Returns the key in a loop over an array. Its value is unknown, and its form says which element it goes with."""
    return Written(ANYTHING, Tuple((element,)))


def holds_key(slots: Sequence[Expr], value: Expr) -> bool:
    """Whether a value is a variable that holds the key in a loop over an array."""
    held = slots[value.slot] if type(value) is Local else NOTHING
    return type(held) is Written and held.value == ANYTHING


def entries_in(option: Expr) -> list[tuple[Expr, Expr]] | None:
    """Returns each key with its value, or None if the option is an ordinary element."""
    if type(option) is not Written or option.value != NOTHING or type(option.form) is not Tuple:
        return None
    return [(entry.items[0], entry.items[1]) for entry in option.form.items if type(entry) is Tuple]
