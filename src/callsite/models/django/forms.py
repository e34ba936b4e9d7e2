"""A form's fields, as templates read them."""

from __future__ import annotations

import re

from callsite.models import python_names as names
from callsite.models.django.classes import FORMS
from callsite.resolve import modelled
from callsite.resolve.units import World
from callsite.resolve.values import Instance, Outside, Ref, Value, Values

_FIELDS = r"django\.forms\.(\w+\.)?\w*Field"
_BOUND_FIELD = Outside("django.forms.BoundField", is_instance=True, is_declared=True)


def bound_field(w: World, found: Ref, held: Values) -> Values | None:
    """A form's metaclass takes its fields out of the class. A template finds each as a key, bound to the form."""
    if type(found.receiver) is not Instance or not held or not all(_is_field(w, each) for each in held):
        return None
    bases = modelled.outside_bases(w, found.symbol.parent)
    return (_BOUND_FIELD,) if any(re.fullmatch(FORMS, base.name) for base in bases) else None


def _is_field(w: World, value: Value) -> bool:
    """One of the project's that binds itself in its own way does not count."""
    if type(value) is Instance:
        is_custom = any(names.attribute(w, value.cls, each) for each in ("get_bound_field", "bound_field_class"))
        return not is_custom and any(_is_field(w, base) for base in modelled.outside_bases(w, value.cls))
    return type(value) is Outside and value.is_instance and re.fullmatch(_FIELDS, value.name) is not None
