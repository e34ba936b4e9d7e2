"""Finds operations and their output formats by name, importing only the one that is asked for."""

from __future__ import annotations

from callsite.query.plugins import all_modules, find_module, module_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from callsite.api.declaration import Operation, Renderer

OPERATIONS = "callsite.api.operations"
FORMATS = "callsite.api.formats"


def find_operation(words: Sequence[str], package: str = OPERATIONS) -> Operation | None:
    """The operation that a command line starts with."""
    stem = words[0].replace("-", "_") if words else ""
    module = find_module(package, stem) or find_module(package, stem + "_")
    if module is None:
        return None
    if hasattr(module, "__path__"):
        return find_operation(words[1:], module.__name__)
    found: Operation = module.OPERATION
    return found


def operation_named(name: str) -> Operation | None:
    """The operation with this name in Python and over MCP: `db_path`, `node_create`."""
    found = find_operation([name]) or find_operation(name.split("_", 1))
    return found if found and found.name == name.rstrip("_") else None


def all_operations(package: str = OPERATIONS) -> Iterator[Operation]:
    for module in all_modules(package):
        yield from all_operations(module.__name__) if hasattr(module, "__path__") else [module.OPERATION]


def renderer(operation: Operation, name: str) -> Renderer | None:
    """What writes the operation's result in a format other than text or JSON."""
    if name in operation.formats:
        return operation.formats[name]
    module = find_module(FORMATS, name)
    return module.RENDERERS.get(operation.name) if module else None


def format_names(operation: Operation) -> list[str]:
    return [name for name in dict.fromkeys([*operation.formats, *module_names(FORMATS)]) if renderer(operation, name)]
