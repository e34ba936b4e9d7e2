"""Each rule finds what it is for, and nothing beside it. A line that must be found ends in `FOUND`."""

import pytest

LIBRARY = """
    from typing import overload
    from elsewhere import decorate
    def plain(a, b=1, *, c=2): ...
    def loose(a, /, *rest, **more): ...
    @decorate
    def wrapped(a): ...
    class Base:
        def __init__(self, size): ...
        def run(self, a): ...
        @staticmethod
        def make(a): ...
    class Heir(Base):
        def run(self, a, extra=None): ...
"""
CASES = {
    "dangling-ref": {
        "app.py": "class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\n",
        "notes/T.md": "---\ntype: topic\n---\n[[Later]]",
        "notes/D.md": """
            ---
            type: decision
            affects:
              - A.run
              - A.gone # FOUND
              - run # FOUND
              - T#Nowhere # FOUND
            supersedes: T # FOUND
            ---
        """,
    },
    "invalid-field": {
        "callsite.toml": '[notes.types.item]\ndue = "date"\nplan = "blob"\ncost = "number"',
        "notes/A.md": "---\ntype: item\ndue: soon # FOUND\nplan: gone.png # FOUND\n"
        "cost: [1, 2] # FOUND\nmine: x\n---\n",
        "notes/B.md": "---\ntype: itme # FOUND\n---\n",
        "notes/C.md": "---\ntype: item\ncost: 1\ncost: 2 # FOUND\nplan: plan.png\n---\n",
        "notes/D.md": "---\ntype: item\ncost: ] # FOUND\n---\n",
        "notes/plan.png": b"\0\0",
        "notes/plain.md": "No front matter",
    },
    "duplicate-note-name": {"notes/A.md": "", "notes/old/a.md": "FOUND", "docs/A.md": ""},
    "broken-link": {
        ".gitignore": "built.txt",
        "built.txt": "",
        "docs/api.md": "::: pkg.Client",
        "docs/menu.md": "[Items](#items)\n\n<APISection />\n",
        "docs/guide.md": "# Größe & more\n<a id='kept'></a> [a route](operators/map) [gone](../gone.py) FOUND",
        "README.md": """
            [a](docs/guide.md#größe--more) [b](docs/) [c](built.txt) [d](docs/api.md#any) [e](docs/guide.md#kept)
            [f](https://example.com/x.md) [g](mailto:a@example.com) [h](../../issues) `[i](gone.md)`
            [j](gone.md) FOUND
            [k](docs/guide.md#gone) FOUND
            ![l](gone.png) FOUND
            [m](LICENSE) FOUND
            <!-- callsite: ignore[broken-link] -->
            [n](gone.md)
        """,
    },
    "unresolved-import": {
        ".gitignore": "local.py",
        "pkg/__init__.py": "",
        "pkg/local.py": "",
        "pkg/fast.pyx": "",
        "app/button.ios.js": "",
        "app/screen.js": 'import "./button";\n',
        "pkg/lib.py": "from .base import *\ntry:\n    from .gone import maybe\nexcept ImportError:\n    pass\n",
        "pkg/base.py": "def there(): ...\n",
        "pkg/lazy.py": "def __getattr__(name): ...\n",
        "pkg/made.py": "globals().update(made=1)\n",
        "pkg/app.py": """
            from pkg.gone import one, two  # FOUND
            from .lib import nothing  # FOUND
            from . import gone  # FOUND
            import pkg.deep.gone  # FOUND
            from .lib import there, maybe
            from .lazy import anything
            from .made import made
            from . import fast, local, _version
            from .gone import excused  # type: ignore
            import requests
        """,
        "tests/fixtures/broken.py": "from .gone import x\n",
        "web/.gitignore": "*.js\n!old.js\n.cache\npages.json\n",
        "web/lib.ts": "export const there = 1;\nconst hidden = 2;\n",
        "web/old.js": "Object.assign(module.exports, make());\n",
        "web/app.ts": """
            import { one } from "./gone"; // FOUND
            import { hidden } from "./lib"; // FOUND
            import { there } from "./lib.js";
            import { any } from "./old";
            import { built } from "../dist/index";
            import { cached } from "./.cache/index.js";
            import pages from "./pages.json";
            import { compiled } from "./gone.js"; // FOUND
            import { aliased } from "@/somewhere";
            import { z } from "zod";
        """,
        "go.mod": "module example.com/m\nrequire example.com/m/api v1.0.0\n",
        "main.go": 'package main\nimport (\n"example.com/m/gone" // FOUND\n"example.com/m/api/v1"\n"net/http"\n)\n',
    },
    "import-cycle": {
        "a.py": "import b  # FOUND\ndef f(): ...\n",
        "b.py": "from c import h\n",
        "c.py": "from a import f\ndef h(): ...\n",
        "typed.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import user\ndef f():\n    import user\n",
        "user.py": "import typed\nimport app\n",
        "app.py": "app = object()\nimport user\n",
        "x.ts": 'import { y } from "./y";\nexport function x() { y(); }\n',
        "y.ts": 'import { x } from "./x";\nexport function y() { x(); }\n',
        "early.ts": 'import { size } from "./late"; // FOUND\nexport const area = size * size;\n',
        "late.ts": 'import { area } from "./early";\nexport const size = 2;\nexport const show = () => area;\n',
        "base.mjs": 'import { Leaf } from "./leaf.mjs";\nexport class Base { make() { return new Leaf(); } }\n',
        "leaf.mjs": 'import { Base } from "./base.mjs"; // FOUND\nexport class Leaf extends Base {}\n',
        "hoisted.mjs": 'import { run } from "./runner.mjs";\nexport function step() {}\nrun();\n',
        "runner.mjs": 'import { step } from "./hoisted.mjs";\nexport function run() { step(); }\n',
        "one.js": 'const { two } = require("./two"); // FOUND\nexports.one = () => two();\n',
        "two.js": 'const { one } = require("./one");\nexports.two = () => one();\n',
        "p.ts": 'import { Q } from "./q";\nexport class P { q?: Q }\n',
        "q.ts": 'import { P } from "./p";\nexport class Q extends P {}\n',
    },
    "call-does-not-fit": {
        "lib.py": LIBRARY,
        "app.py": """
            from lib import *
            def wrong(base: Base):
                plain()  # FOUND
                plain(1, 2, 3)  # FOUND
                plain(1, d=2)  # FOUND
                plain(1, a=1)  # FOUND
                Heir()  # FOUND
                Base.make()  # FOUND
                base.run()  # FOUND
            def right(base: Base, values):
                plain(1, c=3), plain(*values), plain(**values), loose(1, 2, a=3), wrapped()
                Heir(size=1), Base.run(base, 1), base.run(1, extra=2)
                plain()  # callsite: ignore
            def on_purpose():
                with raises(TypeError):
                    plain()
        """,
        "app.ts": """
            function f(a: number, b?: number) {}
            function g<T>(value: T) {}
            f(); // FOUND
            f(1, 2, 3); // FOUND
            f(1), g<void>();
        """,
        "classes.py": """
            import enum
            class Meta(type):
                def __new__(mcs, name, bases, attrs): ...
                def __call__(cls, *given): ...
            class Finer(Meta):
                def __new__(mcs, name, bases, attrs):
                    return super().__new__(mcs, name, bases, attrs)
            class Made(metaclass=Meta): ...
            class Heir(Made):
                def __init__(self): ...
            class Planet(enum.Enum):
                MARS = 1, 2
                def __init__(self, mass, radius): ...
            class Root:
                def __init__(self): ...
            class Left(Root):
                def __init__(self):
                    super().__init__(size=1)
            class Right(Root):
                def __init__(self, size): ...
            class Both(Left, Right): ...
            class Alone(Root):
                def __init__(self):
                    super().__init__(size=1)  # FOUND
            def use():
                Heir(1, 2), Planet((1, 2))
                Right()  # FOUND
            def on_purpose():
                raises(TypeError, lambda: Right())
        """,
        "unchecked.ts": "// @ts-nocheck\nfunction none() {}\nnone(1);\nexport {};\n",
        "cast.ts": "export class A { m() { (this as any).m(1); } }\n",
        "lib.rs": """
            #[supplies_argument]
            fn wrapped(a: i32) {}
            #[inline]
            fn plain(a: i32) {}
            fn main() {
                wrapped();
                plain(); // FOUND
            }
        """,
        "typed.ts": """
            export function one(a: number) {}
            one(
                1,
                // @ts-expect-error
                2,
            );
        """,
        "loose.js": "import { one } from './typed';\nfunction f(a) {}\nf(), one(1, 2);\n",
        "main.go": """
            package main
            func f(a, b int) {}
            func pair() (int, int) { return 1, 2 }
            type T struct{}
            func (T) Set(a int) {}
            func main() {
                T.Set(T{}, 1)
                T{}.Set() // FOUND
                f(pair())
                f(1, 2, 3) // FOUND
            }
        """,
        "A.java": """
            class A extends library.Base {
                void put(int a) {}
                void run() { put(1, 2); }
            }
            record Pair(int a, int b) {
                Pair(int a) { this(a, a); }
                static Pair make() { return new Pair(1, 2); }
            }
            class B {
                void put(int a, int... more) {}
                public String toString(int radix) { return toString(); }
                void run() {
                    put(1, 2, 3);
                    put(); // FOUND
                }
            }
        """,
    },
    "forbidden-dependency": {
        "callsite.toml": '[[check.forbid]]\nfrom = "core/"\nto = ["web/", "requests"]\nreason = "core stands alone"',
        "web/views.py": "import requests\ndef page(): ...\n",
        "core/model.py": """
            from web.views import page  # FOUND
            import requests.adapters  # FOUND
            import requests_mock
            def save():
                page()
        """,
    },
    "forbidden-flow": {
        "callsite.toml": '[index]\ncapture = ["io"]\n[[check.forbid_flow]]\nsource = "ENV::TOKEN"\nsink = "STDOUT::"',
        "app.py": """
            import os
            def say(text):
                print(text)  # FOUND
            say(os.environ["TOKEN"])
            print(os.environ["HOME"])
        """,
    },
}


@pytest.mark.parametrize("rule", CASES)
def test_the_default_rules_find_just_the_marked_lines(tree, rule):
    tree.write(CASES[rule])
    marked = [
        (rule, path, number)
        for path in sorted(CASES[rule])
        for number, line in enumerate(tree.read(path).split("\n"), 1)
        if line.endswith("FOUND")
    ]
    assert [(found["rule"], found["path"], found["line"]) for found in tree.json("check")["findings"]] == marked
