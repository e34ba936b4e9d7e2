"""Whether a call's arguments fit a parameter list, as `facts.rows.parameter_list` writes one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class _Parameters(NamedTuple):
    positional: list[str]
    by_keyword: set[str]
    required: list[str]
    takes_more: bool
    takes_any_keyword: bool


def misfit(parameters: str, positional: int, keywords: Sequence[str] = ()) -> str | None:
    """Returns what is wrong, as words to follow the target's name, or None if the call fits."""
    takes = _parsed(parameters)
    filled = takes.positional[:positional]
    for keyword in keywords:
        if keyword not in takes.by_keyword and not takes.takes_any_keyword:
            return f"has no parameter {keyword}"
        if keyword in takes.by_keyword and keyword in filled:
            return f"is given {keyword} twice"
    if positional > len(takes.positional) and not takes.takes_more:
        noun = "argument" if len(filled) == 1 else "arguments"
        return f"takes at most {len(takes.positional)} positional {noun}, not {positional}"
    given = {*filled, *takes.by_keyword.intersection(keywords)}
    missing = [name.partition("#")[0] or "an argument" for name in takes.required if name not in given]
    return f"is not given {', '.join(missing)}" if missing else None


def takes_calls_of(parameters: str, other: str, *, ignores_extra: bool) -> bool:
    """Whether a function takes as few and as many positional arguments as one with the other parameters does."""
    own, theirs = _parsed(parameters), _parsed(other)
    if len(own.required) > len(theirs.required) and not ignores_extra:
        return False
    if ignores_extra:
        return len(own.required) <= len(theirs.positional) or theirs.takes_more
    return own.takes_more or len(own.positional) >= len(theirs.positional)


def _parsed(parameters: str) -> _Parameters:
    positional: list[str] = []
    by_keyword: set[str] = set()
    required: list[str] = []
    parts = parameters.split(",") if parameters else []
    is_past_star = False
    for number, part in enumerate(parts):
        name = part.removesuffix("=")
        if part == "/":
            by_keyword.clear()
        elif part.startswith("*"):
            is_past_star = True
        else:
            # Go's parameters may all be `_`, or have no names.
            name = f"{name}#{number}" if name in positional or not name else name
            by_keyword.add(name)
            if not is_past_star:
                positional.append(name)
            if not part.endswith("="):
                required.append(name)
    takes_more = any(part.startswith("*") and part.lstrip("*") and not part.startswith("**") for part in parts)
    return _Parameters(positional, by_keyword, required, takes_more, any(part.startswith("**") for part in parts))
