"""What Vue's functions return, and what its templates' names stand for."""

from __future__ import annotations

from importlib.resources import files

from callsite.facts.expressions import Invocation
from callsite.facts.files import Site
from callsite.languages.typescript.registrations import GLOBAL_COMPONENT, GLOBAL_DIRECTIVE, IN_TEMPLATE
from callsite.models.script_literals import Source
from callsite.models.vue import application, components, events, injection, refs
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Unit, World
from callsite.resolve.values import UNKNOWNS, Outside, Ref, Values


class VueHooks(Hooks):
    def stub(self, module: str) -> str | None:
        return files(__package__).joinpath("vue.d.ts").read_text("utf-8") if module == "vue" else None

    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        return refs.member(w, unit, owner, name) if owner.name == refs.REFS else None

    def attribute(self, w: World, found: Ref, held: Values) -> Values | None:
        if type(found.receiver) is Outside and found.receiver.name == refs.IN_REF:
            return refs.wrapped(w, found.symbol.unit, found.receiver.arguments[0])
        return None

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        if called.name in application.RETURN_THE_APPLICATION:
            return (application.APPLICATION,)
        if not arguments.exprs:
            return None
        first = Source(w, arguments.unit, arguments.exprs[0])
        match called.name:
            case "vue.defineAsyncComponent":
                return components.loaded_by(first) or None
            case "vue.resolveComponent" if (name := first.text()) is not None:
                return components.global_component(w, arguments.unit, name)
            case "vue.inject":
                return injection.injected(first, arguments)
            case "vue.toRefs":
                return refs.refs_of(arguments[0])
            case "vue.toRef":
                return refs.ref_of(first, arguments)
            case "vue.unref" | "vue.toValue":
                return refs.unwrapped(arguments[0]) if refs.are_refs(arguments[0]) else None
        return None

    def undefined_name(self, w: World, unit: Unit, name: str, want: int) -> Values | None:
        if name.startswith(GLOBAL_COMPONENT):
            return application.registered(w, unit, "component", name.removeprefix(GLOBAL_COMPONENT))
        if name.startswith(GLOBAL_DIRECTIVE):
            return application.registered(w, unit, "directive", name.removeprefix(GLOBAL_DIRECTIVE))
        return UNKNOWNS if name.startswith(IN_TEMPLATE) else None

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        source = Source(rows.w, rows.unit, call)
        if callee == "vue.resolveComponent":
            components.add_resolved(rows, site, source)
        elif callee.endswith((".component", ".directive")):
            application.add_registration(rows, site, source)

    def add_file(self, rows: ModelRows) -> None:
        components.add_lazy_tags(rows)
        events.add_events(rows)
