"""Finds the site and the symbol that each sighting is about."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from callsite.facts.definitions import CLASS_KINDS, Flag
from callsite.features.traces.anchors import FileAt, TracedFile
from callsite.features.traces.files import Call
from callsite.features.traces.sightings import Place, Sighting
from callsite.schema.keys import ANONYMOUS
from callsite.store.sites import Site, Symbol

_NAMELESS = ("", "<lambda>", "(anonymous)", ANONYMOUS)


class Placer:
    def __init__(self, file_at: FileAt) -> None:
        self._file = file_at
        self._symbol = cache(self._find_symbol)
        self._sites = cache(_sites_by_line)

    def calls(self, sightings: Iterable[Sighting]) -> Counter[Call]:
        """Counts the calls of the sightings whose two ends are both in the graph."""
        calls: Counter[Call] = Counter()
        constructions = set()
        pairs = [(sighting, self._symbol(sighting.callee)) for sighting in sightings]
        # A construction is also seen as the start of its constructor. That is one call, so classes go first.
        of_classes = [(sighting, callee) for sighting, callee in pairs if callee and callee.symbol_kind in CLASS_KINDS]
        others = [(sighting, callee) for sighting, callee in pairs if callee and callee.symbol_kind not in CLASS_KINDS]
        for sighting, callee in of_classes + others:
            file = self._file(sighting.caller.path)
            if file is None or sighting.caller.line > len(file.lines):
                continue
            if callee.symbol_kind in CLASS_KINDS:
                constructions.add((sighting.caller, sighting.end))
            elif callee.flags & Flag.CONSTRUCTOR and (sighting.caller, sighting.end) in constructions:
                continue
            if call := self._call(file, sighting, callee):
                calls[call] += sighting.times
        return calls

    def _call(self, file: TracedFile, sighting: Sighting, callee: Symbol) -> Call | None:
        line, column = sighting.caller.line, sighting.caller.column
        if not sighting.site_is_known:
            caller = self._symbol(sighting.caller)
            if caller is None and sighting.caller.name not in _NAMELESS:
                return None
            sites = _naming(_sites_in(file, caller), callee)
            if len(sites) > 1 and any(callee.id in site.targets for site in sites):
                return None  # the graph has the call, and the sighting cannot say at which of its sites it ran
            line, column = (caller.name_line, caller.name_column) if caller else (1, 1)
        elif sighting.end is None:
            sites = self._at(file, line, column, callee)
        else:
            sites = self._ending(file, sighting, sighting.end, callee)
            if not sites and sighting.only_started and not _awaits(file, sighting.caller):
                return None
        name = ""
        if len(sites) == 1 or (sites and sighting.site_is_known):
            (line, column), name = sites[0].token, sites[0].form.name or ""
        return self._anchored(file, line, column, name, callee)

    def _anchored(self, file: TracedFile, line: int, column: int, name: str, callee: Symbol) -> Call:
        """Makes the call at a position, with both ends tied to their functions. Column 0 means the line's start."""
        owner = file.owner(line)
        column = column or len(file.lines[line - 1]) - len(file.lines[line - 1].lstrip()) + 1
        home = self._file(callee.path)
        assert home is not None
        return Call(file.anchor(owner), file.offset(owner, line), column, name, home.anchor(home.key_of(callee)))

    def _at(self, file: TracedFile, line: int, column: int, callee: Symbol) -> list[Site]:
        """The site that a line, and perhaps a column, point at."""
        calls = [site for site in self._sites(file).get(line, ()) if site.is_call]
        if column:
            here = [site for site in calls if site.token == (line, column)]
            calls = here or [site for site in calls if site.start == (line, column)]
        only_open = [site for site in calls if site.open_rows] if len(calls) == 1 else []
        return _naming(calls, callee) or (calls if column else only_open)

    def _ending(self, file: TracedFile, sighting: Sighting, end: tuple[int, int], callee: Symbol) -> list[Site]:
        """Finds the site of an expression by its end.

        Its start is not reliable, since a method call starts at its name.
        """
        start = (sighting.caller.line, sighting.caller.column)
        by_line = self._sites(file)
        within = [site for line in range(start[0], end[0] + 1) for site in by_line.get(line, ())]
        within = [site for site in within if start <= site.token < end]
        if sighting.only_started and (named := _naming([site for site in within if site.is_call], callee)):
            return named
        if sighting.only_started and not _awaits(file, sighting.caller):
            return []
        ending = sorted((site for site in within if site.end == end), key=lambda site: (not site.is_call, site.start))
        # In `a + b`, `b` ends where the call of `__add__` does, and has nothing to do with it.
        whole = [site for site in ending if site.start <= start or sighting.only_started]
        return _naming(ending, callee) or [site for site in whole if site.is_call]

    def _find_symbol(self, place: Place) -> Symbol | None:
        file = self._file(place.path)
        symbols: Sequence[Symbol] = list(file.symbols.values()) if file else ()
        here = [one for one in symbols if one.start_line <= place.line <= one.name_line]
        found = _nameless_functions(place, here) if place.name in _NAMELESS else _named_functions(place, symbols, here)
        if len(found) > 1 and place.column:
            found = [one for one in found if (one.name_line, one.name_column) <= (place.line, place.column)][-1:]
        return found[0] if len(found) == 1 else None


def _sites_by_line(file: TracedFile) -> dict[int, list[Site]]:
    found = defaultdict(list)
    for site in file.sites:
        found[site.token[0]].append(site)
    return found


def _sites_in(file: TracedFile, caller: Symbol | None) -> list[Site]:
    """Returns the sites in a function, or those at the file's top level if there is none."""
    encloser = caller.id if caller else file.encloser(0)
    return [site for site in file.sites if site.form.in_id == encloser]


def _nameless_functions(place: Place, here: list[Symbol]) -> list[Symbol]:
    """Returns what a frame without a name may be, among the symbols that start `here`."""
    found = [one for one in here if one.name == ANONYMOUS]
    is_top_level = place.name == "" and (place.line, place.column) == (1, 1)
    if not found and not is_top_level:
        found = here
    if place.name:
        return [one for one in found if one.name_line == place.line]
    return found


def _named_functions(place: Place, symbols: Sequence[Symbol], here: list[Symbol]) -> list[Symbol]:
    """Returns what a frame with a name may be, preferring the symbols that start `here`."""
    written = place.name.replace(".<locals>", "").rpartition(" ")[2]  # V8 writes `get size`
    last = written.rpartition(".")[2]
    named = [one for one in symbols if one.name == last and not one.flags & Flag.DECLARATION]
    # A compiler may have moved the lines, and a constructor goes by the name of its class.
    found = [one for one in named if one in here] or [one for one in named if one.qualified_name == written]
    return found or named or [one for one in here if one.name == ANONYMOUS]


def _naming(sites: Sequence[Site], callee: Symbol) -> list[Site]:
    """Returns the sites that are bound to the callee, or else those that spell its name. Calls are preferred."""
    targets = {callee.id, callee.parent_id} if callee.flags & Flag.CONSTRUCTOR else {callee.id}
    found = [site for site in sites if site.targets & targets] or [s for s in sites if s.form.name == callee.name]
    return [site for site in found if site.is_call] or found


def _awaits(file: TracedFile, place: Place) -> bool:
    return file.lines[place.line - 1].startswith(("await", "yield from"), place.column - 1)
