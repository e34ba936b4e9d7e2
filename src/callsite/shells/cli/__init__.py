"""The `callsite` command."""

from callsite.shells.cli.running import main

__all__ = ["main"]
