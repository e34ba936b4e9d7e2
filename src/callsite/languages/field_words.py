"""The words in a field's declaration by which another file may need to find that field."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from callsite.facts.expressions import Call, Expr, Literal, Local, Member, Name

MAX_DEPTH = 4


def words_in(value: Expr, slots: Sequence[Expr], depth: int = MAX_DEPTH) -> Iterator[str]:
    """Yields the capitalised names that a value is made from, and the identifiers that its calls take as strings.

    For `Link(Author, back="books")` they are `Link`, `Author` and `books`.
    """
    if type(value) is Local:
        value = slots[value.slot]
    if (type(value) is Name or type(value) is Member) and value.name[:1].isupper():
        yield value.name
    elif type(value) is Member and depth:
        yield from words_in(value.owner, slots, depth - 1)
    elif type(value) is Call and depth:
        yield from words_in(value.callee, slots, depth - 1)
        for argument in value.arguments:
            if type(argument) is not Literal:
                yield from words_in(argument, slots, depth - 1)
            elif argument.text and argument.text.isidentifier():
                yield argument.text
