"""A library's module is lowered only as far as its interface needs."""

import pytest

from callsite.languages import catalogue

LIBRARY = "/tree/.venv/lib/python3.12/site-packages/brew.py"


def definitions(path, text):
    return {each.qualified_name: each for each in catalogue.load("python").lower(path, text).interface.definitions}


@pytest.mark.parametrize(
    ("result", "is_lowered"), [(" -> int", False), ("", True), (" -> typing.Callable[[], int]", True)]
)
def test_a_body_is_left_out_where_the_declared_result_says_all(result, is_lowered):
    text = (
        f'import typing\ndef pour(){result}:\n    "They yield to a global."\n    def inner(): ...\n    return inner\n'
    )
    assert ("pour.inner" in definitions(LIBRARY, text)) == is_lowered
    assert "pour.inner" in definitions("brew.py", text)


@pytest.mark.parametrize(
    "statement",
    [
        "self.lid = 1",
        "self.lid=1",
        "self.lid: int",
        "self.lid, rest = parts",
        "(rest, self.lid) = parts",
        "[self.lid, *rest] = parts",
        "(\n            self.lid,\n            rest,\n        ) = parts",
        "for self.lid in parts: ...",
        "for rest, self.lid in parts: ...",
        "with parts as self.lid: ...",
    ],
)
def test_a_field_is_found_however_a_method_assigns_it(statement):
    text = f"class Pot:\n    def fill(self, parts) -> None:\n        {statement}\n"
    assert "Pot.lid" in definitions(LIBRARY, text)


def test_generators_and_assigned_globals_are_kept():
    found = definitions(
        LIBRARY, "def drip() -> object:\n    yield 1\ndef heat() -> None:\n    global hot\n    hot = 1\n"
    )
    assert found["drip"].is_generator
    assert "hot" in found


def test_doctests_are_left_out():
    text = '"""\n>>> def example(): ...\n"""\n'
    assert len(definitions("brew.py", text)) > len(definitions(LIBRARY, text)) == 1
