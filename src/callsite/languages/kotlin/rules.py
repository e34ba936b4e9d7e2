"""Kotlin's policies. Its standard types are Java's, so that overloads can be told apart across the two."""

from callsite.facts.language import FieldsAndMethods, OverloadChoice, Rules

STUB_PATH = "<stub>.kt"
COMPANION = "<companion>"
"""The static member that holds a class's companion object."""
INVOKED = "<invoked>"
"""The member that holds the `invoke` functions which a call of the name of an object or a class may mean."""

RULES = Rules(
    implicit_receiver=True,
    separate_types=True,
    fields_and_methods=FieldsAndMethods.PREFERRED,
    undefined_is_outside=True,
    namespace_separator=".",
    extension_functions=True,
    overloading=True,
    overload_choice=OverloadChoice.MOST_SPECIFIC,
    nominal_types=True,
    static_types=True,
    call_constructs=True,
    root_class="java.lang.Object",
    constant_conversions={"int": frozenset({"byte", "short", "long"})},
    call_member="invoke",
    constructor_name="<init>",
    iteration=("iterator", "next"),
    class_mixins=COMPANION,
    forwarders=frozenset({"invoke"}),
    functional_interfaces=True,
    outside_results_stay_outside=True,
)
