"""What changes the object that answers a call: a method that evaluates its block on another, and a refinement.

Both may be written in any file, so they are published by name, and a use asks whether its name is among them.
"""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import (
    ANYTHING,
    Expr,
    IfDefined,
    LambdaReceiver,
    Member,
    Namespace,
    method_result,
    union,
)
from callsite.languages.class_based import instance_of
from callsite.languages.ruby.lowering import Lowering

RUNS_ON_RECEIVER = frozenset({
    "instance_eval", "instance_exec", "class_eval", "class_exec", "module_eval", "module_exec",
})  # fmt: skip
_EVALUATORS = "<evaluators>"
"""The namespace of the methods that may run their block with another `self`."""
_REFINED = "<refined>"
"""The namespace of the names that are refined. Each is a function that returns an instance of the refinement."""
_EVALUATES_A_BLOCK = re.compile(rb"(?:(?:instance|class|module)_(?:eval|exec)|define_method)\b[^\n{]*[(, ]&")


def note_block_argument(b: Lowering, name: str, receiver: Expr, argument: Node) -> None:
    """Record where a method's own block goes, in a call of `name` whose last argument is `&block`."""
    context = b.context
    if context.method is not None and b.text(argument)[1:].strip() == context.block_name:
        if name in RUNS_ON_RECEIVER:
            context.block_receivers.append(b.once(receiver))
        elif name in b.method_names or name in ("new", "define_method"):
            note_kept_block(b)


def note_kept_block(b: Lowering) -> None:
    """Record that a method stores its block or passes it on, and so any evaluation in the file may run it."""
    if b.evaluates_blocks is None:
        b.evaluates_blocks = _EVALUATES_A_BLOCK.search(b.source) is not None
    if b.evaluates_blocks:
        b.context.block_receivers.append(ANYTHING)


def publish_evaluator(b: Lowering, method: Definition) -> None:
    b.publish(_EVALUATORS, "new" if method.name == b.rules.constructor_name else method.name, method)


def receiver_of_block(b: Lowering, block: Definition, callee: Member, usual: Expr) -> Expr:
    """The `self` of a block that is passed to `callee`. It is `usual` unless a method of that name evaluates blocks."""
    given: Expr = union([usual, LambdaReceiver(block.index)])
    if callee.name != b.rules.constructor_member:
        given = IfDefined(callee, given, union([usual, ANYTHING]))
    return b.slot(IfDefined(Member(Namespace(_EVALUATORS), callee.name), given, usual))


def publish_refinement(b: Lowering, refinement: Definition) -> None:
    for name in refinement.members or ():
        maker = b.define(Kind.FUNCTION, "<refinement>", parent=b.module)
        maker.type = instance_of(refinement)
        b.publish(_REFINED, name, maker)


def method_of(b: Lowering, receiver: Expr, name: str) -> Member:
    """Returns `receiver.name`. Where refinements are in use, one of that name may answer instead."""
    method = b.member(receiver, name)
    if not b.uses_refinements:
        return method
    refined, owner = Namespace(_REFINED), b.once(method.owner)
    either = union([owner, method_result(refined, name)])
    return Member(b.slot(IfDefined(Member(refined, name), either, owner)), name)
