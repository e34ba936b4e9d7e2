"""What the resolver makes of Go's installed packages. `tests/claims.py` has the format of the pages."""

from pathlib import Path

import pytest
from claims import assert_claims, read_page

PAGES = sorted(Path(__file__).parent.glob("go/*.md"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_claim_of_the_page_holds_when_its_files_come_one_by_one(tree, make_tree, page):
    files, lines = read_page(page)
    for path in sorted(files, key=lambda path: path.startswith("vendor/")):
        tree.write({path: files[path]})
        tree.rows("SELECT count(*) FROM relations")
    assert_claims(tree, make_tree, files, lines)
    tree.assert_converged()
