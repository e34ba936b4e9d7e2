"""Output formats that serve several operations.

Each has `RENDERERS`, from an operation's name to a function that turns its result into lines.
"""
