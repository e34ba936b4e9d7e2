"""Code is read wherever it is: in scripts with no suffix, in pages, notebooks, doctests and templates."""

import codecs
import json

import pytest

SHOP = "class Order:\n    def save(self): ...\n\n\ndef total(n):\n    return n + 1\n"
REPORT = "#!/usr/bin/env python3\nfrom shop import total\nprint(total(1))\n"
GUIDE = "The total, à la carte:\n\n    >>> from shop import total\n    >>> total(1)\n    2\n"
PAGE = '<p>Olá</p><script>function own() { greet("é") }</script>\n<a onclick="greet(&quot;a&quot;); own()">greet</a>\n'
GLOBALS = "function greet(name) {}\n"


def notebook(*cells, kernel="python", **options):
    """A cell is its code, or a pair of its type and its source."""
    typed = [cell if isinstance(cell, tuple) else ("code", cell.splitlines(keepends=True)) for cell in cells]
    written = [{"source": source, "cell_type": kind, "outputs": [{"source": "total()"}]} for kind, source in typed]
    content = {"cells": written, "metadata": {"kernelspec": {"language": kernel}}}
    return json.dumps(content, **{"indent": 1} | options).encode()


def sites(tree, path):
    """Each site's name and what it binds to, in order. Every name must stand where its site says."""
    rows = tree.rows(
        """SELECT line, column, r.name, o.qualified_name FROM relations r JOIN objects o ON o.id = r.out_id
           WHERE r.path = ?1 AND relation_kind IN ('calls', 'instantiates', 'references')
           UNION SELECT line, column, name, '?' FROM open_sites WHERE path = ?1 ORDER BY 1, 2""",
        path,
    )
    lines = tree.read(path).removeprefix("\ufeff").splitlines()
    assert all(lines[line - 1].startswith(name, column - 1) for line, column, name, _ in rows)
    return [name if name == target else f"{name}>{target}" for _, _, name, target in rows]


def described(tree, path):
    return tree.rows("SELECT object_kind, language, unread FROM objects WHERE key = ?", f"file:{path}")[0]


@pytest.mark.parametrize(
    ("path", "first_line", "language"),
    [
        ("run", "#!/usr/bin/python3.12 -u", "python"),
        ("run", "#! /usr/bin/env -S uv run --script", "python"),
        ("run-1.2", "#!/usr/bin/env -S A=1 poetry run python", "python"),
        ("form.cgi", "#!/usr/bin/env ruby", "ruby"),
        ("run", "#!/usr/bin/env node", "javascript"),
        ("run", "#!/usr/bin/env -S deno run -A", "typescript"),
        ("run", "#!/usr/bin/env -S npx tsx", "typescript"),
        ("run", "#!/usr/bin/php8.2", "php"),
        (".hook", "#!/bin/bash", "shell"),
        ("run", "#!/usr/bin/perl -w", "perl"),
        ("rules", "#!/usr/bin/make -f", "script"),
        ("Rakefile", "", "ruby"),
        ("lib/SConscript", "", "python"),
        ("site.wsgi", "", "python"),
        ("run.in", "#!/usr/bin/env python3", None),
        ("attributes", "#![no_std]", None),
        ("LICENSE", "Use it.", None),
    ],
)
def test_a_file_with_no_suffix_has_the_language_of_its_name_or_its_first_line(tree, path, first_line, language):
    kind, found, unread = described(tree.write({path: first_line + "\n"}), path)
    assert (kind, found) == ("file" if language else "document", language)
    assert bool(unread) == (language in ("shell", "perl", "script"))


def test_a_script_is_checked_and_followed_like_any_file(tree):
    script = "#!/usr/bin/env python3\nimport os\nfrom shop import gone\nprint(os.getenv('KEY'))\n"
    tree.write({"shop.py": SHOP, "bin/report": script}).run("index", "--capture", "io")
    assert 'has no "gone" to import' in tree.run("check").out
    assert tree.json("flow", "ENV::KEY", "STDOUT::")["verdict"] == "FOUND"


