"""Puts the lowering, the policies, the locator and the stubs together for the resolver. It imports no parser."""

from __future__ import annotations

from callsite.facts.files import FileFacts
from callsite.facts.language import Language, LibrarySource
from callsite.languages.conventions import Conventions
from callsite.languages.go.locator import GoLocator
from callsite.languages.go.rules import RULES
from callsite.languages.stubs import stub_reader


def _lower(path: str, text: str) -> FileFacts:
    from callsite.languages.go.module import lower_module

    return lower_module(path, text)


def language(conventions: Conventions) -> Language:
    return Language(
        name=conventions.name,
        family=conventions.family,
        rules=RULES,
        locator=GoLocator(),
        lower=_lower,
        standard=stub_reader(__file__, ".go.txt", always="builtin"),
        standard_path="<stub>.go",
        standard_prefix="builtin.",
        library_source=LibrarySource(
            (".go",), r'"(reflect|text/template|html/template)"', folder_is_package=True, test_suffixes=("_test.go",)
        ),
    )
