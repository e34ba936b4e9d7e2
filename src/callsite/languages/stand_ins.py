"""Files the values that may stand in for a class's instance under the symbols whose places their rows take."""

from __future__ import annotations

from bisect import bisect_left

from callsite.facts.files import Placement, StandIn


def place_stand_ins(stand_ins: list[tuple[int, StandIn]], placements: list[Placement]) -> None:
    """Give each stand-in to the first symbol at or after the definition whose index it comes with."""
    if not (stand_ins and placements):
        return
    ordered = sorted(placements, key=lambda placed: placed.definition)
    indexes = [placed.definition for placed in ordered]
    groups: dict[int, list[StandIn]] = {}
    for index, stand_in in stand_ins:
        groups.setdefault(min(bisect_left(indexes, index), len(indexes) - 1), []).append(stand_in)
    for position, group in groups.items():
        ordered[position].stand_ins = tuple(group)