@pytest.mark.parametrize(
    ("path", "with_code", "without"),
    [
        ("bin/report", REPORT + "import os\nprint(os.getenv('KEY'))\n", "from shop import total\n"),
        ("guide.md", GUIDE, "The total.\n"),
        ("shop.py", f'"""\n>>> total(2)\n"""\n{SHOP}', SHOP),
        ("page.html", PAGE, "<p>greet</p>\n"),
        ("work.ipynb", notebook("from shop import total\ntotal(1)"), notebook("total(1)", kernel="R")),
    ],
    ids=["script", "document", "docstring", "page", "notebook"],
)
def test_a_sync_converges_when_a_file_gains_or_loses_its_code(tree, path, with_code, without):
    tree.write({"shop.py": SHOP, "globals.js": GLOBALS, "app.js": "own()\n", path: without})
    tree.index.update(capture=["io"])
    before = tree.records()
    for text in (with_code, without, with_code, None):
        tree.write({path: text}).assert_converged()
        assert (tree.records() == before) == (text == without)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("bin/report", REPORT.encode(), ["print>builtins.print", "total"]),
        ("guide.rst", GUIDE.encode(), ["total"]),
        ("page.html", PAGE.encode(), ["greet", "greet", "own"]),
        ("work.ipynb", notebook("from shop import total\n'é😀'; total(1)", ensure_ascii=False), ["total"]),
    ],
    ids=["script", "document", "page", "notebook"],
)
def test_a_mark_and_other_line_ends_move_no_site(tree, path, text, expected):
    tree.write({"shop.py": SHOP, "globals.js": GLOBALS, path: codecs.BOM_UTF8 + text.replace(b"\n", b"\r\n")})
    assert sites(tree, path) == expected


def test_an_export_with_embedded_code_is_imported_whole(tree):
    tree.write({"shop.py": SHOP, "bin/report": REPORT + "def f(x): x.save()\n", "guide.md": GUIDE})
    exported = tree.root.with_name(f"{tree.root.name}.jsonl")
    exported.write_text(tree.run("export", "--whole").out, encoding="utf-8")
    assert tree.run("import", str(exported), "--name", "kept").status == 0
    assert {row["path"] for row in tree.json("callers", "total", "--at", "kept")["results"]} == {
        "bin/report",
        "guide.md",
    }
    assert [row["path"] for row in tree.json("callers", "Order.save", "--at", "kept")["undecided"]] == ["bin/report"]


# Doctests


def test_a_document_with_a_doctest_stays_a_document(tree):
    tree.write({"shop.py": SHOP, "guide.md": f"# Sums\n\n{GUIDE}\nSee `Order`.\n"})
    assert described(tree, "guide.md") == ("document", None, None)
    assert [row["path"] for row in tree.json("search", "carte")["results"]] == ["guide.md"]
    assert "guide.md" in tree.run("show", "Order").out
    (call,) = tree.json("callers", "total")["results"]
    assert (call["enclosing"], call["test"]) == ("(example)", True)


def test_only_the_examples_that_can_run_are_read(tree):
    guide = """
        >>> he said: total(1) is two

        ```pycon
        >>> from shop import *
        >>> for n in (1, 2):
        ...     total(n)
        ...
        total(3)
        ```

        .. testcode::
           :hide:

           order = Order()

           order.save()

        total(4)
        """
    tree.write({"shop.py": SHOP, "guide.txt": guide})
    assert sites(tree, "guide.txt") == ["total", "Order", "save>Order.save"]


def test_the_names_of_a_doctest_are_not_its_module_s(tree):
    module = '''
        """
        >>> from shop import total
        >>> from shop import *
        >>> def helper(): global leaked; leaked = 1
        >>> order = 1
        """
        def run():
            """
            >>> order
            """
            return total(), order, Order, leaked
        '''
    tree.write({"shop.py": SHOP, "lib.py": module, "app.py": "from lib import *\ntotal()\n"})
    assert sites(tree, "lib.py") == ["order>?", "total>?", "order>?", "Order>?", "leaked>?"]
    assert sites(tree, "app.py") == ["total>?"]


def test_a_doctest_raises_no_finding_and_declares_no_route(tree):
    module = '''
        """
        >>> import shop
        >>> from shop import gone
        >>> run(1, 2)
        >>> from flask import Flask
        >>> app = Flask("example")
        >>> @app.route("/example")
        ... def view(): ...
        """
        def run(): ...
        '''
    tree.write({"shop.py": f"import lib\n{SHOP}", "lib.py": module, "guide.md": ">>> import lib\n>>> lib.run(1)\n"})
    assert tree.json("check")["findings"] == []
    assert not [record for record in tree.records() if record.get("objectKind") == "route"]
    tree.write({"app.py": "import lib\nlib.run(1)\n"})
    assert [finding["path"] for finding in tree.json("check")["findings"]] == ["app.py"]


def test_a_doctest_changes_no_key_of_its_module(tree):
    def keys():
        return tree.rows(
            "SELECT key, signature FROM objects WHERE object_kind = 'symbol' AND path IS NOT NULL AND NOT is_test"
        )

    code = "sorted([], key=lambda outer: lambda inner: 0)\n"
    tree.write({"lib.py": code})
    before = keys()
    tree.write({"lib.py": f'"""\n>>> f = lambda example: 0\n"""\n{code}'})
    assert sorted(keys()) == sorted(before)


