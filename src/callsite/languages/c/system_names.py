"""The names that the headers of standard C, POSIX and standard C++ declare.

Headers include each other, and the linker has one namespace, so a name counts whatever a file includes.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import cache

_USES_STD = re.compile(r"\busing\s+namespace\s+std\s*;")


def claim(name: str, is_global: bool, texts: Iterable[str]) -> str | None:
    """Returns why a symbol cannot have the name, if it cannot. See `Language.system_claim`."""
    if name in _names("macros"):
        return "a standard header defines a macro of that name"
    if is_global and name in _names("globals"):
        return "a standard header declares it"
    if is_global and name in _names("std-names") and any(map(_USES_STD.search, texts)):
        return "`using namespace std` brings it in"
    return None


@cache
def _names(kinds: str) -> frozenset[str]:
    with open(os.path.join(os.path.dirname(__file__), "standard", f"{kinds}.txt"), encoding="utf-8") as names:
        return frozenset(names.read().split())
