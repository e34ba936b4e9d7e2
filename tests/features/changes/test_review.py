"""`impact --format markdown`: the summary of a change for its reviewer."""

from markdown_it import MarkdownIt

APP = """
from flask import Flask

app = Flask(__name__)


def price(item):
    return 1


def taxed(item):
    return price(item)


def rounded(item):
    return taxed(item)


def quote(item):
    return rounded(item)


def stock():
    return 5


@app.get("/quote")
def show_quote():
    return quote("tea")


@app.get("/health")
def health():
    return "ok"
"""
FILES = {
    "app.py": APP,
    "test_app.py": "from app import quote\ndef test_quote():\n    quote(1)\n",
    "test_other.py": "def test_other(): ...\n",
}


def summary(tree, *arguments):
    """The lines under each heading."""
    parts = tree.run("impact", "--format", "markdown", *arguments).out.split("\n### ")
    return {part.partition("\n")[0]: part.partition("\n")[2].strip().splitlines() for part in parts}


def test_the_summary_has_the_changes_their_entry_points_and_their_tests(tree):
    tree.write(FILES).commit().git("switch", "-qc", "topic")
    tree.write({"app.py": APP.replace("def price(item)", "def price(item, day)").replace("return 5", "return 6")})
    assert summary(tree.commit(), "--diff", "main...") == {
        "## 2 changes since `main...`": [],
        "No longer fits: 1": ["- `return price(item)` in `app.py:11`: `price is not given day`"],
        "Changed: 2": [
            "- `price` in `app.py:6`: signature changed, `def price(item) => def price(item, day)`",
            "- `stock` in `app.py:22`: body changed",
        ],
        "Entry points reached: 1": ["- `route:GET /quote` in `app.py:26`"],
        "No test reaches: 1": ["- `stock` in `app.py:22`"],
        "Tests to run: 1 of 2": ["```sh", "pytest test_app.py", "```"],
    }


def test_a_request_whose_route_moved_no_longer_fits(tree):
    web = 'export function load() {\n  fetch("/quote")\n  fetch("/health")\n  fetch("/never")\n}\n'
    tree.write({**FILES, "web/load.ts": web}).commit().write({"app.py": APP.replace('"/quote"', '"/quotes"')})
    assert summary(tree, "--diff", "HEAD")["No longer fits: 1"] == [
        '- `fetch("/quote")` in `web/load.ts:2`: `route:GET /quote no longer takes it`'
    ]
    assert tree.json("impact", "web", "--diff", "HEAD")["diff"]["broken"] == []


def test_no_change_is_one_line(tree):
    assert summary(tree.write(FILES).commit(), "--diff", "HEAD") == {"## No code has changed since `HEAD`": []}


def test_entry_points_are_found_past_the_depth(tree):
    tree.write(FILES)
    assert "route:GET /quote" not in tree.run("impact", "price").out.partition("Processes")[0]
    assert "Entry points reached: 1\n  app.py:26  route:GET /quote" in tree.run("impact", "price", "--entry-points").out
    assert "Entry points reached: none found" in summary(tree, "stock")


def test_a_long_list_is_folded_and_then_counted(tree):
    tree.write({"many.py": "".join(f"def f{n}(): return 1\n" for n in range(70))}).commit()
    tree.write({"many.py": tree.read("many.py").replace("return 1", "return 2")})
    lines = summary(tree, "--diff", "HEAD")["Changed: 70"]
    assert lines[11] == "<details><summary>60 more</summary>"
    assert "- and 10 more (`--limit` lists them)" in lines
    assert len(summary(tree, "--diff", "HEAD", "--limit", "70")["Changed: 70"]) == 70


def test_a_repositorys_text_stays_text(tree):
    marked = "`` <img src=x> [a](b) **c** @team ``"
    source = f'from flask import Flask\napp = Flask("a")\n@app.get("/{marked}")\ndef view(a="{marked}"): ...\n'
    tree.write({"<b>_a_`.py": source + f'view("{marked}")\n'}).commit()
    tree.write({"<b>_a_`.py": tree.read("<b>_a_`.py").replace("view(a=", "view(b, c, a="), "# <i>.bin": "x"})
    written = tree.run("impact", "--diff", "HEAD", "--format", "markdown").out
    inlines = [child for token in MarkdownIt().parse(written) for child in token.children or ()]
    assert {token.type for token in inlines} == {"text", "code_inline"}
    assert sum(marked in token.content for token in inlines) >= 2
    assert not [token for token in inlines if token.type == "text" and "@" in token.content]
