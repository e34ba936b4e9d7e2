"""Lowers a script so that a variable which holds a wrapped component or callback is that function."""

from __future__ import annotations

from callsite.facts.files import FileFacts
from callsite.languages.typescript.function_wrappers import FunctionWrappers
from callsite.languages.typescript.module import lower_module

_UNTYPED = frozenset({"useCallback", "React.useCallback"})
_WRAPPERS = FunctionWrappers(
    _UNTYPED | {"memo", "React.memo", "forwardRef", "React.forwardRef", "observer"},  # the last is MobX's
    _UNTYPED,
)


def lower_script(language: str, path: str, text: str) -> FileFacts:
    return lower_module(path, text, language, _WRAPPERS)
