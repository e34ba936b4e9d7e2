"""Only what can add a name to a module keeps `unresolved-import` from reporting that name."""

import pytest

ADDS_NOTHING = [
    'main = sys.modules["__main__"]',
    'def f():\n    main = sys.modules["__main__"]\n    main.made = 1\n    use(main)',
    'if "numpy" in sys.modules: pass',
    'sys.modules["other"] = sys.modules.get("third")',
    "def f(name):\n    return sys.modules[name]",
    "def f(name):\n    return getattr(sys.modules[__name__], name)",
    "this = sys.modules[__name__]\nprint(this.__doc__)\ndef f(): return this.f()",
    "def f(name): return globals()[name] if name in globals() else globals().get(name)",
    "__all__ = [name for name in globals()] + sorted(globals())",
    "def f(): use(locals(), vars()); exec(code)",
    "class A:\n    locals().update(made=1)",
    "exec(code, {})",
    "import other as s; s.modules[__name__].made = 1",
    'def f(g): return use(g.__globals__), sys._getframe().f_globals["__name__"]',
    "def load(spec): sys.modules[spec.name] = module_from_spec(spec)",
    '"""Calls globals().update(made=1)."""  # and exec(code)',
    "cursor.exec(code); self.modules[__name__] = exports.x",
]
ADDS_ONE = [
    'globals()["made"] = 1',
    'def f(): globals().setdefault("made", 1)',
    "sys.modules[__name__].made = 1",
    'this = sys.modules[__name__]\ndef f(): setattr(this, "made", 1)',
    'vars(sys.modules["pkg.lib"])["made"] = 1',
    "import sys as s; s.modules[__name__].made = 1",
    "from sys import (\n    modules as loaded,\n)\nloaded[__name__].made = 1",
    'def f(): ...\nf.__globals__["made"] = 1',
    'sys._getframe().f_globals["made"] = 1',
    'frame = inspect.currentframe()\nframe.f_globals.setdefault("made", 1)',
]
ADDS_ANY = [
    "globals().update(more)",
    "for name in names: locals()[name] = 1",
    "def f(name):\n    space = globals()\n    space[name] = 1",
    "def f():\n    global space\n    space = globals()\ndef g(name): space[name] = 1",
    "install(globals())",
    "install(sys._getframe().f_globals)",
    "def f(name): f.__globals__[name] = 1",
    "install(space=vars())",
    "def f(): return globals()",
    "exec(code)",
    "def f(): exec(code, globals())",
    "sys.modules[__name__] = Lazy()",
    "def install(name): sys.modules[name] = Lazy()\ninstall(__name__)",
    "sys.modules[__name__].__class__ = Lazy",
    'sys.modules[f"{__name__}.made"] = other',
    "name = __name__\ninstall(sys.modules[name])",
    "from sys import modules\nmodules[__name__].__dict__.update(more)",
    "def export(f): setattr(sys.modules[f.__module__], f.__name__, f)",
    "install(importlib.import_module(__name__))",
    "@enum.global_enum\nclass Colour(enum.Enum): made = 1",
]
MISSING = {
    **dict.fromkeys(ADDS_NOTHING, ("made", "gone")),
    **dict.fromkeys(ADDS_ONE, ("gone",)),
    **dict.fromkeys(ADDS_ANY, ()),
}


@pytest.fixture(scope="module")
def reported(make_tree):
    tree = make_tree()
    for number, code in enumerate(MISSING):
        tree.write({f"p{number}/lib.py": f"import sys\n{code}\n", f"p{number}/app.py": "from .lib import made, gone\n"})
    assert tree.json("status")["unread"] == []
    return tree.json("check", "--rule", "unresolved-import")["findings"]


@pytest.mark.parametrize(("number", "code"), list(enumerate(MISSING)))
def test_only_what_can_add_a_name_to_the_module_silences_the_rule(reported, number, code):
    names = tuple(found["message"].split('"')[1] for found in reported if found["path"] == f"p{number}/app.py")
    assert names == MISSING[code]


def test_a_script_that_runs_a_pattern_or_speaks_of_exports_is_still_checked(tree):
    library = "// It has no exports.\nexport const there = /a/.exec('a');\n"
    tree.write({"lib.ts": library, "app.ts": 'import { gone } from "./lib";\n'})
    assert [found["rule"] for found in tree.json("check")["findings"]] == ["unresolved-import"]
