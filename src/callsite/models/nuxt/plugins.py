"""What plugins provide. The application and every template have it under its name, after a dollar sign."""

from __future__ import annotations

from callsite.facts.expressions import Want
from callsite.languages.typescript.registrations import PROVIDER, PROVIDER_KEY
from callsite.models.script_literals import registrations
from callsite.resolve import members
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Unit, World
from callsite.resolve.values import MISSING, UNKNOWNS, Instance, Outside, Values, merge

APPLICATION = Outside("nuxt.NuxtApp", is_instance=True, carries=True)


def _is_plugin(unit: Unit) -> bool:
    return "/plugins/" in f"/{unit.path}"


def provided(w: World, unit: Unit, name: str) -> Values:
    """A plugin returns its helpers under `provide`, or passes each to the application's method of that name."""
    name = name.removeprefix("$")
    returned = [each.entry(PROVIDER_KEY) for each in registrations(w, unit, PROVIDER) if _is_plugin(each.unit)]
    named = merge([members.of_values(w, unit, each.values(), name, Want.VALUE) for each in returned])
    calls = [each for each in registrations(w, unit, "provide") if _is_plugin(each.unit)]
    passed = [each.argument(1).values() for each in calls if each.argument(0).text() == name]
    return merge([tuple(each for each in named if each is not MISSING), *passed]) or UNKNOWNS


def add_file(rows: ModelRows) -> None:
    """The uses of a helper spell another name than its own, so a rename would not find them."""
    w, unit = rows.w, rows.unit
    own = [each for each in registrations(w, unit, PROVIDER) if each.unit is unit] if _is_plugin(unit) else []
    objects = [each.cls for provider in own for each in provider.entry(PROVIDER_KEY).values() if type(each) is Instance]
    for placement in rows.body.placements if objects else ():
        if (symbol := unit.symbol(placement.definition)).parent in objects:
            rows.used_by_convention(symbol, placement, f"is provided by a Nuxt plugin as ${symbol.name}")
