"""What a name that another repository imports is bound to here, by the rules that bind this one's own imports."""

from __future__ import annotations

from collections.abc import Callable

from callsite.facts.files import Use
from callsite.facts.language import Language
from callsite.facts.locating import InFile, InFolder, InNamespace
from callsite.resolve import binding, evaluation, members, scopes
from callsite.resolve.hooks import Models
from callsite.resolve.memo import TooComplex
from callsite.resolve.project import Project
from callsite.resolve.units import Unit, World
from callsite.resolve.values import Class, Module, Ref, Values
from callsite.schema.keys import file_key, object_id


class Exports:
    def __init__(self, project: Project, load: Callable[[str], Language], models: Models) -> None:
        self._world = World(project, load, models, is_late=False)

    def targets(self, dotted: str, package: str, folder: str, sample: str) -> list[int]:
        """The ids of the objects that an outside name stands for. `sample` is any file of the package's language.

        A module's own name stands for its file, and for its default export.
        """
        w = self._world
        w.memo.spent = 0
        if (unit := w.unit(sample)) is None:
            return []
        # A module's path ends at the first dot after the package and the last slash. Submodules are then members.
        start = max(len(package), dotted.rfind("/"))
        end = dotted.find(".", start) if "." in dotted[start:] else len(dotted)
        location = unit.language.locator.locate(dotted[:end], folder, w)
        if not isinstance(location, InFile | InFolder | InNamespace):
            return []
        try:
            found: Values = (Module(location, unit),)
            for name in dotted[end:].split(".")[1:]:
                found = self._member(unit, found, name)
            if end == len(dotted) and unit.rules.default_export:
                found += self._member(unit, found, unit.rules.default_export)
        except (TooComplex, RecursionError):
            return []
        return list(dict.fromkeys(filter(None, map(_id_of, found))))

    def _member(self, unit: Unit, owners: Values, name: str) -> Values:
        """An outside name does not tell a class from its instances, or a module from its default export."""
        w, default = self._world, unit.rules.default_export
        values = evaluation.values_of(w, owners)
        instances = tuple(value.instance if type(value) is Class else value for value in values)
        for tried in (instances, values):
            found = members.of_values(w, unit, tried, name, scopes.Want.ANY)
            if any(type(value) in (Ref, Module) for value in found):
                return binding.principal(found, Use.READ)
        if default and name != default and any(type(value) is Module for value in values):
            exported = tuple(value for value in self._member(unit, values, default) if type(value) is Ref)
            return self._member(unit, exported, name)
        return ()


def _id_of(value: object) -> int | None:
    if type(value) is Ref and value.symbol.definition.is_symbol and not value.symbol.unit.is_stub:
        return value.symbol.id
    if type(value) is Module and type(value.location) is InFile:
        return object_id(file_key(value.location.path))
    return None
