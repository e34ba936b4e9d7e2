"""Management commands, which Django finds by their place: `APP/management/commands/NAME.py`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts.expressions import Invocation, Want
from callsite.facts.files import Site
from callsite.models import python_names as names
from callsite.models.routes import Route
from callsite.models.written import argument
from callsite.resolve import evaluation, modules
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.schema.vocabulary import ObjectKind

_PATH = re.compile(r"(?:.*/)?management/commands/([^_/][^/]*)\.py")
_RUN = "add_arguments|execute|handle|handle_app_config|handle_label"


def _commands(w: World, unit: Unit) -> Iterator[tuple[str, Symbol]]:
    if found := _PATH.fullmatch(unit.path):
        held = evaluation.values_of(w, modules.in_file(w, unit, "Command", Want.ANY, False))
        yield from ((found[1], cls) for cls in names.classes(held))


def entry_points(w: World, unit: Unit) -> Iterator[Route]:
    for name, cls in _commands(w, unit):
        yield Route("django", name, "", [cls, *names.methods(w, cls, _RUN)], kind=ObjectKind.COMMAND)


def add_command(rows: ModelRows) -> None:
    for name, cls in _commands(rows.w, rows.unit):
        for symbol, placement in names.top_level(rows):
            if symbol.name == "Command":
                rows.used_by_convention(symbol, placement, f"is loaded by Django as the command {name}")
        for method in names.methods(rows.w, cls, _RUN):
            rows.subscribe(f"django command {name}", method)


def add_call_command(rows: ModelRows, site: Site, call: Invocation) -> None:
    w, unit, given = rows.w, rows.unit, argument(call, 0, "command_name")
    for name in names.texts(w, unit, given):
        rows.send(f"django command {name}", site)
    for cls in names.classes(evaluation.evaluate(w, unit, given)) if given else ():
        for method in names.methods(w, cls, _RUN):
            rows.runs(site, method)
