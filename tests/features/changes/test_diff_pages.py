"""Pages of claims about a diff. The files that are headed `after PATH` are written once the others are committed."""

from pathlib import Path

import pytest
from claims import assert_claims, read_page

PAGES = sorted((Path(__file__).parent / "diffs").glob("*.md"))
AFTER = "after "


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_claim_about_the_edit_holds(tree, make_tree, page):
    files, lines = read_page(page)
    tree.write({path: text for path, text in files.items() if not path.startswith(AFTER)}).commit()
    tree.write({path.removeprefix(AFTER): text for path, text in files.items() if path.startswith(AFTER)})
    assert_claims(tree, make_tree, files, lines)
