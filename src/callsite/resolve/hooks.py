"""How a framework's model takes part in resolving. The resolver asks it wherever it meets one of its names.

A hook must read the project only through the `World`, which records each lookup, and must keep no state. That is all
that it takes for a synced graph to equal a fresh one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Protocol, TypeVar

if TYPE_CHECKING:
    from callsite.facts.expressions import Invocation
    from callsite.facts.files import Placement, Site
    from callsite.resolve.calls import Arguments
    from callsite.resolve.model_rows import ModelRows
    from callsite.resolve.units import Symbol, Unit, World
    from callsite.resolve.values import Instance, Outside, Ref, Value, Values

_T = TypeVar("_T")


class Hooks:
    """A hook that returns None has nothing to say, and the resolver goes on as if there were no model.

    A framework's object is an `Outside`. What it holds of the project, as a query holds its class of rows, goes in its
    `arguments`, which its members inherit.
    """

    # Inference

    def stub(self, module: str) -> str | None:
        """Returns declarations for one of the framework's modules, written as its language's standard stubs are."""
        return None

    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        """Returns what a member of one of the framework's modules, classes or objects binds to."""
        return None

    def read(self, w: World, unit: Unit, member: Outside) -> Values | None:
        """Returns what reading one of the framework's own members gives, such as the project's class of users."""
        return None

    def proxied(self, w: World, unit: Unit, proxy: Outside) -> Values | None:
        """Returns what a lookup by a computed name searches, if one of the framework's objects only passes it on."""
        return None

    def missing_member(self, w: World, instance: Instance, receiver: Value, name: str) -> Values | None:
        """Returns a member that a class lacks, if the class has a base in the framework or is in one of its `files`.

        `receiver` is the instance, or its `Class`.
        """
        return None

    def magic_member(
        self, w: World, instance: Instance, receiver: Value, name: str, want: int, documented: Values
    ) -> Values | None:
        """Is like `missing_member`, for a language in which a property and a method may share a name.

        It is also asked about a member that only a comment describes. `documented` is then the type that it gives.
        """
        return None

    def declared_result(self, w: World, function: Symbol, declared: Outside) -> Values | None:
        """Returns a function's result, where it declares one of the framework's classes and its value says more."""
        return None

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        """Returns the result of a call. Applying a decorator, iterating and indexing are calls too."""
        return None

    def required_result(self, w: World, unit: Unit, method: str) -> Values | None:
        """Returns what the framework requires every override of one of its methods to return."""
        return None

    def expected(self, w: World, unit: Unit, called: Outside, position: int) -> Values | None:
        """Returns the type that a call wants of a lambda or an object literal, which types their parameters."""
        return None

    def attribute(self, w: World, found: Ref, held: Values) -> Values | None:
        """Returns what reading a field gives through `found.receiver`, where the field is assigned `held`.

        It is asked if the field's class has a base in the framework, or if the field holds one of its objects.
        It is also asked, of a function too, if `member` gave it one of the framework's objects as its receiver.
        """
        return None

    def parameter(self, w: World, function: Symbol, position: int) -> Values | None:
        """Returns what the framework gives to a parameter that declares no type.

        It is asked if the function's class has a base in the framework, if its file is among the model's `files`, or
        if one of its decorators or the parameter's default is the framework's.
        """
        return None

    def undefined_name(self, w: World, unit: Unit, name: str, want: int) -> Values | None:
        """Returns what a name that no scope has binds to, in one of the model's `files`."""
        return None

    # Rows

    def reads_keywords(self, callee: str) -> bool:
        """Whether `add_call` says which fields a call's keywords name, so that the resolver need not guess."""
        return False

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        """Adds what follows from a call of one of the framework's names, such as a string that names a symbol."""

    def add_construction(self, rows: ModelRows, site: Site, call: Invocation, cls: Symbol) -> None:
        """Adds what follows from making an instance of a class that has a base in the framework."""

    def add_annotated(self, rows: ModelRows, function: Symbol, placement: Placement) -> None:
        """Adds what follows from the framework's objects in a function's parameters, as defaults or as `metadata`."""

    def add_class(self, rows: ModelRows, cls: Symbol, placement: Placement) -> None:
        """Adds what follows from a class that has a base in the framework."""

    def add_decorated(self, rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
        """Adds what follows from one of the framework's decorators or annotations."""

    def add_file(self, rows: ModelRows) -> None:
        """Adds what follows from the place of a file that is among the model's `files`."""

    def add_sites(self, rows: ModelRows) -> None:
        """Binds a file's `Body.model_sites`."""


class Models(Protocol):
    """Finds the hooks to ask. `models.catalogue` is this."""

    def has_models(self, family: str) -> bool: ...

    def has_name(self, family: str, outside_name: str) -> bool: ...

    def hooks_for_name(self, family: str, outside_name: str) -> tuple[Hooks, ...]: ...

    def hooks_for_sites(self) -> tuple[Hooks, ...]: ...

    def is_plain_taker(self, family: str, outside_name: str) -> bool: ...

    def hooks_for_file(self, family: str, path: str) -> tuple[Hooks, ...]: ...


def first_answer(hooks: Iterable[Hooks], ask: Callable[[Hooks], _T | None]) -> _T | None:
    for each in hooks:
        if (answer := ask(each)) is not None:
            return answer
    return None
