"""Runs the pages under `frameworks/`. Each is a few files, and then every entry point in them, one a line.

A line is an entry point's key, `->`, and its handlers. A handler that is wrapped, or one of several, ends in `?`.
"""

import re
from pathlib import Path

import pytest

PAGES = sorted((Path(__file__).parent / "frameworks").glob("*.md"))
BLOCK = re.compile(r"^## ([^\n]+)\n+```[^\n]*\n(.*?)^```$", re.M | re.S)
ENTRIES = """
    SELECT e.key, coalesce(h.qualified_name, h.path) || iif(r.resolution = 'exact', '', '?')
    FROM objects e
    LEFT JOIN relations r ON r.out_id = e.id AND r.relation_kind = 'handles_' || e.object_kind
    LEFT JOIN objects h ON h.id = r.in_id
    WHERE e.object_kind IN ('command', 'route', 'tool') ORDER BY 1, 2
"""


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_has_just_the_entry_points_that_it_lists(tree, page):
    files = dict(BLOCK.findall(page.read_text(encoding="utf-8")))
    expected = files.pop("expect").splitlines()
    handlers = {}
    for key, handler in tree.write(files).rows(ENTRIES, strata=["entries"]):
        handlers.setdefault(key, []).append(handler or "nothing")
    assert {f"{key} -> {' '.join(names)}" for key, names in handlers.items()} == set(expected)
