"""The form in which a framework says what its calls mean."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Final, NamedTuple

from callsite.schema.vocabulary import ObjectKind

if TYPE_CHECKING:
    from callsite.facts.expressions import Invocation
    from callsite.resolve.units import Symbol, Unit, World

ANY_METHOD: Final = "ANY"
VERB: Final = "<verb>"
"""As a method: the one that the call's own name spells, as `get` or `PostMapping` does."""


class Arg:
    """Where a call takes something: at a position, or else under one of some keywords.

    A keyword also matches a key of an object literal that is passed, and a field of a struct literal.
    """

    def __init__(self, *places: int | str, rest: bool = False) -> None:
        self.position = next((place for place in places if isinstance(place, int)), None)
        self.keywords = tuple(place for place in places if isinstance(place, str))
        self.rest = rest
        """Whether all the arguments after the position count too."""


class Handling(NamedTuple):
    """A handler, as one call is given it."""

    w: World
    unit: Unit
    call: Invocation
    handler: Symbol
    makers: Sequence[tuple[Unit, Invocation]]
    """The calls that wrap the handler on its way, as in `login_required(View.as_view())`."""
    receiver_makers: Sequence[tuple[Unit, Invocation]]
    """The calls that made the call's receiver."""
    true_keywords: Callable[[Symbol], Collection[str]]
    """Returns the keywords of a symbol's decorators, except those that are given a literal false."""


class Part(NamedTuple):
    """One of the entry points that a handler serves, inside the node of the call that is given it."""

    name: str
    methods: tuple[str, ...]
    handlers: Sequence[Symbol]
    """The first is the one that answers. The others may run on the way."""
    label: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Pattern:
    """One kind of call. It acts on the node that it `makes`, or else on its receiver, and returns that node.

    As a decorator or an annotation, it has what it decorates as its handler, and that then stands for its node.
    """

    calls: str
    """The names that it goes by, apart by spaces."""
    on: str | None = None
    """The role of its receiver. With none, the names are those of the framework's modules; `.` is a module itself."""
    makes: str | None = None
    """The role of a new node, inside the receiver. A class of this name, or an heir of it, is such a node too."""
    declares: bool = False
    """The node is an entry point, unless it mounts others. If the call makes none, the entry point is a new leaf."""
    name: Arg | str | None = None
    """The node's part of a path or of a command line."""
    lends_name: bool = False
    """Another decorator of the same function that gives no name takes this one's, and declares in its place."""
    method: Arg | str | None = None
    """If the call declares nothing, the routes at its node and inside it that name no method take these."""
    default_method: str = ANY_METHOD
    handler: Arg | None = None
    needs_handler: bool = False
    """With no argument in the handler's place, the call means something else, as `app.get("env")` does."""
    middleware: Arg | None = None
    """The functions that also run for each entry point at its node and inside it."""
    builds: Arg | None = None
    """A function whose first parameter is given the node."""
    mounts: Arg | None = None
    """The nodes that it puts inside its own."""
    within: Arg | None = None
    """The nodes that it puts its own inside."""
    at: Arg | None = None
    """What precedes the names of those nodes."""
    renames: bool = False
    """What is given `at` takes the place of their own names."""
    only_wraps: bool = False
    """It makes a node only if it has one to mount."""
    first_argument: str | None = None
    """The call fits only if it is given a name that ends so."""
    holds_folder: bool = False
    """Its node holds the decorated classes in its file's folder and below."""
    silences: bool = False
    """What its node holds are no entry points."""
    divide: Callable[[Handling], Sequence[Part]] | None = None
    """Returns the entry points that a handler stands for. With none, the node itself is the one."""
    label: Arg | Callable[[World, Unit, Invocation], str] | None = None
    """The node's part of the name by which code asks for a route's URL."""
    inherits: bool = False
    """The class that it decorates also serves what the methods of its ancestors declare."""


@dataclass(frozen=True, slots=True)
class Attribute:
    """A node that is read and not made: a member of a node or, with no `on`, a variable of the framework."""

    name: str
    role: str
    on: str | None = None
    is_owner: bool = False
    """It stands for the node that it is a member of, as `router.urls` does."""


def as_written(text: str) -> str:
    return text


def first_word(text: str) -> str:
    """Returns the name in a line of usage, such as `clone <source> [folder]`."""
    return text.strip().partition(" ")[0]


@dataclass(frozen=True, slots=True, eq=False)
class Framework:
    name: str
    kind: ObjectKind
    modules: tuple[str, ...]
    """What its names are imported from. A module inside one of these counts too."""
    patterns: tuple[Pattern, ...]
    attributes: tuple[Attribute, ...] = ()
    spell: Callable[[str], str] = as_written
    """From a name as it is given to the name that users type."""
    name_from_handler: Callable[[str], str] | None = None
    """What an entry point that is given no name is called."""
    label_from_handler: bool = False
    """A route that is given no label has its handler's name as one."""
    label_separator: str = ":"
    trailing_slash: bool = True
    """Whether `/` inside `/users` is `/users/`, and not `/users`."""
    view_methods: tuple[str, ...] = ()
    """The methods that run when a handler is a class, or an instance of one."""
    views_choose_methods: bool = False
    """A view's methods that are named after HTTP's each have a route. Without any, its `methods` may list them."""
    rooted: tuple[str, ...] = ()
    """How the path of a decorated method starts if it is not inside its class's."""
    placeholders: Callable[[str, str], dict[str, str]] | None = None
    """From the names of a decorated method's class and of itself, to what its path may hold in their place."""
    root_path: Callable[[World, Unit], str] | None = None
    """Returns what the application's settings put before the path of each route that a file declares."""
    is_unqualified: bool = False
    """Its names come by wildcard imports, which hide their module. So any outside name that ends in one counts."""
    module_variable: str | None = None
    """The variable that lists the nodes of a module which is mounted."""
    derives: tuple[str, ...] = ()
    """The traits that make an entry point of each variant of an enum."""

    def library_names(self) -> set[str]:
        """Returns the names that the framework's patterns take from its modules."""
        called = (name for pattern in self.patterns if pattern.on is None for name in pattern.calls.split())
        return {*called, *self.derives, *(each.name for each in self.attributes if each.on is None)}

    def has(self, outside_name: str, name: str) -> bool:
        """Whether a dotted name outside the project is this one of the framework's."""
        if name == ".":
            return outside_name in self.modules
        is_inside = any(outside_name.startswith((f"{module}.", f"{module}/")) for module in self.modules)
        return (is_inside or self.is_unqualified) and f".{outside_name}".endswith(f".{name}")
