"""Components that are not imported where they are used: those that are loaded lazily, or are found by name."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS
from callsite.facts.files import Site
from callsite.languages.typescript.registrations import GLOBAL_COMPONENT
from callsite.languages.typescript.spellings import spellings
from callsite.models.script_literals import Source
from callsite.models.vue import application
from callsite.resolve import calls, evaluation, members, scopes
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Module, Values, project_symbols


def loaded_names(loader: Source) -> Values:
    """The loader may be among options."""
    inner = loader.entry("loader")
    return default_exports_of(loader.w, loader.unit, (loader if inner.is_null else inner).values())


def default_exports_of(w: World, unit: Unit, loaders: Values) -> Values:
    """Returns the default exports of the modules that a function such as `() => import("./Chart.vue")` loads."""
    loaded = evaluation.awaited(w, unit, calls.result(w, loaders, calls.Arguments.of(w, unit)))
    if not loaded or any(type(each) is not Module for each in loaded):
        return ()
    return members.of_values(w, unit, loaded, "default", x.Want.VALUE)


def loaded_by(loader: Source) -> Values:
    return evaluation.values_of(loader.w, loaded_names(loader))


def add_lazy_tags(rows: ModelRows) -> None:
    """A tag whose variable is made from a loader renders what that loads, whichever function wraps it."""
    for site in rows.body.sites:
        if site.call is not None and (binding := rows.out.calls.get(site.name_start)) is not None:
            for target in binding.targets:
                if type(target) is Symbol and target.kind in DATA_KINDS:
                    for component in rows.w.memo.get((target, "vue loads"), _loaded_for, rows.w, target):
                        rows.runs(site, component)


def _loaded_for(w: World, variable: Symbol) -> tuple[Symbol, ...]:
    made = Source(w, variable.unit, variable.definition.value or x.ANYTHING)
    if type(made.expr) is not x.Call or type(made.argument(0).expr) not in (x.Defined, x.Typed):
        return ()
    return tuple(project_symbols(loaded_names(made.argument(0))))


def _global_names(w: World, unit: Unit, name: str) -> Values:
    if not unit.path.endswith(".vue"):
        return application.registered(w, unit, "component", name)
    return scopes.in_scope(w, unit, 0, GLOBAL_COMPONENT + spellings(name)[-1], x.Want.VALUE)


def global_component(w: World, unit: Unit, name: str) -> Values:
    return evaluation.values_of(w, _global_names(w, unit, name))


def add_resolved(rows: ModelRows, site: Site, call: Source) -> None:
    if name := call.argument(0).text():
        for component in project_symbols(_global_names(rows.w, rows.unit, name)):
            rows.used_by_convention(component, site, f'is resolved as the component "{name}"')
