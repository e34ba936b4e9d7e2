"""Python's policies."""

import sys

from callsite.facts.language import BaseOrder, Rules

STUB_PATH = "<stub>.pyi"
METACLASS = "<metaclass>"
"""The field that holds a class as an instance of its metaclass."""

RULES = Rules(
    protocols=True,
    hoisting=True,
    wildcards_export=True,
    base_order=BaseOrder.LINEARIZED,
    cooperative_super=True,
    root_comes_last=True,
    implicit_type_parameters=True,
    subscripted_classes=True,
    structural_classes=True,
    call_constructs=True,
    keywords_name_fields=True,
    keyword_separator="__",
    copiers=frozenset({"dataclasses.replace", "copy.replace", "attr.evolve", "attrs.evolve", "_replace"}),
    root_class="object",
    widenings={"int": frozenset({"float"}), "bool": frozenset({"int", "float"})},
    call_member="__call__",
    constructor_name="__init__",
    allocator="__new__",
    missing_member="__getattr__",
    intercepting_member="__getattribute__",
    class_mixins=METACLASS,
    descriptor_member="__get__",
    indexing="__getitem__",
    iteration=("__iter__", "__next__"),
    awaitables=frozenset({"Awaitable", "Coroutine", "Future", "Task"}),
    tuple_class="tuple",
    function_class="functools._lru_cache_wrapper",
    assignable_members=True,
    library_proxies=True,
    standard_modules=sys.stdlib_module_names,
    interface_modules=frozenset({"typing", "typing_extensions", "collections.abc", "_typeshed"}),
    outside_types_may_be_functions=True,
)
