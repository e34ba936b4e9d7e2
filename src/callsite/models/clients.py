"""The form in which a model says which calls request a route, and the requests that it reads by itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Final, NamedTuple, Protocol

from callsite.models.patterns import ANY_METHOD, Arg
from callsite.schema.vocabulary import NAME_END, NAME_START, Manner

if TYPE_CHECKING:
    from callsite.facts.expressions import Expr
    from callsite.facts.files import Body, Site
    from callsite.resolve.units import Symbol, Unit, World
    from callsite.resolve.values import Values

GLOBAL: Final = ""
"""Among a client's modules, it stands for the names that need no import."""
OF_HANDLER, OF_PAGE = "#", "@"
"""In the place of a route's name, they come before the id of its handler, or of a template that it shows."""
FIRST_MATCH_ROUTERS: Final = frozenset({"django", "express", "fastapi", "gorilla/mux", "nestjs", "starlette"})
"""The frameworks that take the first route which fits. The others take the most specific."""
BROWSER_ROUTERS: Final = frozenset({"tanstack-router", "vue-router"})
"""The frameworks whose routes are matched in the browser, so that any server's route comes before them."""
PAGE_ROUTERS: Final = BROWSER_ROUTERS | {"nextjs", "nuxt", "react-router"}
"""The frameworks that have links and navigation of their own."""


class Request(NamedTuple):
    """One site's request. Where it has several URLs or methods, it may be any of them."""

    urls: Sequence[str]
    """Each has a `HOLE` for every part that is not known. One that starts with a hole has an unknown base."""
    methods: Sequence[str] = (ANY_METHOD,)
    manner: Manner | None = None
    """With none, it is that of the call's pattern, or else that of its client."""
    at: Site | tuple[int, int] | None = None
    """For `Model.requests_in`: the site, or the offsets of its start and its end."""
    application: str = ""
    """The path of the file that makes the application which it is handed to, if that is known."""
    is_literal: bool = False
    """Only a route that spells its whole path takes it, as with a remote procedure."""
    declarations: Sequence[Symbol] = ()
    """What declares the procedure in a schema. The site refers to these, whether or not the project serves them."""
    has_unknown_client: bool = False
    """It is a request only if the site's receiver is a client, which is not known."""
    leads_to_pages: bool = False


def url_of_name(name: str) -> str:
    """Returns what stands in a URL for the path of the route with this name. The name may have holes."""
    return f"{NAME_START}{name}{NAME_END}"


def url_of_handler(handler: Symbol) -> str:
    """Returns what stands in a URL for the path of a route that this function or class handles."""
    return url_of_name(f"{OF_HANDLER}{handler.id}")


def url_of_page(template: Symbol, form_id: str = "") -> str:
    """Returns what stands for the path of a route that shows a template or a macro, where a form there is sent to."""
    return url_of_name(f"{OF_PAGE}{template.id} {form_id}")


class Given(Protocol):
    """A value as it is written, found through variables, imports, results and the parameters of wrappers.

    It is false if nothing is written. Where it rests on a parameter, the model is asked again for each caller.
    """

    @property
    def w(self) -> World: ...

    def __bool__(self) -> bool: ...

    def texts(self) -> list[str]:
        """Returns each string that it may be, with a `HOLE` for every part that is not known."""

    def methods(self, default: str = "GET") -> list[str]:
        """Returns each HTTP method that it may be, or the default if nothing is written."""

    def key(self, name: str) -> Given:
        """Returns a member: what an object literal has under a key, or a field of an instance."""

    def items(self) -> list[Given]:
        """Returns what a list or a tuple holds. Anything else is its own only item."""

    def options(self) -> list[Given]:
        """Returns one for each thing that it may be."""

    def argument(self, place: Arg) -> Given:
        """Returns an argument of a call."""

    def receiver(self) -> Given:
        """Returns what a call's method is called on, or what a member is read from."""

    def callee(self) -> Given:
        """Returns what a call calls."""

    def result(self) -> Given:
        """Returns what a function of the project returns, when it is called with arguments that are not known."""

    def trace(self, unit: Unit, expr: Expr) -> Given:
        """Returns any other expression, in the same form."""

    def called_name(self) -> str:
        """Returns the last name that a call is written with."""

    def outside_names(self) -> list[str]:
        """Returns the outside names that it is or, if it is a call, that it calls."""

    def symbols(self) -> list[Symbol]:
        """Returns the functions and classes of the project that it names."""

    def values(self) -> Values:
        """Returns what the resolver infers for it."""

    def written(self) -> list[tuple[Unit, Expr]]:
        """Returns the expressions themselves, each with its file."""

    def is_known(self) -> bool:
        """Whether each thing that it may be is a literal, a call, or the name of a definition or of a library."""


class RequestingFile(Protocol):
    """One of a model's `request_files`. One that holds no code has no unit and no body."""

    w: World
    path: str
    text: str
    unit: Unit | None
    body: Body | None

    def trace(self, expr: Expr) -> Given: ...


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """One kind of call. It is a request if it has a `url`, a `route_name` or `read`."""

    calls: str
    """The names that it goes by, apart by spaces."""
    on: str | None = None
    """The role of its receiver; the name `.` is then a call of the receiver itself. With no role, each name follows one
    of the client's modules, as `Client` and `TestCase.client` do, and `.` is a module itself."""
    makes: str | None = None
    """The role of its result. A value that has this name or this class, or a subclass of it, has the role too."""
    held_as: str = ""
    """The names of parameters and members that are taken to hold what it makes, where their values cannot be traced.
    One with a dot before it counts only as a member's."""
    base: Arg | str | Callable[[Given], list[str]] | None = None
    """The base URL of what it makes, or of its own request. Without one, that is its receiver's."""
    application: Arg | Callable[[Given], Given] | None = None
    """The application that what it makes hands its requests to, in this process."""
    url: Arg | None = None
    route_name: Arg | None = None
    method: Arg | str | None = None
    """`VERB` is the method that the call's own name spells."""
    default_method: str = "GET"
    manner: Manner | None = None
    """That of its request, or of the requests of what it makes, if it is not the client's."""
    gives_url: bool = False
    """Its result is the URL that it asks for, as that of `reverse` is."""
    read: Callable[[Given], Iterable[Request]] | None = None
    """Returns the requests of a call, where the other fields cannot describe them. The base is put before each URL."""


@dataclass(frozen=True, slots=True, eq=False)
class Client:
    """A library that requests routes. Roles are shared among the clients of a family of languages."""

    name: str
    modules: tuple[str, ...]
    """Each module that its names may come from, in full."""
    patterns: tuple[Call, ...]
    manner: Manner = Manner.SENT
    leads_to_pages: bool = False
    """It asks one of the `PAGE_ROUTERS`, by a path that leaves out that router's base."""

    def outside_names(self, pattern: Call) -> list[str]:
        """Returns the dotted names of a pattern that has no receiver."""
        return [
            ".".join(filter(None, (module, name.strip("."))))
            for module in self.modules
            for name in pattern.calls.split()
        ]
