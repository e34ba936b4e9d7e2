"""Output formats that serve several operations: `NAME.py` is `--format NAME`.

A module has `RENDERERS`, from an operation's name to a function that turns its result into lines.
"""
