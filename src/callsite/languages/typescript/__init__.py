"""TypeScript and JavaScript, and the Vue and Svelte components that hold them."""

from __future__ import annotations

from callsite.facts.files import FileFacts
from callsite.facts.language import Language
from callsite.languages.stubs import stub_reader
from callsite.languages.typescript.locator import NodeLocator
from callsite.languages.typescript.rules import RULES, STUB_PATH, UNCHECKED_RULES


def _lower(path: str, text: str) -> FileFacts:
    from callsite.languages.typescript.module import lower_module

    return lower_module(path, text)


_LOCATOR = NodeLocator()
_STANDARD = stub_reader(__file__, ".d.ts", always="globals")

LANGUAGES = {
    name: Language(
        name, "javascript", UNCHECKED_RULES if name == "javascript" else RULES, _LOCATOR, _lower, _STANDARD, STUB_PATH
    )
    for name in ("typescript", "javascript", "vue", "svelte")
}
