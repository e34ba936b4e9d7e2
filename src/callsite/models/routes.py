"""The form in which a model gives the routes that no pattern of calls can describe, such as those of a file's place."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from callsite.schema.vocabulary import ObjectKind

if TYPE_CHECKING:
    from callsite.facts.expressions import Expr
    from callsite.facts.files import Body, Site
    from callsite.resolve.units import Symbol, Unit, World
    from callsite.resolve.values import Values

MAX_DEPTH = 16
"""How far a model follows routes inside routes. A list of children may hold itself."""


class Route(NamedTuple):
    framework: str
    path: str
    """It is whole, with parameters written `:id`, and `*rest` for one that takes several segments."""
    method: str
    handlers: Sequence[Symbol]
    """A file that is itself the handler is its unit's symbol 0."""
    site: Site | None = None
    """What declares it. With none, it is placed at its first handler in the file, or else at the file's start."""
    group: str = ""
    """The name of a group of routes that it is in. A `Mount` in any file may put a prefix before its path."""
    kind: ObjectKind = ObjectKind.ROUTE
    """A command or a task is given in the same form, with its name as its `path` and with no method."""
    label: str = ""
    """The name by which code asks for its URL. The labels of the mounts around it come straight before it."""
    is_exact: bool = True
    """Whether all the handlers run, and not one of them."""


class Mount(NamedTuple):
    """Puts a prefix before the routes of a group or of a decorated class, or puts them among another class's."""

    routes: str | Symbol
    prefix: str = ""
    parent: Symbol | None = None
    is_version: bool = False
    """The prefix comes straight after the application's own. That of a handler takes the place of its class's."""
    label: str = ""


class Exclusion(NamedTuple):
    """Takes a prefix off some of the routes that a framework has in a folder and below it."""

    framework: str
    folder: str
    prefix: str
    routes: str
    """A pattern for their names without the prefix, such as `GET /health`."""


class Implementation(NamedTuple):
    """A site has a function serve what a schema declares, such as an rpc."""

    function: Symbol
    declaration: Symbol
    site: Site


Finding = Route | Mount | Exclusion | Implementation


class Traced(Protocol):
    """A value as it is written, found through variables and imports. It is false if nothing is written."""

    def __bool__(self) -> bool: ...

    def key(self, name: str) -> Traced:
        """Returns what an object literal has under a key."""

    def items(self) -> list[Traced]:
        """Returns what a list holds. Anything else is its own only item."""

    def text(self) -> str:
        """Returns the string, with a `HOLE` for each part that is not known."""

    def written(self) -> list[tuple[Unit, Expr]]:
        """Returns the expressions that it may be, each after its file. A call's result follows the call."""

    def values(self) -> Values:
        """Returns what the resolver infers for it."""

    def argument(self, position: int) -> Traced:
        """Returns an argument of a call."""

    def callees(self) -> Values:
        """Returns what a call calls."""

    def callee_name(self) -> str:
        """Returns the outside name that a call calls, if any."""


class TracedFile(Protocol):
    """A file that calls some of a model's `route_calls`. `calls` has those sites."""

    w: World
    unit: Unit
    body: Body
    calls: list[Site]

    def trace(self, expr: Expr, unit: Unit | None = None, *, through_calls: bool = False) -> Traced:
        """Traces an expression of this file or of another, on into what functions return if that is asked for."""

    def body_of(self, unit: Unit) -> Body | None: ...

    def site_of(self, traced: Traced) -> Site | None:
        """Returns the site of a call, if it is written in this file."""
