"""Which languages there are, and which one a file is in. A declaration is loaded when it is first needed."""

from __future__ import annotations

import re
from functools import cache, wraps
from importlib import import_module

from callsite.languages.conventions import Conventions
from callsite.languages.shebangs import interpreter_of, may_be_script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from callsite.facts.files import FileFacts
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
    "haskell": ".hs", "julia": ".jl", "lisp": ".lisp .el .scm", "lua": ".lua", "nim": ".nim", "notebook": "",
    "objective-c": ".m .mm", "ocaml": ".ml .mli", "pascal": ".pas", "perl": ".pl .pm", "powershell": ".ps1 .psm1",
    "r": ".r", "scala": ".scala .sc", "shell": ".sh .bash .zsh .fish", "solidity": ".sol", "swift": ".swift",
    "tcl": ".tcl", "visual-basic": ".vb", "zig": ".zig",
}  # fmt: skip
_UNPARSED_INTERPRETERS = {
    "clojure": "bb", "elixir": "elixir", "erlang": "escript", "groovy": "groovy", "haskell": "runghc|runhaskell|stack",
    "julia": "julia", "lisp": "sbcl|guile|racket", "lua": "lua(jit)?", "perl": "perl", "powershell": "pwsh",
    "r": "Rscript", "scala": "scala(-cli)?", "shell": "(ba|da|a|k|mk|z|t?c|fi)?sh|bats", "swift": "swift",
    "tcl": "tclsh|wish|expect",
}  # fmt: skip
OTHER_SCRIPT = "script"
"""The language of a script whose interpreter we do not know."""
_TEST_PATH = r"(^|/)(tests?|__tests__|testdata|e2e|[\w.]+\.Tests?)/|(^|/)test_[^/]*$|[._](test|spec|unittest)\.\w+$"

_DEFAULTS = Conventions()
_loaded: dict[str, Conventions] = {}
_by_suffix = {suffix: language for language, suffixes in _UNPARSED.items() for suffix in suffixes.split()}
_by_name: dict[str, str] = {}
_by_document_suffix: dict[str, str] = {}


def _declaration(language: str) -> Conventions:
    if language not in _loaded:
        declared: tuple[Conventions, ...] = import_module(f"callsite.languages.{PARSED[language]}.conventions").DECLARED
        for conventions in declared:
            _by_suffix.update(dict.fromkeys(conventions.suffixes + conventions.encoded_suffixes, conventions.name))
            _by_name.update(dict.fromkeys(conventions.file_names, conventions.name))
            _by_document_suffix.update(dict.fromkeys(conventions.document_suffixes, conventions.name))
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
    """Returns the language that a file's name tells. It is None for a document, and for a script with no suffix."""
    return _declared_for(_suffix_of(path), _by_suffix) or _by_name.get(path.rpartition("/")[2])


def language_in(path: str, text: str) -> str | None:
    """Returns a file's language as the index stores it, which its content may decide. It is None for a document."""
    if language := language_of(path):
        return _declaration(language).language_in(path, text) if language in PARSED else language
    if not text.startswith("#!") or not may_be_script(path) or not (interpreter := interpreter_of(text)):
        return None
    patterns = {conventions.name: conventions.interpreters for conventions in declarations()} | _UNPARSED_INTERPRETERS
    return next((name for name, pattern in patterns.items() if re.fullmatch(pattern, interpreter)), OTHER_SCRIPT)


def embedded_language(path: str) -> str | None:
    """Returns the language of the code that a document of this name may have in it."""
    return _declared_for(_suffix_of(path), _by_document_suffix)


def has_embedded_code(path: str, text: str) -> bool:
    """Whether a document is worth lowering. This only searches its text for a few marks."""
    if (language := embedded_language(path)) is None:
        return False
    folded = text.lower()
    return any(re.search(mark, folded) for mark in _declaration(language).document_marks)


def _suffix_of(path: str) -> str:
    return path[path.rfind(".") :].lower()


def _declared_for(suffix: str, languages: dict[str, str]) -> str | None:
    """Looks in one of the tables that declarations fill, and loads them only until it has the suffix."""
    if suffix not in languages and len(_loaded) < len(PARSED):
        return next((languages[suffix] for _ in declarations() if suffix in languages), None)
    return languages.get(suffix)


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
    conventions = conventions_at(path)
    *folders, name = path.split("/")
    if any(folder in folders for folder in conventions.test_folders):
        return True
    return re.fullmatch(conventions.test_file, name, re.DOTALL) is not None


@cache
def load(language: str) -> Language:
    """Returns a parsed language's lowering, policies and locator. Its grammar is loaded only when it lowers a file."""
    loaded = _declaration(language).load()
    lower_code = loaded.lower

    @wraps(lower_code)
    def lower(path: str, text: str) -> FileFacts:
        return lower_code_of(language, lower_code, path, text)

    loaded.lower = lower
    return loaded


def lower_code_of(language: str, lower_code: Callable[[str, str], FileFacts], path: str, text: str) -> FileFacts:
    """Applies a lowering to a file's code, which may be only an excerpt of it."""
    if (excerpt := _declaration(language).excerpt(path, text)) is None:
        return lower_code(path, text)
    from callsite.languages.embedded import lower_excerpt

    return lower_excerpt(lower_code, path, text, excerpt)
