"""Which of a serializer's methods run as it validates, saves and represents."""

from __future__ import annotations

from callsite.facts.expressions import Call, Invocation
from callsite.facts.files import Site
from callsite.models import python_names as names
from callsite.models.orms.declarations import text_of, written_name
from callsite.models.written import argument
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, World

VALIDATING = r"validate(_\w+)?|to_internal_value|run_validation"


def field_methods(w: World, serializer: Symbol) -> list[Symbol]:
    """Returns each `get_NAME` that has a field `NAME`, wherever in the class's lineage the two are written."""
    return [
        method
        for method in names.methods(w, serializer, r"get_\w+")
        if any(_takes_default_method(each) for each in names.attribute(w, serializer, method.name.removeprefix("get_")))
    ]


def _takes_default_method(field: Symbol) -> bool:
    made = field.definition.value
    if type(made) is Call and written_name(field.unit, made.callee) == "SerializerMethodField":
        return text_of(argument(made, 0, "method_name")) in (None, f"get_{field.name}")
    return not field.is_function


def run_for(w: World, serializer: Symbol, action: str) -> list[Symbol]:
    """Returns the methods that one of a generic view's own actions runs."""
    if action == "destroy":
        return []
    writing = {"create": "create", "update": "update", "partial_update": "update"}.get(action)
    called = f"to_representation|save|{writing}|{VALIDATING}" if writing else "to_representation"
    return [*names.methods(w, serializer, called), *field_methods(w, serializer)]


def add_method_field(rows: ModelRows, site: Site, call: Invocation) -> None:
    """A field may name its method. One that a method makes, under a name that is not known, may use any."""
    maker = rows.unit.symbol(site.enclosing)
    cls = maker if maker.is_class else maker.parent
    if not cls.is_class:
        return
    for name in names.texts(rows.w, rows.unit, argument(call, 0, "method_name")):
        for start in rows.starts_of(name, site):
            rows.refer(site.enclosing, names.attribute(rows.w, cls, name), name, start)
    for method in names.methods(rows.w, cls, r"get_\w+") if maker.is_function else ():
        rows.used_by_convention(method, site, "may give the value of a field that is made at run time")
