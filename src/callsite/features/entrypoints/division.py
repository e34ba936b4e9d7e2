"""Divides a node among the entry points that its handler stands for, such as the actions of a view set."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.files import Site
from callsite.features.entrypoints.arguments import MAX_WRAPPERS
from callsite.features.entrypoints.matcher import Match
from callsite.features.entrypoints.origins import Origin, Tracer, address
from callsite.features.entrypoints.program import FileCalls, Program
from callsite.features.entrypoints.statements import Declared, Handled, Inside, Labelled, Named, Statement
from callsite.models.patterns import Handling
from callsite.resolve import hierarchy
from callsite.resolve.units import Symbol, Unit
from callsite.resolve.values import Instance


class Divider:
    def __init__(self, program: Program, tracer: Tracer) -> None:
        self._program, self._w, self._tracer = program, program.world, tracer

    def statements(self, match: Match, file: FileCalls, site: Site, label: str) -> list[Statement]:
        """Returns none unless each handler that the call may be given is divided."""
        (framework, pattern), unit, call = match.rule, file.unit, site.call
        if pattern.divide is None or call is None:
            return []
        given = [origin for origins in match.arguments.given(pattern.handler) for origin in origins]
        receivers = self._tracer.origins(unit, call.callee.owner) if type(call.callee) is x.Member else []
        makers = list(self._makers(given, MAX_WRAPPERS)), list(self._makers(receivers, 1))
        place, said = file.place(site), list[Statement]()
        for handler, is_named in match.arguments.handlers(given).items():
            self._depend_on(handler)
            parts = pattern.divide(Handling(self._w, unit, call, handler, *makers, self._true_keywords))
            if not parts:
                return []
            for subject in match.subjects:
                for number, part in enumerate(parts):
                    node = f"{subject.id} {address(handler)} {number}"
                    said += [Inside(node, subject.id), Named(node, part.name)]
                    said += [Labelled(node, part.label or label)] if part.label or label else []
                    said.append(
                        Declared(node, framework.kind.value, framework.name, unit.language.name, place, part.methods)
                    )
                    said += [
                        Handled(node, each.id, is_named and each is part.handlers[0], each.unit is unit, place)
                        for each in part.handlers
                    ]
        return said

    def _makers(self, origins: list[Origin], depth: int) -> Iterator[tuple[Unit, x.Invocation]]:
        for origin in origins if depth else ():
            if call := origin.call:
                yield origin.unit, call
                for argument in call.arguments[:1]:
                    yield from self._makers(self._tracer.origins(origin.unit, argument), depth - 1)

    def _depend_on(self, handler: Symbol) -> None:
        self._program.depend_on(handler)
        for ancestor in hierarchy.ancestors(self._w, handler) if handler.is_class else ():
            if type(ancestor) is Instance:
                self._program.depend_on(ancestor.cls)

    def _true_keywords(self, symbol: Symbol) -> set[str]:
        file = self._program.file(symbol.unit.path)
        return file.true_keywords(symbol) if file else set()
