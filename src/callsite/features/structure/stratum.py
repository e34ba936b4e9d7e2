"""Clusters of files that belong together, and the process that each entry point runs."""

from callsite.index.stratum import CALL_GRAPH, Stratum
from callsite.schema.tables import Column, Table

LINKS = Table("file_link", Column("path", str), Column("target", str), Column("symbols", int), key=["path", "target"])
"""How many of one file's symbols another surely uses."""
COMMUNITIES = Table("file_community", Column("links", str), Column("communities", str))
"""The last partition of the files, as JSON, with a digest of the links that it was made from."""
STEPS = Table(
    "process_step", Column("process", int), Column("order", int), Column("depth", int), key=["process", "order"]
)

STRATUM = Stratum(needs=[*CALL_GRAPH, "entries"], tables=[LINKS, COMMUNITIES, STEPS])
