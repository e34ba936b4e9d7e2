"""TypeScript and JavaScript, and the Vue and Svelte components that hold them."""

from __future__ import annotations

from callsite.facts.files import FileFacts
from callsite.facts.language import Language
from callsite.languages.tables import table_reader
from callsite.languages.typescript.locator import NodeLocator
from callsite.languages.typescript.rules import RULES, TABLE_PATH, UNCHECKED_RULES


def _lower(path: str, text: str) -> FileFacts:
    from callsite.languages.typescript.module import lower_module

    return lower_module(path, text)


_LOCATOR = NodeLocator()
_STANDARD = table_reader(__file__, ".d.ts", always="globals")

LANGUAGES = {
    name: Language(
        name, "javascript", UNCHECKED_RULES if name == "javascript" else RULES, _LOCATOR, _lower, _STANDARD, TABLE_PATH
    )
    for name in ("typescript", "javascript", "vue", "svelte")
}
