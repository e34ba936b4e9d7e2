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
    def _endings(self) -> _Branch[T]:
        """Holds each route again without each of its fixed prefixes, which a base URL may have."""
        root: _Branch[T] = _Branch()
        for form, route in self._forms:
            for start in range(1, len(form)):
                if not form[start - 1].is_literal:
                    break
                root.add(form[start:], route)
        return root

    def fits(self, path: str) -> list[Fit[T]]:
        """Returns the routes that take a path, where a hole is a value for a parameter or, at the start, a base URL."""
        has_base, segments = _split(path)
        ends_in_slash = path.endswith("/")
        found = list(_fits(self._root, segments, ends_in_slash, (), True))
        if not has_base:
            return found
        found += _fits(self._endings, segments, ends_in_slash, (), True)
        return [fit for fit in found if fit.has_literal]

    def possible(self, path: str) -> list[T]:
        """Returns the routes that a path may reach, where a hole is any text at all."""
        has_base, segments = _split(path)
        found: dict[T, None] = {}
        seen: set[tuple[int, int]] = set()
        pending = [(self._root, 0)]
        segments = [HOLE, *segments] if has_base else segments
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


def _fits(
    branch: _Branch[T], segments: Sequence[str], ends_in_slash: bool, ranks: tuple[int, ...], is_sure: bool
) -> Iterator[Fit[T]]:
    if not segments:
        yield from (Fit(route, ranks, has_slash == ends_in_slash, is_sure) for route, has_slash in branch.routes)
    elif (literal := branch.literals.get(segments[0])) is not None:
        yield from _fits(literal, segments[1:], ends_in_slash, (*ranks, _LITERAL), is_sure)
    elif len(segments) == 1 and (literal := branch.literals.get(segments[0].removesuffix(HOLE))) is not None:
        yield from _fits(literal, (), ends_in_slash, (*ranks, _LITERAL), False)  # the hole may be a query
    for segment, child in branch.parameters.items():
        if not segment.is_rest:
            if segments and _takes(segment, segments[0]):
                rank = _PARTLY_LITERAL if segment.has_literal else _PARAMETER
                yield from _fits(child, segments[1:], ends_in_slash, (*ranks, rank), is_sure)
        elif _REST_LEFT_OUT not in ranks:
            for count in range(len(segments) + 1) if _REST not in ranks else [len(segments)]:
                if _takes(segment, "/".join(segments[:count])):
                    taken = (_REST,) * count or (_REST_LEFT_OUT,)
                    for fit in _fits(child, segments[count:], ends_in_slash, ranks + taken, is_sure):
                        yield fit._replace(has_same_end=fit.has_same_end or count == len(segments))


def _takes(segment: Segment, text: str) -> bool:
    """A hole may be whatever a parameter asks for, but it does not stand for fixed text."""
    if HOLE in text:
        literals = re.sub(r"\(\?:.*?\)(?![^(]*\))|\\", HOLE, segment.text).split(HOLE) if segment.has_literal else []
        return all(literal in text for literal in literals if re.fullmatch(r"[-\w.:@]*", literal))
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