@pytest.mark.parametrize(
    ("path", "text", "goes_through"),
    [
        ("guide.md", ">>> total = 3\n>>> total\n3\n", True),
        ("lib.py", '"""\n>>> total = 3\n>>> total\n3\n"""\n', True),
        ("guide.md", '>>> total = 3\n>>> import shop\n>>> eval("shop.total(1)")\n', False),
        ("page.html", "<script>function f(total) {\n  return total(1)\n}</script>", True),
        ("page.html", "<script>function f(total) {\n  return {{ total }}\n}</script>", False),
    ],
)
def test_a_local_of_embedded_code_does_not_hold_a_rename_back(tree, path, text, goes_through):
    tree.write({"shop.py": SHOP, path: text})
    assert ("error" not in tree.json("rename", "total", "amount")) == goes_through
    assert tree.read(path) == text


# Notebooks


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ('def f():\n\t"""A "doc".\n\t%total\n\t"""\n\treturn "\\"", total(1)', ["total"]),
        ("x = (1\n  % total(1))", ["total"]),
        ("%matplotlib inline\npip install total\ntotal(1)", ["total"]),
        ("%timeit -n 10 -r2 total(\n  1)\nx = %time Order()", ["total", "Order"]),
        ("files = !ls total {total(1)} {{total}}\nfiles.save()", ["total", "files", "save>?"]),
        ("for n in (1, 2):\n    !echo $total", ["total"]),
        ("%%time\ntotal(1)", ["total"]),
        ("%%bash\ntotal(1)", []),
        ("total?\n??Order", ["total", "Order"]),
        ("  x = 1\n  await total(x)", ["total", "x"]),
        (("code", "'😀'\r\ntotal(1)"), ["total"]),
        (("markdown", ["total(1)"]), []),
    ],
)
def test_a_cell_is_read_as_ipython_runs_it(tree, cell, expected):
    tree.write({"shop.py": SHOP, "work.ipynb": notebook("from shop import total, Order\ndef g():\n 1", cell)})
    assert sites(tree, "work.ipynb") == expected
    assert described(tree, "work.ipynb") == ("file", "python", None)


@pytest.mark.parametrize("indent", [1, None])
def test_a_rename_changes_only_the_name_in_a_notebook(tree, indent):
    def written(name):
        cells = f"from shop import {name}", ("code", f'"é" * 20_000\n{name}("a")'), ("markdown", "total " * 3000)
        return notebook(*cells, indent=indent)

    assert tree.write({"shop.py": SHOP, "work.ipynb": written("total")}).run("rename", "total", "amount").status == 0
    assert tree.read("work.ipynb").encode() == written("amount")


@pytest.mark.parametrize("cell", ["%%bash\npython -c 'total'", "%lprun -f total Order()", "total(]"])
def test_a_rename_is_refused_for_a_name_in_what_was_not_read_of_a_notebook(tree, cell):
    tree.write({"shop.py": SHOP, "work.ipynb": notebook("from shop import total, Order", cell)})
    assert tree.json("rename", "total", "amount")["error"]["code"] == "uncertain_sites"
    assert "error" not in tree.json("rename", "Order.save", "put")


@pytest.mark.parametrize(
    ("text", "language", "reason"),
    [
        (notebook("total(1)", kernel="R"), "notebook", "no parser for its language"),
        (notebook("x = 1", "f(]"), "python", "syntax error in the cell at line 16"),
        (b'{\n"cells": [\n<<<<<<< HEAD\n', "python", "invalid JSON at line 3"),
        (b'[{"cells": 1}, "source"]', "python", None),
    ],
)
def test_a_notebook_says_why_it_was_not_read(tree, text, language, reason):
    assert described(tree.write({"work.ipynb": text}), "work.ipynb") == ("file", language, reason)


def test_the_words_of_a_notebook_are_sorted_by_their_cell(tree):
    cells = "def f(total):\n    return total.real", "%%bash\ntotal", ("markdown", ["Call `total()`."])
    answer = tree.write({"shop.py": SHOP, "work.ipynb": notebook(*cells)}).json("refs", "total")
    assert [row["source"] for row in answer["undecided"]] == ['"total"']
    assert {row["kind"] for row in answer["text"]} == {"document"}


def test_value_flow_does_not_claim_to_cover_a_notebook(tree):
    tree.write({"app.py": "import os\nos.getenv('KEY')\nprint(1)\n", "work.ipynb": notebook("import app")})
    tree.run("index", "--capture", "io")
    assert [gap["path"] for gap in tree.json("flow", "ENV::KEY", "STDOUT::")["uncovered"]] == ["work.ipynb"]


