"""Puts off a computed type that is written in terms of type variables, until these are filled."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.definitions import CLASS_KINDS, Kind
from callsite.facts.expressions import Conditional, Deferred, Expr, Indexed, Projection, Self
from callsite.languages.typescript.lowering import Lowering

_WORD = re.compile(r"[\w$]+")


def deferred(b: Lowering, node: Node, formula: Conditional | Indexed | Projection, at_once: Expr | None = None) -> Expr:
    """The type that a node computes. If it names no type variable, that is `at_once`, or else the formula itself."""
    variables = _variables_in_scope(b)
    words = set(_WORD.findall(b.text(node))) if variables else set()
    named = tuple([index for index in variables if b.definitions[index].name in words])
    if not named:
        return at_once or formula
    made = b.define(Kind.TYPE_PARAMETER, "<computed>")
    made.target, made.type_parameters = formula, named
    holder = b.frame.holder
    has_receiver = holder is not None and "this" in words and holder.definition.kind in CLASS_KINDS
    return Deferred(made.index, Self(holder.definition.index) if holder and has_receiver else None)


def _variables_in_scope(b: Lowering) -> list[int]:
    variables: list[int] = []
    owner = b.owner
    while owner.index:
        variables += owner.type_parameters
        owner = b.definitions[owner.parent]
    return variables
