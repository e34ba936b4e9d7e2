"""The lists of languages that a rule's SQL can name, as in `language IN ($CHECKS_ARGUMENTS)`.

Each is named for the field of `Conventions` that puts a language in it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from callsite.languages.catalogue import declarations
from callsite.languages.conventions import Conventions

_LISTS: dict[str, Callable[[Conventions], bool]] = {
    "CHECKS_ARGUMENTS": lambda language: language.checks_arguments,
    "CHECKS_PASSED_RECEIVER": lambda language: language.checks_passed_receiver,
    "INHERITS_OVERLOADS": lambda language: language.inherits_overloads,
    "DECORATORS_REWRAP": lambda language: language.decorators_rewrap,
    "IMPORT_ORDER_MATTERS": lambda language: language.import_order_matters,
    "IMPORTS_RUN_IN_PLACE": lambda language: language.imports_run_in_place,
    "ERASES_TYPE_IMPORTS": lambda language: language.erases_type_imports,
    "CHECKS_IMPORTS": lambda language: language.checks_imports,
    "MISSING_PACKAGE_IS_OUTSIDE": lambda language: language.missing_package_is_outside,
}


@cache
def language_lists() -> dict[str, str]:
    return {
        name: ", ".join(f"'{language.name}'" for language in declarations() if belongs(language))
        for name, belongs in _LISTS.items()
    }
