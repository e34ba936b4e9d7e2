"""The resolver's two passes over a file."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import astuple

from callsite.facts.files import Body, Placement, Site
from callsite.facts.language import Language
from callsite.facts.packing import pack, unpack
from callsite.resolve import exposure_rows, model_rows, site_rows, symbol_rows
from callsite.resolve.emitter import Emitter, KnownOutside
from callsite.resolve.hooks import Models
from callsite.resolve.project import Project, Resolved
from callsite.resolve.units import Stubs, World, lowered_stub

MAX_REMEMBERED = 600_000
"""Past this many results the caches start anew, which bounds memory and changes no answer."""


class Resolver:
    """It caches what it infers, so one should serve many files, of one state of the project."""

    def __init__(
        self, project: Project, load: Callable[[str], Language], models: Models, stubs: Stubs = lowered_stub
    ) -> None:
        self._project, self._load, self._models, self._stubs = project, load, models, stubs
        self._worlds: dict[bool, World] = {}
        self._outside: KnownOutside = {}

    def resolve(self, path: str, body: Body) -> Resolved:
        """The first pass, which needs only interfaces."""
        out = self._open(path, body.line_starts, is_late=False)
        if out is None:
            return Resolved()
        sites = site_rows.add_sites(out, body.sites)
        placements = symbol_rows.add_symbols(out, body.placements)
        exposings = exposure_rows.add_exposures(out, body)
        sendings = model_rows.add_model_rows(out, body)
        resolved = out.finish()
        if sites or placements or exposings or sendings:
            packed_sites = [(astuple(site), known) for site, known in sites]
            resolved.deferred = pack((packed_sites, placements, exposings, sendings, body.line_starts))
        return resolved

    def resolve_late(self, path: str, deferred: bytes) -> Resolved:
        """The pass that needs the whole program's summaries. It only adds relations."""
        placements: list[Placement]
        sites, placements, exposings, sendings, line_starts = unpack(deferred) if deferred else ([], [], [], [], [])
        out = self._open(path, line_starts, is_late=True)
        if out is None:
            return Resolved()
        for fields, known in sites:
            site_rows.add_late_targets(out, Site(*fields), known)
        for placement in placements:
            symbol_rows.add_late_symbol(out, placement)
        exposure_rows.add_late_exposures(out, exposings)
        model_rows.add_late_sendings(out, sendings)
        return out.finish()

    def _open(self, path: str, line_starts: list[int], *, is_late: bool) -> Emitter | None:
        world = self._worlds.get(is_late)
        if world is None or len(world.memo) > MAX_REMEMBERED:
            world = self._worlds[is_late] = World(self._project, self._load, self._models, self._stubs, is_late=is_late)
        world.memo.take_lookups()
        unit = world.unit(path)
        return None if unit is None else Emitter(world, unit, line_starts, self._outside)
