"""Commands that only make sense on a command line, such as servers. They are declared as operations are."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.operations.declaration import Operation
    from callsite.operations.wiring import Operations


def _completion() -> Operation:
    from callsite.shells.cli.commands.completion import completion

    return completion


def _docs() -> Operation:
    from callsite.shells.cli.commands.docs import docs

    return docs


def _lsp() -> Operation:
    from callsite.shells.cli.commands.lsp import lsp

    return lsp


def _mcp() -> Operation:
    from callsite.shells.cli.commands.mcp import mcp

    return mcp


def _setup() -> Operation:
    from callsite.shells.cli.commands.setup import setup

    return setup


def _ui() -> Operation:
    from callsite.shells.cli.commands.ui import ui

    return ui


def _watch() -> Operation:
    from callsite.shells.cli.commands.watch import watch

    return watch


COMMANDS: Operations = {
    "completion": _completion,
    "docs": _docs,
    "lsp": _lsp,
    "mcp": _mcp,
    "setup": _setup,
    "ui": _ui,
    "watch": _watch,
}
