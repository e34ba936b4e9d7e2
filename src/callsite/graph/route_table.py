"""Finds the routes that a path with holes leads to. The routes are held in a tree of their segments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Generic, NamedTuple, TypeVar

from callsite.graph.route_paths import Segment, forms_of
from callsite.schema.vocabulary import HOLE

T = TypeVar("T")
ANY_METHOD = "ANY"
MAX_SEGMENTS = 40
MAX_CHECKED_CHARS = 200
"""A longer segment is not put to a route's regular expression."""
_LITERAL, _PARTLY_LITERAL, _PARAMETER, _REST, _REST_LEFT_OUT = range(5)
_UNSAFE_PATTERN = re.compile(r"[*+}]\)+[*+{]|(?:[*+].*){5}")
"""What a repository writes may take exponential time to match."""


class Fit(NamedTuple, Generic[T]):
    """One way in which a route takes a path."""

    route: T
    ranks: tuple[int, ...]
    """For each segment, how general the route is there. The least is the most specific."""
    has_same_end: bool
    """Whether both end in a slash, or neither does."""
    is_sure: bool
    """Whether it fits whatever the holes are, as long as each is a value for a parameter."""
    is_proved: bool = True
    """Whether each of its parameters is known to take what it is given, and is not only taken to."""

    @property
    def takes_rest(self) -> bool:
        return any(rank >= _REST for rank in self.ranks)

    @property
    def has_literal(self) -> bool:
        return any(rank <= _PARTLY_LITERAL for rank in self.ranks)


class _Branch(Generic[T]):
    def __init__(self) -> None:
        self.literals: dict[str, _Branch[T]] = {}
        self.parameters: dict[Segment, _Branch[T]] = {}
        self.routes: list[tuple[T, bool]] = []
        """Those that end here, each with whether it has a trailing slash."""

    def add(self, segments: Sequence[Segment], route: T) -> None:
        branch = self
        for segment in segments:
            if not segment.is_literal:
                branch = branch.parameters.setdefault(segment, _Branch())
            elif segment.text:
                branch = branch.literals.setdefault(segment.text, _Branch())
        branch.routes.append((route, not segments[-1].text))

    def children(self) -> list[_Branch[T]]:
        return [*self.literals.values(), *self.parameters.values()]


class RouteTable(Generic[T]):
    def __init__(self, routes: Iterable[tuple[str, T]]) -> None:
        """Takes each route after its path."""
        self._forms = [(form[:MAX_SEGMENTS], route) for path, route in routes for form in forms_of(path)]
        self._root: _Branch[T] = _Branch()
        for form, route in self._forms:
            self._root.add(form, route)

    @cached_property
    def _endings(self) -> tuple[_Branch[T], _Branch[T]]:
        """Holds each route again without each of its prefixes: those that are fixed, and those with a parameter."""
        roots: tuple[_Branch[T], _Branch[T]] = _Branch(), _Branch()
        for form, route in self._forms:
            for start in range(1, len(form)):
                roots[not all(segment.is_literal for segment in form[:start])].add(form[start:], route)
        return roots

    def fits(self, path: str) -> list[Fit[T]]:
        """Returns the routes that take a path, where a hole is a value for a parameter or, at the start, a base URL."""
        has_base, segments = _split(path)
        end = Fit(None, (), path.endswith("/"), True)
        found = list(_fits(self._root, segments, end))
        if not has_base:
            return found
        found += _fits(self._endings[0], segments, end)
        return [fit for fit in found if fit.has_literal]

    def fits_below_parameters(self, path: str) -> list[Fit[T]]:
        """Returns the routes that take a path whose unknown base is the URL of one thing, such as `/users/7`."""
        has_base, segments = _split(path)
        found = _fits(self._endings[1], segments, Fit(None, (), path.endswith("/"), False)) if has_base else ()
        return [fit for fit in found if fit.ranks[:1] == (_LITERAL,)]

    def possible(self, path: str) -> list[T]:
        """Returns the routes that a path may reach, where a hole is any text at all."""
        has_base, segments = _split(path)
        if has_base and not segments:
            return list(dict.fromkeys(route for _, route in self._forms))
        found: dict[T, None] = {}
        seen: set[tuple[int, int]] = set()
        pending = [(root, 0) for root in (self._root, *(self._endings if has_base else ()))]
        while pending:
            branch, index = pending.pop()
            if (id(branch), index) not in seen:
                seen.add((id(branch), index))
                if index == len(segments):
                    found.update((route, None) for route, _ in branch.routes)
                pending += _possible_steps(branch, segments, index)
        return list(found)


