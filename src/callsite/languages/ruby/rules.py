"""Ruby's policies."""

from callsite.facts.language import BaseOrder, FieldsAndMethods, Rules

STUB_PATH = "<stub>.rb"
EXTENDED_BY = "<extended>"
"""The static member that holds the modules which a class `extend`s."""

RULES = Rules(
    fields_and_methods=FieldsAndMethods.SEPARATE,
    separate_statics=True,
    undefined_is_outside=True,
    namespace_separator="::",
    relative_namespaces=True,
    global_namespace="",
    base_order=BaseOrder.LINEARIZED,
    cooperative_super=True,
    root_comes_last=True,
    open_types=True,
    merged_declarations=True,
    root_class="Object",
    call_member="call",
    constructor_name="initialize",
    constructor_member="new",
    class_mixins=EXTENDED_BY,
    setter_suffix="=",
    iteration=("first",),
    tuple_class="Array",
    library_proxies=True,
    function_class="Proc",
    forwarders=frozenset({"call"}),
)
