"""Answers that depend on a symbol's decorators go by what those resolve to."""

import json

import pytest

ADDED = ("decorators", "writtenDecorators", "parameterPlaces", "parameterTypes", "filledParameters", "constructorId")
PROJECT = {
    "app.py": """
        from functools import cache as remembered
        from dramatiq import actor as wraps

        @remembered
        def _cached(): ...

        @wraps
        def _task(): ...

        @(wraps)
        def _bracketed(): ...

        def _plain(): ...
    """,
    "lib.rs": "#[ctor::ctor]\nfn at_start() {}\n#[inline]\nfn small() {}\n",
    "init.c": "__attribute__((constructor))\nstatic void at_load(void) {}\n",
    "Jobs.java": "class Jobs {\n  private @Scheduled void nightly() {}\n}\nclass Main { Jobs jobs; }\n",
}


def unused(tree, *scope):
    return {one["qualifiedName"] for one in tree.json("unused", *scope)["results"]} - {"Main", "Main.jobs"}


def as_released(tree):
    """Imports the tree's export without the fields that version 0.1.0 lacks."""
    records = [json.loads(line) for line in tree.run("export", "--whole").out.splitlines()]
    del records[0]["counts"]["receivers"]
    lines = [json.dumps({name: value for name, value in one.items() if name not in ADDED}) for one in records]
    (file := tree.root.parent / "old.jsonl").write_text("\n".join(lines))
    return "--at", tree.json("import", str(file))["name"]


def test_what_is_handed_to_a_decorator_is_not_unused(tree):
    assert unused(tree.write(PROJECT)) == {"_cached", "_plain", "small"}


def test_a_property_whose_decorator_may_register_it_is_not_unused(tree):
    tree.write({
        "app.py": """
            from library import remote_property

            FIELDS = []

            def listed_property(getter):
                FIELDS.append(getter)
                return property(getter)

            def cached_property(getter):
                return property(getter)

            class Report:
                @listed_property
                def total(self): ...

                @remote_property
                def state(self): ...

                @cached_property
                def spare(self): ...

            print(Report(), FIELDS, cached_property)
        """,
    })  # fmt: skip
    assert unused(tree) == {"Report.spare"}


def test_a_published_snapshot_has_the_decorators(tree):
    url = f"surrealkv://{tree.root.parent}/store"
    assert tree.write(PROJECT).run("publish", url).status == 0
    assert "is handed to @wraps" in tree.run("callers", "_task", "--store", url).out
    assert "is handed to" not in tree.run("callers", "_cached", "--store", url).out


def test_a_released_snapshot_calls_nothing_unused_that_a_decorator_may_use(tree):
    assert unused(tree, *as_released(tree.write(PROJECT))) == {"_cached", "_plain", "small"}


@pytest.mark.parametrize(
    ("arguments", "is_selected"),
    [("\n    autouse=True,\n", True), ("**OPTIONS", True), ("autouse=False", False), ('name="not_autouse"', False)],
)
def test_only_a_fixture_that_is_automatic_reaches_every_test(tree, arguments, is_selected):
    tree.write({
        "app.py": "def reset(): ...\n",
        "conftest.py": f"import pytest, app\n@pytest.fixture({arguments})\ndef clean():\n    app.reset()\n",
        "test_app.py": "def test_other(): ...\n",
    })  # fmt: skip
    answer = tree.run("impact", "reset", "--tests")
    assert answer.status == 0
    assert ("1 of 1 test can reach it" in answer.out) == is_selected
    released = tree.run("impact", "reset", "--tests", *as_released(tree))
    assert "1 of 1 test can reach it" in released.out or not is_selected


CALLS = {
    "app.py": """
        from typing import final as sealed
        from library import inject as final

        @sealed
        def kept(a): ...

        @final
        def injected(a): ...

        kept()
        injected()
    """,
    "app.ts": """
        type Nothing = void
        function done(result: Nothing) {}
        function each(visit: () => void) {}
        done()
        each()
    """,
}


def test_a_call_is_judged_by_what_decorators_and_types_resolve_to(tree):
    findings = tree.write(CALLS).json("check", "--rule", "call-does-not-fit")["findings"]
    assert {one["message"].split()[0] for one in findings} == {"kept", "each"}
