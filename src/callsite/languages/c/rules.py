"""The policies of C and C++."""

from msgspec.structs import replace

from callsite.facts.language import OverloadChoice, Rules

POINTER = "_pointer"
_NUMBERS = frozenset({"bool", "char", "short", "int", "long", "unsigned", "size_t", "float", "double"})

_C = Rules(
    separate_types=True,
    undefined_is_outside=True,
    textual_includes=True,
    static_types=True,
    outside_results_stay_outside=True,
)
_CPP = replace(
    _C,
    implicit_receiver=True,
    namespace_separator="::",
    relative_namespaces=True,
    argument_lookup=True,
    open_types=True,
    out_of_line_members=True,
    overloading=True,
    names_hide_overloads=True,
    overload_choice=OverloadChoice.MOST_SPECIFIC,
    nominal_types=True,
    call_constructs=True,
    root_class="void",
    reified_generics=True,
    templates=True,
    transparent_classes=frozenset({POINTER}),
    widenings={number: _NUMBERS - {number} for number in _NUMBERS} | {POINTER: frozenset({"bool"})},
    arithmetic_ranks=("int", "unsigned", "long", "size_t", "float", "double"),
    call_member="operator()",
    built_in_operators=True,
    converting_constructors=True,
    constructor_name="<new>",
)
RULES = {"c": _C, "cpp": _CPP}
