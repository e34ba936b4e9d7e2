"""The files that package managers, compilers, runners and frameworks load by name, with no code to say so."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple


class ToolFile(NamedTuple):
    pattern: str
    """Matches the end of a path, from the folder of the project that the file belongs to."""
    languages: str
    """Words for the languages whose tests it concerns. It concerns all if there are none."""
    is_resource: bool = False
    """Whether it is loaded this way only if no code names it."""
    mark: str | None = None
    """The word that the tests which load it have in them, if only some do."""


_SCRIPT_TOOLS = "jest|vitest|vite|babel|playwright|cypress|karma|ava|next|nuxt|svelte|webpack|postcss|wdio"
_ALL = (
    ToolFile(r"\.env(\.(?!example|sample|template|dist)[\w.]+)?|\.tool-versions|mise\.toml", ""),
    ToolFile(
        r"pyproject\.toml|setup\.(cfg|py)|(tox|\.?pytest|alembic)\.ini|(\.?pytest|hatch|uv)\.toml|\.python-version|"
        r"(uv|poetry|pdm|Pipfile|pixi)\.lock|pylock[\w.]*\.toml|Pipfile|environment\.ya?ml|\.coveragerc|"
        r"[\w.-]*(requirements|constraints)[\w.-]*\.(txt|in)|requirements/[^/]+\.(txt|in)|sitecustomize\.py",
        "python",
    ),
    ToolFile(r"(\w+/)*?(migrations/(versions/)?\w+\.py|alembic/(versions/)?\w+\.py)", "python"),
    ToolFile(r"(\w+/)*?(locales?|translations)/[^/]+/LC_MESSAGES/[^/]+", "python"),
    ToolFile(r"(\w+/)*?(templates|fixtures)/.+", "python", is_resource=True),
    ToolFile(
        r"package(-lock)?\.json|npm-shrinkwrap\.json|(yarn|bun|deno)\.lockb?|pnpm-(lock|workspace)\.yaml|bunfig\.toml|"
        rf"deno\.jsonc?|[tj]sconfig[\w.-]*\.json|({_SCRIPT_TOOLS})\.(config|conf|workspace)(\.\w+)+|angular\.json|"
        r"\.(babel|swc|mocha|npm|nvm|yarn|browserslist|tap)rc(\.\w+)?|\.node-version|patches/[^/]+\.patch|"
        r"prisma/.+\.(prisma|sql)",
        "typescript",
    ),
    ToolFile(r"go\.(mod|sum|work|work\.sum)|vendor/modules\.txt", "go"),
    ToolFile(
        r"pom\.xml|(build|settings)\.gradle(\.kts)?|gradle\.(properties|lockfile)|gradle/.+|\.mvn/.+|lombok\.config|"
        r"src/\w+/resources/(META-INF/.+|junit-platform\.properties|mockito-extensions/.+)|src/\w+/java/module-info\.java",
        "java",
    ),
    ToolFile(
        r"src/\w+/resources/(config/)?((application|bootstrap)[\w-]*\.(properties|ya?ml)|(schema|data)[\w-]*\.sql)",
        "java",
        mark="springframework",
    ),
    ToolFile(r"src/\w+/resources/.+", "java", is_resource=True),
    ToolFile(r"Cargo\.(toml|lock)|build\.rs|rust-toolchain(\.toml)?|\.cargo/config(\.toml)?", "rust"),
    ToolFile(
        r"[^/]+\.(csproj|slnx?|props|targets|runsettings)|global\.json|packages\.lock\.json|[Nn]u[Gg]et\.[Cc]onfig|"
        r"appsettings[\w.]*\.json|xunit\.runner\.json",
        "csharp",
    ),
    ToolFile(r"(\w+/)*?[^/]+\.(resx|cshtml|razor)", "csharp", is_resource=True),
    ToolFile(
        r"Gemfile(\.lock)?|[^/]+\.gemspec|\.rspec|\.ruby-version|config\.ru|config/.+\.(ya?ml|rb)|"
        r"db/(schema\.rb|structure\.sql)|app/views/.+|(test|spec)/fixtures/[\w/]+\.yml",
        "ruby",
    ),
    ToolFile(
        r"composer\.(json|lock)|phpunit(\.dist)?\.xml(\.dist)?|config/.+\.(php|ya?ml)|database/migrations/.+|"
        r"(resources/)?lang/.+|resources/views/.+",
        "php",
    ),
    ToolFile(r"CMakeLists\.txt|[^/]+\.cmake|(GNU)?[Mm]akefile(\.am)?|meson\.build|conanfile\.txt|vcpkg\.json", "c"),
)
MANUAL_MOCKS = "__mocks__"
"""The folder whose files Jest and Vitest put in place of the modules of the same names."""
MOCKING = r"[mM]ock"
"""A pattern for a line that asks for a manual mock."""
MOCKS_EVERYTHING = "automock"


def is_recording(path: str) -> bool:
    """Whether a file holds what a test expects or replays, which its library finds by the test's name."""
    return re.search(r"(^|/)(__snapshots__|snapshots|cassettes)/|-snapshots/|\.(snap|ambr|golden)$", path) is not None


def is_setting(path: str) -> bool:
    found = tool_file(path)
    return found is not None and not found[0].is_resource


@lru_cache(maxsize=4096)
def tool_file(path: str) -> tuple[ToolFile, str] | None:
    """Returns what kind of tool's file a path is, and the folder that it governs, with a final `/` unless the root."""
    for kind in _ALL:
        if found := re.fullmatch(rf"((?:[^/]+/)*?)(?:{kind.pattern})", path):
            return kind, found[1]
    return None
