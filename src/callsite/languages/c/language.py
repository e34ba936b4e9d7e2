"""Puts the lowering, the policies, the locator and the stubs together for the resolver. It imports no parser."""

from __future__ import annotations

from callsite.facts.files import FileFacts
from callsite.facts.language import Language
from callsite.languages.c.locator import IncludeLocator
from callsite.languages.c.rules import RULES
from callsite.languages.c.system_names import claim
from callsite.languages.conventions import Conventions
from callsite.languages.stubs import stub_reader


def _lower(path: str, text: str) -> FileFacts:
    from callsite.languages.c.module import lower_module

    return lower_module(path, text)


_standard = stub_reader(__file__, ".hpp.txt", always="built-in")


def language(conventions: Conventions) -> Language:
    return Language(
        name=conventions.name,
        family=conventions.family,
        rules=RULES[conventions.name],
        locator=IncludeLocator(),
        lower=_lower,
        standard=_standard,
        system_claim=claim,
        standard_path="<stub>.hpp",
    )
