"""The models that a migration gets from its `apps`. They are made from earlier migrations, so they have none of the
project's methods, and their fields are not those of today's classes."""

from __future__ import annotations

from callsite.resolve.units import Symbol, Unit
from callsite.resolve.values import Outside, Values

APPS = "django.db.migrations.state.StateApps"
HISTORICAL_MODEL = "django.db.migrations.state.ModelState"


def is_migration(unit: Unit) -> bool:
    return "/migrations/" in f"/{unit.path}"


def parameter(function: Symbol, position: int) -> Values | None:
    """Returns what `RunPython` gives first. Its documentation names the two parameters, and nearly all code follows."""
    names = [each.name for each in function.definition.parameters]
    if position == 0 and names[:1] == ["apps"] and len(names) == 2 and is_migration(function.unit):
        return (Outside(APPS, is_instance=True),)
    return None
