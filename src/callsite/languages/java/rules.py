"""Java's policies."""

from callsite.facts.language import FieldsAndMethods, OverloadChoice, Rules

STUB_PATH = "<stub>.java"
TEST_ANNOTATIONS = frozenset({"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"})

CALLED_BY_SYNTAX = frozenset({
    "close", "iterator", "hasNext", "next", "get", "set", "contains", "compareTo", "equals", "invoke", "plus", "minus",
    "times", "div", "rem", "plusAssign", "minusAssign", "timesAssign", "divAssign", "remAssign", "unaryPlus",
    "unaryMinus", "not", "inc", "dec", "rangeTo", "rangeUntil", "getValue", "setValue", "provideDelegate",
})  # fmt: skip
"""The methods that a statement of Java or an operator of Kotlin calls."""
_WIDER = {
    "byte": "short int long float double",
    "short": "int long float double",
    "char": "int long float double",
    "int": "long float double",
    "long": "float double",
    "float": "double",
}
_BOXES = {
    "boolean": "Boolean", "byte": "Byte", "short": "Short", "char": "Character", "int": "Integer", "long": "Long",
    "float": "Float", "double": "Double",
}  # fmt: skip

RULES = Rules(
    implicit_receiver=True,
    separate_types=True,
    fields_and_methods=FieldsAndMethods.SEPARATE,
    interfaces_keep_static_methods=True,
    constructor_name="<init>",
    undefined_is_outside=True,
    namespace_separator=".",
    overloading=True,
    overload_choice=OverloadChoice.MOST_SPECIFIC,
    nominal_types=True,
    static_types=True,
    root_class="Object",
    widenings={name: frozenset(wider.split()) for name, wider in _WIDER.items()},
    boxes=_BOXES,
    array_class="array",
    overload_phases=True,
    iteration=("iterator", "next"),
    functional_interfaces=True,
    outside_results_stay_outside=True,
)
