"""The relations of templates' sites, and of the sites in Python that name a template.

A word that gets no row, such as a plain variable or a filter of the engine's own, stays text.
"""

from __future__ import annotations

import re
from contextlib import suppress

from msgspec.structs import replace

from callsite.facts import expressions as x
from callsite.facts.files import HOLE, ImportDetail, Placement, Site, Use, shared_key
from callsite.facts.locating import InFile
from callsite.facts.rows import OpenRow, RelationRow
from callsite.models.routers import decorator_calls
from callsite.models.templates import (
    contexts,
    custom_tags,
    files,
    inference,
    links,
    loader,
    parts,
    registry,
    renderings,
)
from callsite.models.templates.decorators import DECORATORS, REGISTRARS
from callsite.models.written import argument, strings_in
from callsite.resolve.binding import principal
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.memo import LIMITS
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.outcomes import Target
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Class, Instance, Outside, Ref, Values, is_vague, merge
from callsite.schema.vocabulary import OpenReason, Receiver, RelationKind, Resolution

CALLS, REFERENCES = RelationKind.CALLS, RelationKind.REFERENCES


class TemplateHooks(Hooks):
    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        """What registers a function gives that function back, and given only options, it gives such a decorator."""
        if not re.fullmatch(DECORATORS, called.name):
            return None
        given = arguments[0] if len(arguments.exprs) > len(arguments.keywords) else ()
        return given if Ref in map(type, given) else (called,)

    def parameter(self, w: World, function: Symbol, position: int) -> Values | None:
        return custom_tags.parameter(w, function, position)

    def add_decorated(self, rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
        if not re.fullmatch(REGISTRARS, decorator):
            return
        position = None if decorator.endswith(".inclusion_tag") else 0
        for site, call in decorator_calls(rows, placement):
            given = argument(call, position, "name") if decorator.endswith(f".{site.name}") else None
            for name in strings_in(rows.w, rows.unit, given):
                if name != symbol.name:
                    rows.known_as(symbol, placement, name)

    def add_sites(self, rows: ModelRows) -> None:
        if not rows.w.publishers(parts.IN_USE):
            return
        is_template = bool(rows.unit.published.get(shared_key(parts.TEMPLATES, parts.COMPUTED)))
        for site in rows.body.model_sites:
            rows.w.memo.spent = 0
            if links.link_at(site):
                continue
            with suppress(*LIMITS):
                if is_template:
                    _add_template_site(rows, site)
                elif type(site.expr) is x.Defined:
                    _add_rendering(rows, site, rows.unit.symbol(site.expr.definition))


def _relate(rows: ModelRows, site: Site, kind: RelationKind, target: Target, *, is_exact: bool) -> RelationRow:
    resolution = Resolution.EXACT if is_exact else Resolution.OVERLOAD
    source = rows.unit.symbol(site.enclosing).id
    return rows.out.relate(kind, source, target, site.name, rows.out.span(site), resolution)


def _add_rendering(rows: ModelRows, site: Site, recorded: Symbol) -> None:
    found = {}
    for each in renderings.of(rows.w, recorded):
        paths = loader.find(rows.w, each.name)
        for model in contexts.models_of(rows.w, each.view) if paths and each.view and HOLE in each.name else ():
            if files.file_name(each.name).startswith(f"{model.name.lower()}_"):
                rows.used_by_convention(model, site, f"gives its name to the template {paths[0]}")
        # A wrapper that computes all of a name leads to the templates from its callers, which spell more of it.
        if files.may_be_name(each.name.rpartition(".")[0] or each.name):
            for path in paths:
                found[path] = each.is_rendered, each.is_sure and loader.is_certain(each.name, paths)
    for path, (is_rendered, is_exact) in found.items():
        for source in _sources(rows, site):
            _relate(rows, source, CALLS if is_rendered else REFERENCES, InFile(path), is_exact=is_exact)


def _sources(rows: ModelRows, site: Site) -> list[Site]:
    """A view's routes lead to its class or to its methods for requests, so each of those renders its template."""
    holder = rows.unit.symbol(site.enclosing)
    methods = [each for name in ("get", "post") if holder.is_class for each in rows.w.own_members(holder, name)]
    return [site, *(replace(site, enclosing=each.definition.index) for each in methods if each.is_in_graph)]


def _add_template_site(rows: ModelRows, site: Site) -> None:
    w, template, expr = rows.w, rows.unit, site.expr
    if site.use == Use.EXTENDS:
        _add_inclusion(rows, site)
    elif site.use == Use.IMPORT:
        paths = [path for path in w.named(f"templatetags/{site.name}.py") if w.unit(path)]
        for path in paths:
            row = _relate(rows, site, RelationKind.IMPORTS, InFile(path), is_exact=len(paths) == 1)
            row.imported = ImportDetail(site.name, None, False, False)
    elif type(expr) is x.Member and expr.name != site.name:
        _add_end_tag(rows, site, inference.named(w, template, expr))
    elif type(expr) is x.Member:
        _add_named(rows, site, inference.named(w, template, expr), is_member=type(expr.owner) is not x.Namespace)
    elif type(expr) is x.Union:  # `{% load name from library %}`
        options = [inference.named(w, template, each) for each in expr.options if type(each) is x.Member]
        _add_named(rows, site, merge(options), is_member=False)
    else:
        _add_variable(rows, site)


def _add_inclusion(rows: ModelRows, site: Site) -> None:
    for named in parts.alternatives(rows.unit.slots, site.expr):
        if type(named) is x.Module:
            # A template that overrides another can extend it under their common name.
            paths = tuple(path for path in loader.find(rows.w, named.specifier) if path != rows.unit.path)
            is_exact = named is site.expr and loader.is_certain(named.specifier, paths)
            for path in paths:
                _relate(rows, site, CALLS, InFile(path), is_exact=is_exact)


def _add_end_tag(rows: ModelRows, site: Site, tags: Values) -> None:
    for each in tags:
        if type(each) is Ref and site.name == f"end{each.symbol.name}":
            rows.used_by_convention(each.symbol, site, f'gives its name to the tag "{site.name}"')


def _add_variable(rows: ModelRows, site: Site) -> None:
    """A variable has a row only where it runs something: a function, a macro, or the processor that gives it."""
    w, template = rows.w, rows.unit
    if type(site.expr) is x.Name:
        for view in inference.views_of(w, template):
            for model in contexts.named_after(w, view, site.name):
                rows.used_by_convention(model, site, f'gives its name to the variable "{site.name}"')
        for processor in registry.providers_of(w, site.name):
            if processor.is_in_graph and processor.name != site.name:
                _relate(rows, site, CALLS, processor, is_exact=False)
        may_be_function = site.use == Use.CALL or bool(registry.shared_variable(w, site.name))
    else:
        may_be_function = site.use == Use.CALL
    if may_be_function:
        _add_named(rows, site, inference.held(w, template, site.expr), is_member=False)


def _add_named(rows: ModelRows, site: Site, named: Values, *, is_member: bool) -> None:
    named = principal(named, Use.READ) if len(named) > 1 else named
    targets: dict[Symbol, None] = {}
    is_closed = True
    for value in named:
        symbol = value.symbol if type(value) is Ref else None
        if type(value) is Class and type(value.instance) is Instance:
            symbol = value.instance.cls
        if symbol is not None and symbol.is_in_graph:
            targets[symbol] = None
        else:
            is_closed = False
    is_called = site.use == Use.CALL or (is_member and inference.calls_by_itself(rows.w, rows.unit))
    for symbol in targets:
        kind = CALLS if symbol.is_function and is_called else REFERENCES
        row = _relate(rows, site, kind, symbol, is_exact=is_closed and len(targets) == 1)
        if is_member and symbol.parent.is_class:
            row.receiver = Receiver.VALUE
    if any(map(is_vague, named)) and (targets or is_member):
        source, kind = rows.unit.symbol(site.enclosing).id, CALLS if is_called else REFERENCES
        undecided = OpenRow(kind, source, site.name, rows.out.span(site), OpenReason.TEMPLATE_VALUE, None)
        rows.out.resolved.open_sites.append(undecided)
