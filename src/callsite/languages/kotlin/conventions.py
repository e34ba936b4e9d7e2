"""The conventions of Kotlin."""

from __future__ import annotations

import re

from callsite.languages.java.conventions import Jvm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.facts.language import Language


class Kotlin(Jvm):
    line_ends_statement = True
    name = "kotlin"
    suffixes = (".kt", ".kts")
    grammar = ("tree_sitter_kotlin", "language")

    overriding_marks = "override"

    def load(self) -> Language:
        from callsite.languages.kotlin.language import language

        return language(self)

    def other_spellings(self, name: str, language: str) -> str | None:
        """Java sees a property as its accessors."""
        if language == self.name:
            return None
        return rf"\b[gs]et{re.escape(name[0].upper() + name[1:])}\("


DECLARED = (Kotlin(),)
