"""The syntax of PHP that the grammar lacks, and how each form is respelled."""

from __future__ import annotations

import re

from callsite.languages.repairs import Repair, blank

FURTHER_TRAITS = re.compile(rb"(?:\s*,\s*[\w\\]+)+")
"""The traits after the first in `insteadof A, B`."""


def _keep_first_trait(clause: re.Match[bytes]) -> bytes:
    return FURTHER_TRAITS.sub(blank, clause[0])


REPAIRS: list[Repair] = [
    (re.compile(rb"\(\s*void\s*\)"), blank),
    (re.compile(rb"\binsteadof\s[\w\s\\,]+"), _keep_first_trait),
    # A promoted parameter takes fewer modifiers in the grammar than a property does.
    (re.compile(rb"\bfinal(?=\s+(?:public|protected|private|readonly)\b)"), blank),
    (re.compile(rb"(?:(?<=public )|(?<=protected )|(?<=private ))(?:public|protected|private)\(set\)"), blank),
    (re.compile(rb"\b(?:public|protected|private)\(set\)"), lambda word: b"public".ljust(len(word[0]))),
    (re.compile(rb"\bexit(?=\s*\(\s*(?:\.\.\.|status\s*:))"), lambda word: b"exi_"),
]
