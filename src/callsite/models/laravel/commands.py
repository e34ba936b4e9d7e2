"""Artisan's commands, and the calls that run one by its name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag
from callsite.facts.files import HOLE, Body, Site
from callsite.models.laravel import arrays, classes
from callsite.models.routes import Route
from callsite.resolve import evaluation
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Outside, project_symbols
from callsite.schema.vocabulary import ObjectKind

COMMAND = r"Illuminate\.Console\.(Generator)?Command"
PROPERTIES = {"components": "Illuminate.Console.View.Components.Factory", "output": "Illuminate.Console.OutputStyle"}
RUNNERS = re.compile(r"(.*\.)?(Artisan\.(call|queue)|Schedule\.command|Command\.call(Silent(ly)?)?|\w+\.artisan)")


def declared_in(w: World, unit: Unit, body: Body) -> Iterator[Route]:
    for cls in classes.declared_in(unit, body):
        if name := _name_of(w, unit, body, cls):
            yield Route(classes.FRAMEWORK, name, "", classes.handlers(w, cls), kind=ObjectKind.COMMAND)
    for site in body.sites:
        if site.name == "command" and (call := site.call) and type(call.callee) is x.Member:
            owners = evaluation.evaluate(w, unit, call.callee.owner)
            if any(type(each) is Outside and each.name.endswith("Artisan") for each in owners):
                given = evaluation.evaluate(w, unit, arrays.argument(call, 1, "callback"))
                closures = project_symbols(given)
                if name := _first_word(arrays.text(w, unit, arrays.argument(call, 0, "signature"))):
                    yield Route(classes.FRAMEWORK, name, "", closures, site, kind=ObjectKind.COMMAND)


def add_command(rows: ModelRows, cls: Symbol) -> None:
    if name := _name_of(rows.w, rows.unit, rows.body, cls):
        for handler in classes.handlers(rows.w, cls):
            rows.subscribe(_channel(name), handler)


def add_run(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    w, first = rows.w, arrays.argument(call, 0, "command")
    if name := _first_word(arrays.text(w, rows.unit, first)):
        rows.send(_channel(name), site)
    else:
        for cls in classes.classes_in(w, rows.unit, first):
            for handler in classes.handlers(w, cls):
                rows.runs(site, handler)


def _name_of(w: World, unit: Unit, body: Body, cls: Symbol) -> str:
    if cls.flags & Flag.ABSTRACT or not classes.derives_from(w, cls, COMMAND):
        return ""
    written = [classes.setting(w, cls, "signature"), classes.setting(w, cls, "name")]
    for site in body.sites:
        if site.name in ("Signature", "AsCommand") and site.enclosing == cls.definition.index and site.call:
            written.append((unit, arrays.argument(site.call, 0, "name")))
    return next(filter(None, (_first_word(arrays.text(w, *each)) for each in written)), "")


def _first_word(signature: str) -> str:
    word = re.split(r"[\s{]", signature.strip())[0]
    return "" if HOLE in word else word


def _channel(name: str) -> str:
    return f"laravel command {name}"