def takes_method(declared: str, requested: str) -> bool:
    return ANY_METHOD in (declared, requested) or declared == requested or (declared, requested) == ("GET", "HEAD")


def _split(path: str) -> tuple[bool, list[str]]:
    """Returns whether a path starts with an unknown base, and its segments."""
    return path.startswith(HOLE), [part for part in path.removeprefix(HOLE).split("/") if part][:MAX_SEGMENTS]


def _fits(branch: _Branch[T], segments: Sequence[str], taken: Fit[None]) -> Iterator[Fit[T]]:
    """`taken` is how the segments before these were taken. Its `has_same_end` is whether the path ends in a slash."""
    _, ranks, ends_in_slash, is_sure, is_proved = taken
    if not segments:
        yield from (Fit(route, ranks, slash == ends_in_slash, is_sure, is_proved) for route, slash in branch.routes)
    elif (literal := branch.literals.get(segments[0])) is not None:
        yield from _fits(literal, segments[1:], taken._replace(ranks=(*ranks, _LITERAL)))
    elif len(segments) == 1 and (literal := branch.literals.get(segments[0].removesuffix(HOLE))) is not None:
        yield from _fits(literal, (), taken._replace(ranks=(*ranks, _LITERAL), is_sure=False))  # it may be a query
    for segment, child in branch.parameters.items():
        if segment.is_rest:
            yield from _fits_after_rest(segment, child, segments, taken)
        elif segments and _takes(segment, segments[0]):
            rank = _PARTLY_LITERAL if segment.fixed_texts else _PARAMETER
            is_known = segment.takes_anything or not (segment.has_unknown_rule or HOLE in segments[0])
            further = taken._replace(ranks=(*ranks, rank), is_proved=is_proved and is_known)
            yield from _fits(child, segments[1:], further)


def _fits_after_rest(rest: Segment, branch: _Branch[T], segments: Sequence[str], taken: Fit[None]) -> Iterator[Fit[T]]:
    """Only a route's first such parameter is tried at every length."""
    for count in [len(segments)] if taken.takes_rest else range(len(segments) + 1):
        if _takes(rest, "/".join(segments[:count])):
            ranks = taken.ranks + ((_REST,) * count or (_REST_LEFT_OUT,))
            for fit in _fits(branch, segments[count:], taken._replace(ranks=ranks)):
                yield fit._replace(has_same_end=True) if count == len(segments) else fit


def _takes(segment: Segment, text: str) -> bool:
    """A hole may be whatever a parameter asks for, but it does not stand for fixed text."""
    if HOLE in text:
        return all(fixed in text for fixed in segment.fixed_texts)
    pattern = _compiled(segment.text)
    return pattern is None or len(text) > MAX_CHECKED_CHARS or pattern.fullmatch(text) is not None


@lru_cache(1024)
def _compiled(pattern: str) -> re.Pattern[str] | None:
    try:
        return None if _UNSAFE_PATTERN.search(pattern) else re.compile(pattern.replace("[[", r"[\["))
    except (re.error, OverflowError):
        return None


def _possible_steps(branch: _Branch[T], segments: Sequence[str], index: int) -> Iterator[tuple[_Branch[T], int]]:
    """Yields each branch that can come next, with how many of the segments have then been taken."""
    for segment, child in branch.parameters.items():
        if segment.is_rest:
            yield from ((child, end) for end in range(index, len(segments) + 1))
    if index == len(segments):
        return
    text = segments[index]
    if HOLE not in text:
        if text in branch.literals:
            yield branch.literals[text], index + 1
        yield from ((child, index + 1) for segment, child in branch.parameters.items() if _takes(segment, text))
        return
    start, end = text.partition(HOLE)[0], text.rpartition(HOLE)[2]
    if text == HOLE:
        yield branch, index + 1
        yield from ((child, index) for child in branch.children())
        return
    children = [child for literal, child in branch.literals.items() if literal.startswith(start)]
    below = [*children, *branch.parameters.values()]
    yield from ((child, index + 1) for child in branch.parameters.values())
    yield from ((branch.literals[each], index + 1) for each in branch.literals if _is_framed(each, start, end))
    while not end and below:  # the hole may go on to further segments
        child = below.pop()
        below += child.children()
        yield child, index + 1


def _is_framed(text: str, start: str, end: str) -> bool:
    return text.startswith(start) and text.endswith(end)
