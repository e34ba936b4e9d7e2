"""SurrealDB's embedded engines. Versions 2 and 3 cannot open each other's folders, and only one can be installed."""

from __future__ import annotations

import os
from importlib.metadata import version
from typing import NamedTuple

from callsite.schema.refusals import missing_extra


class Engine(NamedTuple):
    major: int
    extra: str
    log_folder: str
    """The folder inside a store that shows that this engine wrote it."""


# Version 2 comes first, because 3 leaves its own folders behind when it fails to open a store of 2.
ENGINES = (Engine(2, "surrealdb", "clog"), Engine(3, "surrealdb3", "wal"))


def installed_major() -> int:
    return int(version("surrealdb").partition(".")[0])


def writer_of(folder: str) -> Engine | None:
    return next((engine for engine in ENGINES if os.path.isdir(os.path.join(folder, engine.log_folder))), None)


def check_installed() -> None:
    """From version 3 on, the client comes without the engine."""
    import surrealdb

    if not hasattr(surrealdb, "BlockingEmbeddedSurrealConnection") and installed_major() >= 3:
        raise missing_extra("surrealdb3", "An embedded store of SurrealDB 3")


def check_opens(folder: str) -> None:
    """Refuse a store of the other engine, whose own complaint would read as if the store were damaged."""
    writer, installed = writer_of(folder), installed_major()
    if writer and writer.major != installed:
        cause = f"SurrealDB {writer.major} wrote the store in {folder}, and version {installed} cannot open it"
        raise missing_extra(writer.extra, f"{cause}. The store is unchanged, and")
