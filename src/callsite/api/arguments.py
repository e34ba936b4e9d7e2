"""Makes a method of `Graph` refuse a missing or unknown argument, as every shell does."""

from __future__ import annotations

from functools import wraps

from callsite.api.registry import operation_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import ParamSpec, TypeVar

    P = ParamSpec("P")
    R = TypeVar("R")


def refuses_bad_arguments(method: Callable[P, R]) -> Callable[P, R]:
    """Checks the names of a call's arguments before Python binds them, which would raise `TypeError`.

    The method keeps its signature, both for the type checker and for `inspect`.
    """

    @wraps(method)
    def checked(*values: P.args, **keywords: P.kwargs) -> R:
        operation = operation_named(method.__name__)
        assert operation, "each generated method is named after its operation"
        positional = [parameter.name for parameter in operation.parameters if parameter.positional]
        count_without_self = len(values) - 1
        operation.check_names([*positional[:count_without_self], *keywords.keys()])
        return method(*values, **keywords)

    return checked
