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
    "View.tsx": [
        ("import { sum as total } from './total';", "local inert"),
        ("export const View = () => <p total={1}>Don't total &amp; total</p>;", "key document document"),
        ("export const Long = () => <p>", ""),
        ("  Here we show", ""),
        ("  the total", "document"),
        ("</p>;", ""),
    ],
    "View.vue": [
        ('<template><p class="total">The total</p></template>', "document document"),
        ("<script>// total", "comment"),
        ("export default { name: 'total' }</script>", "name_string"),
    ],
    "shop.go": [
        ("package total", "inert"),
        ('import "example.com/total"', "inert"),
        ("func f() rune { total.Add(`", "inert"),
        ("total is raw`); return '\"' } // total", "string comment"),
    ],
    "Shop.java": [
        ("package app.total;", "inert"),
        ('class Shop { String f(int total) { return total + """', "local local"),
        ('    ${order.total}"""; } }', "template"),
    ],
    "shop.kt": [('fun f(total: Int) = "$total and ${total + 1}" // total', "local local local comment")],
    "Shop.cs": [('class Shop { string f() => @"c:\\" + "total"; } // total', "name_string comment")],
    "shop.cpp": [('const char *f() { return R"x(a )" total b)x"; } /* total */', "string comment")],
    "shop.rs": [
        ("/// ```", ""),
        ("/// total();", "example"),
        ("/// ```", ""),
        ("/// The total.", "comment"),
        ('fn f<\'a>(total: &\'a str) { r#"a " total b"#; total; }', "local string local"),
    ],
    "shop.rb": [
        ("TEXT = <<~END", ""),
        ("  it's the total", "string"),
        ("END", ""),
        ("def f(total) = [total, total?] # total", "local local comment"),
    ],
    "shop.php": [("<b>total</b><?php $total = 'Shop::total'; // total", "document name_string comment")],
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
    "setup.cfg": [
        ("# the total", "comment"),
        ("sum = shop:total", "setting"),
        ("about = adds the total up for you", "document"),
    ],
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


def test_a_file_in_another_encoding_gives_the_same_places(tree):
    text = "é\n<p>é {{ größe }} {{ order.total }}</p>\n"
    tree.write({"a.html": text.encode(), "b.html": text.replace("\n", "\r\n").encode("utf-16")})
    found = asked(tree, lambda reads: occurrences(reads, ["total", "größe"]))
    assert [one.site for one in found] == [(path, 2, column) for path in ("a.html", "b.html") for column in (9, 27)]


def holders(tree, *words):
    return asked(tree, lambda reads: sorted(file.path for file in reads.files_with(words)))


def test_the_index_of_words_follows_each_edit(tree):
    tree.write({"a.py": "total = 1\n", "b.txt": "subtotal\n", "c.toml": "x = 'a.total'\n", "d.bin": b"\0" * 9})
    assert holders(tree, "total") == ["a.py", "c.toml"]
    tree.write({"a.py": "amount = 1\n", "b.txt": "the total\n", "c.toml": None})
    assert holders(tree, "total") == ["b.txt"]
    assert holders(tree, "total", "amount") == ["a.py", "b.txt"]


def test_a_name_without_ascii_letters_is_found(tree):
    tree.write({"page.html": "{{ 合計 }}\n"})
    assert kinds(tree, "合計") == [("page.html", 1, "template")]
