"""Python."""

from __future__ import annotations

from callsite.facts.files import FileFacts
from callsite.facts.language import Language
from callsite.languages.python.locator import PythonLocator
from callsite.languages.python.rules import RULES
from callsite.languages.stubs import stub_reader


def _lower(path: str, text: str) -> FileFacts:
    from callsite.languages.python.module import lower_module

    return lower_module(path, text)


LANGUAGES = {
    "python": Language(
        name="python",
        family="python",
        rules=RULES,
        locator=PythonLocator(),
        lower=_lower,
        standard=stub_reader(__file__, ".pyi", always="builtins"),
        standard_path="table.pyi",
        standard_prefix="builtins.",
    )
}
