"""The redirects that Django makes by itself, to where a setting or an attribute of a view says."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS
from callsite.facts.files import Site, Use
from callsite.models.clients import Request, RequestingFile
from callsite.models.django import settings
from callsite.models.django.clients import login_urls, resolved
from callsite.resolve import modelled
from callsite.resolve.units import Symbol, World
from callsite.schema.vocabulary import Manner

_SETTING = re.compile(r"(\w+_)?(LOGIN|REDIRECT)_URL")
_ATTRIBUTES = frozenset({"success_url", "login_url", "next_page", "pattern_name", "url"})
_GUARDS = frozenset({"LoginRequiredMixin", "PermissionRequiredMixin", "UserPassesTestMixin"})


def declared_in(file: RequestingFile) -> Iterator[Request]:
    if file.unit is None or file.body is None:
        return
    for placement in file.body.placements:
        symbol = file.unit.symbol(placement.definition)
        if symbol.kind in DATA_KINDS and symbol.definition.value and _names_target(file.w, symbol):
            holder = symbol.parent if symbol.parent.is_class else symbol
            span = placement.name_start, placement.start, placement.end
            site = Site(Use.READ, x.ANYTHING, holder.definition.index, symbol.name, *span)
            urls = [resolved(text) for text in file.trace(symbol.definition.value).texts() if text]
            yield Request(urls, ("GET",), Manner.REDIRECT, site)
    for site in file.body.sites:
        if site.use == Use.EXTENDS and site.name in _GUARDS:
            view = file.unit.symbol(site.enclosing)
            if _is_view(file.w, view) and not file.w.own_members(view, "login_url"):
                yield Request(login_urls(file.trace(site.expr)), ("GET",), Manner.REDIRECT, site)


def _names_target(w: World, variable: Symbol) -> bool:
    if not variable.parent.is_class:
        return _SETTING.fullmatch(variable.name) is not None and bool(settings.entries_of(w, variable.unit))
    if variable.name == "url":
        return any(base.name.endswith(".RedirectView") for base in modelled.outside_bases(w, variable.parent))
    return variable.name in _ATTRIBUTES and _is_view(w, variable.parent)


def _is_view(w: World, cls: Symbol) -> bool:
    bases = modelled.outside_bases(w, cls) if cls.is_class else ()
    return any(base.name.startswith(("django.views.", "django.contrib.auth.")) for base in bases)
