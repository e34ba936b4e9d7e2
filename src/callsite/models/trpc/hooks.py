"""Answers the resolver about tRPC's builders and clients."""

from __future__ import annotations

from importlib.resources import files

from callsite.facts.expressions import Invocation
from callsite.facts.files import Site
from callsite.models.script_literals import Source
from callsite.models.trpc import builders, clients
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Unit, World
from callsite.resolve.values import Outside, Values


class TrpcHooks(Hooks):
    def stub(self, module: str) -> str | None:
        return files(__package__).joinpath("server.d.ts").read_text("utf-8") if module == "@trpc/server" else None

    def expected(self, w: World, unit: Unit, called: Outside, position: int) -> Values | None:
        return builders.expected(w, unit, called)

    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        return builders.member(w, unit, owner, name) or clients.member(w, unit, owner, name)

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        return builders.result(w, called, arguments) or clients.result(w, called, arguments)

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        for function in builders.functions_run(
            Source(rows.w, rows.unit, call), callee, rows.unit.symbol(site.enclosing)
        ):
            rows.runs(site, function)
        clients.add_call(rows, site, call, callee)
