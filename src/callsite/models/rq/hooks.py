"""RQ's queues, and the calls that have a worker run a function."""

from __future__ import annotations

from callsite.facts.expressions import Invocation
from callsite.facts.files import Site
from callsite.models import python_names as names
from callsite.models.written import argument
from callsite.resolve import evaluation
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import World
from callsite.resolve.values import Outside, Values, project_symbols

_PLACE_OF_JOB = {"enqueue": (0, "f"), "enqueue_call": (0, "func"), "enqueue_at": (1, "f"), "enqueue_in": (1, "func")}


class RqHooks(Hooks):
    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        return (Outside("rq.Queue", is_instance=True),) if called.name == "django_rq.get_queue" else None

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        place = _PLACE_OF_JOB.get(callee.rpartition(".")[2])
        if place is None or (job := argument(call, *place)) is None:
            return
        functions = project_symbols(evaluation.evaluate(rows.w, rows.unit, job))
        for path in names.texts(rows.w, rows.unit, job):
            for start in rows.starts_of(path, site):
                functions += names.refer_to_path(rows, site.enclosing, path, start)
        for function in functions:
            rows.runs(site, function)
