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
    Typed,
    method_result,
    union,
)
from callsite.languages.class_based import instance_of
from callsite.languages.ruby.lowering import CONSTANTS, Lowering

RUNS_ON_RECEIVER = frozenset({
    "instance_eval", "instance_exec", "class_eval", "class_exec", "module_eval", "module_exec",
})  # fmt: skip
_EVALUATORS = "<evaluators>"
"""The namespace of the methods that may run their block with another `self`."""
_REFINED = "<refined>"
"""The namespace of the names that are refined. Each is a function that returns an instance of the refinement."""
_ONLY_YIELDS = re.compile(
    r"(?:each|map|flat_map|sort|min|max|find|select|reject|with|without|silence|suppress)(?:_\w+)?[!?]?|\w+\?|times"
    r"|upto|downto|step|cycle|loop|fetch|delete|tap|then|count|sum|g?sub!?|scan|synchronize|transaction|unscoped"
    r"|scoping|instrument|measure|stub|call|debug|info|warn|error|fatal|html|json|xml|js"
)
"""The methods that keep a block's `self`, in Ruby itself or by a convention that libraries follow."""
_YIELDING_CLASSES = frozenset({
    "Array", "Benchmark", "Dir", "Enumerator", "Fiber", "File", "FileUtils", "Hash", "IO", "Kernel", "Proc", "Process",
    "Signal", "Tempfile", "Thread", "Timeout",
})  # fmt: skip
_IMPLICIT_PARAMETER = re.compile(rb"\b_1\b")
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


def may_be_evaluated(b: Lowering, call: Node, name: str) -> bool:
    """Whether a call has the form in which libraries take a block to run on a builder: it has a receiver, and the
    block has no parameters through which the builder could come."""
    written, block = call.child_by_field_name("receiver"), call.children[-1]
    if written is None or written.type == "self" or block.child_by_field_name("parameters") is not None:
        return False
    if _ONLY_YIELDS.fullmatch(name) or _IMPLICIT_PARAMETER.search(b.source, block.start_byte, block.end_byte):
        return False
    return written.type not in CONSTANTS or b.text(written).removeprefix("::") not in _YIELDING_CLASSES


def receiver_under_library(b: Lowering, callee: Member, usual: Expr) -> Expr:
    """The `self` of a block that `may_be_evaluated`: any object, unless the project defines what is called."""
    if callee.name == b.rules.constructor_member:
        callee = Member(Typed(callee.owner, ()), b.rules.constructor_name or "")
    return b.slot(IfDefined(callee, usual, union([usual, ANYTHING])))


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
