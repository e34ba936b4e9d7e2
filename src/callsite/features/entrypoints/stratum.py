"""Commands, routes and tools, joined to their handlers."""

from callsite.index.stratum import Stratum
from callsite.schema.tables import Column, Table

FINDINGS = Table(
    "entry_findings", Column("path", str), Column("statements", bytes), Column("lookups", bytes), key=["path"]
)
"""What each file that was read says about entry points, and what else that depends on."""
FRAMEWORKS = Table("entry_frameworks", Column("name", str))
"""Those that the project used when the files were read."""

STRATUM = Stratum(tables=[FINDINGS, FRAMEWORKS])
