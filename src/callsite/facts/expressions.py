"""The small expression form that every language lowers to.

An expression is a plain tuple whose first item is one of the tags below: there are millions of them, and they cross
process boundaries. It holds no position. Types and values share the form: a type is written as the expression for
*a value of that type*, so `list[Foo]` and `[Foo()]` evaluate alike.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Final

Expr = tuple[Any, ...]

UNKNOWN: Final = 0
"""`(UNKNOWN,)`: any value at all."""
LOCAL: Final = 1
"""`(LOCAL, slot)`: whatever `Interface.slots[slot]` is. Slots are how locals, joins and loops are written."""
NAME: Final = 2
"""`(NAME, name, scope)`: a name that is no local, looked up from the definition `scope` outwards."""
MEMBER: Final = 3
"""`(MEMBER, owner, name)`: a member of an instance, class, module or namespace."""
CALL: Final = 4
"""`(CALL, callee, arguments, keywords, type_arguments)`: `keywords` names the last of the `arguments`."""
NEW: Final = 5
"""`(NEW, class, arguments, keywords, type_arguments)`: a construction that the syntax marks as one."""
DEFINED: Final = 6
"""`(DEFINED, definition)`: a definition of this file, such as a nested function, a lambda or a function type."""
TYPE: Final = 7
"""`(TYPE, name, arguments)`: an instance of the class, alias or type parameter that `name` binds to."""
LITERAL: Final = 8
"""`(LITERAL, class_name, text)`: an instance of a standard class. `text` is a string's content, or None."""
UNION: Final = 9
"""`(UNION, options)`: any of them. With no options it is null, which has no members and is never a target."""
TUPLE: Final = 10
"""`(TUPLE, items)`: a tuple, or a function's several results."""
ITEM: Final = 11
"""`(ITEM, owner, position)`: one item of a tuple; of anything else, an `ELEMENT`."""
INDEX: Final = 12
"""`(INDEX, owner, key)`: a subscript, through `Rules.indexing`. An integer `key` picks from a tuple."""
ELEMENT: Final = 13
"""`(ELEMENT, owner)`: what iterating yields, through `Rules.iteration`."""
AWAIT: Final = 14
"""`(AWAIT, operand)`: unwraps the classes in `Rules.awaitables`, and leaves other values alone."""
SELF: Final = 15
"""`(SELF, class)`: the receiver inside a class or an extension, and the type `Self`."""
SUPER: Final = 16
"""`(SUPER, class)`: the receiver, with members looked up past `class`."""
CLASS_OF: Final = 17
"""`(CLASS_OF, instance)`: its class, as in `type[X]`, `typeof X` and `cls`."""
PARAMETER: Final = 18
"""`(PARAMETER, function, position)`: a parameter's declared type, its contextual type, or what callers give it."""
MODULE: Final = 19
"""`(MODULE, specifier)`: what the language's `Locator` finds for an import."""
STANDARD: Final = 20
"""`(STANDARD, name)`: a name in the language's table of standard types, whatever shadows it here."""
NARROW: Final = 21
"""`(NARROW, value, type, holds)`: the value, given that it is (or is not) of the type."""
EXPECTED: Final = 22
"""`(EXPECTED, call, position)`: the type that a `CALL` or `NEW` wants for one of its arguments."""
SPREAD: Final = 23
"""`(SPREAD, operand)`: an argument that stands for any number of them."""
SPACE: Final = 24
"""`(SPACE, name)`: a namespace that files publish names into, such as a Go or Java package."""
GUARD: Final = 25
"""`(GUARD, value, call, holds)`: the value, given the outcome of a call that may be a type predicate on it."""
DECLARED: Final = 26
"""`(DECLARED, type, value)`: the value if all of it is known, else the type that its variable is declared with."""
PROVIDED: Final = 27
"""`(PROVIDED, function, name)`: what the nearest `Flag.PROVIDER` of this name gives to a parameter."""
FIRST: Final = 28
"""`(FIRST, options)`: the first of these names, members or modules that exists, in the project or in a library."""
WANTED: Final = 29
"""`(WANTED, name, want)`: a name or a member, looked up as that `Want` says and not as its place would."""
EXTENDED: Final = 30
"""`(EXTENDED, owner, name, scope, accessors)`: a member, else one of the methods that stand for it in another
language, else an extension function that `scope` sees under the name `extension_space(name)`."""
CONTEXT: Final = 31
"""`(CONTEXT, function)`: the receiver that a lambda is given: the `value` of the function type expected of it."""
TAGGED: Final = 32
"""`(TAGGED, value, member, tag, holds)`: the value, given that its member is (or is not) the string or enum member."""
FIRST_DEFINED: Final = 33
"""`(FIRST_DEFINED, options)`: like `FIRST`, but a definition comes before what a library is only presumed to have."""
PAST: Final = 34
"""`(PAST, super, type)`: a `SUPER`, with members looked up past this ancestor."""
WRITTEN: Final = 35
"""`(WRITTEN, value, form)`: the value. Inference ignores `form`, which tells entry points how it was put together: a
`TUPLE` of the parts of a string, or the `NEW` that a struct literal amounts to."""
OPERATOR: Final = 36
"""`(OPERATOR, operand, name, count)`: the result of the operand's method of this name, given `count` arguments, or the
operand itself if its class has none."""

TRAILING: Final = "{}"
"""The keyword of a lambda that is written after a call, and fills the last parameter."""


class Want:
    """What the place of a name asks for, where one name can be several things."""

    VALUE: Final = 0
    CALLEE: Final = 1
    TYPE: Final = 2
    ANY: Final = 3


MAX_JOINED: Final = 8
ANYTHING: Final[Expr] = (UNKNOWN,)
NOTHING: Final[Expr] = (UNION, ())


def union(options: Iterable[Expr]) -> Expr:
    """Any of the options."""
    distinct = tuple(dict.fromkeys(option for option in options if option is not NOTHING))
    return distinct[0] if len(distinct) == 1 else (UNION, distinct) if distinct else NOTHING


def standard(name: str, *arguments: Expr) -> Expr:
    """An instance of a class in the language's table of standard types."""
    return (TYPE, (STANDARD, name), arguments)


def joined(string: Expr, parts: Sequence[Expr]) -> Expr:
    """A string that is made of parts, which are kept if it looks like a path."""
    is_path = any(part[0] == WRITTEN or (part[0] == LITERAL and "/" in (part[2] or "")) for part in parts)
    if not is_path or len(parts) > MAX_JOINED:
        return string
    return (WRITTEN, string, (TUPLE, tuple(ANYTHING if part[0] == CALL else part for part in parts)))


def is_text(value: Expr) -> bool:
    """Whether it is a string as written, which a constant keeps beside its type."""
    return bool(value[0] == WRITTEN or (value[0] == LITERAL and value[2]))


def method_result(owner: Expr, name: str, *arguments: Expr) -> Expr:
    """What calling a method returns: how operators and protocols such as `with` are written."""
    return (CALL, (MEMBER, owner, name), arguments, (), ())
