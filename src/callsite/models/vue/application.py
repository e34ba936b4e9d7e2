"""The application, and the components and directives that are registered on it for every template."""

from __future__ import annotations

from callsite.facts.expressions import Call
from callsite.facts.files import Site
from callsite.languages.catalogue import is_test_path
from callsite.languages.typescript.spellings import spellings
from callsite.models.script_literals import Source, registrations, remembered
from callsite.resolve import calls
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Unit, World
from callsite.resolve.values import UNKNOWNS, Outside, Ref, Values, merge

APPLICATION = Outside("vue.App", is_instance=True)
RETURN_THE_APPLICATION = frozenset({
    "vue.createApp", "vue.createSSRApp", "vue.App.use", "vue.App.mixin", "vue.App.component", "vue.App.directive",
    "vue.App.provide",
})  # fmt: skip


def is_vues_call(call: Source) -> bool | None:
    """Whether a call is of one of Vue's functions. Returns None if it may be, as in a plugin that has no types."""
    called = calls.callees(call.w, call.unit, call.expr.callee) if type(call.expr) is Call else ()
    if called and all(type(each) is Outside and each.name.startswith("vue.") for each in called):
        return True
    return False if called and all(type(each) is Ref for each in called) else None


def registered(w: World, unit: Unit, registrar: str, name: str) -> Values:
    """Returns what `app.component` or `app.directive` is given for a name, however that is spelled."""
    groups = []
    known = remembered(w, ("vue", registrar), lambda: _by_name(w, unit, registrar)) or {}
    for call in known.get(spellings(name)[-1], ()):
        is_vues = is_vues_call(call)
        if is_vues is not False:
            groups += [call.argument(1).named(), () if is_vues else UNKNOWNS]
    return merge(groups) or UNKNOWNS


def _by_name(w: World, unit: Unit, registrar: str) -> dict[str, list[Source]]:
    found: dict[str, list[Source]] = {}
    for call in registrations(w, unit, registrar):
        if not is_test_path(call.unit.path) and (name := call.argument(0).text()):
            found.setdefault(spellings(name)[-1], []).append(call)
    return found


def add_registration(rows: ModelRows, site: Site, call: Source) -> None:
    """Templates spell the name that is registered, so they must not be renamed with a symbol that shares it."""
    if name := call.argument(0).text():
        for value in call.argument(1).named():
            if type(value) is Ref and spellings(value.symbol.name)[-1] == spellings(name)[-1]:
                rows.used_by_convention(value.symbol, site, f'is registered for all templates as "{name}"')
