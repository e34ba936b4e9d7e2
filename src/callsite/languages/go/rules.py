"""Go's policies."""

from callsite.facts.language import Rules

RULES = Rules(
    shallowest_member=True,
    bases_override=False,
    open_types=True,
    structural_interfaces=True,
    static_types=True,
    indexing="_at",
    tuple_class="_results",
    outside_results_stay_outside=True,
)
