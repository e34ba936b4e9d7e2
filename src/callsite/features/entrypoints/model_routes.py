"""The routes that models work out by themselves: from a file's place, or from a tree of objects."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from callsite.facts.files import Use
from callsite.features.entrypoints.origins import address
from callsite.features.entrypoints.program import FileCalls, Program
from callsite.features.entrypoints.rows import Position, StoredCalls
from callsite.features.entrypoints.statements import (
    Declared,
    Excluded,
    Handled,
    Implemented,
    Inside,
    Labelled,
    Named,
    Place,
    Statement,
    Versioned,
)
from callsite.features.entrypoints.traced import FileTracer
from callsite.languages import catalogue
from callsite.models.catalogue import models_of
from callsite.models.model import Model
from callsite.models.routes import Exclusion, Finding, Implementation, Mount, Route
from callsite.resolve.memo import LIMITS

Asked = dict[Model, list[tuple[int, int]]]
"""The models to ask about a file, each with the lines and columns of its `route_calls` there."""
NamedSites = dict[tuple[str, Model], set[Position]]
"""The sites of the `route_names` of each model whose packages a family uses."""


def named_sites(calls: StoredCalls) -> NamedSites:
    found: NamedSites = {}
    for family in dict.fromkeys(map(catalogue.family_of, calls.languages())):
        for model in models_of(family):
            positions = {position for glob in model.route_names for position in calls.named_like(glob)}
            if positions and calls.is_used(family, model.packages):
                found[family, model] = positions
    return found


def models_by_file(program: Program, calls: StoredCalls, named: NamedSites, paths: Collection[str]) -> dict[str, Asked]:
    """Returns, for those of these files that may declare routes, the models to ask."""
    found: defaultdict[str, Asked] = defaultdict(dict)
    for family in dict.fromkeys(map(catalogue.family_of, calls.languages())):
        for model in models_of(family):
            if type(model).routes_in is Model.routes_in and not (model.route_calls or model.route_names):
                continue
            outside = calls.outside_names(family, model.route_calls)
            callers: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
            positions = calls.to([id_ for id_, name in outside.items() if model.covers(name)])
            for path, line, column in sorted(positions | named.get((family, model), set())):
                callers[path].append((line, column))
            for path in paths:
                is_candidate = path in callers or re.fullmatch(model.route_files or model.files, path)
                if is_candidate and program.family_at(path) == family:
                    found[path][model] = callers.get(path, [])
    return found


def read_routes(program: Program, path: str, models: Asked) -> list[Statement]:
    said: list[Statement] = []
    if (file := program.file(path)) is not None:
        for model, positions in models.items():
            program.world.memo.spent = 0
            try:
                routes: list[Finding] = list(model.routes_in(program.world, file.unit, file.body))
                sites = [site for position in positions for site in file.at(*position)]
                if sites := [site for site in sites if site.call or (model.route_names and site.use == Use.READ)]:
                    routes += model.routes_of_calls(FileTracer(program, file, sites))
            except LIMITS:
                continue
            said += [statement for route in routes for statement in _statements(program, file, route)]
    return said


def _statements(program: Program, file: FileCalls, route: Finding) -> Iterator[Statement]:
    if isinstance(route, Exclusion):
        yield Excluded(*route)
        return
    if isinstance(route, Implementation):
        program.depend_on(route.function)
        yield Implemented(route.function.id, route.declaration.id, file.place(route.site))
        return
    if isinstance(route, Mount):
        node = route.routes if isinstance(route.routes, str) else address(route.routes)
        if route.is_version:
            owner = node if isinstance(route.routes, str) or route.routes.is_class else route.routes.id
            yield Versioned(owner, route.prefix)
        elif route.parent is None:
            yield Named(node, route.prefix)
        else:
            yield Inside(node, address(route.parent), route.prefix)
        if route.label:
            yield Labelled(node, route.label)
        return
    unit, place = file.unit, _place(file, route)
    node = f"{unit.path}:{route.method} {route.path}"
    language, methods = unit.language.name, (route.method,)
    yield Declared(node, route.kind.value, route.framework, language, place, methods, False, label_separator="")
    if route.label:
        yield Labelled(node, route.label)
    yield Named(node, route.path)
    if route.group:
        yield Inside(node, route.group)
    for handler in route.handlers:
        program.depend_on(handler)
        yield Handled(node, handler.id, route.is_exact, handler.unit is unit, place)


def _place(file: FileCalls, route: Route) -> Place:
    if route.site is not None:
        return file.place(route.site)
    own = next((each for each in route.handlers if each.unit is file.unit and each.definition.index), None)
    return file.name_of(own) if own else (file.unit.path, "", 1, 1, 1, 1, 1, 1)
