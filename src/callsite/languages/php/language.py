"""Puts the lowering, the policies, the locator and the stubs together for the resolver. It imports no parser."""

from __future__ import annotations

from callsite.facts.files import FileFacts
from callsite.facts.language import Language
from callsite.languages.builds.composer import Composer
from callsite.languages.conventions import Conventions
from callsite.languages.namespaces import NamespaceLocator
from callsite.languages.php.rules import RULES, STUB_PATH
from callsite.languages.stubs import stub_reader


def _lower(path: str, text: str) -> FileFacts:
    from callsite.languages.php.module import lower_module

    return lower_module(path, text)


def language(conventions: Conventions) -> Language:
    return Language(
        name=conventions.name,
        family=conventions.family,
        rules=RULES,
        locator=NamespaceLocator("\\", Composer()),
        lower=_lower,
        standard=stub_reader(__file__, ".php", always="core"),
        standard_path=STUB_PATH,
    )
