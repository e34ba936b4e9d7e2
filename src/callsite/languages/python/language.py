"""Puts the lowering, the policies, the locator and the stubs together for the resolver. It imports no parser."""

from __future__ import annotations

from callsite.facts.files import FileFacts
from callsite.facts.language import Language, LibrarySource
from callsite.languages.conventions import Conventions
from callsite.languages.python.locator import PythonLocator
from callsite.languages.python.rules import RULES, STUB_PATH
from callsite.languages.stubs import stub_reader

_REFLECTING_FUNCTIONS = (
    "dir", "vars", "eval", "exec", "getmembers", "getmembers_static", "getattr_static", "attrgetter", "methodcaller",
    "get_type_hints",
)  # fmt: skip
_COMPUTED_LOOKUPS = (
    r"""\((?:(?<=\b(?:get|has|set)attr\()(?![\w.]+,\s*["']\w+["']\s*[,)])|"""
    + "|".join(rf"(?<=\b{name}\()" for name in _REFLECTING_FUNCTIONS)
    + r")|__(?:dict|annotations|getattribute|init_subclass|subclasses|dataclass_fields)__"
)
"""It finds a call by its parenthesis and looks back for the name, since a search skips quickly to a known character."""
_SUPER_MEMBER = r"\bsuper\((?:[^()]|\([^()]*\))*\)\s*\.\s*(\w+)"


def _lower(path: str, text: str) -> FileFacts:
    from callsite.languages.python.module import lower_module

    return lower_module(path, text)


def language(conventions: Conventions) -> Language:
    return Language(
        name=conventions.name,
        family=conventions.family,
        rules=RULES,
        locator=PythonLocator(),
        lower=_lower,
        standard=stub_reader(__file__, ".pyi", always="builtins"),
        standard_path=STUB_PATH,
        standard_prefix="builtins.",
        library_source=LibrarySource(
            (".py",), _COMPUTED_LOOKUPS, (".so", ".pyd", ".pyc"), ("__pycache__",), super_member=_SUPER_MEMBER
        ),
    )
