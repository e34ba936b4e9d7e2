"""The small expression form that every language lowers to.

An expression holds no position, and equals another that is built alike. Types and values share the form: a type is
written as the expression for *a value of that type*, so `list[Foo]` and `[Foo()]` evaluate alike.

A project has millions of expressions, so they are `msgspec` structs, which are made, compared and hashed in C. Test for
one kind with `type(expr) is Call`: mypy narrows on it, and it is quicker than `isinstance` or `match`.
"""

from __future__ import annotations

import typing
from collections.abc import Iterable, Sequence
from typing import Final, TypeAlias, TypeGuard, final

from msgspec import Struct

Slot: TypeAlias = int
"""An index into `Interface.slots`."""
DefinitionIndex: TypeAlias = int
"""An index into `Interface.definitions`. Annotate a field with this, or a sync cannot tell that its meaning changed."""


class Expression(Struct, frozen=True, gc=False):
    """The base of all kinds. Annotate with `Expr`, over which mypy can check that a match is exhaustive."""


# Names: what binds to definitions


@final
class Name(Expression, frozen=True):
    """A name that is no local, looked up from `scope` outwards."""

    name: str
    scope: DefinitionIndex


@final
class Member(Expression, frozen=True):
    """A member of an instance, a class, a module or a namespace."""

    owner: Expr
    name: str


@final
class Defined(Expression, frozen=True):
    """A definition of this file, such as a nested function, a lambda or a function type."""

    definition: DefinitionIndex


@final
class Standard(Expression, frozen=True):
    """A name in the language's stubs of standard types, whatever shadows it here."""

    name: str


@final
class Module(Expression, frozen=True):
    """What the language's `Locator` finds for an import."""

    specifier: str


@final
class Namespace(Expression, frozen=True):
    """A namespace that files publish names into, such as a Go or Java package."""

    name: str


@final
class First(Expression, frozen=True):
    """The first of these names, members or modules that exists, in the project or in a library."""

    options: tuple[Expr, ...]


@final
class FirstDefined(Expression, frozen=True):
    """Like `First`, but a definition comes before what a library is only presumed to have."""

    options: tuple[Expr, ...]


@final
class Wanted(Expression, frozen=True):
    """A name or a member, looked up as this `Want` says and not as its place would."""

    name: Expr
    want: int


@final
class Extended(Expression, frozen=True):
    """A member; else one of the `accessors` that stand for it in another language; else an extension function that
    `scope` sees."""

    owner: Expr
    name: str
    scope: DefinitionIndex
    accessors: tuple[str, ...]


# Values that the file states


@final
class Unknown(Expression, frozen=True):
    """Any value at all."""


@final
class Local(Expression, frozen=True):
    """Whatever a slot holds. Slots are how locals, joins and loops are written."""

    slot: Slot


@final
class Typed(Expression, frozen=True):
    """An instance of the class, alias or type parameter that `name` binds to."""

    name: Expr
    arguments: tuple[Expr, ...]


@final
class Literal(Expression, frozen=True):
    """An instance of a standard class. `text` is a string's content."""

    class_name: str
    text: str | None


@final
class Union(Expression, frozen=True):
    """Any of the options. With none it is null, which has no members and is never a target."""

    options: tuple[Expr, ...]
    has_fallback: bool = False
    """Whether the last option is a string that is taken only where the first is null or empty."""


@final
class Tuple(Expression, frozen=True):
    """A tuple, or a function's several results."""

    items: tuple[Expr, ...]


@final
class Written(Expression, frozen=True):
    """The value. Its `form` tells entry points and exposure how it was put together: a `Tuple` of the parts of
    a string, or the `New` that a struct literal amounts to."""

    value: Expr
    form: Tuple | New


# Operations on values


@final
class Call(Expression, frozen=True):
    """The result of a call. `keywords` names the last of the `arguments`."""

    callee: Expr
    arguments: tuple[Expr, ...]
    keywords: tuple[str, ...]
    type_arguments: tuple[Expr, ...]


@final
class New(Expression, frozen=True):
    """The result of a construction that the syntax marks as one. Its fields are those of a `Call`."""

    callee: Expr
    arguments: tuple[Expr, ...]
    keywords: tuple[str, ...]
    type_arguments: tuple[Expr, ...]


@final
class Spread(Expression, frozen=True):
    """An argument that stands for any number of them."""

    operand: Expr


