"""Writes results as a SARIF 2.1.0 log, with all that GitHub's code scanning requires of one."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple
from urllib.parse import quote

from callsite.release import __version__
from callsite.text.lines import MAX_SARIF_RESULTS

_BASE = "%SRCROOT%"
_LINE_NUMBER = re.compile(r"(?:(?<=line )|(?<=:))\d+")

Result = Mapping[str, Any]
"""It has `rule` and `message`, and a place: `path`, `line`, `column`, `endColumn` and `source`.

It may have `steps`, the places that make a code flow. A place with no line stands for its whole file.
"""


class SarifRule(NamedTuple):
    id: str
    description: str
    help: str
    level: str


def sarif_log(
    results: Sequence[Result],
    rules: Sequence[SarifRule],
    prefix: str,
    notices: Sequence[str] = (),
    properties: Mapping[str, object] | None = None,
) -> str:
    """Writes the log. `prefix` leads from the repository's top to the root, and `notices` say what is left out."""
    kept = results[:MAX_SARIF_RESULTS]
    if len(results) > len(kept):
        cut = f"{len(results) - len(kept)} results are left out: code scanning takes at most {MAX_SARIF_RESULTS}."
        notices = [*notices, cut]
    levels = {rule.id: rule.level for rule in rules}
    notifications = [{"level": "warning", "message": {"text": notice}} for notice in notices]
    run = {
        "tool": {"driver": {"name": "callsite", "version": __version__, "rules": list(map(_rule, rules))}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "originalUriBaseIds": {_BASE: {"description": {"text": "The top folder of the repository."}}},
        "columnKind": "unicodeCodePoints",
        "results": [
            _result(result, levels[result["rule"]], fingerprint, prefix)
            for result, fingerprint in zip(kept, _fingerprints(kept, prefix), strict=True)
        ],
        "properties": dict(properties or {}),
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2)


def _rule(rule: SarifRule) -> dict[str, object]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.description},
        "fullDescription": {"text": rule.description},
        "help": {"text": rule.help},
        "defaultConfiguration": {"level": rule.level},
    }


def _fingerprints(results: Sequence[Result], prefix: str) -> Iterator[str]:
    """Gives each result a fingerprint without a line number, so that it outlives a shift of lines.

    Results that are alike are numbered from the top.
    """
    digests = []
    for result in results:
        source = "".join((result["source"] or "").split())
        identity = [result["rule"], prefix + result["path"], source, _LINE_NUMBER.sub("", result["message"])]
        digests.append(sha256(json.dumps(identity).encode()).hexdigest()[:16])
    seen, ranks = Counter[str](), {}
    for index in sorted(range(len(results)), key=lambda at: (results[at]["line"] or 0, results[at]["column"] or 0)):
        seen[digests[index]] += 1
        ranks[index] = seen[digests[index]]
    return (f"{digest}:{ranks[index]}" for index, digest in enumerate(digests))


def _result(result: Result, level: str, fingerprint: str, prefix: str) -> dict[str, object]:
    written: dict[str, object] = {
        "ruleId": result["rule"],
        "level": level,
        "message": {"text": result["message"]},
        "locations": [_location(result, prefix)],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
    }
    if steps := result.get("steps"):
        places = [
            {"location": {**_location(step, prefix), "message": {"text": step["source"] or step["path"]}}}
            for step in steps
        ]
        written["codeFlows"] = [{"threadFlows": [{"locations": places}]}]
    return written


def _location(place: Mapping[str, Any], prefix: str) -> dict[str, object]:
    line, column = place["line"] or 1, place["column"] or 1
    region = {"startLine": line, "startColumn": column, "endLine": line, "endColumn": place.get("endColumn", column)}
    artifact = {"uri": quote(prefix + place["path"], errors="surrogateescape"), "uriBaseId": _BASE}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}
