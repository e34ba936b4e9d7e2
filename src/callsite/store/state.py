"""What an index remembers between syncs: the source's memory, and how far each stratum has come.

Time is counted in generations. Each sync that changes something, and each update of a stratum, takes the next one.
"""

from __future__ import annotations

import os
import sqlite3
import zlib

from callsite.schema.refusals import Damaged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

# Why a file was touched. The name of a stratum is a cause too: it rewrote its rows in that file.
CHANGED = ":changed"
RESOLVED = ":resolved"
LATE_INPUT = ":late-input"
LIBRARY = ":library"
"""The path is a library's, and what is there has changed."""
UNSETTLED = ":unsettled"
"""A stratum read other text than was synced, so the next sync must not trust the file's hash."""


def check_is_index(db: sqlite3.Connection) -> None:
    """Checks that the file is an index. As the first read of a transaction, it also fixes what that sees."""
    try:
        snapshot_id(db)
    except TypeError:
        raise Damaged from None
    except sqlite3.OperationalError as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) == sqlite3.SQLITE_ERROR:
            raise Damaged from error
        raise


def file_count(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM source_file").fetchone()[0])


def source_memory(db: sqlite3.Connection) -> bytes | None:
    values = dict(db.execute("SELECT name, value FROM state WHERE name IN ('memory', 'memory_sum')"))
    memory = values.get("memory")
    if values and not (isinstance(memory, bytes) and zlib.crc32(memory) == values.get("memory_sum")):
        raise Damaged
    return memory


def save_source_memory(db: sqlite3.Connection, memory: bytes) -> None:
    db.executemany("REPLACE INTO state VALUES (?, ?)", [("memory", memory), ("memory_sum", zlib.crc32(memory))])


def library_mounts(db: sqlite3.Connection) -> dict[str, str]:
    """Where the libraries were at the last sync."""
    rows = db.execute("SELECT name, value FROM state WHERE name GLOB 'mount /*'")
    return {name.removeprefix("mount "): os.fsdecode(location) for name, location in rows}


def save_library_mounts(db: sqlite3.Connection, mounts: dict[str, str]) -> None:
    rows = [(f"mount {name}", os.fsencode(location)) for name, location in mounts.items()]
    db.executemany("REPLACE INTO state VALUES (?, ?)", rows)


def library_stamps(db: sqlite3.Connection) -> tuple[bytes, bytes]:
    """The locations that are watched for a change of the libraries, and their stamps, both packed."""
    values = dict(db.execute("SELECT name, value FROM state WHERE name IN ('watched', 'stamps', 'stamps_sum')"))
    locations, stamps = values.get("watched", b""), values.get("stamps", b"")
    are_bytes = isinstance(locations, bytes) and isinstance(stamps, bytes)
    if not are_bytes or zlib.crc32(locations + stamps) != values.get("stamps_sum", 0):
        raise Damaged
    return locations, stamps


def save_library_stamps(db: sqlite3.Connection, locations: bytes, stamps: bytes) -> None:
    rows = [("watched", locations), ("stamps", stamps), ("stamps_sum", zlib.crc32(locations + stamps))]
    db.executemany("REPLACE INTO state VALUES (?, ?)", rows)


def standard_stub(db: sqlite3.Connection, name: str) -> bytes | None:
    row = db.execute("SELECT value FROM state WHERE name = ?", (f"table {name}",)).fetchone()
    return bytes(row[0]) if row else None


def save_standard_stub(db: sqlite3.Connection, name: str, interface: bytes) -> None:
    db.execute("REPLACE INTO state VALUES (?, ?)", (f"table {name}", interface))


def synced_generation(db: sqlite3.Connection) -> int:
    row = db.execute("SELECT value FROM state WHERE name = 'synced'").fetchone()
    return int(row[0]) if row else 0


def save_synced_generation(db: sqlite3.Connection, generation: int) -> None:
    db.execute("REPLACE INTO state VALUES ('synced', ?)", (generation,))


def sync_mark(db: sqlite3.Connection) -> str:
    """A text that differs after each sync that changed something, and after a rebuild."""
    return f"{synced_generation(db)} {snapshot_origin(db)[1]} {zlib.crc32(source_memory(db) or b'')}"


def next_generation(db: sqlite3.Connection) -> int:
    return 1 + max([synced_generation(db), *(generation for generation, _ in strata(db).values())])


def strata(db: sqlite3.Connection) -> dict[str, tuple[int, str | None]]:
    """The generation and the inputs at which each stratum was last updated."""
    rows = db.execute("SELECT name, generation, inputs FROM stratum")
    return {name: (generation, inputs) for name, generation, inputs in rows}


def save_stratum(db: sqlite3.Connection, name: str, generation: int, inputs: str | None) -> None:
    db.execute("REPLACE INTO stratum VALUES (?, ?, ?)", (name, generation, inputs))


def touch(db: sqlite3.Connection, cause: str, paths: Iterable[str], generation: int) -> None:
    db.executemany("REPLACE INTO file_touch VALUES (?, ?, ?)", [(cause, path, generation) for path in paths])


def touched(db: sqlite3.Connection, causes: Sequence[str], since: int) -> set[str]:
    rows = db.execute("SELECT cause, path FROM file_touch WHERE generation > ?", (since,))
    return {path for cause, path in rows if cause in causes}


def take_touched(db: sqlite3.Connection, cause: str) -> set[str]:
    paths = {path for (path,) in db.execute("SELECT path FROM file_touch WHERE cause = ?", (cause,))}
    db.execute("DELETE FROM file_touch WHERE cause = ?", (cause,))
    return paths


def snapshot_id(db: sqlite3.Connection) -> str:
    return str(db.execute("SELECT id FROM code_index_snapshot").fetchone()[0])


def snapshot_origin(db: sqlite3.Connection) -> tuple[str | None, str]:
    """Returns the snapshot's commit, and when the snapshot last changed."""
    revision, indexed_at = db.execute("SELECT revision, indexed_at FROM code_index_snapshot").fetchone()
    return revision, indexed_at


def lacks_hierarchy(db: sqlite3.Connection) -> bool:
    """Whether it was imported from records that hold no owners, ancestors or receivers."""
    return db.execute("SELECT 1 FROM state WHERE name = 'lacks_hierarchy'").fetchone() is not None


def save_lack_of_hierarchy(db: sqlite3.Connection) -> None:
    db.execute("REPLACE INTO state VALUES ('lacks_hierarchy', 1)")


def kept_text(db: sqlite3.Connection, path: str) -> str | None:
    row = db.execute("SELECT text FROM kept_text WHERE path = ?", (path,)).fetchone()
    return str(row[0]) if row else None
