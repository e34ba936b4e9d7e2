"""The declaration of a framework's model. Each folder of `models` has one subclass, as `MODEL` in its `__init__.py`.

Queries read these declarations. So neither this module nor a declaration imports anything heavy as it loads.
"""

from __future__ import annotations

import re

from callsite.languages.conventions import NOTHING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from callsite.facts.expressions import Expr
    from callsite.facts.files import Body
    from callsite.models.clients import Client, Request, RequestingFile
    from callsite.models.patterns import Framework
    from callsite.models.routes import Finding, Mount, Route, TracedFile
    from callsite.resolve.hooks import Hooks
    from callsite.resolve.units import Symbol, Unit, World


class Model:
    """A pattern for names matches a whole name, as it is resolved: `django.db.models.Model`."""

    packages: tuple[str, ...]
    """The outside names that it speaks for. Each covers the names inside it."""
    files: str = NOTHING
    """A pattern for the paths of the files that the framework may use although they name nothing of it."""
    settings_files: str = NOTHING
    """A pattern for the paths of the files that it reads with `World.text`. See `catalogue.READERS_OF_SETTINGS`."""

    def hooks(self) -> Hooks | None:
        """Returns what answers the resolver."""
        return None

    def entry_points(self) -> tuple[Framework, ...]:
        """Returns the patterns of the calls that declare its routes, commands and tools."""
        return ()

    route_files: str | None = None
    """A pattern for those of its `files` that may declare routes, if not all may."""
    route_calls: tuple[str, ...] = ()
    """The last parts of its names whose callers are given to `routes_in`, as its `files` are."""
    route_names: tuple[str, ...] = ()
    """Globs for the names of further such calls, as of generated code, wherever one of its packages is in use. The
    sites that only read such a name are given too."""

    def routes_in(self, w: World, unit: Unit, body: Body) -> Iterable[Route | Mount]:
        """Returns the routes that a file declares by its place, or in another way that no pattern can describe."""
        return ()

    def routes_of_calls(self, file: TracedFile) -> Iterable[Finding]:
        """Returns the routes that a file's `route_calls` declare, where that takes following their arguments."""
        return ()

    def clients(self) -> tuple[Client, ...]:
        """Returns the patterns of the calls that request a route, or that link to one."""
        return ()

    def supplied(self, w: World, function: Symbol, position: int) -> Iterable[tuple[Unit, Expr]]:
        """Returns the expressions whose values the framework gives to a parameter, for the tracing of requests."""
        return ()

    request_files: str = NOTHING
    """A pattern for the paths of the files that are given to `requests_in`. They need not be code."""
    request_marks: tuple[str, ...] = ()
    """If there are any, only the files whose text has one of these are given to it."""

    def is_transport(self, text: str) -> bool:
        """Whether one of its `request_files` only sends on the requests that `requests_in` finds in other files."""
        return False

    def requests_in(self, file: RequestingFile) -> Iterable[Request]:
        """Returns the requests of a file that no call makes, such as a template's links. Each says where it is `at`."""
        return ()

    schema_files: str = NOTHING
    """A pattern for the paths of the files that say which methods its generated clients have."""

    def method_names(self, unit: Unit, body: Body) -> Iterable[str]:
        """Returns the names of those methods, as one such file gives them."""
        return ()

    def requests_of_methods(self, file: TracedFile) -> Iterable[Request]:
        """Returns the requests of the sites in a file that have those names. Each says where it is `at`."""
        return ()

    stored_classes: tuple[str, ...] = ()
    """The last parts of the names of the bases and annotations that make a class a data model."""
    module_hooks: str = NOTHING
    """A pattern for the names that it looks for in any module. See `catalogue.SEEKERS_OF_NAMES`."""
    member_hooks: str = NOTHING
    """A pattern for the names that it looks for in any class."""
    provider_decorators: str = NOTHING
    """A pattern for the decorators that give a function's result to the parameters of its name."""

    # What the framework leaves alone. Without these, whatever is handed to it may be used in any way.

    module_settings: str = NOTHING
    """A pattern for the code before a module's dotted name, or before a list of them, where the model itself says
    which of that module's symbols the framework uses."""
    base_members: Mapping[str, str] = {}
    """For a pattern of its classes, a pattern for all the members of a subclass that the framework may use."""
    plain_bases: str = NOTHING
    """A pattern for its classes that neither register their subclasses nor read their names."""
    row_bases: str = NOTHING
    """A pattern for its classes of rows, which reach templates and serialisers wherever they are loaded. A member of
    one is unused only if no site names it, not for being named only by code that is unused itself."""
    plain_decorators: str = NOTHING
    """A pattern for the decorators that may use what they decorate, but not its name."""
    plain_decorator_names: str = NOTHING
    """A pattern for the last names that are enough to tell those decorators, on an object of no known type."""
    inert_decorators: str = NOTHING
    """A pattern for the decorators that only wrap or mark what they decorate, so that it still needs a caller."""
    service_decorators: str = NOTHING
    """A pattern for the decorators of a class that holds behaviour, whose getters no serialiser calls."""
    data_decorators: str = NOTHING
    """A pattern for the decorators that use a class's name and its data, and leave its ordinary methods alone."""
    data_takers: str = NOTHING
    """A pattern for the functions that use only the data of the objects and classes which they are given."""
    plain_takers: str = NOTHING
    """A pattern for the functions that use, of the objects which they are given, only the members that a text names."""

    def registered_name(self, decorator: str, name: str) -> str | None:
        """Returns the name by which text can ask for a decorated symbol, if that is derived from the symbol's own."""
        return None

    def has_name(self, outside_name: str) -> bool:
        """Whether it is known to define a name, which tells where an unqualified one comes from."""
        return False

    def covers(self, outside_name: str) -> bool:
        return outside_name.startswith(self.packages) and any(
            outside_name.startswith(package) and outside_name[len(package) : len(package) + 1] in ("", ".", "/")
            for package in self.packages
        )

    def base_may_use(self, base: str, member: str) -> bool:
        """Whether one of its classes may call a subclass's member of this name, or be overridden by it."""
        for pattern, members in self.base_members.items():
            if re.fullmatch(pattern, base):
                return re.fullmatch(members, member) is not None
        return True
