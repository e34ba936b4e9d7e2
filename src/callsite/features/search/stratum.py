"""Full text over names, docstrings, string literals and documents. It is built when the first search asks for it."""

from callsite.features.search.stems import TOKENIZER
from callsite.index.stratum import Stratum
from callsite.schema.tables import Column, FullTextTable, Table

TEXTS = FullTextTable(
    "search_text",
    *(Column(name, str) for name in ("name", "context", "body", "matched")),
    Column("object_id", int),
    Column("line", int),
    searched=("name", "context", "body"),
    options=TOKENIZER,
)
FILES = Table("search_file", Column("id", int), Column("path", str), key=["id"], indexes=["path"])
"""A file's rows in `TEXTS` have its id in the high bits of theirs, so that they can be dropped as one range."""

STRATUM = Stratum(tables=(TEXTS, FILES))
