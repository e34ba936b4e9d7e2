"""C and C++."""

from __future__ import annotations

from callsite.facts.files import FileFacts
from callsite.facts.language import Language
from callsite.languages.c.locator import IncludeLocator
from callsite.languages.c.rules import RULES
from callsite.languages.stubs import stub_reader


def _lower(path: str, text: str) -> FileFacts:
    from callsite.languages.c.module import lower_module

    return lower_module(path, text)


_standard = stub_reader(__file__, ".hpp.txt", always="built-in")

LANGUAGES = {
    name: Language(
        name=name,
        family="c",
        rules=rules,
        locator=IncludeLocator(),
        lower=_lower,
        standard=_standard,
        standard_path="<stub>.hpp",
    )
    for name, rules in RULES.items()
}
