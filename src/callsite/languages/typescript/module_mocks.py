"""The objects in a test's factory for a mocked module.

The graph is that of the program, where an import leads to the real module. So such an object does not stand for a
library's type either, and casts no doubt on the uses of that type's members.
"""

from __future__ import annotations

import re
from bisect import bisect_right

from callsite.facts.files import MEMBERS, FileFacts, shared_key

_MOCKING = re.compile(r"(?:vi|jest)\.(?:mock|doMock|unstable_mockModule)\(")


def hide_mocked_members(facts: FileFacts, text: str) -> None:
    """Take those objects out of the classes that are published by their members' names."""
    starts = {found.start() for found in _MOCKING.finditer(text)} if "ock" in text else set()
    calls = sorted((site.start, site.end) for site in facts.body.sites if site.start in starts) if starts else []
    if not calls:
        return
    interface, mocked = facts.interface, set()
    for placement in facts.body.placements:
        at = bisect_right(calls, placement.start, key=lambda call: call[0])
        if at and placement.end <= calls[at - 1][1]:
            mocked.add(interface.definitions[placement.definition].parent)
    for key in [each for each in interface.published if each.startswith(shared_key(MEMBERS, ""))]:
        if kept := tuple(index for index in interface.published.pop(key) if index not in mocked):
            interface.published[key] = kept
