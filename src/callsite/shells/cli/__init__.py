"""The `callsite` command."""

from callsite.shells.cli.running import main, script

__all__ = ["main", "script"]
