"""React's answers to the resolver."""

from __future__ import annotations

from importlib.resources import files
from typing import TYPE_CHECKING

from callsite.models.react import contexts, wrappers
from callsite.resolve.hooks import Hooks

if TYPE_CHECKING:
    from callsite.facts.expressions import Invocation
    from callsite.facts.files import Site
    from callsite.resolve.calls import Arguments
    from callsite.resolve.model_rows import ModelRows
    from callsite.resolve.units import World
    from callsite.resolve.values import Outside, Values


class ReactHooks(Hooks):
    def stub(self, module: str) -> str | None:
        return files(__package__).joinpath("react.d.ts").read_text("utf-8") if module == "react" else None

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        if not arguments.exprs:
            return None
        if called.name in ("react.useContext", "react.use"):
            return contexts.consumed(w, arguments)
        return wrappers.loaded_component(w, arguments) if called.name == "react.lazy" else None

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        if callee == "react.Context.Provider":
            contexts.add_provider(rows, site, call)
        elif callee == "react.lazy":
            wrappers.add_loader(rows, site, call)
        elif callee in ("react.memo", "react.forwardRef") and not wrappers.is_jsx(rows.unit):
            wrappers.add_wrapper(rows, site)

    def add_file(self, rows: ModelRows) -> None:
        wrappers.add_wrappers(rows)
        wrappers.add_lazy_elements(rows)
        contexts.add_bare_providers(rows)
