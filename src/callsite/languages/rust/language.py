"""Puts the lowering, the policies, the locator and the stubs together for the resolver. It imports no parser."""

from __future__ import annotations

from callsite.facts.files import FileFacts
from callsite.facts.language import Language
from callsite.languages.conventions import Conventions
from callsite.languages.rust.locator import RustLocator
from callsite.languages.rust.rules import RULES
from callsite.languages.stubs import stub_reader


def _lower(path: str, text: str) -> FileFacts:
    from callsite.languages.rust.module import lower_module

    return lower_module(path, text)


def language(conventions: Conventions) -> Language:
    return Language(
        name=conventions.name,
        family=conventions.family,
        rules=RULES,
        locator=RustLocator(),
        lower=_lower,
        standard=stub_reader(__file__, ".rs.txt", always="prelude"),
        standard_path="<stub>.rs",
    )
