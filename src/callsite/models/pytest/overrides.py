"""Whether a test's `parametrize` puts its own values in the place of a fixture that another fixture asks for."""

from __future__ import annotations

from callsite.facts.definitions import TEST_SUPPORT, Flag
from callsite.facts.files import HOLE, shared_key
from callsite.models.pytest import fixtures
from callsite.models.pytest.parameters import asking_positions, direct_names, used_names
from callsite.resolve.units import Symbol, World

_GENERATOR = "pytest_generate_tests"


def is_parametrized(w: World, asker: Symbol, name: str) -> bool:
    """Whether some test on whose behalf a fixture or an inherited test runs gives its own values to a name."""
    if fixtures.fixture_name(w, asker) is None and not asker.parent.is_class:
        return False
    for key in (name, HOLE):
        for marked in w.published(shared_key(TEST_SUPPORT, f"{key}="), asker.unit.language.family):
            if marked.name == _GENERATOR:
                is_shared = marked.unit.path.endswith(fixtures.CONFTEST)
                if key == name and (is_shared or _may_run(w, marked, asker)):
                    return True
            elif name in direct_names(w, marked) and _may_run(w, marked, asker):
                return True
    return False


def _may_run(w: World, marked: Symbol, asker: Symbol) -> bool:
    """Whether a test, or any test of a marked class or module, may run the asker."""
    if not (marked.is_function and marked.flags & Flag.TEST):
        return marked.unit is asker.unit or fixtures.is_below(w, marked, asker)
    named = [each for name in used_names(w, marked) for each in fixtures.nearest(w, marked, name)]
    run = [marked, *named, *fixtures.automatic(w, marked)]
    for function in run:
        for position in asking_positions(w, function):
            name = function.definition.parameters[position].name
            if name == "request" and fixtures.is_below(w, marked, asker):
                return True  # it can ask for any fixture as it runs
            asked = (*fixtures.nearest(w, marked, name), *fixtures.nearest(w, function, name))
            run += [each for each in asked if each not in run]
    return asker in run
