"""Edits the sites that write the name in a form of their own, as a template does with `max-width` or `{value}`."""

from __future__ import annotations

import sqlite3

from callsite.edits.plan import Edit
from callsite.graph.nodes import USE_RELATIONS
from callsite.languages.respellings import Respelling
from callsite.refactor.sites import Findings
from callsite.refactor.subject import Subject
from callsite.refactor.words import Doubt, File, Files, Place


def respell(db: sqlite3.Connection, subject: Subject, files: Files, found: Findings, new: str) -> None:
    """Puts their edits in place of what was made of the words there."""
    places = [
        (file, respelling)
        for file in files.of_family(subject.first.family)
        for respelling in file.conventions.respellings(file.text, subject.name, new)
    ]
    if not places:
        return
    edges = subject.reads.relations_named([subject.name], USE_RELATIONS)
    ours = {edge.site for edge in edges if edge.target in subject.ids}
    others = {edge.site for edge in edges if edge.target not in subject.ids}
    undecided = set(db.execute("SELECT path, line, column FROM open_sites WHERE name = ?", (subject.name,)))
    importers = {edge.path for edge in edges if edge.kind == "imports" and edge.target in subject.ids}
    homes = importers | {symbol.path for symbol in subject.symbols}
    for file, respelling in places:
        site = file.place(respelling.site)
        if respelling.is_shorthand:
            # Of its two sites, the variable can be ours only in a file that declares or imports the symbol.
            is_ours = site in ours and file.path in homes and (site in others or site in undecided)
        else:
            is_ours = site in ours
        if is_ours:
            _edit(found, file, site, respelling)
        elif (site in ours or site in undecided) and not _is_word(file, respelling, subject.name):
            found.left.append(Doubt(*site, "another spelling of its name"))


def _is_word(file: File, respelling: Respelling, name: str) -> bool:
    """Whether the site has been sorted with the words."""
    return any(word.offset == respelling.site for word in file.words(name))


def _edit(found: Findings, file: File, site: Place, respelling: Respelling) -> None:
    start, end = file.place(respelling.start), file.place(respelling.start + len(respelling.old))
    found.edits[site] = Edit(*start, respelling.old, respelling.new)
    found.weak.pop(site, None)
    found.left[:] = [doubt for doubt in found.left if not start <= doubt[:3] < end]
    if respelling.is_shorthand:
        found.excused |= {site, start}
