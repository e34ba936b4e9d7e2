"""Reads HEAD from git's reftable format, so that finding the branch starts no process."""

from __future__ import annotations

import os

_HEADER_BYTES = {1: 24, 2: 28}
_HASH_BYTES = {b"sha1": 20, b"s256": 32}
_SYMBOLIC = 3
_ATTEMPTS = 3


def head_target(git_folder: str) -> str | None:
    """The ref that HEAD points at. None if it is detached, or the tables cannot be read."""
    folder = os.path.join(git_folder, "reftable")
    for _ in range(_ATTEMPTS):
        try:
            return _newest_head(folder) or None
        except FileNotFoundError:
            continue  # git merged some tables after their list was read
        except (OSError, ValueError, LookupError):
            break
    return None


def _newest_head(folder: str) -> str | None:
    with open(_regular_file(folder, "tables.list"), encoding="ascii") as file:
        oldest_first = file.read().split()
    for name in reversed(oldest_first):
        if (target := _head_in(_regular_file(folder, name))) is not None:
            return target
    return None


def _regular_file(folder: str, name: str) -> str:
    location = os.path.join(folder, os.path.basename(name))
    if not os.path.isfile(location):
        raise FileNotFoundError(location)
    return location


def _head_in(location: str) -> str | None:
    """Returns the target of HEAD in one table: None if it has no HEAD, and empty if HEAD is detached.

    Refs are sorted, so HEAD is in the first block.
    """
    with open(location, "rb") as file:
        header = file.read(max(_HEADER_BYTES.values()) + 4)
        version = header[4]
        at = _HEADER_BYTES[version]
        if header[at : at + 1] != b"r":
            return None
        file.seek(0)
        block = file.read(int.from_bytes(header[at + 1 : at + 4]))
    hash_bytes = _HASH_BYTES[header[24:28] if version == 2 else b"sha1"]
    restart_count = int.from_bytes(block[-2:])
    at, end, name = at + 4, len(block) - 2 - 3 * restart_count, b""
    while at < end and name < b"HEAD":
        shared_length, at = _varint(block, at)
        packed, at = _varint(block, at)
        own_length, value_type = divmod(packed, 8)
        name = name[:shared_length] + block[at : at + own_length]
        _update_index, at = _varint(block, at + own_length)
        if value_type == _SYMBOLIC:
            length, at = _varint(block, at)
        else:
            length = value_type * hash_bytes  # the other types hold none, one and two object ids
        if name == b"HEAD":
            return os.fsdecode(block[at : at + length]) if value_type == _SYMBOLIC else ""
        at += length
    return None


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """The number at an offset, and the offset after it."""
    value = data[at] & 0x7F
    while data[at] & 0x80:
        at += 1
        value = (value + 1) << 7 | data[at] & 0x7F
    return value, at + 1
