"""Publishes what a test file may put in a fixture's place, so that the fixtures of other files can find it."""

from __future__ import annotations

from callsite.facts.definitions import TEST_SUPPORT, Definition
from callsite.facts.expressions import Call, Expr, Literal, Tuple, Union, is_standard
from callsite.facts.files import HOLE
from callsite.languages.catalogue import is_test_path
from callsite.languages.python.lowering import Lowering


def publish_decorated(b: Lowering, made: Definition) -> None:
    """Publishes a decorated function under its own name, and under any that a decorator gives to it."""
    if b.in_function or not is_test_path(b.path):
        return
    given = [_keyword(each, "name") for each in made.decorators if type(each) is Call]
    for name in dict.fromkeys([made.name, *(_spelled(each) for each in given if each is not None)]):
        b.publish(TEST_SUPPORT, name, made)


def publish_parametrized(b: Lowering, call: Expr) -> None:
    """Publishes the definition around a call of `parametrize` under each name that the call gives values to.

    The key ends in `=`, which keeps it apart from those of fixtures.
    """
    if type(call) is Call and call.arguments and is_test_path(b.path):
        given = _keyword(call, "argnames") or call.arguments[0]
        for name in ",".join(map(_spelled, _items(given))).split(","):
            b.publish(TEST_SUPPORT, f"{name.strip()}=", b.definitions[b.enclosing])


def _items(names: Expr) -> tuple[Expr, ...]:
    if is_standard(names, "list") and names.arguments:
        listed = names.arguments[0]
        return listed.options if type(listed) is Union else (listed,)
    return names.items if type(names) is Tuple else (names,)


def _keyword(call: Call, keyword: str) -> Expr | None:
    return call.arguments[call.keywords.index(keyword) - len(call.keywords)] if keyword in call.keywords else None


def _spelled(name: Expr) -> str:
    return name.text if type(name) is Literal and name.text and HOLE not in name.text else HOLE
