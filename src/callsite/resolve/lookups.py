"""What a file's resolution looked up, and which lookups a change concerns.

A lookup is a 32-bit hash of a question. A collision only re-resolves a file that did not need it.
"""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterable
from zlib import crc32

ANY_MEMBER = "*"


def _lookup(question: str) -> int:
    return crc32(question.encode("utf-8", "surrogatepass"))


def of_member(path: str, owner_key: str, name: str) -> int:
    return _lookup(f"m{path}\t{owner_key}\t{name}")


def within(owner: int, name: str) -> int:
    """The same as `of_member`, given its result for the empty name."""
    return crc32(name.encode("utf-8", "surrogatepass"), owner)


def of_definition(path: str, key: str) -> int:
    return _lookup(f"d{path}\t{key}")


def of_module(path: str) -> int:
    """Whether the file has facts, and what its module definition says besides its members."""
    return _lookup(f"i{path}")


def of_shared(key: str) -> int:
    """What is published under a key. For a key with the empty name, only whether any file publishes it."""
    return _lookup(f"s{key}")


def of_path(path: str) -> int:
    """Whether a file or a folder is there."""
    return _lookup(f"p{path}")


def of_text(path: str) -> int:
    return _lookup(f"t{path}")


def of_file_name(file_name: str) -> int:
    """Which files have this name."""
    return _lookup(f"n{file_name}")


def of_summary(key: str) -> int:
    return _lookup(f"o{key}")


def pack(lookups: Iterable[int]) -> bytes:
    return array("I", sorted(lookups)).tobytes()


def touches(packed: bytes, changed: set[int]) -> bool:
    """Whether any of the packed lookups is among the changed ones."""
    if len(changed) <= 16:  # a search of the bytes is quicker than unpacking them, and errs only on the safe side
        return any(lookup.to_bytes(4, sys.byteorder) in packed for lookup in changed)
    return not changed.isdisjoint(memoryview(packed).cast("I"))
