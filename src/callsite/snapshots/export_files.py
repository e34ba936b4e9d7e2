"""Reading the records of an exported file, plain or in gzip."""

from __future__ import annotations

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from callsite.schema.interchange import from_json
from callsite.schema.records import Record
from callsite.schema.refusals import Refusal

MAX_RECORD_CHARS = 32 * 2**20
_GZIP = b"\x1f\x8b"
_UTF16 = (b"\xff\xfe", b"\xfe\xff")


class Line(NamedTuple):
    record: Record
    text: str


def read_export(location: str, *, header_lines: int = 0) -> Iterator[Line]:
    number = 0
    try:
        with open(location, "rb") as file:
            data = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
            # PowerShell's `>` writes UTF-16.
            encoding = "utf-16" if data.peek(2).startswith(_UTF16) else "utf-8-sig"
            with io.TextIOWrapper(data, encoding) as lines:
                while line := lines.readline(MAX_RECORD_CHARS):
                    number += 1
                    if len(line) == MAX_RECORD_CHARS:
                        raise Refusal("limit_exceeded", f"a record has at most {MAX_RECORD_CHARS} characters")
                    if number > header_lines and line.strip():
                        yield Line(from_json(json.loads(line)), line)
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{location}:{number}: {refusal.message}") from None
    except (ValueError, RecursionError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Refusal(
            "invalid_file", f"{location}:{max(number, 1)}: this is not a line of an export: {error}"
        ) from None
