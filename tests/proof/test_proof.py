"""Small programs on which an answer once claimed an absence that was false. `tests/claims.py` has their format."""

from pathlib import Path

import pytest
from claims import assert_claims, read_page

PAGES = sorted((Path(__file__).parent / "pages").rglob("*.md"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_claim_of_the_page_holds(tree, make_tree, page):
    files, lines = read_page(page)
    assert_claims(tree.write(files), make_tree, files, lines)
