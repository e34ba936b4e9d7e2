"""C#'s policies."""

from callsite.facts.language import OverloadChoice, Rules

_REAL = "Single Double Decimal"
_WIDER = {
    "SByte": f"Int16 Int32 Int64 {_REAL}",
    "Byte": f"Int16 UInt16 Int32 UInt32 Int64 UInt64 {_REAL}",
    "Int16": f"Int32 Int64 {_REAL}",
    "UInt16": f"Int32 UInt32 Int64 UInt64 {_REAL}",
    "Char": f"UInt16 Int32 UInt32 Int64 UInt64 {_REAL}",
    "Int32": f"Int64 {_REAL}",
    "UInt32": f"Int64 UInt64 {_REAL}",
    "Int64": _REAL,
    "UInt64": _REAL,
    "Single": "Double",
    "DateTime": "DateTimeOffset",
    "String": "ReadOnlySpan",
    "Array": "Span ReadOnlySpan Memory ReadOnlyMemory",
    "Span": "ReadOnlySpan",
}
_NARROWER = {"Int32": "SByte Byte Int16 UInt16 UInt32 UInt64", "Int64": "UInt64"}

STUB_PATH = "<stub>.cs"

RULES = Rules(
    implicit_receiver=True,
    separate_types=True,
    undefined_is_outside=True,
    namespace_separator=".",
    relative_namespaces=True,
    constructor_name="<init>",
    tuple_class="ValueTuple",
    extension_functions=True,
    interfaces_add_no_overloads=True,
    open_types=True,
    merged_declarations=True,
    overloading=True,
    overload_choice=OverloadChoice.MOST_SPECIFIC,
    nominal_types=True,
    global_imports=True,
    static_types=True,
    root_class="Object",
    widenings={name: frozenset(wider.split()) for name, wider in _WIDER.items()},
    constant_conversions={name: frozenset(narrower.split()) for name, narrower in _NARROWER.items()},
    array_class="Array`1",
    reified_generics=True,
    type_parameters_fit_exactly=True,
    iteration=("__element",),
    awaitables=frozenset({"Task", "ValueTask"}),
    forwarders=frozenset({"Invoke"}),
    outside_results_stay_outside=True,
)
