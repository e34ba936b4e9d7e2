"""What compilers found, laid over the resolver's rows for as long as the files that it rests on are unchanged."""

from __future__ import annotations

import os

from callsite.index.access import home_of
from callsite.index.stratum import Stratum, StratumContext
from callsite.schema.tables import Column, Table
from callsite.workspace.options import IndexOptions
from callsite.workspace.settings import Settings

VERDICTS = Table("frontend_verdicts", Column("path", str), Column("verdicts", bytes), key=["path"])
RELIANCE = Table("frontend_reliance", Column("target", str), Column("path", str), key=["target", "path"])


def findings_file(root: str, settings: Settings) -> str:
    """Returns the path of the findings.

    It is named like an index, so that one which a repository ships is never read.
    """
    return home_of(root, IndexOptions(settings)).index_file("frontends").removesuffix(".db") + ".findings"


def _stamp(context: StratumContext) -> str | None:
    try:
        status = os.lstat(findings_file(context.root, context.settings))
    except OSError:
        return None
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"


STRATUM = Stratum(needs=["late"], tables=[VERDICTS, RELIANCE], inputs=_stamp)
