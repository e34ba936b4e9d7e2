"""What an expression can evaluate to. An evaluation gives `Values`: every possibility, in a stable order."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, TypeGuard

from callsite.facts.locating import InFile, InFolder, InNamespace
from callsite.schema.vocabulary import OpenReason

if TYPE_CHECKING:
    from callsite.resolve.units import Symbol, Unit, World

MAX_VALUES = 24


class Value:
    """Values are immutable. The commonest kinds are made only once each, so that they compare by identity."""

    __slots__ = ()
    has_free_variables = False
    """Whether it mentions a type variable, a parameter or `Self`, which a call or a receiver may fill."""
    nesting = 0


class Composite(Value):
    """A value that equals another when their `parts` do."""

    __slots__ = ()

    def parts(self) -> tuple[Hashable, ...]:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self.parts() == other.parts())

    def __hash__(self) -> int:
        return hash(self.parts())

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self.parts()}"


Values = tuple[Value, ...]
Filled = dict[Value, Values]
"""What free variables stand for, while that is being worked out."""
Bindings = tuple[tuple[Value, Values], ...]
"""What free variables stand for."""


def _nesting(groups: Iterable[Values]) -> int:
    return 1 + max([0, *[value.nesting for values in groups for value in values]])


class Unknown(Value):
    __slots__ = ("reason",)

    def __init__(self, reason: OpenReason) -> None:
        self.reason = reason


UNKNOWN = Unknown(OpenReason.UNTYPED_RECEIVER)
FROM_CALLERS = Unknown(OpenReason.PARAMETER)
"""Something derived from a parameter, which the late pass may be able to tell."""
MISSING = Unknown(OpenReason.MISSING_MEMBER)
UNDEFINED = Unknown(OpenReason.UNDEFINED_NAME)
UNRESOLVED = Unknown(OpenReason.UNRESOLVED_IMPORT)
PERHAPS_OURS = Unknown(OpenReason.LIBRARY_INTERFACE)
"""A member of the project that a library's type or proxy may stand for."""
UNKNOWNS: Values = (UNKNOWN,)


class Instance(Value):
    __slots__ = ("arguments", "cls", "has_free_variables", "is_self", "items", "nesting", "outer", "text")
    cls: Symbol
    arguments: tuple[Values, ...]
    items: tuple[Values, ...] | None
    """A tuple's, one by one."""
    outer: Bindings
    """For a class written inside something generic, what that was given."""
    is_self: bool
    text: str | None
    """For the type of just one string, which may be a key, that string."""

    def __new__(
        kind,
        cls: Symbol,
        arguments: tuple[Values, ...] = (),
        *,
        items: tuple[Values, ...] | None = None,
        outer: Bindings = (),
        is_self: bool = False,
        text: str | None = None,
    ) -> Instance:
        key = cls, arguments, items, outer, is_self, text
        self = cls.unit.instances.get(key)
        if self is None:
            self = cls.unit.instances[key] = object.__new__(kind)
            self.cls, self.arguments, self.items, self.outer, self.is_self, self.text = key
            self.has_free_variables = is_self or cls.is_nested
            self.nesting = 0
            if arguments or outer:
                self.has_free_variables = self.has_free_variables or any(
                    value.has_free_variables for values in arguments for value in values
                )
                self.nesting = _nesting((*arguments, *(values for _, values in outer)))
        return self


class Class(Composite):
    """The class of `instance`. Unless it `is_named`, it may be any subclass."""

    __slots__ = ("has_free_variables", "instance", "is_named", "nesting")

    def __init__(self, instance: Value, *, is_named: bool = False) -> None:
        self.instance, self.is_named = instance, is_named
        self.has_free_variables, self.nesting = instance.has_free_variables, instance.nesting

    def parts(self) -> tuple[Hashable, ...]:
        return self.instance, self.is_named


