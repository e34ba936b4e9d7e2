"""Notes, the sections of documents, and the links in both."""

from __future__ import annotations

import os

from callsite.index.stratum import CALL_GRAPH, Stratum, StratumContext
from callsite.schema.tables import Column, Table
from callsite.workspace.root import OWN_FOLDER

ENRICHMENTS_FILE = f"{OWN_FOLDER}/index/documents.json"

_PATH, _QUESTION = Column("path", str), Column("question", str)
_PLACE = (_PATH, Column("line", int), Column("column", int))

NAMES = Table(
    "page_name",
    Column("name", str),
    _PATH,
    Column("kind", str),
    Column("note_type", str, optional=True),
    key=["name", "path"],
    indexes=["path"],
)
"""What each Markdown file can be called, folded. `kind` is `note`, `alias` or `document`."""
ANCHORS = Table("page_anchor", _PATH, Column("anchor", str), Column("target", str), key=["path", "anchor"])
LINKS = Table(
    "page_link",
    *_PLACE,
    _QUESTION,
    Column("written", str),
    Column("field", str, optional=True),
    indexes=["path", "question"],
)
"""Every link, with a target or not. Links that mean the same share a question, which is answered once."""
ANSWERS = Table(
    "link_answer",
    _QUESTION,
    Column("syntax", str),
    Column("name", str),
    Column("outcome", str),
    Column("target", str, optional=True),
    Column("confidence", str, optional=True),
    key=["question"],
    indexes=["target"],
)
RELIANCE = Table("link_reliance", Column("lookup", str), _QUESTION, key=["lookup", "question"], indexes=["question"])
"""The names and the files that each answer looked at, misses included."""
VALUES = Table(
    "note_value", *_PLACE, Column("field", str), Column("type", str), Column("value", object), indexes=["path"]
)
PROBLEMS = Table("note_problem", *_PLACE, Column("message", str), indexes=["path"])


def _inputs(context: StratumContext) -> str:
    section = context.settings.section("notes")
    installed = []
    if policies := section.tables("links"):
        from callsite.features.notes.parsers import parser_named

        installed = [bool(parser_named(policy.text("parser", "wiki"))) for policy in policies]
    try:
        status = os.lstat(os.path.join(context.root, ENRICHMENTS_FILE))
    except OSError:
        return f"{section!r} {installed}"
    return f"{section!r} {installed} {status.st_ino} {status.st_size} {status.st_mtime_ns}"


STRATUM = Stratum(
    needs=CALL_GRAPH,  # an inherited member is found through `extends`, which an overlay may replace
    tables=(NAMES, ANCHORS, LINKS, ANSWERS, RELIANCE, VALUES, PROBLEMS),
    inputs=_inputs,
    annotates=("summary", "is_model_made"),
)
