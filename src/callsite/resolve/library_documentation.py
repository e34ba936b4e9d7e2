"""Where an installed library defines an outside name, and what is written there."""

from __future__ import annotations

from msgspec import Struct

from callsite.facts.expressions import Want
from callsite.facts.files import Use
from callsite.facts.locating import InFile
from callsite.resolve import binding, declarations
from callsite.resolve.memo import LIMITS
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Module, Ref, Value


class Documentation(Struct, frozen=True):
    defined_as: str
    signature: str | None
    docstring: str | None


def documentation(w: World, importer: str, outside_name: str) -> Documentation | None:
    """Looks a name up in the libraries that a file of the project sees. None if they do not declare it."""
    unit = w.unit(importer)
    try:
        found = declarations.named(w, unit, outside_name, 0, Want.ANY) if unit else ()
    except LIMITS:
        return None
    symbol = next(filter(None, (_symbol_of(w, each) for each in binding.principal(found, Use.READ))), None)
    text = w.library_files.text(symbol.unit.path) if symbol else None
    if symbol is None or text is None:
        return None
    # Only interfaces are cached, and they hold no text, so the one file is lowered again.
    facts = symbol.unit.language.lower(symbol.unit.path, text)
    if not symbol.definition.index:
        return Documentation(symbol.outside_name.rstrip("."), None, facts.body.docstring)
    for placed in facts.body.placements:
        if facts.interface.definitions[placed.definition].key == symbol.definition.key:
            return Documentation(symbol.outside_name, placed.signature, placed.docstring)
    return Documentation(symbol.outside_name, None, None)


def _symbol_of(w: World, found: Value) -> Symbol | None:
    if type(found) is Module and type(found.location) is InFile:
        unit = w.library(found.location.path)
        return unit.symbol(0) if unit else None
    return found.symbol if type(found) is Ref and found.symbol.unit.is_library else None
