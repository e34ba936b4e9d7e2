"""Rust's policies."""

from callsite.facts.language import FieldsAndMethods, OverloadChoice, Rules

RULES = Rules(
    separate_types=True,
    fields_and_methods=FieldsAndMethods.SEPARATE,
    wildcards_export=True,
    inner_wildcards_hide=True,
    open_types=True,
    paths_name_functions=True,
    blanket_traits=True,
    inherent_members_first=True,
    overload_choice=OverloadChoice.MOST_SPECIFIC,
    modules_are_types=True,
    sealed_modules=True,
    static_types=True,
    call_constructs=True,
    root_class="Blanket",
    constructor_name="<new>",
    built_in_operators=True,
    forwarding_member="deref",
    indexing="index",
    iteration=("into_iter", "next", "unwrap"),
    awaitables=frozenset({"Future"}),
    tuple_class="tuple",
    library_proxies=True,
    outside_results_stay_outside=True,
)