@final
class Item(Expression, frozen=True):
    """One item of a tuple. Of anything else, it is an `Element`."""

    owner: Expr
    position: int


@final
class Index(Expression, frozen=True):
    """A subscript, through `Rules.indexing`. An integer `key` picks from a tuple."""

    owner: Expr
    key: Expr | int


@final
class Element(Expression, frozen=True):
    """What iterating yields, through `Rules.iteration`."""

    owner: Expr


@final
class Await(Expression, frozen=True):
    """The operand, with the classes in `Rules.awaitables` unwrapped."""

    operand: Expr


@final
class ClassOf(Expression, frozen=True):
    """An instance's class, as in `type[X]`, `typeof X` and `cls`."""

    instance: Expr


@final
class Operator(Expression, frozen=True):
    """The result of the operand's method of this name, or the operand itself if its class has none."""

    operand: Expr
    name: str
    argument_count: int
    right: Expr | None = None
    """The second operand, where it has a say in the type of a number."""


# Values that come from the surrounding class, function or call


@final
class Self(Expression, frozen=True):
    """The receiver inside a class or an extension, and the type `Self`."""

    cls: DefinitionIndex


@final
class Super(Expression, frozen=True):
    """The receiver, with members looked up past `cls`."""

    cls: DefinitionIndex


@final
class Past(Expression, frozen=True):
    """A `Super`, with members looked up past this ancestor."""

    receiver: Expr
    ancestor: Expr


@final
class ParameterValue(Expression, frozen=True):
    """A parameter's declared type, its contextual type, or what callers pass for it."""

    function: DefinitionIndex
    position: int


@final
class LambdaReceiver(Expression, frozen=True):
    """The receiver that a lambda is given: that of the function type which is expected of it."""

    function: DefinitionIndex


@final
class Expected(Expression, frozen=True):
    """The type that a call wants for one of its arguments."""

    call: Invocation
    position: int


# Values of which a test or a declaration says more


@final
class Narrow(Expression, frozen=True):
    """The value, given that it is (or is not) of the type."""

    value: Expr
    type: Expr
    holds: bool


@final
class Guard(Expression, frozen=True):
    """The value, given the outcome of a call that may be a type predicate on it."""

    value: Expr
    call: Invocation
    holds: bool


@final
class Tagged(Expression, frozen=True):
    """The value, given that its member is (or is not) the string or the enum member in `tag`."""

    value: Expr
    member: str
    tag: str
    holds: bool


@final
class Declared(Expression, frozen=True):
    """The value if all of it is known, else the type that its variable is declared with."""

    type: Expr
    value: Expr


@final
class IfBinds(Expression, frozen=True):
    """`then`, if `name` binds to an outside name with one of these endings, and else `otherwise`."""

    name: Expr
    endings: tuple[str, ...]
    then: Expr
    otherwise: Expr


@final
class IfDefined(Expression, frozen=True):
    """`then`, if `name` binds to a definition of the project, and else `otherwise`."""

    name: Expr
    then: Expr
    otherwise: Expr


# Types that are computed from other types


@final
class Indexed(Expression, frozen=True):
    """The type of the members that `key` names. An integer picks from a tuple."""

    owner: Expr
    key: Expr | int


@final
class KeysOf(Expression, frozen=True):
    """The names of a type's members. As a value, it is any string."""

    operand: Expr


@final
class Conditional(Expression, frozen=True):
    """`then` for the options of `subject` that are of the type `pattern`, and `otherwise` for the rest."""

    subject: Expr
    pattern: Expr
    inferred: tuple[Defined, ...]
    """The type parameters that the pattern declares, and that `then` may use."""
    then: Expr
    otherwise: Expr


Part: TypeAlias = typing.Literal["result", "parameters", "instance", "awaited"]


@final
class Projection(Expression, frozen=True):
    """A part of the type of a function, a constructor or a promise."""

    operand: Expr
    part: Part


@final
class Deferred(Expression, frozen=True):
    """The computed type that is a definition's `target`. It waits until the definition's `type_parameters`, which are
    declared around it, are filled."""

    definition: DefinitionIndex
    receiver: Expr | None
    """The `Self` that it mentions."""


