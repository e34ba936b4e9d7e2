"""MSBuild's projects, which depend on each other through `ProjectReference`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from callsite.facts.locating import Reader
from callsite.languages.builds.tool import BuildTool, nearest_with
from callsite.languages.folders import join

_PROJECT_FILES = "*.csproj"
_REFERENCE = re.compile(r"""(?s)<!--.*?(?:-->|\Z)|<ProjectReference\s[^<>]*?\bInclude\s*=\s*["']([^"'<>]+)""")
_OWN_FOLDER = re.compile(r"\$\(MSBuild(ThisFile|Project)Directory\)")


class MsBuild(BuildTool):
    def module_of(self, folder: str, reader: Reader) -> str | None:
        return nearest_with([_PROJECT_FILES], folder, reader)

    def dependencies(self, module: str, reader: Reader) -> Iterable[str]:
        own = [path for path in reader.named(_PROJECT_FILES) if path.rpartition("/")[0] == module]
        listed = ";".join(each for path in own for each in _REFERENCE.findall(reader.text(path) or ""))
        references = _OWN_FOLDER.sub("./", listed).replace("\\", "/").split(";")
        return [join(module, reference.strip(), "..") for reference in references if reference]
