"""Definition and hover on the module that an import names, in every language."""

import pytest

pytest.importorskip("pygls")

from shells.lsp_client import Editor

from callsite.languages import catalogue

FILES = {
    "shop/__init__.py": "",
    "shop/orders.py": '"""Takes orders."""\nx = 1\n',
    "orders.py": "x = 2\n",
    "shop/sub/a.py": "from ..orders import x\nfrom . import b\n",
    "shop/sub/b.py": "",
    "app.py": "'😀'; from shop.orders import (\n    x as shop,\n)\nimport shop.sub.b\nfrom os.path import join\n",
    "web/lib.ts": "export function a() {}\nexport type T = 1\n",
    "web/index.ts": "export { a } from './lib'\n",
    "web/use.ts": "import {\n  a\n} from './index'\nimport type { T } from \"./lib\"\nimport z from 'react'\n",
    "web/old.js": "const { a } = require('./lib')\n",
    "web/A.vue": "<template><p/></template>\n<script setup>\nimport { a } from './lib'\n</script>\n",
    "web/B.svelte": "<script>\nimport * as all from './lib'\n</script>\n",
    "go.mod": "module ex.com/m\n",
    "g/p/p.go": "package p\n",
    "g/m.go": 'package main\nimport al "ex.com/m/g/p"\n',
    "j/A.java": "package com.x;\npublic class A {}\n",
    "j/C.java": "package com.x;\npublic class C {}\n",
    "j/B.java": "package com.y;\nimport com.x.A;\nclass B {}\n",
    "k/K.kt": "package org.k\nfun f() {}\n",
    "k/L.kt": "package org.l\nimport org.k.f\n",
    "Cargo.toml": '[package]\nname = "c"\n',
    "src/lib.rs": "mod m;\nuse crate::m::f;\n",
    "src/m.rs": "pub fn f() {}\n",
    "c/h.h": "int h();\n",
    "c/m.c": '#include "h.h"\n',
    "c/n.cpp": '#include "h.h"\n',
    "cs/A.cs": "namespace N.M { public class A {} }\n",
    "cs/B.cs": "using static N.M.A;\n",
    "cs/C.cs": "namespace Other;\nusing Z = N.M.A;\n",
    "cs/D.cs": "namespace N.Near;\nusing Z = M.A;\n",
    "rb/l.rb": "class L\nend\n",
    "rb/m.rb": "require_relative 'l'\n",
    "p/A.php": "<?php\nnamespace App\\Models;\nclass A {}\n",
    "p/B.php": "<?php\nuse App\\Models\\{A};\n",
}
CASES = [
    ("app.py", "shop.ord^ers", "orders", ["shop/orders.py"]),
    ("app.py", "from ^shop", "shop", ["shop/__init__.py"]),
    ("app.py", "shop.s^ub.b", "sub", ["shop/sub/a.py", "shop/sub/b.py"]),
    ("shop/sub/a.py", "..^orders", "orders", ["shop/orders.py"]),
    ("shop/sub/a.py", "^..orders", "..", ["shop/__init__.py"]),
    ("web/index.ts", "./l^ib", "./lib", ["web/lib.ts"]),
    ("web/use.ts", "./in^dex", "./index", ["web/index.ts"]),
    ("web/use.ts", "./l^ib", "./lib", ["web/lib.ts"]),
    ("web/old.js", "./l^ib", "./lib", ["web/lib.ts"]),
    ("web/A.vue", "./l^ib", "./lib", ["web/lib.ts"]),
    ("web/B.svelte", "./l^ib", "./lib", ["web/lib.ts"]),
    ("g/m.go", "m/^g", "ex.com/m/g/p", ["g/p/p.go"]),
    ("j/B.java", "com.^x", "x", ["j/A.java", "j/C.java"]),
    ("k/L.kt", "org.^k", "k", ["k/K.kt"]),
    ("src/lib.rs", "::^m", "m", ["src/m.rs"]),
    ("c/m.c", "h^.h", "h.h", ["c/h.h"]),
    ("c/n.cpp", "h^.h", "h.h", ["c/h.h"]),
    ("cs/B.cs", "N.^M", "M", ["cs/A.cs"]),
    ("cs/C.cs", "N.^M", "M", ["cs/A.cs"]),
    ("cs/D.cs", "^M.A", "M", ["cs/A.cs"]),
    ("rb/m.rb", "'^l", "l", ["rb/l.rb"]),
    ("p/B.php", "Mod^els", "Models", ["p/A.php"]),
]


@pytest.fixture(scope="module")
def editor(make_tree):
    tree = make_tree().write(FILES)
    editor = Editor(tree, tree.command("lsp"))
    yield editor
    editor.close()


def test_every_language_has_a_case():
    assert {catalogue.language_of(path) for path, *_ in CASES} == set(catalogue.PARSED)


@pytest.mark.parametrize(("path", "marked", "token", "files"), CASES)
def test_the_module_of_an_import_has_a_definition_and_a_hover(editor, path, marked, token, files):
    assert [editor.path(found["uri"]) for found in editor.at("definition", path, marked)] == files
    hover = editor.at("hover", path, marked)
    assert all(file in hover["contents"]["value"].replace("\\", "") for file in files)
    assert editor.shown(editor.document(path)["uri"], hover["range"]).endswith(f" {token}")


def test_a_library_has_only_a_hover_and_other_words_have_nothing(editor):
    for path, marked, name in [("app.py", "os.^path", "os.path"), ("web/use.ts", "re^act", "react")]:
        assert editor.at("definition", path, marked) == []
        assert editor.at("hover", path, marked)["contents"]["value"] == f"`{name}`, outside the project"
    for marked in ("fr^om shop", "as sh^op"):
        assert editor.at("hover", "app.py", marked) is None
    assert editor.at("prepareRename", "app.py", "shop.ord^ers") is None
