"""Where the analysis of value flow failed, or never ended."""

from __future__ import annotations

import sqlite3

from callsite.features.flow.rows import FlowRows
from callsite.store import state
from callsite.store.status import FailedFile


def flow_failures(db: sqlite3.Connection) -> list[FailedFile]:
    """Returns the failures of the last analysis of value flow that came to its end."""
    _, inputs = state.strata(db).get("flow", (0, None))
    return [] if inputs is None else list(map(FailedFile._make, FlowRows(db).failures()))


def is_flow_unfinished(db: sqlite3.Connection) -> bool:
    """Whether the last analysis never ended. The forms are committed just before it begins, so they are then newer."""
    strata = state.strata(db)
    lowered_at, inputs = strata.get("flow_forms", (0, None))
    return inputs is not None and strata.get("flow", (0, None))[0] < lowered_at
