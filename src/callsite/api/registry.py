"""Looks up operations and their output formats in the table, importing only the one that is asked for."""

from __future__ import annotations

from callsite.api.table import WIRING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.operations.declaration import Operation
    from callsite.operations.wiring import Operations
    from callsite.text.lines import Renderer


def find_operation(words: Sequence[str], among: Operations = WIRING.operations) -> Operation | None:
    """The operation that a command line starts with. `_` may stand for `-` in its words."""
    given = [word.replace("_", "-") for word in words]
    for command, load in among.items():
        own = command.split()
        if given[: len(own)] == own:
            return load()
    return None


def operation_named(name: str) -> Operation | None:
    """The operation with this name in Python and over MCP: `db_path`, `node_create`."""
    for command, load in WIRING.operations.items():
        if command.replace(" ", "_").replace("-", "_") == name.rstrip("_"):
            return load()
    return None


def all_operations(among: Operations = WIRING.operations) -> list[Operation]:
    return [among[command]() for command in sorted(among)]


def renderer(operation: Operation, name: str) -> Renderer | None:
    """What writes the operation's result in a format other than text or JSON."""
    if name in operation.formats:
        return operation.formats[name]
    if name in WIRING.formats:
        return WIRING.formats[name]().get(operation.name)
    return None


def format_names(operation: Operation) -> list[str]:
    return [name for name in dict.fromkeys([*operation.formats, *WIRING.formats]) if renderer(operation, name)]
