"""Reading a file of the tree as text, however it was saved."""

from __future__ import annotations

import codecs
import errno
import os
import stat
from contextvars import ContextVar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

MAX_FILE_BYTES = 4 * 2**20
_SNIFFED_BYTES = 8000
_WIDE_MARKS = (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
"""UTF-32 comes before UTF-16, whose mark it starts with."""
_DECLARED_CONFIDENCE = 0.95
"""How sure chardet is of an encoding that the file itself states."""
# A pipe must not block the open, and a link must not lead out of the tree.
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NONBLOCK", "O_NOFOLLOW", "O_BINARY"))

BINARY = "binary"
LINK = "symbolic link"
TOO_LARGE = f"larger than {MAX_FILE_BYTES // 2**20} MiB"

UNSAVED: ContextVar[Mapping[str, bytes]] = ContextVar("unsaved")
"""While an editor is answered: its buffers, by normalised location. Every reader gets them in place of the files."""


class Unreadable(Exception):
    """A file has no text for us. The message is the reason, as `status` shows it."""


class SourceText:
    """A file's text, and what `workspace.rewrites` needs to change it in the form that it was saved in."""

    def __init__(
        self, original: str, data: bytes | None = None, encoding: str = "utf-8", *, is_guessed: bool = False
    ) -> None:
        self.original = original
        """The text with the file's own line ends."""
        self.text = original.replace("\r\n", "\n").replace("\r", "\n") if "\r" in original else original
        """The text with `\\n` line ends. Every position in the graph is a position in this."""
        self.data = original.encode() if data is None else data
        self.encoding = encoding
        self.is_guessed = is_guessed
        """Whether only statistics speak for the encoding."""

    @property
    def mark(self) -> bytes:
        """The byte order mark, if there is one."""
        return next((mark for mark in (codecs.BOM_UTF8, *_WIDE_MARKS) if self.data.startswith(mark)), b"")


def read_source(root: str, path: str) -> SourceText:
    """The text of a file, by its path from the root. Raises `Unreadable`, also for a path that leaves the root."""
    location = locate(root, path)
    folder = os.path.join(os.path.realpath(os.path.dirname(location)), "")
    # A root that starts a real path is real itself, which spares resolving it for each file.
    is_inside = os.path.isabs(root) and folder.startswith(os.path.join(root, ""))
    if not (is_inside or folder.startswith(os.path.join(os.path.realpath(root), ""))):
        raise Unreadable("outside the root")
    return decode(read_bytes(location))


def locate(root: str, path: str) -> str:
    """Where a path of the graph is on disk. Those are UTF-8, whatever the locale says."""
    return os.path.join(root, path if path.isascii() else os.fsdecode(path.encode(errors="surrogateescape")))


def read_bytes(location: str) -> bytes:
    """The content of a regular file that is within the limit. Raises `Unreadable` for anything else."""
    if (unsaved := UNSAVED.get(None)) and (buffer := unsaved.get(os.path.normpath(location))) is not None:
        return buffer
    try:
        if not hasattr(os, "O_NOFOLLOW") and os.path.islink(location):
            raise Unreadable(LINK)
        descriptor = os.open(location, _OPEN_FLAGS)
        try:
            return _read_open(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise Unreadable(LINK if error.errno == errno.ELOOP else f"cannot be read: {error.strerror}") from error


def _read_open(descriptor: int) -> bytes:
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("not a regular file")
    with open(descriptor, "rb", buffering=0, closefd=False) as file:
        if status.st_size > MAX_FILE_BYTES:
            raise too_large(file.read(_SNIFFED_BYTES))
        return file.read()


def too_large(start: bytes) -> Unreadable:
    """The reason for skipping a file that is past the limit, given its first bytes."""
    return Unreadable(BINARY if _is_binary(start) else TOO_LARGE)


def may_hold_any(root: str, path: str, words: Iterable[str]) -> bool:
    """Whether a file of any size has the bytes of one of the words. One that cannot be opened may."""
    import mmap

    spellings = [word.encode(encoding, "replace") for word in words for encoding in ("utf-8", "utf-16-le")]
    location = locate(root, path)
    try:
        if not os.path.isfile(location) or not os.path.getsize(location):
            return False
        with open(location, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return any(content.find(spelling) >= 0 for spelling in spellings)
    except OSError:
        return True


def decode(data: bytes) -> SourceText:
    """Turns a file's bytes into text, or raises `Unreadable`.

    Only a file that is not UTF-8 loads chardet, whose import takes longer than a query.
    """
    if _is_binary(data):
        raise Unreadable(BINARY)
    content = data.removeprefix(codecs.BOM_UTF8)
    try:
        return SourceText(content.decode(), data)
    except UnicodeDecodeError:
        from chardet import EncodingEra, detect

    # Chardet ignores a declaration from outside the era. Its guesses among all eras are often DOS or Mac code pages.
    is_declared = any(b"coding:" in line or b"coding=" in line for line in content.split(b"\n", 2)[:2])
    era = EncodingEra.ALL if is_declared else EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO
    found = detect(content, encoding_era=era, max_bytes=len(content), prefer_superset=True, compat_names=False)
    if (encoding := found["encoding"]) is None:
        raise Unreadable("in no known encoding")
    is_guessed = found["confidence"] < _DECLARED_CONFIDENCE
    return SourceText(content.decode(encoding, "replace"), data, encoding, is_guessed=is_guessed)


def _is_binary(data: bytes) -> bool:
    start = data[:_SNIFFED_BYTES]
    if b"\0" not in start or start.startswith(_WIDE_MARKS):
        return False
    # Source code now and then holds a NUL in a string, but few other control characters.
    controls = len(start) - len(start.translate(None, bytes([*range(8), *range(14, 27)])))
    return controls > max(2, len(start) // 100) or controls * 8 > len(start)
