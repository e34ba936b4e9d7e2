"""A package that is huge, or whose re-exports have no end, costs a bounded amount and leaves the others their types."""

from itertools import pairwise

import pytest

from callsite.resolve.evaluation import MAX_LIBRARY_OPTIONS
from callsite.resolve.wildcards import MAX_LIBRARY_WILDCARD_DEPTH, MAX_LIBRARY_WILDCARDS

SAME = "export declare function same<T>(value: T): T;\n"
PROJECT = {
    "package.json": '{"dependencies": {"huge": "1", "small": "1"}}',
    "node_modules/small/index.d.ts": SAME,
    "app.ts": """
        import * as huge from "huge";
        import * as small from "small";
        class Tea { sip() {} }
        function starred() { huge.same(new Tea()).sip(); }
        function declared() { huge.own(new Tea()).sip(); }
        function other() { small.same(new Tea()).sip(); }
        """,
}


def package(reexports):
    """The files of a package, each of which re-exports some others. The file `last` declares `same`."""
    files = {name: "".join(f'export * from "./{each}";\n' for each in others) for name, others in reexports.items()}
    files["index"] += SAME.replace("same", "own")
    return {f"node_modules/huge/{name}.d.ts": text for name, text in (files | {"last": SAME}).items()}


def chain(length):
    names = ["index", *(f"link{number}" for number in range(length - 1)), "last"]
    return {name: [following] for name, following in pairwise(names)}


def fan(barrels, width):
    leaves = {f"barrel{one}": [f"leaf{one}_{other}" for other in range(width)] for one in range(barrels)}
    return {"index": ["last", *leaves], **leaves, **{leaf: [] for each in leaves.values() for leaf in each}}


def sippers(tree):
    sql = """SELECT s.name FROM relations r JOIN objects o ON o.id = r.out_id JOIN objects s ON s.id = r.in_id
             WHERE o.qualified_name = 'Tea.sip' AND r.relation_kind = 'calls' AND r.resolution = 'exact'"""
    return {name for (name,) in tree.rows(sql)}


def files_read(tree):
    [(count,)] = tree.rows("SELECT count(*) FROM library_probe WHERE question = 1 AND CAST(path AS TEXT) LIKE '%.d.ts'")
    return count


@pytest.mark.parametrize(
    "reexports", [chain(MAX_LIBRARY_WILDCARD_DEPTH), fan(3, 5), {"index": ["back"], "back": ["index", "last"]}]
)
def test_reexports_within_the_limits_are_followed(tree, reexports):
    assert sippers(tree.write(PROJECT | package(reexports))) == {"starred", "declared", "other"}


@pytest.mark.parametrize("reexports", [chain(200), fan(1, MAX_LIBRARY_WILDCARDS), fan(12, MAX_LIBRARY_WILDCARDS // 10)])
def test_reexports_past_a_limit_are_not_read_and_cost_only_their_own_names(tree, reexports):
    assert sippers(tree.write(PROJECT | package(reexports))) == {"declared", "other"}
    assert files_read(tree) <= MAX_LIBRARY_WILDCARD_DEPTH + 4


def test_a_union_of_types_from_countless_files_is_read_in_part(tree):
    numbers = range(2 * MAX_LIBRARY_OPTIONS)
    imports = "".join(f'import {{ T{number} }} from "./t{number}";\n' for number in numbers)
    index = f"{imports}export declare function same(): {' | '.join(f'T{number}' for number in numbers)};\n"
    types = {f"node_modules/huge/t{number}.d.ts": f"export interface T{number} {{}}\n" for number in numbers}
    assert sippers(tree.write(PROJECT | types | {"node_modules/huge/index.d.ts": index})) == {"other"}
    assert files_read(tree) <= MAX_LIBRARY_OPTIONS + 4


def test_a_package_that_shrinks_below_the_limit_is_read_by_the_next_question(tree):
    assert "starred" not in sippers(tree.write(PROJECT | package(fan(1, MAX_LIBRARY_WILDCARDS))))
    assert "starred" in sippers(tree.write({"node_modules/huge/barrel0.d.ts": "export {};\n"}))
