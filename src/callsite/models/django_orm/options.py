"""The fields that are named in options: a model's `Meta`, a form's, a serializer's, a view's and an admin's."""

from __future__ import annotations

from collections.abc import Iterable

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.files import Site
from callsite.models.django_orm import lookups, registry, users_of_models
from callsite.models.orms import declarations, results
from callsite.models.orms.references import placement_of
from callsite.models.written import argument
from callsite.resolve import evaluation
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol
from callsite.resolve.values import UNKNOWNS, Class, Instance, Values

_OF_MODEL = results.names("ordering unique_together index_together get_latest_by order_with_respect_to")
_OF_FORM = results.names(
    "fields exclude read_only_fields extra_kwargs widgets labels help_texts error_messages field_classes"
    " localized_fields lookup_field"
)
_OF_VIEW = results.names("fields ordering ordering_fields search_fields filterset_fields lookup_field slug_field")
_OF_ADMIN = results.names(
    "list_display list_display_links list_editable list_filter list_select_related search_fields ordering"
    " sortable_by fields exclude readonly_fields raw_id_fields autocomplete_fields filter_horizontal filter_vertical"
    " date_hierarchy prepopulated_fields radio_fields fk_name"
)
_SHOWING = ("list_display", "list_display_links", "readonly_fields", "fields", "fieldsets", "read_only_fields")
"""The options that may also name a method or a property."""


def add_class(rows: ModelRows, cls: Symbol) -> None:
    w = rows.w
    metas = w.own_members(cls, "Meta")
    if registry.is_model(w, cls):
        _add_options(rows, cls, (Instance(cls),), metas, _OF_MODEL)
        _add_options(rows, cls, (Instance(cls),), [cls], ["USERNAME_FIELD", "EMAIL_FIELD", "REQUIRED_FIELDS"])
    elif (base := declarations.base_named(w, cls, users_of_models.BASE)) is not None:
        models = users_of_models.rows_of(w, cls) or _registered_here(rows, cls) or UNKNOWNS
        if users_of_models.ADMIN.fullmatch(base.name):
            _add_options(rows, cls, models, [cls], [*_OF_ADMIN, "fieldsets"])
        elif users_of_models.VIEW.fullmatch(base.name):
            _add_options(rows, cls, models, [cls], _OF_VIEW)
        else:
            _add_options(rows, cls, models, metas, _OF_FORM)


def _registered_here(rows: ModelRows, cls: Symbol) -> Values:
    """Reads `admin.site.register(Model, ItsAdmin)` in the admin's own file."""
    for site in rows.body.sites:
        if site.name == "register" and (call := site.call) is not None:
            given = evaluation.evaluate(rows.w, rows.unit, argument(call, 1, "admin_class") or x.NOTHING)
            if Class(Instance(cls), is_named=True) in given:
                return registry.named_by(rows.w, rows.unit, call.arguments[0])
    return ()


def _add_options(rows: ModelRows, cls: Symbol, models: Values, holders: list[Symbol], names: Iterable[str]) -> None:
    for option in (each for holder in holders for name in sorted(names) for each in rows.w.own_members(holder, name)):
        placement = placement_of(rows, option)
        if placement is None or option.kind != Kind.FIELD:
            continue
        for text in _names_in(option):
            for start in rows.starts_of(text, placement):
                source = option.parent.definition.index
                if shown := _shown_members(rows, cls, models, text) if option.name in _SHOWING else []:
                    rows.refer(source, shown, text, start)
                else:
                    lookups.add_path(rows, source, models, text, start)


def _names_in(option: Symbol) -> list[str]:
    written = option.definition.value
    if option.name != "fieldsets":
        return list(dict.fromkeys(declarations.texts_in(written)))
    # Each fieldset is a title and a dict. The dict's values are the lists of fields, beside those of classes.
    tables = _dicts_in(written)
    return list(dict.fromkeys(text for table in tables for text in declarations.texts_in(table.arguments[1])))


def _dicts_in(written: x.Expr | None) -> list[x.Typed]:
    if written is not None and x.is_standard(written, "dict"):
        return [written]
    parts: tuple[x.Expr, ...] = ()
    if type(written) is x.Typed:
        parts = written.arguments
    elif type(written) is x.Union or type(written) is x.Tuple:
        parts = written.options if type(written) is x.Union else written.items
    return [table for part in parts for table in _dicts_in(part)]


def _shown_members(rows: ModelRows, cls: Symbol, models: Values, name: str) -> list[Symbol]:
    """Returns what a name stands for if it is no column: a member of the class, or a row's method or property."""
    w = rows.w
    of_rows = [each for row in models if type(row) is Instance for each in declarations.declared(w, row.cls, name)]
    own = [each for each in declarations.declared(w, cls, name) if each.is_in_graph]
    if any(each.kind == Kind.FIELD for each in of_rows):
        return []
    return own[:1] if own and own[0].kind != Kind.FIELD else of_rows[:1] or own[:1]


def add_serializer_field(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    """Reads the path in `source="author.name"`."""
    path = declarations.text_of(argument(call, None, "source"))
    around = rows.unit.symbol(site.enclosing)
    cls = around if around.is_class else around.parent
    if path and cls.is_class and (models := users_of_models.rows_of(rows.w, cls)):
        for start in rows.starts_of(path, site)[:1]:
            if shown := _shown_members(rows, cls, models, path):
                rows.refer(site.enclosing, [each for each in shown if each.parent is not cls], path, start)
            else:
                lookups.add_path(rows, site.enclosing, models, path, start, separator=".")
