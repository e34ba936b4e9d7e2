"""Java's policies."""

from callsite.facts.language import FieldsAndMethods, OverloadChoice, Rules

STUB_PATH = "<stub>.java"
TEST_ANNOTATIONS = frozenset({"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"})

_WIDER = {
    "byte": "short int long float double Byte",
    "short": "int long float double Short",
    "char": "int long float double Character",
    "int": "long float double Integer",
    "long": "float double Long",
    "float": "double Float",
    "double": "Double",
    "boolean": "Boolean",
    "Byte": "byte short int long float double",
    "Short": "short int long float double",
    "Character": "char int long float double",
    "Integer": "int long float double",
    "Long": "long float double",
    "Float": "float double",
    "Double": "double",
    "Boolean": "boolean",
}

RULES = Rules(
    implicit_receiver=True,
    separate_types=True,
    fields_and_methods=FieldsAndMethods.SEPARATE,
    constructor_name="<init>",
    undefined_is_outside=True,
    namespace_separator=".",
    overloading=True,
    overload_choice=OverloadChoice.MOST_SPECIFIC,
    nominal_types=True,
    static_types=True,
    root_class="Object",
    widenings={name: frozenset(wider.split()) for name, wider in _WIDER.items()},
    iteration=("iterator", "next"),
    functional_interfaces=True,
    outside_results_stay_outside=True,
)
