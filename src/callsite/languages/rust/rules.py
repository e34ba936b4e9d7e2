"""Rust's policies."""

from callsite.facts.language import Rules

RULES = Rules(
    separate_types=True,
    separate_methods=True,
    wildcards_export=True,
    open_types=True,
    methods_only_callees=True,
    paths_name_functions=True,
    trait_impls=True,
    static_types=True,
    call_constructs=True,
    root_class="Blanket",
    constructor_name="<new>",
    forwarding_member="deref",
    indexing="index",
    iteration=("into_iter", "next", "unwrap"),
    awaitables=frozenset({"Future"}),
    tuple_class="tuple",
    outside_results_stay_outside=True,
)
