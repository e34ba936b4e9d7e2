"""The declaration of a model whose framework is driven by annotations, as those of the JVM are."""

from __future__ import annotations

import re

from callsite.languages.conventions import NOTHING
from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


def pattern_of(*tables: Mapping[str, str]) -> str:
    """Returns the pattern for each whole name in these tables."""
    rows = [rf"(?:{package})\.(?:{'|'.join(names.split())})" for table in tables for package, names in table.items()]
    return "|".join(rows) or NOTHING


class AnnotationModel(Model):
    """Each of its tables has, for a pattern of packages, patterns of the names in them, apart by spaces.

    They also say which package a name comes from, where a file imports several whole.
    """

    marks: Mapping[str, str] = {}
    """The annotations that only describe or wrap what they are written on."""
    callbacks: Mapping[str, str] = {}
    """Those that have the framework call a method or make an instance, whatever it is called."""
    components: Mapping[str, str] = {}
    """Those that make a class a service of the container."""
    data: Mapping[str, str] = {}
    """Those that have the framework read and write a class's properties by their names."""
    others: Mapping[str, str] = {}
    """Its other annotations, which may use a name, and the classes and functions that the model knows."""

    def __init__(self) -> None:
        self.inert_decorators = pattern_of(self.marks)
        self.plain_decorators = pattern_of(self.callbacks, self.components)
        self.service_decorators = pattern_of(self.components)
        self.data_decorators = pattern_of(self.data)
        self._names = pattern_of(self.marks, self.callbacks, self.components, self.data, self.others)

    def has_name(self, outside_name: str) -> bool:
        return re.fullmatch(self._names, outside_name) is not None

    def registered_name(self, decorator: str, name: str) -> str | None:
        """JavaBeans lowers the first letter of a class's name, unless the second is a capital too."""
        if not re.fullmatch(self.service_decorators, decorator) or name[:2].isupper():
            return None
        return name[:1].lower() + name[1:]