class Ref(Composite):
    """A definition, as it was reached. For a function, a namespace or a type alias, this is also its value."""

    __slots__ = ("bindings", "has_free_variables", "nesting", "parameter", "receiver", "returned_by", "symbol")

    def __init__(
        self,
        symbol: Symbol,
        receiver: Value | None = None,
        bindings: Bindings = (),
        parameter: CallerArgument | None = None,
        returned_by: Symbol | None = None,
    ) -> None:
        self.symbol, self.receiver, self.bindings = symbol, receiver, bindings
        self.parameter = parameter
        """For a function type: the parameter that is declared with it."""
        self.returned_by = returned_by
        """For a function type: the function that is declared to return it, whose code tells what runs."""
        self.has_free_variables = symbol.is_nested
        self.nesting = _nesting(values for _, values in bindings) if bindings else 0

    def parts(self) -> tuple[Hashable, ...]:
        return self.symbol, self.receiver, self.bindings, self.parameter, self.returned_by

    def __hash__(self) -> int:
        return hash((self.symbol, self.receiver))  # these are the commonest values, and the rest seldom differs


class Module(Composite):
    __slots__ = ("importer", "location")

    def __init__(self, location: InFile | InFolder | InNamespace, importer: Unit) -> None:
        self.location, self.importer = location, importer

    def parts(self) -> tuple[Hashable, ...]:
        importer = self.importer
        return self.location, importer if importer.rules.textual_includes else importer.language


class Outside(Composite):
    """Something of a library that has no stub: a name in it, an instance of one of its classes, or their member."""

    __slots__ = (
        "arguments", "carries", "declaration", "has_free_variables", "is_declared", "is_instance", "name", "nesting",
        "steps",
    )  # fmt: skip

    def __init__(
        self,
        name: str,
        steps: int = 0,
        *,
        is_instance: bool = False,
        carries: bool = False,
        is_declared: bool = False,
        arguments: tuple[Values, ...] = (),
        declaration: Values = (),
    ) -> None:
        self.name, self.is_instance = name, is_instance
        self.is_declared = is_declared
        """Whether it is known only by its declared type, and so may be of a subclass."""
        self.steps = steps
        """How many members away it is from an import."""
        self.carries = carries
        """Whether it was given a type of the project, which it may hand back."""
        self.arguments = arguments
        """What it holds of the project: its type arguments, or whatever a framework's model keeps in it."""
        self.has_free_variables = bool(arguments) and any(
            each.has_free_variables for held in arguments for each in held
        )
        self.nesting = _nesting(arguments) if arguments else 0
        self.declaration = declaration
        """What its library says that it is, where the name cannot tell: an instance with its type arguments, or a
        member with its receiver. See `resolve.declarations`."""
        if declaration:
            self.has_free_variables |= any(each.has_free_variables for each in declaration)
            self.nesting = max(self.nesting, *(each.nesting for each in declaration))

    def holding(self, arguments: tuple[Values, ...]) -> Outside:
        return self._with(arguments, self.declaration)

    def declared_as(self, declaration: Values) -> Outside:
        return self._with(self.arguments, declaration)

    def _with(self, arguments: tuple[Values, ...], declaration: Values) -> Outside:
        return Outside(
            self.name,
            self.steps,
            is_instance=self.is_instance,
            carries=self.carries,
            is_declared=self.is_declared,
            arguments=arguments,
            declaration=declaration,
        )

    def parts(self) -> tuple[Hashable, ...]:
        return self.name, self.steps, self.is_instance, self.carries, self.is_declared, self.arguments, self.declaration


class Computed(Composite):
    """A property that a framework provides. A read and a write each name what runs for it, and it gives `held`."""

    __slots__ = ("held", "on_read", "on_write")

    def __init__(self, on_read: Values, on_write: Values, held: Values) -> None:
        self.on_read, self.on_write, self.held = on_read, on_write, held

    def parts(self) -> tuple[Hashable, ...]:
        return self.on_read, self.on_write, self.held


