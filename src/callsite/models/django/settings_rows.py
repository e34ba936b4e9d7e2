"""What a settings module's names and dotted paths mean, and what tests override."""

from __future__ import annotations

import re
from bisect import bisect_right

from callsite.facts.configuration import CONSTANTS
from callsite.facts.expressions import Invocation
from callsite.facts.files import Placement, Site, shared_key
from callsite.models import python_names as names
from callsite.models.django import members, settings, urls
from callsite.models.django.setting_names import OF_DJANGO, OF_LIBRARIES
from callsite.models.written import argument
from callsite.resolve import modelled, modules
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol
from callsite.resolve.values import Outside

_CALLED = {
    "AUTHENTICATION_BACKENDS": members.BACKEND,
    "AUTH_PASSWORD_VALIDATORS": "validate|get_help_text|password_changed",
    "DATABASE_ROUTERS": "db_for_read|db_for_write|allow_relation|allow_migrate",
    "MIDDLEWARE": members.MIDDLEWARE,
}
"""For a setting that lists classes, the methods that Django calls on them."""
_ANY_PUBLIC = r"[^_]\w*"


def add_settings(rows: ModelRows) -> None:
    """Adds the rows of a file, if it is a settings module."""
    if not settings.entries_of(rows.w, rows.unit):
        return
    defined = [(symbol, placement) for symbol, placement in names.top_level(rows) if symbol.name.isupper()]
    libraries = _unknown_libraries(rows)
    for symbol, placement in defined:
        _tie_to_namesakes(rows, symbol, placement)
        if re.fullmatch(OF_DJANGO, symbol.name):
            rows.used_by_convention(symbol, placement, "is a setting that Django reads")
        elif library := next((name for name, read in OF_LIBRARIES.items() if re.fullmatch(read, symbol.name)), None):
            rows.used_by_convention(symbol, placement, f"is a setting that {library} reads")
        elif libraries:
            # A library's settings mostly start with a part of its name.
            owners = [each for each in libraries if symbol.name.lower().partition("_")[0] in each]
            reason = f"is a setting, which {(owners or libraries)[0]} may read"
            rows.used_by_convention(symbol, placement, reason, by_name=bool(owners))
        if symbol.name == "ROOT_URLCONF":
            for dotted in names.texts(rows.w, rows.unit, symbol.definition.value):
                urls.add_urlconfs(rows, names.imported(rows.w, rows.unit, dotted), placement)
        if symbol.name == "INSTALLED_APPS":
            _add_apps(rows, placement)
    _add_paths(rows, defined)


def _add_apps(rows: ModelRows, setting: Placement) -> None:
    """Any statement may add to the list, so each package that the file's strings name is taken to be in it."""
    for _, dotted in rows.body.name_strings:
        for app in names.units_of(rows.w, names.imported(rows.w, rows.unit, dotted)):
            for symbol in rows.w.own_members(app.symbol(0), "default_app_config"):
                rows.used_by_convention(symbol, setting, "is read by Django from an installed app")


def _unknown_libraries(rows: ModelRows) -> list[str]:
    """Returns the packages outside the project that the settings modules' strings lead Django to load."""
    w, unit = rows.w, rows.unit
    listed = [text for name in ("INSTALLED_APPS", "MIDDLEWARE") for text in settings.texts(w, unit, name)]
    listed += [text for _, text in rows.body.name_strings if re.fullmatch(r"[a-z]\w+(\.\w+)*\.[A-Z][a-z]\w+", text)]
    listed += [
        text
        for symbol, _ in names.top_level(rows)
        if symbol.name.endswith("_APPS")
        for text in names.texts(w, unit, symbol.definition.value)
    ]
    packages = dict.fromkeys(text.partition(".")[0] for text in listed)
    return [
        name
        for name in packages
        if name.isidentifier() and name not in ("django", "logging", *OF_LIBRARIES)
        if Outside in map(type, modules.module(w, unit, name))
    ]


def _tie_to_namesakes(rows: ModelRows, symbol: Symbol, placement: Placement) -> None:
    """All the definitions of a setting in one project stand for each other, so each is tied to the first."""
    w, entries = rows.w, settings.entries_of(rows.w, rows.unit)
    for other in w.published(shared_key(CONSTANTS, symbol.name), rows.unit.language.family):
        if other.unit is rows.unit:
            return
        is_variant = any(entry in entries for entry in settings.entries_of(w, other.unit))
        if is_variant or other in settings.definitions(w, rows.unit, symbol.name):
            rows.overrides(symbol, other, placement)
            return


def _add_paths(rows: ModelRows, defined: list[tuple[Symbol, Placement]]) -> None:
    """A string belongs to the setting that was last named before it, as in `MIDDLEWARE += [...]`."""
    named: list[tuple[str, Site | Placement]] = [(symbol.name, placement) for symbol, placement in defined]
    named += [(site.name, site) for site in rows.body.sites if site.name in _CALLED]
    named.sort(key=lambda each: each[1].name_start)
    for start, text in rows.body.name_strings:
        found = names.refer_to_path(rows, 0, text, start)
        if found and (count := bisect_right(named, start, key=lambda each: each[1].name_start)):
            setting, place = named[count - 1]
            for cls in (each for each in found if each.is_class):
                # What a base in a library calls is known from that base.
                called = _CALLED.get(setting, "" if modelled.outside_bases(rows.w, cls) else _ANY_PUBLIC)
                for method in names.methods(rows.w, cls, called):
                    rows.used_by_convention(method, place, f"is called on a class that {setting} names")


def add_overridden(rows: ModelRows, site: Site, call: Invocation) -> None:
    """Makes each keyword of `override_settings(...)` and its like a reference to the setting."""
    for keyword, start in zip(call.keywords, site.keyword_starts, strict=False):
        if found := settings.definitions(rows.w, rows.unit, keyword):
            rows.refer(site.enclosing, found, keyword, start)
        if keyword == "ROOT_URLCONF":
            for dotted in names.texts(rows.w, rows.unit, argument(call, None, keyword)):
                urls.add_urlconfs(rows, names.imported(rows.w, rows.unit, dotted), site)
