"""Text, and words that the lowering did not explain, in the answers of `callers` and `refs`."""

import pytest

SHOP = {
    "shop.py": """
        class Order:
            def total(self):
                return 1

            def _quiet(self):
                return 2  # _quiet is named nowhere else


        def show(total):
            return [total, dict(total=total)]
        """,
    "README.md": "Each order has a total.\n",
    "settings.toml": 'sum = "shop:Order.total"\n',
    "templates/order.html": "<h1>Order</h1>\n<p>{{ order.total }}</p>\n",
    "tests/expected.html": "{{ order.total }}\n",
}


@pytest.fixture(scope="module")
def shop(make_tree):
    return make_tree().write(SHOP).commit()


def places(rows):
    return [(row["path"], row["line"], row["column"]) for row in rows]


@pytest.mark.parametrize("command", ["callers", "refs"])
def test_text_is_listed_with_the_most_telling_first(shop, command):
    answer = shop.json(command, "Order.total")
    assert [(row["path"], row["kind"]) for row in answer["text"]] == [
        ("templates/order.html", "template"),
        ("settings.toml", "setting"),
        ("tests/expected.html", "template"),
        ("README.md", "document"),
    ]
    assert places(answer["text"])[0] == ("templates/order.html", 2, 13)
    assert answer["undecided"] == []


def test_the_sum_counts_text(shop):
    printed = shop.run("callers", "Order.total").out
    assert "  templates/order.html:2  <p>{{ order.total }}</p>\n" in printed
    assert "  2 more: tests/expected.html:1  README.md:1\n" in printed
    assert printed.endswith('4 uses of "total" = 4 in text\n')
    assert "4 in text (see refs)" in shop.run("show", "Order.total").out


def test_a_comment_is_no_use(shop):
    assert shop.run("callers", "Order._quiet").out.endswith('No other use of "_quiet"\n')


def test_the_limit_and_the_tests_cut_the_list_and_not_the_sum(shop):
    answer = shop.json("refs", "Order.total", "--limit", "1", "--no-tests")
    assert (len(answer["text"]), answer["text_total"], answer["tests_left_out"]) == (1, 3, 1)
    assert answer["truncated"]


def test_much_text_is_folded(tree):
    pages = {f"templates/page{number}.html": "{{ total }}\n" * 5 for number in range(60)}
    printed = tree.write({"shop.py": "def total(): ...\n", **pages}).run("refs", "total").out
    assert "300 in text" in printed
    assert "--limit 300 lists all" in printed
    assert len(printed) < 1500


def test_a_commit_and_an_import_answer_as_the_tree_does(shop, tree):
    expected = shop.json("refs", "Order.total")
    (export := tree.root.parent / "shop.jsonl").write_text(shop.run("export", "--whole").out)
    tree.run("import", str(export))
    assert tree.json("refs", "Order.total", "--at", "shop") == expected
    assert shop.json("refs", "Order.total", "--at", "HEAD") == expected


def test_an_import_without_its_text_claims_no_absence(shop, tree):
    (export := tree.root.parent / "shop.jsonl").write_text(shop.run("export").out)
    tree.run("import", str(export))
    assert "No other use" not in tree.run("refs", "Order.total", "--at", "shop").out


def test_a_hidden_user_rules_out_no_other_use(tree):
    tree.write({"jobs.py": "from queues import task\n\n@task\ndef _sweep(): ...\n"})
    assert tree.run("callers", "_sweep").out.endswith('No other site names "_sweep"\n')


def test_a_word_that_was_not_lowered_is_undecided(tree):
    deep = "[" * 900 + "total()" + "]" * 900
    tree.write({"shop.py": f"def total(): ...\ndef show(total): return total\nrows = {deep}\n"})
    answer = tree.json("callers", "shop.total")
    assert places(answer["undecided"]) == [("shop.py", 3, 908)]
    assert answer["undecided"][0]["reason"] == "its syntax was not understood"


def test_a_keyword_of_an_unknown_call_may_name_a_field(tree):
    tree.write({"shop.py": "class Order:\n    total = 0\n\ndef find(rows):\n    return rows.filter(total=3)\n"})
    answer = tree.json("refs", "Order.total")
    assert places(answer["undecided"] + answer["text"]) == [("shop.py", 5, 24)]


def test_a_page_script_does_not_hide_a_template_tag(tree):
    tree.write({"shop.py": "def total(): ...\n", "page.html": "<script>show({{ order.total }});</script>\n"})
    assert places(tree.json("refs", "shop.total")["text"]) == [("page.html", 1, 23)]
