"""Each covered file's flow form. It is made only under `--capture io`, and again only when the file changes."""

from __future__ import annotations

from callsite.index.stratum import Stratum, StratumContext
from callsite.schema.tables import Column, Table

FORMS = Table(
    "flow_form",
    Column("path", str),
    Column("form", bytes, optional=True),
    Column("gap", str, optional=True),
    key=["path"],
)
"""A row for each code file that was parsed. `gap` says why the form leaves out all or part of it."""


def _inputs(context: StratumContext) -> str | None:
    return "" if "io" in context.captures else None


STRATUM = Stratum(tables=[FORMS], inputs=_inputs)
