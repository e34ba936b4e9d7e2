"""Resources: how they are named, and how a pattern picks them. The query path uses it, so it stays light."""

from __future__ import annotations

import posixpath
import re

DYNAMIC = "<dynamic>"
STREAMS = ("STDIN", "STDOUT", "STDERR")
KINDS = ("ENV", "FILE", "NETWORK", "DATABASE", "SOCKET", *STREAMS)
KEEPS_VALUES = ("ENV", "FILE", "DATABASE")
"""The kinds from which a program can read back what it wrote."""

_CREDENTIALS = r"(?i)(?<=://)[^/@\s]*@|^[^/@\s:]+:[^/@\s]*@|\b(password|pwd)=[^\s;&]*"


def named(kind: str, identity: str | None = None) -> str:
    """`KIND::identity`. A password in an address is no part of its name."""
    if kind in STREAMS:
        return f"{kind}::"
    # A URL that is not whole is completed at run time, and so could be any.
    if not identity or (kind == "NETWORK" and "://" not in identity):
        return f"{kind}::{DYNAMIC}"
    return f"{kind}::{without_credentials(kind, identity)}"


def without_credentials(kind: str, identity: str) -> str:
    return re.sub(_CREDENTIALS, "", identity) if kind in ("NETWORK", "DATABASE") else identity


def kind_of(resource: str) -> str:
    return resource.partition("::")[0]


def is_dynamic(resource: str) -> bool:
    return resource.endswith(f"::{DYNAMIC}")


def matches(pattern: str, resource: str) -> bool:
    """In a pattern, `*` stands for any text, and nothing else is special."""
    first, *rest = _plain(pattern).split("*")
    text = _plain(resource)
    if not rest or not text.startswith(first):
        return not rest and text == first
    position = len(first)
    for part in rest[:-1]:
        if (position := text.find(part, position)) < 0:
            return False
        position += len(part)
    return text[position:].endswith(rest[-1])


def may_match(pattern: str, resource: str) -> bool:
    """Whether a resource that no literal names could be one that the pattern picks."""
    return is_dynamic(resource) and matches(kind_of(pattern), kind_of(resource))


def may_be_same(written: str, read: str) -> bool:
    is_either_nameless = is_dynamic(written) or is_dynamic(read)
    return kind_of(written) == kind_of(read) and (is_either_nameless or _plain(written) == _plain(read))


def surely_keeps(written: str, read: str) -> bool:
    """Whether reading one gives what was written to the other. A database has many tables, so it only may."""
    return _plain(written) == _plain(read) and not is_dynamic(read) and kind_of(read) != "DATABASE"


def _plain(resource: str) -> str:
    kind, _, identity = resource.partition("::")
    return f"FILE::{posixpath.normpath(identity)}" if kind == "FILE" and identity else resource
