"""Which languages there are, and which one a file is in. A declaration is loaded when it is first needed."""

from __future__ import annotations

import re
from functools import cache
from importlib import import_module

from callsite.languages.conventions import Conventions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.facts.language import Language

# Each folder, with the languages that its `conventions.py` declares.
FOLDERS = {
    "python": ("python",),
    "typescript": ("typescript", "javascript", "vue", "svelte"),
    "go": ("go",),
    "java": ("java",),
    "kotlin": ("kotlin",),
    "rust": ("rust",),
    "c": ("c", "cpp"),
    "csharp": ("csharp",),
    "ruby": ("ruby",),
    "php": ("php",),
}
PARSED = {language: folder for folder, languages in FOLDERS.items() for language in languages}
"""The folder of each language that callsite parses."""
_UNPARSED = {
    "assembly": ".asm .s", "astro": ".astro", "batch": ".bat .cmd", "clojure": ".clj .cljs .cljc", "crystal": ".cr",
    "cuda": ".cu .cuh", "cython": ".pyx .pxd", "d": ".d", "dart": ".dart", "elixir": ".ex .exs", "elm": ".elm",
    "erlang": ".erl .hrl", "fortran": ".f .f90 .f95", "fsharp": ".fs .fsx", "groovy": ".groovy .gradle",
    "haskell": ".hs", "julia": ".jl", "lisp": ".lisp .el .scm", "lua": ".lua", "nim": ".nim", "notebook": ".ipynb",
    "objective-c": ".m .mm", "ocaml": ".ml .mli", "pascal": ".pas", "perl": ".pl .pm", "powershell": ".ps1 .psm1",
    "r": ".r", "scala": ".scala .sc", "shell": ".sh .bash .zsh .fish", "solidity": ".sol", "swift": ".swift",
    "tcl": ".tcl", "visual-basic": ".vb", "zig": ".zig",
}  # fmt: skip
_TEST_PATH = (
    r"(^|/)(tests?|__tests__|specs?|testdata|e2e|[\w.]+\.Tests?)/|(^|/)test_[^/]*$|[._](test|spec|unittest)\.\w+$"
)

_DEFAULTS = Conventions()
_loaded: dict[str, Conventions] = {}
_by_suffix = {suffix: language for language, suffixes in _UNPARSED.items() for suffix in suffixes.split()}


def _declaration(language: str) -> Conventions:
    if language not in _loaded:
        declared: tuple[Conventions, ...] = import_module(f"callsite.languages.{PARSED[language]}.conventions").DECLARED
        for conventions in declared:
            _by_suffix.update(dict.fromkeys(conventions.suffixes, conventions.name))
            _loaded[conventions.name] = conventions
    return _loaded[language]


def declarations() -> Iterator[Conventions]:
    """Yields the conventions of every parsed language, and loads each only when it is reached."""
    return map(_declaration, PARSED)


@cache
def conventions_of(language: str | None) -> Conventions:
    """Returns those of a language. A family has those of its first language, and anything else the defaults."""
    if language is None or language in _UNPARSED:
        return _DEFAULTS
    if language in PARSED:
        return _declaration(language)
    return next((conventions for conventions in declarations() if conventions.family == language), _DEFAULTS)


def conventions_at(path: str) -> Conventions:
    return conventions_of(language_of(path))


def language_of(path: str) -> str | None:
    """Returns None for a file that is not code."""
    suffix = path[path.rfind(".") :].lower()
    if suffix not in _by_suffix and len(_loaded) < len(PARSED):
        return next((conventions.name for conventions in declarations() if suffix in conventions.suffixes), None)
    return _by_suffix.get(suffix)


def is_parsed(language: str) -> bool:
    return language in PARSED


def family_of(language: str) -> str:
    return _declaration(language).family if language in PARSED else language


def is_manifest(path: str) -> bool:
    """Whether a locator may read this file."""
    return any(conventions.is_manifest(path) for conventions in declarations())


def shapes_the_graph(path: str) -> bool:
    """Whether symbols or sites can depend on what this file holds."""
    return is_parsed(language_of(path) or "") or is_manifest(path)


def is_test_path(path: str) -> bool:
    if re.search(_TEST_PATH, path):
        return True
    return re.fullmatch(conventions_at(path).test_file, path.rpartition("/")[2], re.DOTALL) is not None


@cache
def load(language: str) -> Language:
    """Returns a parsed language's lowering, policies and locator. Its grammar is loaded only when it lowers a file."""
    return _declaration(language).load()
