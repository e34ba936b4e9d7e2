"""The object that Celery puts in a task's place, and the calls that have a worker run it."""

from __future__ import annotations

import re

from callsite.facts.expressions import Invocation
from callsite.facts.files import Placement, Site
from callsite.models import python_names as names
from callsite.models.celery import tasks
from callsite.models.celery.classes import TASK_CLASSES
from callsite.models.written import argument
from callsite.resolve import calls, evaluation, members
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Outside, Ref, Values, project_symbols

_TASK = "celery.Task"
_ENQUEUERS = frozenset({"delay", "apply_async", "apply", "delay_on_commit", "apply_async_on_commit", "retry"})
_SIGNATURES = frozenset({"s", "si", "signature", "subtask", "map", "starmap", "chunks"})
"""A signature is made to be run, so it counts as a call where it is made."""
_DIRECT = frozenset({"run", "__call__"})
_APP = re.compile(r"celery\.((.*\.)?Celery|current_app)")
_OPTIONS = r"(beat|broker|result|task|worker|event)_\w+|imports|include|timezone|enable_utc|accept_content"


def _task(w: World, function: Symbol) -> Outside:
    """The object holds the function, and then an instance of the class that is given as its `base`."""
    options = tasks.options_of(w, function)
    base = options and argument(options, None, "base")
    own = names.classes(evaluation.evaluate(w, function.unit, base)) if base else []
    return Outside(_TASK, is_instance=True, arguments=((function.ref,), tuple(Instance(cls) for cls in own)))


class CeleryHooks(Hooks):
    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        if name in ("task", "send_task", "signature") and _APP.fullmatch(owner.name):
            return (Outside(f"{owner.name}.{name}", members.MAX_OUTSIDE_STEPS),)
        if owner.name == _TASK and len(owner.arguments) == 2:
            if declared := [
                each for cls in names.classes(owner.arguments[1]) for each in names.attribute(w, cls, name)
            ]:
                return tuple(Ref(each, owner.arguments[1][0]) for each in declared)
        return None

    def result(self, w: World, called: Outside, arguments: calls.Arguments) -> Values | None:
        if tasks.DECORATORS.fullmatch(called.name):
            given = arguments[0] if len(arguments.exprs) > len(arguments.keywords) else ()
            return tuple(_task(w, each) for each in project_symbols(given) if each.is_function) or (called,)
        owner, _, name = called.name.rpartition(".")
        if called.arguments and (called.name == _TASK or (owner == _TASK and name in _DIRECT)):
            return evaluation.held_by(w, project_symbols(called.arguments[0])[0]) if called.arguments[0] else None
        if owner == _TASK and name in _SIGNATURES:
            return (Outside("celery.Signature", is_instance=True),)
        if (owner == _TASK and name in _ENQUEUERS) or name == "send_task":
            return (Outside("celery.result.AsyncResult", is_instance=True),)
        return None

    def parameter(self, w: World, function: Symbol, position: int) -> Values | None:
        """A task that is declared with `bind=True` is given its own object first."""
        if position or function.parent.is_class or function.definition.parameters[0].name not in ("self", "task"):
            return None
        options = tasks.options_of(w, function)
        return (_task(w, function),) if options is not None and "bind" in options.keywords else None

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        w, unit = rows.w, rows.unit
        owner, _, name = callee.rpartition(".")
        if re.fullmatch(TASK_CLASSES, owner):
            if name in _ENQUEUERS or name in _SIGNATURES or name in _DIRECT:
                held = [each.arguments for each in calls.callees(w, unit, call.callee) if type(each) is Outside]
                for function in dict.fromkeys(one for each in held if each for one in project_symbols(each[0])):
                    rows.runs(site, function)
                names.run_methods(rows, site, call, "run")
        elif name in ("send_task", "signature", "Signature"):
            for task_name in names.texts(w, unit, argument(call, 0, "name")):
                rows.send(f"celery task {task_name}", site)
        elif _APP.fullmatch(callee) and self not in unit.hooks:
            if site is next(each for each in rows.body.sites if each.name == site.name and each.call):
                self.add_file(rows)  # the file that makes the application may have any name

    def add_decorated(self, rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
        if tasks.DECORATORS.fullmatch(decorator) and (options := tasks.options_of(rows.w, symbol)) is not None:
            rows.subscribe(f"celery task {tasks.name_of(rows.w, symbol, options)}", symbol)

    def add_file(self, rows: ModelRows) -> None:
        """A beat schedule and a table of routes name tasks by their dotted paths. So does a module of options."""
        has_options = any(site.name == "conf" or re.fullmatch(_OPTIONS, site.name) for site in rows.body.sites)
        for symbol, placement in names.top_level(rows) if "celeryconfig" in rows.unit.path else ():
            if re.fullmatch(_OPTIONS, symbol.name):
                has_options = True
                rows.used_by_convention(symbol, placement, "is an option that Celery reads")
        for start, text in rows.body.name_strings if has_options else ():
            if any(tasks.options_of(rows.w, each) for each in project_symbols(names.imported(rows.w, rows.unit, text))):
                names.refer_to_path(rows, 0, text, start)
