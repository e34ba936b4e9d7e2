"""Puts the lowering, the policies, the locator and the stubs together for the resolver. It imports no parser."""

from __future__ import annotations

from collections.abc import Iterable

from callsite.facts.files import FileFacts
from callsite.facts.language import Language
from callsite.languages.conventions import Conventions
from callsite.languages.ruby.locator import RubyLocator
from callsite.languages.ruby.rules import RULES, STUB_PATH
from callsite.languages.stubs import standard_names, stub_reader


def _lower(path: str, text: str) -> FileFacts:
    from callsite.languages.ruby.module import lower_module

    return lower_module(path, text)


def _system_claim(name: str, is_global: bool, texts: Iterable[str]) -> str | None:
    is_taken = is_global and name in standard_names(__file__, "constants")
    return "Ruby has a constant of that name, and a class would reopen it" if is_taken else None


def language(conventions: Conventions) -> Language:
    return Language(
        name=conventions.name,
        family=conventions.family,
        rules=RULES,
        locator=RubyLocator("::"),
        lower=_lower,
        standard=stub_reader(__file__, ".rb", always="core"),
        system_claim=_system_claim,
        standard_path=STUB_PATH,
    )
