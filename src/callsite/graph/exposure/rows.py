"""One way to reach a symbol without a site."""

from __future__ import annotations

from enum import Enum, StrEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.nodes import Node
    from callsite.graph.results import Exposed

    Place = tuple[str, int, int]


class Cause(StrEnum):
    ENTRY_POINT = "entry_point"
    TEST = "test"
    LANGUAGE = "language"
    """The language or its runtime uses it."""
    CONVENTION = "convention"
    """A launcher or a framework looks for its name."""
    OUTSIDE_BASE = "outside_base"
    """It may override a member of a base that is not read."""
    INTERFACE = "interface"
    """A type needs it in order to meet an interface."""
    REGISTERED = "registered"
    """A base or a metaclass is told of it."""
    DECORATOR = "decorator"
    PROTOCOL = "protocol"
    """It has a name that libraries call on whatever they are given."""
    DATA = "data"
    """It is a field or an accessor, which serialisers and templates read."""
    REFLECTION = "reflection"
    """It is listed, is looked up by a computed name, or its name is read."""
    ESCAPE = "escape"
    """What holds it is used as a value, or is given to a library."""
    TEXT = "text"
    UNEXPLAINED = "unexplained"
    """Its name is in code that was not understood."""
    PUBLIC = "public"


class Pin(Enum):
    """Whether a way depends on the symbol's name, so that a rename may break it."""

    NEVER = "never"
    IF_UNNAMED = "if no site names the symbol"
    """The way is unlikely, but for a symbol that has no other reason to be there."""
    ALWAYS = "always"


class Exposure:
    __slots__ = ("cause", "is_use", "needs_owner", "outside", "pin", "place", "reason")

    def __init__(
        self,
        cause: Cause,
        place: Place,
        reason: str,
        pin: Pin,
        *,
        is_use: bool = True,
        needs_owner: bool = False,
        outside: str = "",
    ) -> None:
        self.cause = cause
        self.place = place
        self.reason = reason
        """It goes on from "it": `is handed to @app.task`."""
        self.pin = pin
        self.is_use = is_use
        """Whether the symbol may be run or read this way. Otherwise only its name is."""
        self.needs_owner = needs_owner
        """Whether it holds only while something else uses the symbol's class."""
        self.outside = outside
        """The qualified name of the base, for `OUTSIDE_BASE`."""

    def __repr__(self) -> str:
        return f"Exposure({self.reason} at {self.place})"

    def row(self) -> Exposed:
        path, line, column = self.place
        return {"cause": self.cause.value, "reason": self.reason, "path": path, "line": line, "column": column}


def place_of(node: Node) -> Place:
    return node.path, node.line, node.column


def at(place: Place) -> str:
    return f"at {place[0]}:{place[1]}"
