"""Go's policies."""

from callsite.facts.language import BaseOrder, Rules

RULES = Rules(
    base_order=BaseOrder.BREADTH_FIRST,
    bases_override=False,
    open_types=True,
    structural_interfaces=True,
    static_types=True,
    indexing="_at",
    tuple_class="_results",
    outside_results_stay_outside=True,
)
