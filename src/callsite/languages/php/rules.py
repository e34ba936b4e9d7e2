"""PHP's policies."""

from callsite.facts.language import FieldsAndMethods, Rules

STUB_PATH = "<stub>.php"

RULES = Rules(
    ignores_case=True,
    separate_types=True,
    fields_and_methods=FieldsAndMethods.SEPARATE,
    private_by_caller=True,
    undefined_is_outside=True,
    namespace_separator="\\",
    global_namespace="",
    call_member="__invoke",
    constructor_name="__construct",
    indexing="offsetGet",
    iteration=("getIterator", "current"),
    tuple_class="array",
)