# Pages


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<SCRIPT type='text/javascript'><!--\ngreet()\n//--></SCRIPT>", ["greet"]),
        ("<!-- <script>greet()</script> --><textarea><a onclick='greet()'></textarea> onclick=greet()", []),
        ('<script type="application/json">greet()</script><script type="text/template">greet()</script>', []),
        ('<a title="a > b" onclick=greet() href="javascript:greet()" data-onclick="greet()">', ["greet", "greet"]),
        ('<body onload="if (1 &lt; 2) return greet(event)">', ["greet"]),
        ("<script>greet({{ user|json }}, '{% url \"a\" %}', <%= id %>, <?= $id ?>)</script>", ["greet"]),
        ("<script>{% if user %}greet(){% else %}\n{{ greet }}{% endif %}</script>", ["greet"]),
        ("<script>greet({% url 'a' %}, { {{ key }}: 1 }.{{ key }})</script>", ["greet"]),
        ("<script>greet{{ n }}(); {{ n }}greet(); {{ widget }}.greet()</script>", ["(>?", "(>?", "greet>?"]),
        ('<a {% if a > 1 %}onclick="greet({{ a|default:"b" }})"{% endif %}>', ["greet"]),
        ("<script>greet(]</script><script>greet()</script>", ["greet"]),
    ],
)
def test_only_the_code_of_a_page_has_sites(tree, page, expected):
    tree.write({"globals.js": GLOBALS, "page.html": page})
    assert sites(tree, "page.html") == expected
    assert described(tree, "page.html") == ("document", None, None)


def test_a_handler_does_not_see_the_names_of_a_module_script(tree):
    page = """
        <script type="module">import { add } from "./sums.js"; function greet() { add() }</script>
        <a onclick="greet()">
        """
    tree.write({"globals.js": GLOBALS, "sums.js": "export function add() {}\n", "page.html": page})
    assert [row["line"] for row in tree.json("callers", "globals.js#greet")["results"]] == [2]
    assert [row["line"] for row in tree.json("callers", "add")["results"]] == [1]


def test_a_rename_is_refused_for_a_name_in_a_script_that_does_not_parse(tree):
    tree.write({"globals.js": GLOBALS, "page.html": "<script>var {{ name }} = [greet]</script>"})
    assert tree.json("rename", "greet", "hail")["error"]["code"] == "uncertain_sites"


# Templates


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("motto {{ motto() }} {!! motto(); !!} {{{ motto() }}}", ["motto"] * 3),
        ("{{-- {{ motto() }} --}} @{{ motto() }} @@if(motto()) a@b(motto()) @verbatim {{ motto() }} @endverbatim", []),
        ("@if (motto(')')) @elseif(motto()) @endif", ["motto"] * 2),
        ("@include('a', ['b' => motto()])", ["include>Blade.include", "motto"]),
        ("@forelse (motto() as $a => $b) @empty @endforelse @for ($i = 0; motto(); $i++) @endfor", ["motto"] * 2),
        ("@use('App\\Shop', 'Store') @php $s = new Store; @endphp {{ $s->open() }}", ["Store>Shop", "open>Shop.open"]),
        ("@php($a = motto()) <?php if ($a): ?> <?= motto() ?> <?php endif ?>", ["motto"] * 2),
        ('<x-alert :a="$b->c > motto()" ::b="motto()" /> <p :a="motto()">', ["x>Blade.x", "c>?", "motto"]),
        ("<style>@media (min-width: 1px) {}</style> @odd(a b) @open( {{ motto() }} @if(motto())", ["motto"] * 2),
    ],
)
def test_only_the_code_of_a_blade_template_has_sites(tree, template, expected):
    shop = "<?php\nnamespace App;\nclass Shop { function open() {} }\n"
    tree.write({"helpers.php": "<?php function motto() {}", "Shop.php": shop, "home.blade.php": template})
    assert sites(tree, "home.blade.php") == expected
    assert described(tree, "home.blade.php") == ("file", "php", None)


def test_the_self_of_an_erb_template_is_unknown(tree):
    view = "<%- if Item.any? -%> price <%= price %> <%# price %> <%% price %> <% end %>"
    tree.write({"item.rb": "class Item\n  def self.any?; end\nend\n", "index.html.erb": view})
    assert sites(tree, "index.html.erb") == ["Item", "any?>Item.any?", "price>?"]
    assert described(tree, "index.html.erb") == ("document", None, None)
