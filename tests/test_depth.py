"""The limits on depth are explicit: what is within them is read, and what is past them is named."""

import pytest

from callsite.languages.builder import MAX_SYNTAX_DEPTH
from callsite.resolve.memo import MAX_DEPTH, MAX_EXPRESSION_NESTING

BODIES = {
    "a.py": "def f(x): return x\ndef g(): return {}\n",
    "a.ts": "function f(x) {{ return x }}\nfunction g() {{ return {} }}\n",
    "a.go": "package a\nfunc f(x int) int {{ return x }}\nfunc g() int {{ return {} }}\n",
    "a.java": "class A {{ static int f(int x) {{ return x; }} }}\nclass B extends A {{ int g() {{ return {}; }} }}\n",
    "a.kt": "fun f(x: Int) = x\nfun g() = {}\n",
    "a.cs": "class A {{ public int f(int x) => x; }}\nclass B : A {{ int g() => {}; }}\n",
    "a.rs": "fn f(x: i32) -> i32 {{ x }}\nfn g() -> i32 {{ {} }}\n",
    "a.cpp": "int f(int x) {{ return x; }}\nint g() {{ return {}; }}\n",
    "a.rb": "def f(x) = x\ndef g() = {}\n",
    "a.php": "<?php\nfunction f($x) {{ return $x; }}\nfunction g() {{ return {}; }}\n",
}
OPEN_REASONS = "SELECT DISTINCT reason FROM open_sites"


def nested_calls(depth):
    return "f(\n" * depth + "1" + ")" * depth


@pytest.mark.parametrize("path", BODIES)
def test_syntax_is_read_up_to_its_limit_and_the_rest_of_a_file_past_it(tree, path):
    depth = MAX_SYNTAX_DEPTH // 3 - 5  # a call is up to three levels of syntax
    tree.write({path: BODIES[path].format(nested_calls(depth))})
    assert tree.rows("SELECT unread FROM files") == [(None,)]
    assert tree.rows("SELECT count(*) FROM relations WHERE name = 'f' AND relation_kind = 'calls'") == [(depth,)]
    tree.write({path: BODIES[path].format(nested_calls(MAX_SYNTAX_DEPTH // 2))})
    assert tree.rows("SELECT unread FROM files")[0][0].startswith("nested too deeply")
    assert tree.rows("SELECT name FROM objects WHERE name IN ('f', 'g')") == [("f",)]


def test_a_long_sum_is_not_deep(tree):
    tree.write({"a.java": BODIES["a.java"].format("f(1)\n+ " * 2 * MAX_SYNTAX_DEPTH + "1")})
    assert tree.rows("SELECT unread FROM files") == [(None,)]


@pytest.mark.parametrize(("depth", "reasons"), [(-4, []), (4, [("inference went past its limit",)])])
def test_an_expression_is_evaluated_up_to_its_limit(tree, depth, reasons):
    call = nested_calls(MAX_EXPRESSION_NESTING + depth).replace("1", "A()")
    tree.write({"a.py": f"class A:\n    def go(self): ...\ndef f(x): return x\n{call}.go()\n"})
    assert tree.rows(OPEN_REASONS) == reasons


def test_a_chain_of_aliases_is_followed_up_to_its_limit_whichever_end_is_asked_first(tree):
    aliases = "class A:\n    def go(self): ...\na0 = A()\n" + "".join(
        f"a{n + 1} = a{n}\n" for n in range(2 * MAX_DEPTH)
    )
    calls = [f"a{n}.go()\n" for n in range(2 * MAX_DEPTH)]
    bound = "SELECT count(*) FROM relations WHERE name = 'go' AND relation_kind = 'calls'"
    forwards = tree.write({"a.py": aliases + "".join(calls)}).rows(bound)
    assert MAX_DEPTH - 5 < forwards[0][0] <= MAX_DEPTH
    assert tree.write({"a.py": aliases + "".join(reversed(calls))}).rows(bound) == forwards
