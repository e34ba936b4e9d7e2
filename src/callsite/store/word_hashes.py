"""The index of words: for each file, two bytes of the hash of each distinct word in it.

It never leaves out a file that holds a word, and a file that it gives by chance costs only a read. It is smaller than
a full-text table, and a file's row can be dropped without its old text.

A word is a run of ASCII letters, digits and `_`. A name with other characters is looked up by its longest run.
"""

from __future__ import annotations

from array import array
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_SPACED = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))


def hashes_in(text: str) -> bytes:
    return _packed(dict.fromkeys(_words(text)))


def hash_of(name: str) -> bytes:
    """Returns what the hashes of every text with this name contain. It is empty for a name that has no run."""
    return _packed(sorted(_words(name), key=len)[-1:])


def _words(text: str) -> list[bytes]:
    return text.encode(errors="replace").translate(_SPACED).split()


def _packed(words: Iterable[bytes]) -> bytes:
    whole = array("I", map(crc32, words))
    return memoryview(whole).cast("B").cast("H")[::2].tobytes() if whole else b""
