"""Binds the types that a `.proto` file names, and says that code is generated from what it defines."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.files import Site, shared_key
from callsite.models.protobuf.schema_files import TYPES
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol


class ProtobufHooks(Hooks):
    def add_file(self, rows: ModelRows) -> None:
        for site in rows.body.model_sites:
            if found := _named(rows, site):
                rows.refer(site.enclosing, found, site.name, site.name_start)
        for placement in rows.body.placements:
            symbol = rows.unit.symbol(placement.definition)
            rows.used_by_convention(symbol, placement, "is made into code by protoc")


def _named(rows: ModelRows, site: Site) -> list[Symbol]:
    """Returns the type of the innermost scope that has one. A repository may hold several copies of a schema."""
    for name in site.expr.items if type(site.expr) is x.Tuple else ():
        key = shared_key(TYPES, name.text or "") if type(name) is x.Literal else ""
        if found := rows.w.published(key, rows.unit.language.family):
            own = [each for each in found if each.unit is rows.unit]
            return own or [each for each in found if each.unit.folder == rows.unit.folder] or found
    return []
