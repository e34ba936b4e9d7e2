import pytest

from callsite import Graph, Refusal

SAVE = "symbol:shop/_store.py#Store.save"


def selected(tree, text):
    return Graph(tree.root).refs(text)["symbol"]["selector"]


@pytest.mark.parametrize(
    "text",
    [
        SAVE,
        SAVE + ":method",
        "Store.save",
        "shop.Store.save",
        "shop._store.Store.save",
        "Store::save",
        " `Store.save()` ",
        "MemoryStore.save",
        "shop/_store.py:12",
        "shop/_store.py:13",
        "./shop/_store.py:12:9",
        "shop\\_store.py:12",
        "_store.py:12",
        "app.py:6:12",
        "shop/_store.py#Store.save",
        "shop/_store.py::Store::save",
    ],
)
def test_a_symbol_can_be_named_as_people_and_tools_write_it(shop, text):
    assert selected(shop, text) == SAVE


@pytest.mark.parametrize(
    ("text", "selector"),
    [
        ("total", "symbol:shop/prices.py#total"),
        ("shop.grand_total", "symbol:shop/prices.py#total"),
        ("Store.size", "symbol:shop/_store.py#Store.size"),
        ("os.getenv", "outside:python:os.getenv"),
        ("getenv", "outside:python:os.getenv"),
        ("app.py", "file:app.py"),
        ("module:shop.prices", "file:shop/prices.py"),
        ("shop.prices", "file:shop/prices.py"),
        ("dir:shop", "dir:shop"),
        ("tools/", "dir:tools"),
    ],
)
def test_twins_aliases_outside_names_and_places_are_one_thing_each(shop, text, selector):
    assert selected(shop, text).partition(":function~")[0] == selector


def test_an_absolute_path_selects_its_file(shop):
    assert selected(shop, f"{shop.root / 'shop' / '_store.py'}:12") == SAVE


def test_an_ambiguous_name_is_refused_with_candidates_that_select(shop):
    error = shop.json("callers", "save")["error"]
    assert error["code"] == "ambiguous_selector"
    names = {candidate["qualifiedName"] for candidate in error["candidates"]}
    assert names == {"Store.save", "DiskStore.save", "FastDiskStore.save", "Receipt.save"}
    assert all(selected(shop, row["selector"]) == row["selector"] for row in error["candidates"])


@pytest.mark.parametrize(
    ("text", "meant"), [("chekout", "checkout"), ("Store.saev", "Store.save"), ("shop/price.py", "shop/prices.py")]
)
def test_an_unknown_name_is_refused_with_the_nearest(shop, text, meant):
    with pytest.raises(Refusal) as refused:
        selected(shop, text)
    assert refused.value.code == "unknown_selector"
    assert refused.value.candidates[0]["qualifiedName"] == meant


def test_a_library_name_never_selects_a_namesake_in_the_project(shop):
    assert shop.json("callers", "stripe.checkout")["error"]["code"] == "unknown_selector"


@pytest.mark.parametrize(
    "text", ["", ":", "#", "symbol:", "app.py:999", "app.py:1:999", "a" * 5000, "." * 99, "\udcff", "\0", "command:x"]
)
def test_nonsense_is_refused(shop, text):
    with pytest.raises(Refusal):
        selected(shop, text)


def test_every_key_and_every_printed_selector_selects_its_object(shop):
    graph = Graph(shop.root)
    for record in graph.export():
        if record["record"] == "object" and record["objectKind"] in ("symbol", "file", "document"):
            found = graph.refs(record["key"])["symbol"]
            assert found["path"] == record.get("path")
            assert record["name"] in found["qualifiedName"]
            assert selected(shop, found["selector"]) == found["selector"]


def test_a_path_may_hold_the_marks_of_a_selector(tree):
    tree.write({"it's#1%.py": "def first(): ...\n"})
    assert selected(tree, selected(tree, "first")) == "symbol:it's#1%.py#first"
