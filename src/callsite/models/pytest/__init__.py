"""The model of pytest. Which tests it collects, and the command that runs them, are the language's test runner."""

from __future__ import annotations

from callsite.models.model import Model
from callsite.models.pytest.names import FIXTURE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.facts.expressions import Expr
    from callsite.resolve.hooks import Hooks
    from callsite.resolve.units import Symbol, Unit, World


class Pytest(Model):
    packages = ("pytest", "_pytest", "pytest_asyncio", "pytest_trio", "pytest_cases")
    files = r"(?s)((.*/)?(test[^/]*|[^/]*_tests?|conftest)|(.*/)?(tests?|testing)/.*)\.py"

    module_hooks = r"pytest_\w+|pytestmark|collect_ignore(_glob)?|(setup|teardown)_(module|function)"
    member_hooks = r"pytest_\w+|pytestmark|(setup|teardown)_(method|class)"
    provider_decorators = FIXTURE
    plain_bases = plain_takers = r"_?pytest\..*"
    plain_decorators = rf"{FIXTURE}|pytest\.mark\.\w+"

    def hooks(self) -> Hooks | None:
        from callsite.models.pytest.hooks import PytestHooks

        return PytestHooks()

    def supplied(self, w: World, function: Symbol, position: int) -> list[tuple[Unit, Expr]]:
        from callsite.models.pytest.supplied import supplied

        return supplied(w, function, position)


MODEL = Pytest()
