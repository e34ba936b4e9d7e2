"""Maven's modules, which depend on each other by the coordinates in `pom.xml`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

from callsite.facts.locating import Reader
from callsite.languages.builds.tool import BuildTool, Dependencies, nearest_with
from callsite.languages.folders import nearest_to


class _Coordinates(NamedTuple):
    group: str
    artifact: str

    def names(self, module: _Coordinates) -> bool:
        """A group that is a property, such as `${project.groupId}`, is taken to fit."""
        return self.artifact == module.artifact and (self.group == module.group or "$" in self.group + module.group)


class _Pom(NamedTuple):
    own: _Coordinates
    needs: list[_Coordinates]
    """Its dependencies, and its parent, whose dependencies it inherits."""


class Maven(BuildTool):
    def module_of(self, folder: str, reader: Reader) -> str | None:
        return nearest_with(["pom.xml"], folder, reader)

    def build_of(self, module: str, reader: Reader) -> Dependencies:
        poms = {path.rpartition("/")[0]: _read(reader.text(path) or "") for path in reader.named("pom.xml")}
        by_artifact: dict[str, list[str]] = {}
        for folder, pom in poms.items():
            by_artifact.setdefault(pom.own.artifact, []).append(folder)

        def dependencies(folder: str) -> Iterator[str]:
            for needed in poms[folder].needs:
                fitting = [each for each in by_artifact.get(needed.artifact, ()) if needed.names(poms[each].own)]
                yield from nearest_to(folder, fitting)

        return dependencies


@lru_cache(maxsize=4096)
def _read(text: str) -> _Pom:
    try:
        project = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, ValueError):
        return _Pom(_Coordinates("", ""), [])
    parents = [_coordinates(parent) for parent in project.iterfind("{*}parent")]
    own = _coordinates(project)
    if parents and not own.group:
        own = own._replace(group=parents[0].group)
    places = ("{*}dependencies/{*}dependency", "{*}profiles/{*}profile/{*}dependencies/{*}dependency")
    return _Pom(own, [*parents, *(_coordinates(each) for place in places for each in project.iterfind(place))])


def _coordinates(element: ElementTree.Element) -> _Coordinates:
    return _Coordinates(element.findtext("{*}groupId", "").strip(), element.findtext("{*}artifactId", "").strip())
