"""What Django gives to the function that compiles a custom tag, and to the node that renders it."""

from __future__ import annotations

import re

from callsite.models import python_names as names
from callsite.models.django.declared import instance_of
from callsite.resolve import modelled
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Values

_COMPILERS = r"django\.template\.(library\.)?Library\.tag"
_COMPILER_PARAMETERS = ("django.template.base.Parser", "django.template.base.Token")
_NODES = r"django\.template\.(base\.)?Node"
_TAGS = r"django\.template\.(library\.)?Library\.(simple|simple_block|inclusion)_tag"
_CONTEXT = "django.template.Context"


def parameter(w: World, function: Symbol, position: int) -> Values | None:
    class_name = _class_given(w, function, position)
    return None if class_name is None else instance_of(w, function.unit, class_name)


def _class_given(w: World, function: Symbol, position: int) -> str | None:
    if function.parent.is_class:
        is_node = any(re.fullmatch(_NODES, base.name) for base in modelled.outside_bases(w, function.parent))
        return _CONTEXT if is_node and (function.name, position) == ("render", 1) else None
    for name, call in names.decorator_calls(w, function):
        if re.fullmatch(_COMPILERS, name) and position < len(_COMPILER_PARAMETERS):
            return _COMPILER_PARAMETERS[position]
        if re.fullmatch(_TAGS, name) and call is not None and "takes_context" in call.keywords:
            return _CONTEXT if position == 0 and function.definition.parameters[0].name == "context" else None
    return None
