"""The syntax of Java 21 to 25 that the grammar lacks, and how each form is respelled."""

from __future__ import annotations

import re

from callsite.languages.repairs import Repair, blank

_QUALIFIED_RECORD = re.compile(rb"(?<![\w.])(?:\w+\.)+[A-Z]\w*(?=\s*\()")


def _join_qualified_records(pattern: re.Match[bytes]) -> bytes:
    return _QUALIFIED_RECORD.sub(lambda name: name[0].replace(b".", b"_"), pattern[0])


def _keep_only_classes(label: re.Match[bytes]) -> bytes:
    """Several patterns in one label declare no variable, so a list of the classes in them says as much."""
    written = label[0]
    outside_brackets = re.sub(rb"[(<].*?[)>]+(?=\s*(?:_\s*)?(?:,\s*[\w.]+\s*[(<_]|$))", b"", written, flags=re.S)
    classes = list(re.finditer(rb"(?<![\w.])(?:\w+\.)*[A-Z][\w.]*", written))
    if b"," not in outside_brackets or not classes or not re.search(rb"\b_\b|\(\)", written):
        return written
    kept = bytearray(blank(label))
    for name in classes:
        kept[name.start() : name.end()] = name[0]
    for name in classes[:-1]:
        kept[name.end()] = ord(",")
    return bytes(kept)


REPAIRS: list[Repair] = [
    (re.compile(rb"(?<=\bimport )module(?=\s+\w)"), blank),
    # A constructor may call another after its first statement.
    (re.compile(rb"(?<![\w.$])(?:super|this)(?=\s*\()"), lambda word: word[0].upper()),
    (re.compile(rb"(?:(?<=\bcase )|(?<=\()|(?<=, ))final\b|(?<=\bcase )@\w+|@[\w.]+(?=\s*\.\.\.)"), blank),
    (re.compile(rb"(?<=\bcase )[\w\s.,<>?()\[\]]{1,500}?(?=->|:|\bwhen\b)"), _keep_only_classes),
    (re.compile(rb"\b(?:case|instanceof)\s+[\w.<>?]+\s*\([\w\s.,<>?()\[\]]*"), _join_qualified_records),
]
