"""Lowers a file whose code is an excerpt of it, and gives the facts the positions of the file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from itertools import accumulate

from callsite.facts.files import FileFacts, Interface
from callsite.facts.rows import position
from callsite.languages.builder import move_offsets
from callsite.languages.excerpts import EXAMPLE, Excerpt
from callsite.schema.flags import Flag
from callsite.schema.keys import ANONYMOUS, local_key


def lower_excerpt(lower: Callable[[str, str], FileFacts], path: str, text: str, excerpt: Excerpt) -> FileFacts:
    facts = lower(path, excerpt.text)
    body, code_lines = facts.body, facts.body.line_starts
    body.sites = [site for site in body.sites if not excerpt.is_glue(site.name_start)]
    body.texts = [(offset, content) for offset, content in body.texts if not excerpt.is_glue(offset)]
    _set_examples_apart(facts.interface)
    for placed in body.placements:
        if excerpt.is_glue(placed.name_start):
            facts.interface.definitions[placed.definition].name = ANONYMOUS
    move_offsets(body, excerpt.file_offset)
    body.line_starts = list(accumulate([len(line) + 1 for line in text.split("\n")[:-1]], initial=0))

    def line_in_file(number: re.Match[str]) -> str:
        return str(position(body.line_starts, excerpt.file_offset(code_lines[int(number[0]) - 1]))[0])

    body.unread = excerpt.unread or (body.unread and re.sub(r"(?<=at line )\d+", line_in_file, body.unread))
    return facts


def _set_examples_apart(interface: Interface) -> None:
    """Makes each example's function anonymous, and marks all that is defined in it as being only for a test."""
    definitions = interface.definitions
    examples = (definitions[0].members or {}).pop(EXAMPLE, ())
    if not examples:
        return
    inside: set[int] = set()
    taken = Counter((each.qualified_name, each.kind) for each in definitions[: examples[0]])
    for definition in definitions[examples[0] :]:
        if definition.name == EXAMPLE:
            definition.name = ANONYMOUS
        elif definition.parent not in inside:
            continue
        inside.add(definition.index)
        prefix = definitions[definition.parent].qualified_name
        name = f"{prefix}.{definition.name}" if prefix else definition.name
        taken[name, definition.kind] += 1
        definition.key = local_key(name, definition.kind, taken[name, definition.kind])
        definition.flags |= Flag.TEST | Flag.EXAMPLE
