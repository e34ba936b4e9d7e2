"""The methods of standard traits that an operator or a loop calls without naming them."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition
from callsite.facts.expressions import Call, ClassOf, Expr, Literal, Member, Standard, Typed
from callsite.facts.files import OPERATORS, Use
from callsite.languages.rust.lowering import Lowering
from callsite.languages.rust.types import impl_name

_ARITHMETIC = {
    "+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "%": "Rem", "&": "BitAnd", "|": "BitOr", "^": "BitXor",
    "<<": "Shl", ">>": "Shr",
}  # fmt: skip
ARITHMETIC_METHODS = {sign: trait.lower() for sign, trait in _ARITHMETIC.items()}
_CALLED = {
    **{(sign, 2): [(trait, trait.lower())] for sign, trait in _ARITHMETIC.items()},
    **{(f"{sign}=", 2): [(f"{trait}Assign", f"{trait.lower()}_assign")] for sign, trait in _ARITHMETIC.items()},
    **{(sign, 2): [("PartialEq", "eq")] for sign in ("==", "!=")},
    **{(sign, 2): [("PartialOrd", "partial_cmp")] for sign in ("<", "<=", ">", ">=")},
    ("-", 1): [("Neg", "neg")],
    ("!", 1): [("Not", "not")],
    ("in", 1): [("IntoIterator", "into_iter"), ("Iterator", "next")],
}
"""The traits and their methods, for each token and its number of operands."""
_TOKENS = {
    trait: [token for (token, _), called in _CALLED.items() if trait in dict(called)]
    for called in _CALLED.values()
    for trait, _ in called
}


def publish_operators(b: Lowering, trait: str, impl: Definition) -> None:
    """Say which tokens may call into an `impl` of this trait."""
    for token in _TOKENS.get(trait, ()):
        b.publish(OPERATORS, token, impl)


def unnamed_calls(b: Lowering, token: Node, span: Node, *operands: Expr) -> None:
    """Record what a token calls. That counts if the first operand's type has an `impl` in the project."""
    first = operands[0]
    if type(first) is Literal or (type(first) is Typed and type(first.name) is Standard):
        return
    for trait, method in _CALLED.get((token.type, len(operands)), ()):
        callee = Member(Member(ClassOf(first), impl_name(trait)), method)
        b.site(Use.CALL, Call(callee, operands, (), ()), token, span).is_tentative = True