class TypeVariable(Value):
    """A type parameter, or a computed type that waits for some to be filled."""

    __slots__ = ("_computed", "bindings", "nesting", "symbol", "world")
    has_free_variables = True
    symbol: Symbol
    bindings: Bindings
    """For a computed type, what the variables that it is written with stand for so far."""
    _computed: dict[Bindings, TypeVariable]
    world: World | None
    """For a computed type, where it is computed when they are filled."""

    def __new__(cls, symbol: Symbol) -> TypeVariable:
        self = symbol.unit.type_variables.get(symbol)
        if self is None:
            self = symbol.unit.type_variables[symbol] = object.__new__(cls)
            self.symbol, self.bindings, self.world, self.nesting = symbol, (), None, 0
            self._computed = {}
        return self

    @classmethod
    def computed(cls, world: World, symbol: Symbol, bindings: Bindings) -> TypeVariable:
        known = cls(symbol)._computed
        self = known.get(bindings)
        if self is None:
            self = known[bindings] = object.__new__(cls)
            self.symbol, self.bindings, self.world = symbol, bindings, world
            self.nesting = _nesting(values for _, values in bindings)
        return self


class CallerArgument(Composite):
    """Whatever callers pass for a parameter. One that was `kept` in a field may come from an earlier call."""

    __slots__ = ("function", "has_free_variables", "kept", "position")

    def __init__(self, function: Symbol, position: int, *, kept: bool = False) -> None:
        self.function, self.position, self.kept = function, position, kept
        self.has_free_variables = not kept

    def parts(self) -> tuple[Hashable, ...]:
        return self.function, self.position, self.kept


class Super(Composite):
    """An instance, whose members are looked up without its first `skipped` ancestors."""

    __slots__ = ("instance", "skipped")

    def __init__(self, instance: Instance, skipped: int = 1) -> None:
        self.instance, self.skipped = instance, skipped

    def parts(self) -> tuple[Hashable, ...]:
        return self.instance, self.skipped


RECEIVER = Value()
"""The free variable that every `is_self` instance stands for."""


def merge(groups: list[Values]) -> Values:
    """All the values, each once. Too many to be of use are cut short, and say so."""
    if len(groups) == 1:
        return groups[0]
    values: list[Value] = []
    for group in groups:
        values += group
    if len(values) < 2:
        return tuple(values)
    distinct = tuple(dict.fromkeys(values))
    return distinct if len(distinct) <= MAX_VALUES else (*distinct[: MAX_VALUES - 1], UNKNOWN)


def is_vague(value: Value) -> bool:
    return type(value) is Unknown or type(value) is CallerArgument


def is_computed(value: Value) -> TypeGuard[TypeVariable]:
    """Whether it is a computed type that waits for its variables."""
    return type(value) is TypeVariable and value.world is not None


def identity(value: Value) -> object:
    """What is left of a type without its arguments."""
    if type(value) is Instance:
        return value.cls
    return value.name if type(value) is Outside else value


def has_definition(values: Values) -> bool:
    return Ref in map(type, values)


def project_symbols(values: Iterable[Value]) -> list[Symbol]:
    """Returns the objects of the project's graph that these values name."""
    return [each.symbol for each in values if type(each) is Ref and each.symbol.is_in_graph]


def is_plain(value: Value) -> bool:
    """Whether it is of a standard class that holds nothing, such as a number or a string."""
    return type(value) is Instance and value.cls.unit.is_stub and not value.arguments and not value.cls.unit.is_library


def is_closed(values: Values) -> bool:
    """Whether they would decide a site, through themselves or what they hold, on more than a standard class."""
    if any(map(is_vague, values)):
        return False
    return any(
        any(map(is_closed, value.items or value.arguments))
        if type(value) is Instance and value.cls.unit.is_stub
        else True
        for value in values
    )


def is_ours(value: Value) -> bool:
    """Whether it is an instance of a class of the project."""
    return type(value) is Instance and not value.cls.unit.is_stub
