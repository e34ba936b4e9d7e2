"""Resources, their readers and writers, and all that each source's value comes to."""

from __future__ import annotations

from callsite.index.stratum import Stratum, StratumContext
from callsite.schema.tables import Column, Table

REACHES = Table(
    "flow_reach", Column("family", str), Column("source", str), Column("reach", bytes), key=["source", "family"]
)
"""A marshalled `analysis.verdicts.Reach`, for each resource that a family of languages reads."""

FAILURES = Table("flow_failure", Column("path", str), Column("cause", str), key=["path"])
"""The files of each family of languages whose analysis failed. They count as not covered."""


def _inputs(context: StratumContext) -> str | None:
    return repr(context.settings.section("flow")) if "io" in context.captures else None


STRATUM = Stratum(
    needs=["flow_forms"],
    tables=[REACHES, FAILURES],
    inputs=_inputs,
    annotates=["flow_covered"],
)
