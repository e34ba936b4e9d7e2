"""The tracer, in the form in which a model reads a tree of routes with it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from callsite.facts.expressions import Element, Expr
from callsite.facts.files import Body, Site
from callsite.features.entrypoints.origins import Origin, Tracer, contents
from callsite.features.entrypoints.program import FileCalls, Program
from callsite.models.routes import MAX_DEPTH, Traced
from callsite.resolve.units import Unit
from callsite.resolve.values import Outside, Values, merge


class FileTracer:
    """It implements `models.routes.TracedFile`."""

    def __init__(self, program: Program, file: FileCalls, calls: list[Site]) -> None:
        self.w, self.unit, self.body, self.calls = program.world, file.unit, file.body, calls
        self._program = program
        self.deep = Tracer(program, lambda symbol: False)
        self.shallow = Tracer(program, lambda symbol: symbol.is_function)
        """It takes a call as it is written, and does not go on to what the function returns."""

    def trace(self, expr: Expr, unit: Unit | None = None, *, through_calls: bool = False) -> Traced:
        tracer = self.deep if through_calls else self.shallow
        tracer.start_site()
        return _Origins(self, tracer.origins(unit or self.unit, expr))

    def body_of(self, unit: Unit) -> Body | None:
        file = self._program.file(unit.path)
        return file.body if file else None

    def site_of(self, traced: Traced) -> Site | None:
        own = [each for each in traced.origins if each.unit is self.unit] if type(traced) is _Origins else []
        keys = [(each.call.callee, each.call.arguments) for each in own if each.call]
        return next((self._sites[key] for key in keys if key in self._sites), None)

    @cached_property
    def _sites(self) -> dict[object, Site]:
        return {(call.callee, call.arguments): site for site in self.body.sites if (call := site.call)}


class _Origins:
    """It implements `models.routes.Traced`. Each question has a budget of steps of its own."""

    def __init__(self, file: FileTracer, origins: list[Origin]) -> None:
        self._file, self.origins = file, origins

    def __bool__(self) -> bool:
        return bool(self.origins)

    @property
    def _tracer(self) -> Tracer:
        self._file.shallow.start_site()
        return self._file.shallow

    def key(self, name: str) -> Traced:
        return _Origins(self._file, self._tracer.key(self.origins, name))

    def items(self) -> list[Traced]:
        self._file.deep.start_site()
        return [_Origins(self._file, [item]) for item in self._flattened(self.origins, MAX_DEPTH)]

    def _flattened(self, origins: list[Origin], depth: int) -> Iterator[Origin]:
        """A call is kept, even where it is spread, since a model may know the list that it makes."""
        deep = self._file.deep
        for origin in origins if depth else ():
            for each in deep.origins(origin.unit, origin.expr) if origin.call else [origin]:
                if not (inside := contents(each.expr)):
                    yield each
                for item in inside:
                    written = item.owner if type(item) is Element else item
                    yield from self._flattened(self._tracer.origins(each.unit, written), depth - 1)

    def text(self) -> str:
        return self._tracer.text(self.origins)

    def written(self) -> list[tuple[Unit, Expr]]:
        return [(each.unit, each.expr) for each in self.origins]

    def values(self) -> Values:
        return merge([self._tracer.values(each) for each in self.origins])

    def argument(self, position: int) -> Traced:
        given = [(each.unit, each.call.arguments[position:][:1]) for each in self.origins if each.call]
        found = [origin for unit, exprs in given for expr in exprs for origin in self._tracer.origins(unit, expr)]
        return _Origins(self._file, found)

    def callees(self) -> Values:
        return merge([self._tracer.callees(each.unit, each.call) for each in self.origins if each.call])

    def callee_name(self) -> str:
        return next((each.name for each in self.callees() if type(each) is Outside), "")
