"""The `callsite` command."""

from callsite.shells.cli.runner import main, script

__all__ = ["main", "script"]
