"""What Django loads by its place or calls by its name: app configurations, migrations, middleware and the admin."""

from __future__ import annotations

import re

from callsite.facts.files import Placement
from callsite.models import python_names as names
from callsite.models.django import members
from callsite.resolve import modelled
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol


def add_class(rows: ModelRows, cls: Symbol, placement: Placement) -> None:
    for base in modelled.outside_bases(rows.w, cls):
        if base.name.endswith(".AppConfig") and re.search(r"(^|/)apps(/__init__)?\.py$", rows.unit.path):
            rows.used_by_convention(cls, placement, "is loaded by Django as its app's configuration", by_name=False)


def add_by_place(rows: ModelRows) -> None:
    is_migration = "migrations/" in rows.unit.path
    is_middleware = "middleware" in rows.unit.path
    for symbol, placement in names.top_level(rows) if is_migration or is_middleware else ():
        if is_migration and symbol.name == "Migration":
            rows.used_by_convention(symbol, placement, "is loaded by Django as a migration")
        elif is_middleware and symbol.is_class:
            for method in names.methods(rows.w, symbol, members.MIDDLEWARE):
                rows.used_by_convention(method, placement, "is called by Django on middleware")


def add_admin(rows: ModelRows, cls: Symbol) -> None:
    """Makes each string in `actions` a reference to the method that it names."""
    for placement in rows.body.placements:
        option = rows.unit.symbol(placement.definition)
        if option.parent is cls and option.name == "actions":
            for text in dict.fromkeys(names.texts(rows.w, rows.unit, option.definition.value)):
                found = [each for each in names.attribute(rows.w, cls, text) if each.is_function]
                for start in rows.starts_of(text, placement) if found else ():
                    rows.refer(placement.definition, found, text, start)
