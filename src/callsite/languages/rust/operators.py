"""The methods of standard traits that an operator or a loop calls without naming them."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import Call, ClassOf, Expr, Literal, Member, Standard, Typed
from callsite.facts.files import Use
from callsite.languages.rust.lowering import Lowering
from callsite.languages.rust.types import impl_name

_ARITHMETIC = {
    "+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "%": "Rem", "&": "BitAnd", "|": "BitOr", "^": "BitXor",
    "<<": "Shl", ">>": "Shr",
}  # fmt: skip
ARITHMETIC_METHODS = {sign: trait.lower() for sign, trait in _ARITHMETIC.items()}
BINARY = {
    **{sign: (trait, trait.lower()) for sign, trait in _ARITHMETIC.items()},
    **{f"{sign}=": (f"{trait}Assign", f"{trait.lower()}_assign") for sign, trait in _ARITHMETIC.items()},
    **dict.fromkeys(("==", "!="), ("PartialEq", "eq")),
    **dict.fromkeys(("<", "<=", ">", ">="), ("PartialOrd", "partial_cmp")),
}
"""The trait and the method of each operator."""
UNARY = {"-": ("Neg", "neg"), "!": ("Not", "not")}
LOOP = (("IntoIterator", "into_iter"), ("Iterator", "next"))
CALLED_WITHOUT_NAME = frozenset({*BINARY.values(), *UNARY.values(), *LOOP})


def unnamed_call(b: Lowering, called: tuple[str, str] | None, token: Node, span: Node, *operands: Expr) -> None:
    """Record a call of a trait's method, which counts if the first operand's type has an `impl` in the project."""
    first = operands[0]
    if called is None or type(first) is Literal or (type(first) is Typed and type(first.name) is Standard):
        return
    trait, method = called
    callee = Member(Member(ClassOf(first), impl_name(trait)), method)
    b.site(Use.CALL, Call(callee, operands, (), ()), token, span, name=method).is_tentative = True
