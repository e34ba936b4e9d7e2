"""Names that are written with a mark which lets a keyword be one, such as `r#type`. The mark is no part of the name."""

from __future__ import annotations

import re

from callsite.languages.builder import Builder


def drop_marks(b: Builder, escaped: re.Pattern[bytes]) -> None:
    """Let each site and symbol start at its name proper, which is the pattern's first group."""
    names = {found.start(): found for found in escaped.finditer(b.source)}
    if not names:
        return
    for site in b.sites:
        if (found := names.get(site.name_start)) and site.name in (found[0].decode(), found[1].decode()):
            site.name, site.name_start = found[1].decode(), found.start(1)
    for placement in b.placements:
        if found := names.get(placement.name_start):
            placement.name_start = found.start(1)
