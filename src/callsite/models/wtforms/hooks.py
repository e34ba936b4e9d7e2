"""A form's fields, and the `validate_*` and `filter_*` methods that it finds by their names."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.files import WRITES_BY_NAME, WRITES_BY_OWNER, Placement, Site, shared_key
from callsite.models.python_names import lineage
from callsite.models.wtforms.names import FIELD, FORM
from callsite.resolve import calls, evaluation, hierarchy, members, modelled, scopes
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Outside, Ref, Value, Values

_INLINE = re.compile(r"(?P<role>validate|filter)_(?P<field>\w+)")
_VALIDATING = ("validate", "validate_on_submit")


class FormHooks(Hooks):
    def missing_member(self, w: World, instance: Instance, receiver: Value, name: str) -> Values | None:
        base = _form_base(w, instance.cls) if name in _VALIDATING else None
        return (
            None if base is None else (Outside(f"{base}.{name}", members.MAX_OUTSIDE_STEPS, arguments=((instance,),)),)
        )

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        is_plain_field = re.fullmatch(FIELD, called.name) and not called.name.endswith(("FormField", "FieldList"))
        return (Outside(called.name, is_instance=True),) if is_plain_field and not called.is_instance else None

    def attribute(self, w: World, found: Ref, held: Values) -> Values | None:
        """A form binds each field to itself, and the bound field is of the same class."""
        are_fields = all(type(each) is Outside and not each.carries and re.fullmatch(FIELD, each.name) for each in held)
        if not held or not are_fields or type(receiver := found.receiver) is not Instance:
            return None
        subclasses = hierarchy.subclasses(w, receiver.cls)
        is_replaced = any(
            type(each) is not Instance or w.own_members(each.cls, found.symbol.name) for each in subclasses
        )
        return None if is_replaced else held

    def parameter(self, w: World, function: Symbol, position: int) -> Values | None:
        inline = _INLINE.fullmatch(function.name)
        if inline is None or inline["role"] != "validate" or position != 1 or not _form_base(w, function.parent):
            return None
        form = Instance(function.parent)
        found = members.declared(w, form.cls, inline["field"], scopes.Want.VALUE, False)
        return evaluation.member_values(w, function.unit, (form,), inline["field"]) if found else None

    def add_class(self, rows: ModelRows, cls: Symbol, placement: Placement) -> None:
        for method, field in _inline_methods(rows.w, cls) if _form_base(rows.w, cls) else ():
            rows.used_by_convention(method, placement, f'is found by the name of the field "{field}" of {cls.name}')

    def add_construction(self, rows: ModelRows, site: Site, call: x.Invocation, cls: Symbol) -> None:
        if _form_base(rows.w, cls):
            _run(rows, site, cls, "filter_")

    def add_call(self, rows: ModelRows, site: Site, call: x.Invocation, callee: str) -> None:
        for called in calls.callees(rows.w, rows.unit, call.callee) if site.name in _VALIDATING else ():
            for form in called.arguments[0] if type(called) is Outside and called.arguments else ():
                if type(form) is Instance:
                    _run(rows, site, form.cls, "validate_")
                    own = members.declared(rows.w, form.cls, "validate", scopes.Want.CALLEE, False)
                    for each in own if site.name == "validate_on_submit" else ():
                        if type(each) is Ref:
                            rows.runs(site, each.symbol)


def _run(rows: ModelRows, site: Site, form: Symbol, prefix: str) -> None:
    for method, _ in _inline_methods(rows.w, form):
        if method.name.startswith(prefix):
            rows.runs(site, method)


def _form_base(w: World, cls: Symbol) -> str | None:
    return next((each.name for each in modelled.outside_bases(w, cls) if re.fullmatch(FORM, each.name)), None)


def _inline_methods(w: World, form: Symbol) -> list[tuple[Symbol, str]]:
    """Returns the methods that are named after a field which the form has or may be given, each with that name."""
    line = lineage(w, form)
    found = []
    for name in dict.fromkeys(name for cls in line for name in w.member_names(cls)):
        if (inline := _INLINE.fullmatch(name)) and _may_have_field(w, line, inline["field"]):
            nearest = members.declared(w, form, name, scopes.Want.CALLEE, False)
            found += [(each.symbol, inline["field"]) for each in nearest if type(each) is Ref]
    return found


def _may_have_field(w: World, line: list[Symbol], name: str) -> bool:
    if any(each.kind == Kind.FIELD for cls in line for each in w.own_members(cls, name)):
        return True
    keys = [shared_key(WRITES_BY_NAME, name), *(shared_key(WRITES_BY_OWNER, cls.name) for cls in line)]
    return any(map(w.publishers, keys))
