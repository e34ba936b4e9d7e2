"""The names that the headers of standard C, POSIX and standard C++ declare.

Headers include each other, and the linker has one namespace, so a name counts whatever a file includes.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from callsite.languages.stubs import standard_names

_USES_STD = re.compile(r"\busing\s+namespace\s+std\s*;")


def claim(name: str, is_global: bool, texts: Iterable[str]) -> str | None:
    """Returns why a symbol cannot have the name, if it cannot. See `Language.system_claim`."""
    if name in standard_names(__file__, "macros"):
        return "a standard header defines a macro of that name"
    if is_global and name in standard_names(__file__, "globals"):
        return "a standard header declares it"
    if is_global and name in standard_names(__file__, "std-names") and any(map(_USES_STD.search, texts)):
        return "`using namespace std` brings it in"
    return None
