"""Answers the resolver in the files of a Nuxt application."""

from __future__ import annotations

from callsite.facts.expressions import Invocation, Want
from callsite.facts.files import Site
from callsite.languages.typescript.registrations import GLOBAL_COMPONENT, GLOBAL_DIRECTIVE, IN_TEMPLATE
from callsite.models.nuxt import components, conventions, plugins
from callsite.models.nuxt.auto_imports import auto_import
from callsite.models.nuxt.layers import CONFIGS, layer_of
from callsite.models.script_literals import Source
from callsite.models.vue import refs
from callsite.resolve import calls, evaluation
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Unit, World
from callsite.resolve.values import UNKNOWNS, Outside, Values


class NuxtHooks(Hooks):
    def undefined_name(self, w: World, unit: Unit, name: str, want: int) -> Values | None:
        # A configuration is run before anything can be imported for it.
        if unit.path.endswith(CONFIGS) or name.startswith(GLOBAL_DIRECTIVE) or (layer := layer_of(w, unit)) is None:
            return None
        if name.startswith(GLOBAL_COMPONENT):
            return components.component(w, layer, name.removeprefix(GLOBAL_COMPONENT)) or None
        if name.startswith(f"{IN_TEMPLATE}$"):
            return plugins.provided(w, unit, name.removeprefix(IN_TEMPLATE))
        return auto_import(w, unit, layer, name.removeprefix(IN_TEMPLATE), want)

    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        if owner.name == plugins.APPLICATION.name:
            return plugins.provided(w, unit, name) if name.startswith("$") else None
        if owner.name not in ("#imports", "#components", "#app") or (layer := layer_of(w, unit)) is None:
            return None
        if owner.name == "#components":
            return components.component(w, layer, name) or UNKNOWNS
        return auto_import(w, unit, layer, name, Want.ANY)

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        if called.name == "nuxt.useNuxtApp":
            return (plugins.APPLICATION,)
        if called.name != "nuxt.useState":
            return None
        unit = arguments.unit
        if arguments.type_arguments:
            return refs.wrapped(w, unit, evaluation.evaluate(w, unit, arguments.type_arguments[0]))
        initial = arguments[len(arguments.exprs) - 1] if arguments.exprs else UNKNOWNS
        return refs.wrapped(w, unit, calls.result(w, initial, Arguments.of(w, unit)) or UNKNOWNS)

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        if callee == "nuxt.definePageMeta" and (layer := layer_of(rows.w, rows.unit)) is not None:
            conventions.add_page_meta(rows, layer, site, Source(rows.w, rows.unit, call).argument(0))

    def add_file(self, rows: ModelRows) -> None:
        if (layer := layer_of(rows.w, rows.unit)) is not None:
            conventions.add_file(rows, layer)
            plugins.add_file(rows)
