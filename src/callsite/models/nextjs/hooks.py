"""The answers of Next.js to the resolver."""

from __future__ import annotations

from typing import TYPE_CHECKING

from callsite.models.es_modules import DEFAULT, exported, use_exports, use_own
from callsite.models.nextjs.files import read_exports
from callsite.models.react.wrappers import add_loader, loaded_component
from callsite.resolve.hooks import Hooks

if TYPE_CHECKING:
    from callsite.facts.expressions import Invocation
    from callsite.facts.files import Site
    from callsite.resolve.calls import Arguments
    from callsite.resolve.model_rows import ModelRows
    from callsite.resolve.units import World
    from callsite.resolve.values import Outside, Values


class NextHooks(Hooks):
    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        return loaded_component(w, arguments) if called.name == "next/dynamic" and arguments.exprs else None

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        if callee == "next/dynamic":
            add_loader(rows, site, call)

    def add_file(self, rows: ModelRows) -> None:
        w, unit = rows.w, rows.unit
        names = read_exports(w, unit.path)
        use_exports(rows, unit, names, "is an export that Next.js reads")
        if "getStaticProps" in names:
            statics = {each for page in exported(w, unit, DEFAULT) for each in w.own_members(page, "getInitialProps")}
            use_own(rows, statics, "is called by Next.js before it renders the page")
