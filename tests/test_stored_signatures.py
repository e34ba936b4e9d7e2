"""Decorators, parameters and the arguments that fill them are in the records."""

import json

import pytest


def symbols(tree):
    return {one["qualifiedName"]: one for one in tree.records() if one.get("objectKind") == "symbol" and "path" in one}


def filled(tree):
    """For each call into the project, by its line."""
    found = tree.rows(
        "SELECT r.line, r.filled_parameters FROM relations r JOIN objects o ON o.id = r.out_id"
        " WHERE r.relation_kind IN ('calls', 'instantiates') AND o.path IS NOT NULL"
    )
    return {line: parameters and parameters.replace("\t", " ") for line, parameters in found}


def test_a_decorator_goes_by_what_it_resolves_to_and_follows_an_edit_elsewhere(tree):
    tree.write({
        "marks.py": "from pytest import fixture as fx\ndef own(f): return f\n",
        "app.py": "from marks import fx, own as mine\n@fx(\n  autouse=True, name=False)\n@mine\n@nowhere.add\n"
        "def save(): ...\ndef plain(): ...\n",
    })  # fmt: skip
    found = symbols(tree)
    assert found["save"]["decorators"] == ["pytest.fixture", "symbol:marks.py#own:function", "?nowhere.add"]
    assert found["save"]["writtenDecorators"] == ["fx autouse", "mine", "nowhere.add"]
    assert found["plain"]["writtenDecorators"] == []
    assert "decorators" not in found["plain"]
    tree.write({"marks.py": "from functools import cache as fx\n"}).assert_converged()
    assert symbols(tree)["save"]["decorators"] == ["functools.cache", "?mine", "?nowhere.add"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"A.java": "import a.b.Id;\nclass A { @Id int it; }\n"}, ["a.b.Id"]),
        ({"a.kt": 'import a.b.Route as R\n@R("/")\nfun it() {}\n'}, ["a.b.Route"]),
        ({"a.cs": "class KeepAttribute {}\nclass A { [Keep] int it; }\n"}, ["symbol:a.cs#KeepAttribute:class"]),
        ({"a.php": "<?php\nuse A\\Route as R;\n#[R('/')]\nfunction it() {}\n"}, ["A.Route"]),
        ({"a.ts": "import { Input as In } from 'ng'\nclass A { @In() it = 1 }\n"}, ["ng.Input"]),
        ({"a.c": "__attribute__((constructor)) void it(void) {}\n"}, ["?constructor"]),
        (
            {
                "Cargo.toml": '[package]\nname = "a"\n[dependencies]\ntokio = "1"\n',
                "src/lib.rs": "use tokio::main as run;\nfn inline() {}\n"
                "#[run]\n#[tokio::test]\n#[inline]\nfn it() {}\n",
            },
            ["tokio.main", "tokio.test", "?inline"],
        ),
    ],
)
def test_annotations_and_attributes_are_resolved_too(tree, files, expected):
    (found,) = [one for one in symbols(tree.write(files)).values() if one["name"] == "it"]
    assert found["decorators"] == expected


def test_parameters_have_places_and_types(tree):
    tree.write({
        "store.py": "class Store: ...\nclass Other: ...\nEither = Store | None\n",
        "app.py": "from store import Either, Store as S\nfrom library import Box\nclass App:\n"
        "    def é(self, a: 'Box[S]', b,\n          *c: Either): ...\n",
    })  # fmt: skip
    found = symbols(tree)
    assert found["App.é"]["parameterPlaces"] == ["17", "30", "5:12"]
    first, second, third = found["App.é"]["parameterTypes"]
    assert (first, second) == (found["Store"]["id"], "")
    assert found["Store"]["id"] in third.split()
    tree.write({"store.py": "class Other: ...\nStore = Either = Other\n"}).assert_converged()


def test_a_parameter_says_whether_its_type_may_be_void(tree):
    tree.write({"a.ts": "type V = void\nfunction f<T>(a: T | 1, b: 1 | void, c: () => void, d: T[], e: V) {}\n"})
    found = symbols(tree)
    assert found["f"]["parameterTypes"] == ["variable", "void", "", "", f"void {found['V']['id']}"]


def test_a_type_that_is_taken_from_a_value_names_that_value(tree):
    tree.write(
        {
            "a.ts": "function make() {}\nconst one = {}\n"
            "function f(a: ReturnType<typeof make>, b: { c: typeof one }) {}\n"
        }
    )
    found = symbols(tree)
    assert found["f"]["parameterTypes"] == [found["make"]["id"], found["one"]["id"]]


def test_a_call_says_which_parameter_each_argument_fills_unless_they_go_in_order(tree):
    tree.write({
        "lib.py": "def f(a, b=0, *rest, key=0, **more): ...\nclass Base:\n    def __init__(self, a, b=0): ...\n"
        "    def m(self, a): ...\nclass Sub(Base): ...\n",
        "app.py": "from lib import f as g, Base, Sub\n"
        "g(1, 2)\ng(1, 2, 3, 4)\ng(b=1, a=2, other=3, key=4)\ng(*[], 1)\nBase.m(None, 1)\nSub(b=1, a=2)\n"
        "import functools\ndef later():\n    h = functools.partial(g, 1)\n    h(2)\n",
    })  # fmt: skip
    assert filled(tree) == {2: None, 3: "0 1 2 2", 4: "1 0 4 3", 5: "? ?", 6: "receiver 0", 7: "1 0", 11: "?"}
    (made,) = [one for one in tree.records() if one.get("relationKind") == "instantiates"]
    assert made["constructorId"] == symbols(tree)["Base.__init__"]["id"]
    tree.write({"lib.py": "def f(b, a): ...\nclass Base: ...\nclass Sub:\n    def __init__(self, b, a): ...\n"})
    tree.assert_converged()
    assert filled(tree)[7] == "0 1"


def test_a_keyword_does_not_fill_a_namesake_that_goes_by_position(tree):
    tree.write({"a.py": "def f(a, /, *rest, **more): ...\nf(1, a=2, rest=3)\n"})
    assert filled(tree) == {2: "0 2 2"}


def test_each_overload_has_its_own_match(tree):
    tree.write({
        "a.kt": "fun f(a: Int, b: Int) {}\nfun f(b: String, a: String, c: () -> Unit) {}\nclass A(x: Int, y: Int)\n"
        'fun main() {\n  f(a = 1, b = 2)\n  f(a = "", b = "") { }\n  A(y = 1, x = 2)\n}\n'
    })  # fmt: skip
    assert filled(tree) == {5: "0 1", 6: "1 0 2", 7: "1 0"}


def test_a_trace_keeps_the_match_of_a_target_that_it_confirms_and_lends_it_to_no_other(tree, tmp_path):
    tree.write({"a.py": "def f(a, b): ...\ndef g(b, a): ...\nf(b=1, a=2)\n"})
    calls = [
        {"caller": {"path": "a.py", "line": 3, "column": 1}, "callee": {"path": "a.py", "line": n}} for n in (1, 2)
    ]
    (file := tmp_path / "calls.jsonl").write_text("\n".join(map(json.dumps, calls)))
    assert tree.run("record", "--import", str(file)).status == 0
    found = tree.rows("SELECT resolution, filled_parameters FROM relations WHERE relation_kind = 'calls'")
    assert dict(found) == {"trace_confirmed": "1\t0", "dynamic": None}
