"""Which language a file is in, told from its path. It imports no parser, so the query path may use it."""

from __future__ import annotations

import re
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.facts.language import Language

# Language: its folder, its family (the languages that can name each other's symbols), and its suffixes.
_PARSED = {
    "python": ("python", "python", ".py .pyi .pyw"),
    "typescript": ("typescript", "javascript", ".ts .tsx .mts .cts"),
    "javascript": ("typescript", "javascript", ".js .jsx .mjs .cjs"),
    "vue": ("typescript", "javascript", ".vue"),
    "svelte": ("typescript", "javascript", ".svelte"),
    "go": ("go", "go", ".go"),
    "java": ("java", "jvm", ".java"),
    "kotlin": ("kotlin", "jvm", ".kt .kts"),
    "rust": ("rust", "rust", ".rs"),
    "c": ("c", "c", ".c .h"),
    "cpp": ("c", "c", ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl"),
    "csharp": ("csharp", "csharp", ".cs"),
    "ruby": ("ruby", "ruby", ".rb .rake .gemspec"),
    "php": ("php", "php", ".php"),
}
_UNPARSED = {
    "assembly": ".asm .s", "astro": ".astro", "batch": ".bat .cmd", "clojure": ".clj .cljs .cljc", "crystal": ".cr",
    "cuda": ".cu .cuh", "cython": ".pyx .pxd", "d": ".d", "dart": ".dart", "elixir": ".ex .exs", "elm": ".elm",
    "erlang": ".erl .hrl", "fortran": ".f .f90 .f95", "fsharp": ".fs .fsx", "groovy": ".groovy .gradle",
    "haskell": ".hs", "julia": ".jl", "lisp": ".lisp .el .scm", "lua": ".lua", "nim": ".nim", "notebook": ".ipynb",
    "objective-c": ".m .mm", "ocaml": ".ml .mli", "pascal": ".pas", "perl": ".pl .pm", "powershell": ".ps1 .psm1",
    "r": ".r", "scala": ".scala .sc", "shell": ".sh .bash .zsh .fish", "solidity": ".sol", "swift": ".swift",
    "tcl": ".tcl", "visual-basic": ".vb", "zig": ".zig",
}  # fmt: skip
_SUFFIXES = {suffix: name for name, (_, _, suffixes) in _PARSED.items() for suffix in suffixes.split()} | {
    suffix: name for name, suffixes in _UNPARSED.items() for suffix in suffixes.split()
}
_MANIFESTS = frozenset({
    "pyproject.toml", "setup.cfg", "package.json", "pnpm-workspace.yaml", "go.mod", "go.work", "Cargo.toml",
    "compile_commands.json", "composer.json",
})  # fmt: skip
_TEST_PATH = (
    r"(^|/)(tests?|__tests__|specs?|testdata|e2e|[\w.]+\.Tests?)/"
    r"|(^|/)(test_[^/]*|conftest\.py|tests\.(py|rs))$"
    r"|[._](test|spec|unittest)\.\w+$"
    r"|[a-z]Tests?\.(java|kt|cs|php)$"
)


def language_of(path: str) -> str | None:
    """None for a file that is not code."""
    return _SUFFIXES.get(path[path.rfind(".") :].lower())


def is_parsed(language: str) -> bool:
    return language in _PARSED


def family_of(language: str) -> str:
    return _PARSED[language][1] if language in _PARSED else language


def is_manifest(path: str) -> bool:
    """Whether a locator may read this file."""
    name = path.rpartition("/")[2]
    is_config = name.endswith(".json") and ("tsconfig" in path or "jsconfig" in name or "typescript-config" in path)
    return name in _MANIFESTS or is_config


def shapes_the_graph(path: str) -> bool:
    """Whether symbols or sites can depend on what this file holds."""
    return is_parsed(language_of(path) or "") or is_manifest(path)


def is_test_path(path: str) -> bool:
    return re.search(_TEST_PATH, path) is not None


def load(language: str) -> Language:
    """A parsed language's lowering, policies and locator. Its grammar is loaded only when it lowers a file."""
    found: Language = import_module(f"callsite.languages.{_PARSED[language][0]}").LANGUAGES[language]
    return found
