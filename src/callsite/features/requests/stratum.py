"""Requests, joined to their routes."""

from callsite.index.stratum import Stratum
from callsite.schema.tables import Column, Table

FINDINGS = Table(
    "request_findings",
    Column("wrapper", str),
    Column("path", str),
    Column("findings", bytes),
    Column("lookups", bytes),
    key=["wrapper", "path"],
)
"""What one file requests, by itself or through one chain of wrappers, and what else that depends on."""
ROWS = Table("request_rows", Column("path", str), Column("digest", bytes), key=["path"])
"""A digest of each file's relations, so that only those which differ are written again."""

STRATUM = Stratum(needs=["entries"], tables=[FINDINGS, ROWS])
