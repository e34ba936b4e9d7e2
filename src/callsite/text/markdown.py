"""Puts a repository's text into Markdown so that it stays text."""

from __future__ import annotations

import re

from callsite.text.lines import harmless


def plain(text: str) -> str:
    """Escapes a text for Markdown, on one line and fit for a table's cell."""
    return re.sub(r"[\\`*\[\]<>|&~$#!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", harmless(" ".join(text.split())))


def code(text: str) -> str:
    """A code span. It is not fit for a table's cell, where a bar would end it."""
    text = harmless(" ".join(text.split()))
    marks = _backticks(text, 1)
    return f"{marks} {text} {marks}" if "`" in text else f"{marks}{text}{marks}"


def fenced(text: str, language: str = "") -> str:
    marks = _backticks(text, 3)
    return f"{marks}{language}\n" + "\n".join(map(harmless, text.split("\n"))) + f"\n{marks}"


def _backticks(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])
