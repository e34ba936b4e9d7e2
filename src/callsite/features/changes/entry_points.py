"""The section of `impact` that lists the routes, commands, tasks and tools that can run a change."""

from __future__ import annotations

import sys

from callsite.graph.steps import ENTRY_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from callsite.graph.results import Section, SectionRow
    from callsite.queries.walks.results import Walk

ENTRY_POINTS = "entry_points"


def entry_point_section(dependents: Callable[..., Walk], floor: str) -> Section:
    """Walks to the end of the production code, and lists the entry points on the way, nearest first."""
    walk = dependents(depth=sys.maxsize, floor=floor, limit=sys.maxsize, no_tests=True)
    rows: list[SectionRow] = [
        {"selector": row["selector"], "path": row["path"], "line": row["line"], "text": row["selector"]}
        for row in walk["results"]
        if row["kind"] in ENTRY_KINDS
    ]
    title = f"Entry points reached: {len(rows) or 'none found'}"
    if walk["skipped_low_confidence"]:
        title += f" (undecided sites on the way: {walk['skipped_low_confidence']})"
    return {"name": ENTRY_POINTS, "title": title, "rows": rows}
