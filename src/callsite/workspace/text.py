"""Reading a file of the tree as text, however it was saved, and writing edits back in the same form."""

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
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_DECLARED_ENCODING = rb"(?:[^\r\n]*(?:\r\n?|\n))??[ \t\f]*(?:#|//|/\*)[^\r\n]*?coding[:=][ \t]*([-\w.]+)"
# A pipe must not block the open, and a link must not lead out of the tree.
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NONBLOCK", "O_NOFOLLOW", "O_BINARY"))

BINARY = "binary"
LINK = "symbolic link"

UNSAVED: ContextVar[Mapping[str, bytes]] = ContextVar("unsaved")
"""While an editor is answered: its buffers, by normalised location. Every reader gets them in place of the files."""


class Unreadable(Exception):
    """A file has no text for us. The message is the reason, as `status` shows it."""


class SourceText:
    """A file's text, and what is needed to save it again as it was."""

    def __init__(self, original: str, encoding: str, mark: bytes) -> None:
        self.original = original
        """With the file's own line ends."""
        self.encoding = encoding
        self.mark = mark
        """The byte order mark, if there is one."""
        self.text = original.replace("\r\n", "\n").replace("\r", "\n") if "\r" in original else original
        """With `\\n` line ends. Every position in the graph is a position in this."""

    @property
    def newline(self) -> str:
        """The first line's end."""
        end = self.text.find("\n")
        if end < 0 or self.original[end] == "\n":
            return "\n"
        return "\r\n" if self.original.startswith("\r\n", end) else "\r"

    def encode(self, original: str) -> bytes:
        """Raises `UnicodeEncodeError` if the file's encoding cannot hold the text."""
        return self.mark + original.encode(self.encoding)

    def edited(self, edits: Iterable[tuple[int, int, int, str]]) -> bytes:
        """The file's bytes after edits within lines: each is a line, a column, a length and the text to put there."""
        import re

        lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", self.original)
        for line, column, length, text in sorted(edits, reverse=True):
            old = lines[line - 1]
            lines[line - 1] = old[: column - 1] + text + old[column - 1 + length :]
        return self.encode("".join(lines))


def read_source(root: str, path: str) -> SourceText:
    """The text of a file, by its path from the root. Raises `Unreadable`, also for a path that leaves the root."""
    location = locate(root, path)
    folder = os.path.realpath(os.path.dirname(location))
    if not os.path.join(folder, "").startswith(os.path.join(os.path.realpath(root), "")):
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
    return Unreadable(BINARY if _is_binary(start) else f"larger than {MAX_FILE_BYTES // 2**20} MiB")


def decode(data: bytes) -> SourceText:
    """Tries a byte order mark, UTF-8, an encoding that the file declares, and then Windows-1252."""
    if _is_binary(data):
        raise Unreadable(BINARY)
    mark, encoding = next(((mark, name) for mark, name in _MARKS if data.startswith(mark)), (b"", "utf-8"))
    content = data[len(mark) :]
    try:
        return SourceText(content.decode(encoding), encoding, mark)
    except UnicodeError:
        if encoding != "utf-8":
            raise Unreadable(f"not valid {encoding.upper()}") from None
    import re

    declared = re.match(_DECLARED_ENCODING, content[:_SNIFFED_BYTES])
    for encoding in (declared[1].decode() if declared else "cp1252", "cp1252"):
        try:
            text = content.decode(encoding)
            # A declaration that we could read as ASCII must read the same in its own encoding, and survive a save.
            if not declared or (declared[1] in text.encode() and text.encode(encoding) == content):
                return SourceText(text, encoding, mark)
        except (UnicodeError, LookupError):
            continue
    return SourceText(content.decode("latin-1"), "latin-1", mark)


def _is_binary(data: bytes) -> bool:
    start = data[:_SNIFFED_BYTES]
    if b"\0" not in start or start.startswith(tuple(mark for mark, _ in _MARKS[1:])):
        return False
    # Source code now and then holds a NUL in a string, but few other control characters.
    controls = len(start) - len(start.translate(None, bytes([*range(8), *range(14, 27)])))
    return controls > max(2, len(start) // 100) or controls * 8 > len(start)
