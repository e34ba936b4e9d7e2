"""What Alembic reads by name from a revision's script, and the operations that a script calls."""

from __future__ import annotations

import re

from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Unit, World
from callsite.resolve.values import Outside, Values

_READ_BY_NAME = re.compile(r"(up|down)grade(_\w+)?|(down_)?revision|branch_labels|depends_on")
"""With several databases, `upgrade` looks for `upgrade_<engine>`."""
_PROXIES = ("alembic.op", "alembic.context")
_RESULTS = {
    "alembic.op.batch_alter_table": "alembic.operations.BatchOperations",
    "alembic.operations.BatchOperations.__enter__": "alembic.operations.BatchOperations",
    "alembic.op.get_bind": "sqlalchemy.Connection",
}


class AlembicHooks(Hooks):
    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        return (Outside(f"{owner.name}.{name}", 1),) if owner.name in _PROXIES else None

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        return (Outside(_RESULTS[called.name], is_instance=True),) if called.name in _RESULTS else None

    def add_file(self, rows: ModelRows) -> None:
        module = rows.unit.symbol(0)
        if rows.w.own_members(module, "down_revision"):
            for placement in rows.body.placements:
                symbol = rows.unit.symbol(placement.definition)
                if symbol.parent is module and _READ_BY_NAME.fullmatch(symbol.name):
                    rows.used_by_convention(symbol, placement, "is read by Alembic from a revision's script")
