"""PHP's policies."""

from callsite.facts.language import Rules

TABLE_PATH = "<table>.php"

RULES = Rules(
    separate_types=True,
    separate_methods=True,
    methods_only_callees=True,
    undefined_is_outside=True,
    space_separator="\\",
    global_space="",
    call_member="__invoke",
    constructor_name="__construct",
    indexing="offsetGet",
    iteration=("getIterator", "current"),
    tuple_class="array",
)
