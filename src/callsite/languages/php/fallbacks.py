"""Functions and classes that are declared only where PHP or a library has none of their name."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.caseless import caseless_namespace
from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import Standard
from callsite.languages.php.lowering import Lowering
from callsite.languages.php.rules import STUB_PATH
from callsite.languages.stubs import standard_names
from callsite.languages.syntax import field

_PLATFORM_TEST = re.compile(r"PHP_\w*VERSION|phpversion|extension_loaded|function_exists")


def publish_rival(b: Lowering, made: Definition, node: Node) -> None:
    """If the declaration is a fallback, publish beside it the outside namesake that it gives way to."""
    is_function = made.kind == Kind.FUNCTION
    built_in = standard_names(__file__, "functions" if is_function else "classes")  # none can be declared again
    is_built_in = not b.namespace and made.name.lower() in built_in
    is_guarded = _is_guarded_function if is_function else _is_guarded_class
    if b.path != STUB_PATH and (is_built_in or is_guarded(b, node, made.name)):
        rival = b.define(Kind.ALIAS, made.name)
        rival.target = Standard(made.name)
        b.publish(caseless_namespace(b.namespace, of_functions=is_function), made.name.lower(), rival)


def _is_guarded_class(b: Lowering, cls: Node, name: str) -> bool:
    """A class at the top of a file is declared whatever the file tests for, so only one in a branch can give way."""
    holder = cls.parent and cls.parent.parent
    return holder is not None and holder.type != "namespace_definition" and b.tests_for_class(name)


def _is_guarded_function(b: Lowering, function: Node, name: str) -> bool:
    if name.lower() in b.tested_functions:
        return True
    guard = function.parent and function.parent.parent
    if guard is None or guard.type != "if_statement":
        return False
    is_one_sided = guard.child_by_field_name("alternative") is None
    return is_one_sided and _PLATFORM_TEST.search(b.text(field(guard, "condition"))) is not None
