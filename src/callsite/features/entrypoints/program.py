"""The facts of the whole project, as the search for entry points reads them. Every read is recorded as a lookup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from callsite.facts.definitions import Flag
from callsite.facts.expressions import ANYTHING, Invocation
from callsite.facts.files import Body, Site, Use
from callsite.facts.rows import position
from callsite.features.entrypoints.rows import StoredCalls
from callsite.features.entrypoints.statements import Place
from callsite.index.project import StoredProject
from callsite.languages import catalogue
from callsite.models import catalogue as models
from callsite.resolve import lookups
from callsite.resolve.units import Symbol, Unit, World

MAX_CALLERS = 100
"""A function that is used in more places than this is not one that a router is handed to."""


def lookup_of_callers(target: int) -> int:
    return lookups.of_summary(f"callers {target}")


class FileCalls:
    """One file's sites."""

    def __init__(self, unit: Unit, body: Body) -> None:
        self.unit, self.body = unit, body
        self._sites: dict[int, list[Site]] = {}
        for site in body.sites:
            self._sites.setdefault(site.name_start, []).append(site)

    def at(self, line: int, column: int) -> list[Site]:
        return self._sites.get(self.body.line_starts[line - 1] + column - 1, [])

    def calls_within(self, outer: Site) -> list[Site]:
        return [
            site for site in self.body.sites if site.use == Use.CALL and outer.name_start < site.name_start < outer.end
        ]

    def place(self, site: Site) -> Place:
        starts = self.body.line_starts
        token, start, end = (position(starts, offset) for offset in (site.name_start, site.start, site.end))
        return self.unit.path, site.name, *token, *start, *end

    def decorated_by(self, site: Site) -> Symbol | None:
        """Returns the symbol that the site is a decorator or an annotation of, if it is one."""
        definition = self._decorated.get(site.name_start)
        return None if definition is None or site.use != Use.CALL else self.unit.symbol(definition)

    def name_of(self, symbol: Symbol) -> Place:
        placement = next(each for each in self.body.placements if each.definition == symbol.definition.index)
        span = placement.name_start, placement.start, placement.end
        return self.place(Site(Use.READ, ANYTHING, placement.enclosing, symbol.name, *span))

    def true_keywords(self, symbol: Symbol) -> set[str]:
        placements = (each for each in self.body.placements if each.definition == symbol.definition.index)
        return {keyword for each in placements for decorator in each.decorators for keyword in decorator.keywords}

    def is_in_test(self, site: Site) -> bool:
        return bool(self.unit.definitions[site.enclosing].flags & Flag.TEST)

    def decorators(self, symbol: Symbol) -> list[Site]:
        return self._decorators.get(symbol.definition.index, [])

    @cached_property
    def _decorated(self) -> dict[int, int]:
        """Maps the offset of each decorator's token to the definition that it is written on."""
        return {
            decorator.name_start: placement.definition
            for placement in self.body.placements
            for decorator in placement.decorators
        }

    @cached_property
    def _decorators(self) -> dict[int, list[Site]]:
        found: dict[int, list[Site]] = {}
        for start, definition in self._decorated.items():
            calls = [site for site in self._sites.get(start, ()) if site.use == Use.CALL]
            found.setdefault(definition, []).extend(calls)
        return found


class Program:
    def __init__(self, project: StoredProject, calls: StoredCalls) -> None:
        self.world = World(project, catalogue.load, models, is_late=False)
        self._project, self._calls = project, calls
        self._files: dict[str, FileCalls | None] = {}
        self._callers: dict[int, list[tuple[str, int, int]]] = {}

    def depend_on(self, symbol: Symbol) -> None:
        """Records a dependency on a symbol's whole file, since the resolver's lookups ignore the text of strings."""
        self.world.unit(symbol.unit.path)

    def file(self, path: str) -> FileCalls | None:
        unit = self.world.unit(path)
        if path not in self._files:
            body = self._project.files.body(path)
            self._files[path] = FileCalls(unit, Body.from_bytes(body)) if unit and body else None
        return self._files[path]

    def family_at(self, path: str) -> str | None:
        """Returns None for a document, whose code is only an example or belongs to a page."""
        file = self._project.files.file(path)
        return catalogue.family_of(file.language) if file and file.language else None

    def calls_of(self, target: Symbol) -> Iterator[tuple[Unit, Invocation]]:
        return ((file.unit, call) for file, site in self.uses_of(target) if (call := site.call))

    def uses_of(self, target: Symbol) -> Iterator[tuple[FileCalls, Site]]:
        self.world.memo.current.lookups.append(lookup_of_callers(target.id))
        if target.id not in self._callers:
            self._callers[target.id] = sorted(self._calls.uses(target.id))
        positions = self._callers[target.id]
        files = {path: self.world.unit(path) for path, _, _ in positions}
        if len(positions) > MAX_CALLERS:
            return
        for path, line, column in positions:
            if files[path] and (file := self.file(path)):
                yield from ((file, site) for site in file.at(line, column) if not file.is_in_test(site))

    def take_lookups(self) -> bytes:
        return lookups.pack(self.world.memo.take_lookups())


def changed_lookups(paths: Iterable[str], called: Iterable[int]) -> set[int]:
    """Returns the lookups that may have another answer, now that these files have changed and call these targets."""
    changed = set(map(lookup_of_callers, called))
    for path in paths:
        changed |= {lookups.of_module(path), lookups.of_path(path), lookups.of_text(path)}
    return changed
