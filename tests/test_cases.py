"""Runs the pages under `cases/`, whose format is in `pages.py`."""

import pytest
from pages import PAGES, faults

from callsite.languages import catalogue
from callsite.resolve.units import lowered_stub


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_graph_says_what_the_page_expects_and_no_more(tree, page):
    assert page.expected
    if found := faults(tree, page):
        pytest.fail("\n".join(found), pytrace=False)


@pytest.mark.parametrize("name", sorted(catalogue.PARSED))
def test_a_language_can_see_its_table_of_standard_types(name):
    assert lowered_stub(catalogue.load(name), "").definitions[0].members
