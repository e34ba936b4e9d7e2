"""`callsite docs`."""

FILES = {
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nshop = "shop.cli:main"\n',
    "shop/__init__.py": "",
    "shop/cli.py": "from shop.prices import tax\n\ndef main():\n    tax()\n",
    "shop/prices.py": '"""Costs | <b>more</b>."""\nimport os\n\ndef tax():\n    return os.getenv("RATE")\n',
    "notes/Flat tax.md": "---\ntype: decision\nstatus: accepted\naffects: tax\n---\n",
}


def test_the_guide_has_each_part_with_links_that_work(tree):
    tree.write(FILES).run("index", "--capture", "io")
    assert tree.run("docs", str(tree.root / "docs")).status == 0
    guide = tree.read("docs/architecture.md")
    assert guide.count("```mermaid") == 2
    assert r"Costs \| \<b\>more\</b\>." in guide
    assert "| [command shop](../pyproject.toml#L4) | main, tax |" in guide
    assert "| ENV::RATE | [tax](../shop/prices.py#L5) |" in guide
    assert "| [Flat tax](../notes/Flat%20tax.md) | accepted | [tax](../shop/prices.py#L4) |" in guide
    assert tree.json("check")["findings"] == []
    tree.run("docs", str(tree.root / "docs"))
    assert tree.read("docs/architecture.md") == guide


def test_a_file_that_someone_wrote_is_not_replaced(tree):
    tree.write({"MAP.md": "Mine\n"})
    assert tree.json("docs", str(tree.root / "MAP.md"))["error"]["code"] == "already_exists"
    assert tree.read("MAP.md") == "Mine\n"
    assert tree.run("docs", str(tree.root / "new.md")).status == 0
    assert "callsite index --capture io" in tree.read("new.md")
