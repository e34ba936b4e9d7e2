"""MSBuild's projects, which depend on each other through `ProjectReference`."""

from __future__ import annotations

import re

from callsite.facts.locating import Reader
from callsite.languages.builds.tool import BuildTool, Dependencies
from callsite.languages.folders import join, upwards

_PROJECT_FILES = "*.csproj"
_REFERENCE = re.compile(r"""(?s)<!--.*?(?:-->|\Z)|<ProjectReference\s[^<>]*?\bInclude\s*=\s*["']([^"'<>]+)""")
_OWN_FOLDER = re.compile(r"\$\(MSBuild(ThisFile|Project)Directory\)")


class MsBuild(BuildTool):
    def module_of(self, folder: str, reader: Reader) -> str | None:
        projects = _projects(reader)
        return next((above for above in upwards(folder) if above in projects), None)

    def build_of(self, module: str, reader: Reader) -> Dependencies:
        projects = _projects(reader)

        def dependencies(folder: str) -> list[str]:
            texts = (reader.text(path) or "" for path in projects.get(folder, ()))
            listed = ";".join(each for text in texts for each in _REFERENCE.findall(text))
            references = _OWN_FOLDER.sub("./", listed).replace("\\", "/").split(";")
            return [join(folder, reference.strip(), "..") for reference in references if reference]

        return dependencies


def _projects(reader: Reader) -> dict[str, list[str]]:
    """The project files, by their folder."""
    found: dict[str, list[str]] = {}
    for path in reader.named(_PROJECT_FILES):
        found.setdefault(path.rpartition("/")[0], []).append(path)
    return found
