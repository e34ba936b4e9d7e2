"""Each line of a sample that has the word `total` is paired with what its occurrences are."""

import pytest

from callsite.api.table import WIRING
from callsite.graph.occurrences import occurrences
from callsite.operations.session import Session


def asked(tree, question):
    session = Session(str(tree.root), wiring=WIRING)
    return session.answer(lambda: question(session.reads))


def kinds(tree, *names, family=None):
    found = asked(tree, lambda reads: occurrences(reads, names, family))
    return [(one.path, one.line, str(one.kind)) for one in found]


SAMPLES = {
    "shop.py": [
        ("def total(order):", "definition"),
        ('    """The total, in cents.', "comment"),
        ('    """', ""),
        ("    # don't total twice", "comment"),
        ("def show(order, total):", "local"),
        ("    print(total, f'{total:>5}', order.total)", "local local site"),
        ("    getattr(order, 'total'), '-order.total', 'total.html'", "name_string name_string string"),
        ("    return '{0.total} # {{ total }}', 'the total is', order.totals", "template template string"),
    ],
    "shop.ts": [
        ("export function total() {}", "definition"),
        ("const quote = /'/; /* the total", "comment"),
        (" total */ const text = `a ${quote ? `b` : 'c'}", "comment"),
        ("  total`; total();", "string site"),
        ("total: for (;;) break total;", "key inert"),
    ],
    "mail/receipt.txt": [("Total: {order.total}", "template"), ("Your total is due.", "document")],
    "templates/page.html": [
        ('<p class="total">The total: {{ order.total|money }}</p>', "document document template"),
        ("{% if order and", ""),
        ("      total %}{# total #}", "template comment"),
        ('<a onclick="total()" th:text="${total}">', "site template"),
    ],
    "README.md": [
        ("Write `{{ order.total }}` for the total.", "document document"),
        (">>> total(order)", "site"),
    ],
    "setup.cfg": [("# the total", "comment"), ("sum = shop:total", "setting")],
    "run.sh": [("python -c 'import shop; shop.total()'", "foreign")],
}


@pytest.mark.parametrize("path", SAMPLES)
def test_each_occurrence_is_sorted(tree, path):
    lines = SAMPLES[path]
    tree.write({path: "".join(f"{line}\n" for line, _ in lines).encode()})
    expected = [(path, number, kind) for number, (_, said) in enumerate(lines, 1) for kind in said.split()]
    assert kinds(tree, "total") == expected


def test_many_names_give_what_each_gives_alone(tree):
    names = [f"name{number}" for number in range(40)]
    tree.write({"a.py": "".join(f"def {name}(): return '{name}'\n" for name in names), "b.toml": " ".join(names)})
    assert sorted(kinds(tree, *names)) == sorted(row for name in names for row in kinds(tree, name))


def test_the_code_of_another_family_is_foreign(tree):
    tree.write({"a.py": "def total(): ...\n", "b.js": "export const show = (data) => data.total;\n"})
    assert kinds(tree, "total", family="python") == [("a.py", 1, "definition"), ("b.js", 1, "foreign")]
