"""`inject`, which gives what an ancestor or the application has passed to `provide` under the same key."""

from __future__ import annotations

from callsite.languages.catalogue import is_test_path
from callsite.models.script_literals import Source, registrations, remembered
from callsite.models.vue.application import is_vues_call
from callsite.resolve.calls import Arguments
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWNS, Outside, Values, merge


def injected(key: Source, arguments: Arguments) -> Values:
    """A declared type is taken at its word. Without one, a library may provide something too."""
    if arguments.type_arguments:
        return key.at(arguments.type_arguments[0]).values()
    for value in key.values():
        if type(value) is Outside and value.name == "vue.InjectionKey" and value.arguments:
            return value.arguments[0]
    w = key.w
    providers = remembered(w, ("vue", "provide"), lambda: _providers(w, key.unit)) or {}
    provided = [
        call.argument(1).values() for call in providers.get(key.as_key() or "", ()) if is_vues_call(call) is not False
    ]
    is_factory = len(arguments.exprs) > 2
    fallback = arguments[1] if len(arguments.exprs) == 2 else ()
    is_whole = bool(provided) and "" not in providers and not is_factory
    return merge([*provided, fallback, () if is_whole else UNKNOWNS])


def _providers(w: World, unit: Unit) -> dict[str | Symbol, list[Source]]:
    """Returns the calls of `provide` by their keys. The empty key is there if some call's is not known."""
    found: dict[str | Symbol, list[Source]] = {}
    for call in registrations(w, unit, "provide"):
        if not is_test_path(call.unit.path):
            if (key := call.argument(0).as_key()) is None:
                found.setdefault("", [])
            elif key:
                found.setdefault(key, []).append(call)
    return found
