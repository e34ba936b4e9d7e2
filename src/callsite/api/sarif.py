"""Writes results as a SARIF 2.1.0 log, which code hosts and editors show beside the code."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any


def sarif_log(results: Iterable[Mapping[str, Any]], rules: Mapping[str, str], level: str = "error") -> str:
    """`rules` describes each rule by its id. A result has `rule`, `message`, `path` and `line`.

    It may also have `column`, `level`, `fingerprint`, and `steps`: places with messages, which make a code flow.
    """
    import json

    from callsite import __version__

    described = [{"id": rule, "shortDescription": {"text": text}} for rule, text in rules.items()]
    run = {
        "tool": {"driver": {"name": "callsite", "version": __version__, "rules": described}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(result, level) for result in results],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2)


def _result(result: Mapping[str, Any], level: str) -> dict[str, object]:
    written: dict[str, object] = {
        "ruleId": result["rule"],
        "level": result.get("level", level),
        "message": {"text": result["message"]},
        "locations": [_location(result)] if result.get("path") else [],
    }
    if result.get("fingerprint"):
        written["partialFingerprints"] = {"callsite/v1": result["fingerprint"]}
    if steps := result.get("steps"):
        places = [{"location": {**_location(step), "message": {"text": step["message"]}}} for step in steps]
        written["codeFlows"] = [{"threadFlows": [{"locations": places}]}]
    return written


def _location(place: Mapping[str, Any]) -> dict[str, object]:
    from urllib.parse import quote

    region = {"startLine": place.get("line") or 1} | ({"startColumn": place["column"]} if place.get("column") else {})
    artifact = {"uri": quote(place["path"]), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}
