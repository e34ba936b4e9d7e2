"""The strings that a program puts in its environment, where a library may read them as its configuration."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.configuration import ENVIRONMENT
from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr, Literal
from callsite.languages.python.lowering import Lowering, last_name


def set_environment(b: Lowering, table: Node, key: Expr, value: Expr) -> None:
    """Publish a string that is put in a table under a key, if the table is `os.environ`."""
    if type(key) is Literal and key.text and type(value) is Literal and last_name(b, table) == "environ":
        made = b.define(Kind.ASSIGNMENT, key.text, parent=b.module)
        made.value = value
        b.publish(ENVIRONMENT, key.text, made)
