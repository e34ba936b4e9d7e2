"""Which names a class of Python's standard library has, or may look for on its subclasses."""

from __future__ import annotations

import subprocess
import sys
from functools import cache

TIMEOUT_S = 10

_ACT_WHEN_IMPORTED = frozenset({"antigravity", "idlelib", "this", "turtledemo"})
_LIST_WORDS = """
import inspect, pkgutil, re, sys
found = pkgutil.resolve_name(sys.argv[1])
words = set(dir(found))
for base in found.__mro__:
    try:
        source = inspect.getsource(sys.modules[base.__module__])
    except (KeyError, OSError, TypeError):
        continue
    words.update(re.findall(r'''(?<=[."'])\\w+''', source))
print(*words)
"""


def may_use(base: str, name: str) -> bool | None:
    """Whether a base may use a member. Returns None if the dotted name is no class of the standard library."""
    words = _words(base)
    if words is None:
        return None
    return name in words or any(word.endswith("_") and word.strip("_") and name.startswith(word) for word in words)


@cache
def _words(base: str) -> frozenset[str] | None:
    """Returns a class's members, and the attributes and the starts of strings in its modules, such as `visit_`."""
    package = base.partition(".")[0]
    if package not in sys.stdlib_module_names or package in _ACT_WHEN_IMPORTED or "__" in base:
        return None
    # In isolation, so that no file of the repository can be imported in its place.
    command = [sys.executable, "-ISB", "-c", _LIST_WORDS, base]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=TIMEOUT_S)
    except (OSError, subprocess.SubprocessError):
        return None
    return frozenset(done.stdout.decode(errors="replace").split())
