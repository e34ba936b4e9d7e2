"""The policies of TypeScript and JavaScript."""

from msgspec.structs import replace

from callsite.facts.language import Rules

GLOBALS = "globalThis"
STUB_PATH = "<stub>.d.ts"
ANY_MEMBER = "[string]"
ITERATOR = "[Symbol.iterator]"

RULES = Rules(
    hoisting=True,
    separate_types=True,
    separate_statics=True,
    explicit_exports=True,
    undefined_is_outside=True,
    global_namespace=GLOBALS,
    open_types=True,
    protocols=True,
    structural_classes=True,
    own_properties=True,
    static_types=True,
    call_constructs=True,
    root_class="Object",
    widenings=dict.fromkeys(("String", "Number", "Boolean"), frozenset()),
    constructor_name="constructor",
    default_export="default",
    missing_member=ANY_MEMBER,
    iteration=(ITERATOR, "[element]"),
    awaitables=frozenset({"Promise", "PromiseLike"}),
    awaiting_member="then",
    tuple_class="Array",
    function_class="Function",
    forwarders=frozenset({"call", "apply"}),
    binders=frozenset({"bind"}),
    keys_are_members=True,
    expando_members=True,
    assignable_members=True,
    library_proxies=True,
    standard_modules=frozenset({"process", "document", "navigator", "crypto", "fs", "path", "util"}),
    global_objects=frozenset({"globalThis", "window", "global", "self"}),
    outside_results_stay_outside=True,
)
UNCHECKED_RULES = replace(RULES, static_types=False, outside_results_stay_outside=False, allocator="constructor")
"""The policies of JavaScript, whose values no compiler holds to their types."""
