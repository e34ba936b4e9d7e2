"""AspectJ's pointcuts, which select classes and methods by patterns for their names.

Packages and parameters are not compared, so a pattern is taken to select more than it may.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts.expressions import Invocation
from callsite.facts.files import HOLE, Site
from callsite.models.java_types import constant_text
from callsite.resolve.model_rows import ModelRows

ANNOTATIONS = "org.aspectj.lang.annotation."
_DESIGNATOR = re.compile(r"(?<![@\w])(execution|within|bean)\s*\(([^()]*)")


def add_pointcut(rows: ModelRows, site: Site, annotation: Invocation) -> None:
    for argument in annotation.arguments:
        for of_class, of_method in dict.fromkeys(_patterns(constant_text(rows.w, rows.unit, argument))):
            rows.matches_names(site, re.sub(r"\*+", HOLE, of_class), re.sub(r"\*+", HOLE, of_method))


def _patterns(pointcut: str) -> Iterator[tuple[str, str]]:
    """Yields the pattern for a class's name and that for a method's, of each designator."""
    for designator, written in _DESIGNATOR.findall(pointcut):
        if not (words := written.split()):
            continue
        *outer, last = (part.removesuffix("+") or "*" for part in words[-1].split("."))
        if designator == "execution":
            yield outer[-1] if outer else "*", last
        else:
            yield last[:1].upper() + last[1:], "*"  # a bean is named after its class
