"""The answers of Next.js to the resolver."""

from __future__ import annotations

from typing import TYPE_CHECKING

from callsite.models.es_modules import use_exports
from callsite.models.nextjs.files import read_exports
from callsite.models.react.wrappers import loaded_component
from callsite.resolve.hooks import Hooks

if TYPE_CHECKING:
    from callsite.resolve.calls import Arguments
    from callsite.resolve.model_rows import ModelRows
    from callsite.resolve.units import World
    from callsite.resolve.values import Outside, Values


class NextHooks(Hooks):
    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        return loaded_component(w, arguments) if called.name == "next/dynamic" and arguments.exprs else None

    def add_file(self, rows: ModelRows) -> None:
        use_exports(rows, rows.unit, read_exports(rows.w, rows.unit.path), "is an export that Next.js reads")
