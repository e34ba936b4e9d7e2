"""Whether an object of unknown type could be a module that has a top-level symbol as its member."""

from __future__ import annotations

import re

from callsite.graph.exposure.public import Audience
from callsite.refactor.subject import Subject
from callsite.refactor.words import Files


def files_without_its_module(subject: Subject, files: Files) -> set[str]:
    """Returns the files in which a member or a key of the symbol's name only shares its spelling.

    They are those that have the symbol by name, provided that no code holds one of them as an object.
    """
    reads, getters = subject.reads, subject.conventions.module_getters
    parents = [reads.object(symbol.parent) for symbol in subject.symbols]
    if not getters or subject.is_member or not all(parent and parent.is_place for parent in parents):
        return set()
    audience = Audience(reads)
    modules = reads.objects(id for symbol in subject.symbols for id in audience.modules_with(symbol))
    by_name = reads.relations_to([child.id for child in reads.children(modules)], ["imports"])
    statements = {(edge.path, edge.line) for edge in by_name}
    for edge in reads.relations_to(modules, ["imports", "references"]):
        is_beside_names = re.search(r"\*|\w\s*,\s*\{|\.\.\.", reads.line(edge.path, edge.line))
        if edge.kind != "imports" or (edge.path, edge.line) not in statements or is_beside_names:
            return set()
    if any(re.search(getters, file.text, re.MULTILINE) for file in files.of_family(subject.first.family)):
        return set()
    return {module.path for module in modules.values()}
