"""Selector prefixes with rules of their own: `NAME.py` answers `NAME:text` with `select(reads, text) -> list[Node]`.

An object kind needs no module here: `command:run` is by default the `command` objects named `run`.
"""
