"""What JPA's entity manager and its queries return, and what Bean Validation reads of a constraint."""

from callsite.facts.files import Placement
from callsite.models.java_types import TabledResults, class_argument, first_argument, holding, type_argument
from callsite.resolve.calls import Arguments
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol
from callsite.resolve.values import Outside, Values

_MANAGER = r"(jakarta|javax)\.persistence\.EntityManager"
_QUERY = r"(jakarta|javax)\.persistence\.TypedQuery"


def _typed_query(called: Outside, arguments: Arguments) -> Values | None:
    root = called.name.partition(".")[0]
    rows = type_argument if ".TypedQuery." in called.name else class_argument
    return holding(f"{root}.persistence.TypedQuery", rows)(called, arguments)


class JakartaHooks(TabledResults):
    def add_decorated(self, rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
        if decorator.endswith(".validation.Constraint"):
            for element in rows.w.all_own_members(symbol):
                rows.used_by_convention(element, placement, "is an element of a constraint, which is read by name")


HOOKS = JakartaHooks({
    rf"{_MANAGER}\.(find|getReference)": class_argument,
    rf"{_MANAGER}\.merge": first_argument,
    rf"{_MANAGER}\.create(Named)?Query|{_QUERY}\.set\w+": _typed_query,
    rf"{_QUERY}\.getSingleResult(OrNull)?": type_argument,
    rf"{_QUERY}\.getResultList": holding("java.util.List", type_argument),
    rf"{_QUERY}\.getResultStream": holding("java.util.stream.Stream", type_argument),
})  # fmt: skip
