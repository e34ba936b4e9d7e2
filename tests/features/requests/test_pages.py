"""Runs the pages under `pages/`. Each is a few files, and then every request in them, one a line.

A line is a place, `->`, and a route's key without `route:`. It ends in `?` unless it is exact. An undecided request has
`??`, its method and path, and its reason.
"""

from pathlib import Path

import pytest
from claims import read_page

from callsite.graph.urls import shown

PAGES = sorted((Path(__file__).parent / "pages").glob("*.md"))
REQUESTS = """SELECT r.path || ':' || r.line, substr(o.key, 7), r.resolution, r.detail, r.reason
              FROM relations r JOIN objects o ON o.id = r.out_id WHERE r.relation_kind = 'requests'"""


def requests_in(tree):
    return sorted(
        f"{place} ?? {shown(detail)}: {reason}" if reason else f"{place} -> {route}{'' if how == 'exact' else ' ?'}"
        for place, route, how, detail, reason in tree.rows(REQUESTS, strata=["requests"])
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_has_just_the_requests_that_it_lists_when_its_files_come_one_by_one(tree, page):
    files, expected = read_page(page)
    for path in reversed(files):
        requests_in(tree.write({path: files[path]}))
    found = requests_in(tree)
    unexpected = [line for line in found if line not in expected]
    assert [f"lacks {line}" for line in expected if line not in found] + unexpected == []
    tree.assert_converged()
