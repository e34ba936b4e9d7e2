"""`search`, `show` and `overview`."""

import pytest

from callsite import Graph


@pytest.mark.parametrize(
    ("text", "place", "matched"),
    [
        ("with tax", "shop/prices.py:14", "name"),
        ("WITHTAX", "shop/prices.py:14", "name"),
        ("disk store", "shop/_store.py:27", "name"),
        ("adding prices", "shop/prices.py:9", "docstring"),
        ("reach the printer", "shop/prices.py:20", "string"),
        ("retry_limit", "settings.toml:2", "text"),
        ("pigeon", "README.md:6", "text"),
    ],
)
def test_search_finds_words_in_each_kind_of_text(shop, text, place, matched):
    first = shop.json("search", text)["results"][0]
    assert (f"{first['path']}:{first['line']}", first["matched"]) == (place, matched)


def test_search_filters_by_kind_language_and_path(shop):
    def found(text, **filters):
        return {row["qualifiedName"] for row in Graph(shop.root).search(text, **filters)["results"]}

    assert found("store", kind="class") == {"Store", "DiskStore", "FastDiskStore", "MemoryStore"}
    assert found("printer", language="python") == found("printer", kind="string") == {"Receipt.save"}
    assert found("save", path="shop/pri*") == {"Receipt.save"}
    assert found("save", path="tests") == {"test_saving"}


def test_search_says_when_only_some_words_match(shop):
    answer = shop.json("search", "pigeon zeppelin")
    assert (answer["partial"], answer["results"][0]["path"]) == (True, "README.md")


@pytest.mark.parametrize("text", ['"', "a AND", "NEAR(", "name:*", "'; drop table search_text; --", "", "\udcff"])
def test_search_text_is_never_syntax(shop, text):
    assert Graph(shop.root).search(text)["text"] == text


def test_search_follows_edits_and_reads_any_script(tree):
    tree.write({"a.py": "def 获取名称(): ...\ndef prix_café(): ...\n"})
    assert [tree.json("search", text)["total"] for text in ("名称", "PRIX_CAFE", "称名")] == [1, 1, 0]
    tree.write({"a.py": None, "b.py": "def prix_thé(): ...\n"})
    assert [row["path"] for row in tree.json("search", "prix")["results"]] == ["b.py"]


def test_show_gives_the_source_the_overrides_and_the_callers(shop):
    assert shop.run("show", "Store.save").out.splitlines() == [
        "Store.save  shop/_store.py:12  method",
        "12 def save(self, item):",
        "13     return self.check(item)",
        "2 overrides: DiskStore :28, FastDiskStore :34",
        "3 calls: DiskStore.save :30, MemoryStore.drain :43, checkout app.py:6",
        "2 undecided: shop/plugins.py:2  tools/backup.py:2",
    ]


def test_show_answers_for_the_selectors_that_it_can(shop):
    outcome = shop.run("show", "withTax", "save", "main")
    assert outcome.status == 1
    assert all(part in outcome.out for part in ("def withTax", "def main", '"save" names 4 symbols'))


def test_a_long_class_is_an_outline_unless_it_is_asked_for_in_full(tree):
    methods = "".join(f"    def step{n}(\n        self, a,\n    ):\n        return {n}\n\n" for n in range(20))
    tree.write({"big.py": f"class Big:\n{methods}"})
    outline = tree.run("show", "Big").out
    assert "def step19(self, a)" in outline
    assert "return" not in outline
    assert "return 19" in tree.run("show", "Big", "--full").out


def test_context_has_callers_callees_types_and_tests(shop):
    context = Graph(shop.root).show(["checkout"], context=True)["results"][0]["context"]
    assert [row["enclosing"] for row in context["callers"]] == ["main"]
    assert [row["qualifiedName"] for row in context["types"]] == ["Store", "Receipt"]
    assert "Receipt.save" in [row["qualifiedName"] for row in context["callees"]]
    indirect = Graph(shop.root).show(["write_out"], context=True)["results"][0]["context"]
    assert [row["enclosing"] for row in indirect["tests"]] == ["test_saving"]


def test_the_map_starts_with_what_is_used_most(shop):
    answer = shop.json("overview")
    assert {module["path"] for module in answer["modules"][:2]} == {"shop/_store.py", "shop/prices.py"}
    assert "class Store  (1)  Keeps goods." in shop.run("overview").out
    assert "tests/test_shop.py" not in [module["path"] for module in answer["modules"]]


@pytest.mark.parametrize("command", [("overview",), ("overview", "shop/_store.py"), ("show", "shop/_store.py")])
def test_a_budget_is_kept_and_its_cut_is_stated(shop, command):
    text = shop.run(*command, "--budget", "150").out
    assert len(text) <= 150 * 4
    assert "left out" in text or "--full shows all" in text


def test_an_empty_tree_has_empty_answers(tree):
    assert tree.json("overview")["files"] == tree.json("unused")["total"] == tree.json("search", "x")["total"] == 0


def test_a_long_docstring_is_folded_after_its_first_sentence(tree):
    more = "    More words.\n" * 200
    tree.write({"a.py": f'def f():\n    """Starts here\n    and ends here.\n\n{more}    """\n    return 1\n'})
    lines = tree.run("show", "f").out.splitlines()
    assert lines[2:6] == [
        '2     """Starts here',
        "3     and ends here.  … 201 lines",
        '205     """',
        "206     return 1",
    ]
