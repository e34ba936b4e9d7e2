"""What a wildcard import of a library, written in a block, may put in the place of a definition outside the block."""

from __future__ import annotations

from callsite.resolve import spelling
from callsite.resolve.values import Outside, Value, Values


def hiding(doubts: list[Value]) -> Values:
    """Keeps those of the imports' possible members that can exist. An enum has only its variants to give."""
    return tuple([each for each in doubts if type(each) is not Outside or _may_exist(each)])


def _may_exist(member: Outside) -> bool:
    *_, source, name = "", *member.name.split(".")
    return spelling.suggests_a_type_or_constant(name) or not spelling.suggests_a_type_or_constant(source)