Invocation: TypeAlias = Call | New
Reference: TypeAlias = (
    Name | Member | Defined | Standard | Module | Namespace | First | FirstDefined | Wanted | Extended
)
Stated: TypeAlias = Unknown | Local | Typed | Literal | Union | Tuple | Written
Operation: TypeAlias = Call | New | Spread | Item | Index | Element | Await | ClassOf | Operator
Contextual: TypeAlias = Self | Super | Past | ParameterValue | LambdaReceiver | Expected
Refinement: TypeAlias = Narrow | Guard | Tagged | Declared | IfBinds | IfDefined
ComputedType: TypeAlias = Indexed | KeysOf | Conditional | Projection | Deferred
Expr: TypeAlias = Reference | Stated | Operation | Contextual | Refinement | ComputedType

TRAILING: Final = "{}"
"""The keyword of a lambda that is written after a call, and fills the last parameter."""


class Want:
    """What the place of a name asks for, where one name can be several things."""

    VALUE: Final = 0
    CALLEE: Final = 1
    TYPE: Final = 2
    ANY: Final = 3


MAX_JOINED: Final = 8
MAX_URL_PARTS: Final = 16
MAX_BARE_PARTS: Final = 4
ANYTHING: Final[Expr] = Unknown()
NOTHING: Final[Expr] = Union(())
FALSE: Final[Expr] = Literal("bool", "")
"""A boolean that is written as false. Any other has no text."""


def union(options: Iterable[Expr]) -> Expr:
    """Any of the options."""
    distinct = [option for option in options if option is not NOTHING]
    if len(distinct) > 1:  # hashing an expression walks all of it
        distinct = list(dict.fromkeys(distinct))
    if len(distinct) == 1:
        return distinct[0]
    return Union(tuple(distinct)) if distinct else NOTHING


def or_else(value: Expr, fallback: Expr) -> Expr:
    """The value, or the fallback where the value is null or empty, as in `method || "GET"`."""
    either = union([value, fallback])
    if type(fallback) is Literal and fallback.text is not None and either == Union((value, fallback)):
        return Union((value, fallback), has_fallback=True)
    return either


def standard(name: str, *arguments: Expr) -> Expr:
    """An instance of a class in the language's stubs of standard types."""
    return Typed(Standard(name), arguments)


def is_standard(value: Expr, name: str) -> TypeGuard[Typed]:
    """Whether it is written as an instance of this standard class, with any type arguments."""
    return type(value) is Typed and type(value.name) is Standard and value.name.name == name


def class_name_in(value: Expr) -> Expr:
    """The name that a type is written with, without its type arguments."""
    return value.name if type(value) is Typed else value


def is_literal(value: Expr | None, class_name: str) -> TypeGuard[Literal]:
    return type(value) is Literal and value.class_name == class_name


def have_one_class(one: Expr, other: Expr) -> bool:
    """Whether both are written as instances of the same class, with any type arguments."""
    return type(one) is Typed and type(other) is Typed and one.name == other.name


def joined(string: Expr, parts: Sequence[Expr]) -> Expr:
    """A string that is made of parts, which are kept if it looks like a URL, a path or a name."""
    if len(parts) <= MAX_URL_PARTS and _may_be_url(parts):
        return Written(string, Tuple(tuple(parts)))
    if len(parts) > MAX_JOINED or not any(map(_is_telling_part, parts)):
        return string
    return Written(string, Tuple(tuple(ANYTHING if type(part) is Call else part for part in parts)))


def _may_be_url(parts: Sequence[Expr]) -> bool:
    """Whether its text has a slash or starts a query, and has no space. Or it has no text, as `base + path` has not."""
    literals = [part for part in parts if type(part) is Literal]
    if not literals:
        return len(parts) <= MAX_BARE_PARTS
    text = "".join([part.text or "" for part in literals])
    return ("/" in text or text.startswith("?")) and " " not in text and "<" not in text


def _is_telling_part(part: Expr) -> bool:
    text = (part.text or "") if type(part) is Literal else ""
    return type(part) is Written or "/" in text or text.replace(".", "_").isidentifier()


def is_text(value: Expr) -> bool:
    """Whether it is a string as written, which a constant keeps beside its type."""
    return type(value) is Written or (type(value) is Literal and bool(value.text))


def method_result(owner: Expr, name: str, *arguments: Expr) -> Expr:
    """What calling a method returns: how operators and protocols such as `with` are written."""
    return Call(Member(owner, name), arguments, (), ())
