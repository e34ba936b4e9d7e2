"""Which functions are Celery's tasks, and the names that a worker knows them by."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.files import Body
from callsite.models import python_names as names
from callsite.models.routes import Route
from callsite.models.written import argument
from callsite.resolve.units import Symbol, Unit, World
from callsite.schema.vocabulary import ObjectKind

DECORATORS = re.compile(r"celery\.((app\.)?shared_task|(.*\.)?(Celery|current_app)\.task|task)")
_NO_OPTIONS = x.Call(x.ANYTHING, (), (), ())


def options_of(w: World, function: Symbol) -> x.Call | None:
    """Returns the call that gives a task its options, or None if the function is no task."""
    found = (call or _NO_OPTIONS for name, call in names.decorator_calls(w, function) if DECORATORS.fullmatch(name))
    return next(found, None)


def name_of(w: World, task: Symbol, options: x.Call) -> str:
    given = names.texts(w, task.unit, argument(options, None, "name"))
    return next(given, f"{names.module_path(w, task.unit)}.{task.name}")


def entry_points(w: World, unit: Unit, body: Body) -> Iterator[Route]:
    for placement in body.placements:
        symbol = unit.symbol(placement.definition)
        if symbol.is_function and (options := options_of(w, symbol)) is not None:
            yield Route("celery", name_of(w, symbol, options), "", [symbol], kind=ObjectKind.TASK)
