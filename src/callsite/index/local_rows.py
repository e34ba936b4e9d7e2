"""The names that a file gives to what is no symbol, in the form that the store keeps."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from callsite.facts.definitions import CLASS_KINDS, Definition, Kind
from callsite.facts.expressions import Module
from callsite.facts.files import Body, FileFacts
from callsite.store.local_names import QUALIFIER_MARK, packed


def local_scopes(facts: FileFacts) -> str:
    """Returns the locals of the file and of each symbol.

    Parameters count. Imports and nested symbols do not, since each use of those has to be a site.
    """
    definitions, body = facts.interface.definitions, facts.body
    names: dict[int, dict[str, None]] = defaultdict(dict)
    for enclosing, name in body.local_names:
        names[enclosing][name] = None
    for definition in definitions:
        holder = definition
        if definition.parameters:
            while holder.index and not holder.is_symbol:
                holder = definitions[holder.parent]
            for parameter in definition.parameters:
                names[holder.index][parameter.name] = None
        if definition.kind == Kind.TYPE_PARAMETER:
            names[definition.parent if definitions[definition.parent].is_symbol else 0][definition.name] = None
        elif definition.parent in names and _is_named_by_sites(definition, definitions[definition.parent]):
            names[definition.parent].pop(definition.name, None)
    names[0].update(dict.fromkeys(name + QUALIFIER_MARK for name in _module_names(body)))
    starts = body.line_starts
    scopes = [(1, len(starts), names[0])]
    for placed in body.placements:
        if own := names.get(placed.definition):
            scopes.append((bisect_right(starts, placed.start), bisect_right(starts, placed.end), own))
    return packed(scopes)


def _module_names(body: Body) -> Iterator[str]:
    """Yields the names that the imports of whole modules may bind. Without an alias, that is a word of the path."""
    for site in body.sites:
        if site.imported and type(site.expr) is Module and site.imported.name == site.name:
            yield from re.findall(r"\w+", site.imported.alias or site.name)


def _is_named_by_sites(definition: Definition, parent: Definition) -> bool:
    """A class is left out, since a local of its initialiser may have the name of a member."""
    return (definition.is_symbol or definition.kind == Kind.ALIAS) and parent.kind not in CLASS_KINDS
