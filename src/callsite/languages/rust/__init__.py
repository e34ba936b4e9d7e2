"""Rust."""

from __future__ import annotations

from callsite.facts.files import FileFacts
from callsite.facts.language import Language
from callsite.languages.rust.locator import RustLocator
from callsite.languages.rust.rules import RULES
from callsite.languages.stubs import stub_reader


def _lower(path: str, text: str) -> FileFacts:
    from callsite.languages.rust.module import lower_module

    return lower_module(path, text)


LANGUAGES = {
    "rust": Language(
        name="rust",
        family="rust",
        rules=RULES,
        locator=RustLocator(),
        lower=_lower,
        standard=stub_reader(__file__, ".rs.txt", always="prelude"),
        standard_path="<stub>.rs",
    )
}
