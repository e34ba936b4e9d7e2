"""Puts the lowering, the policies, the locator and the stubs together for the resolver. It imports no parser."""

from __future__ import annotations

from callsite.facts.files import FileFacts
from callsite.facts.language import Language, LibrarySource
from callsite.languages.conventions import Conventions
from callsite.languages.stubs import stub_reader
from callsite.languages.typescript.locator import NodeLocator
from callsite.languages.typescript.rules import RULES, STUB_PATH, UNCHECKED_RULES

_STANDARD = stub_reader(__file__, ".d.ts", always="globals")
_LIBRARY_SOURCE = LibrarySource(
    (".js", ".mjs", ".cjs"),
    # Compilers keep `this` in a variable, and minifiers give that any name.
    r"(?:this|self|prototype)\s*(?:\?\.)?\[|\bin\s+this\b|=\s*this\s*[,;\n]|\b(?:getOwnPropertyNames|Reflect|Proxy|eval)\b",
    (".node", ".wasm"),
    ("node_modules",),
    has_dotted_folders=True,
    is_declared_apart=True,
)


def language(conventions: Conventions) -> Language:
    def lower(path: str, text: str) -> FileFacts:
        from callsite.languages.typescript.module import lower_module

        return lower_module(path, text, conventions.name)

    is_script = conventions.name == "javascript"
    rules, locator = UNCHECKED_RULES if is_script else RULES, NodeLocator(is_compiled=not is_script)
    return Language(
        conventions.name,
        conventions.family,
        rules,
        locator,
        lower,
        _STANDARD,
        STUB_PATH,
        library_source=_LIBRARY_SOURCE,
    )
