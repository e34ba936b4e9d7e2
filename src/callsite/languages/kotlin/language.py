"""Puts the lowering, the policies, the locator and the stubs together for the resolver. It imports no parser."""

from __future__ import annotations

from callsite.facts.files import FileFacts
from callsite.facts.language import Language
from callsite.languages.builds.gradle import Gradle
from callsite.languages.builds.maven import Maven
from callsite.languages.conventions import Conventions
from callsite.languages.kotlin.rules import RULES, STUB_PATH
from callsite.languages.namespaces import NamespaceLocator
from callsite.languages.stubs import stub_reader


def _lower(path: str, text: str) -> FileFacts:
    from callsite.languages.kotlin.module import lower_module

    return lower_module(path, text)


def language(conventions: Conventions) -> Language:
    return Language(
        name=conventions.name,
        family=conventions.family,
        rules=RULES,
        locator=NamespaceLocator(".", Maven(), Gradle(), packages_are_lowercase=True),
        lower=_lower,
        standard=stub_reader(__file__, ".kt", always="kotlin"),
        standard_path=STUB_PATH,
        standard_prefix="kotlin.",
        borrows_stubs="java",
    )
