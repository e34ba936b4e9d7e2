"""Reads the calls that other tools saw: JSON Lines, and V8's `.cpuprofile`."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from callsite.features.traces.sightings import Place, Sighting
from callsite.schema.refusals import Refusal

MAX_IMPORT_BYTES = 500_000_000
MAX_COUNT = 10**15


def imported(file: str, root: str) -> list[Sighting]:
    try:
        if os.path.getsize(file) > MAX_IMPORT_BYTES:
            raise Refusal("limit_exceeded", f"{file} is larger than {MAX_IMPORT_BYTES // 10**6} MB")
        data = Path(file).read_bytes()
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        raise Refusal("not_found", f"cannot read {file}: {error.strerror}") from error
    except UnicodeError as error:
        raise Refusal("invalid_file", f"{file} is not text in UTF-8 or UTF-16") from error
    if not file.lower().endswith(".cpuprofile"):
        return list(_json_lines(file, text, root))
    try:
        return list(_cpu_profile(json.loads(text), root))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise Refusal("invalid_file", f"{file} is not a V8 CPU profile: {error!r}") from error


def _json_lines(file: str, text: str, root: str) -> Iterator[Sighting]:
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            caller, callee = _place(record, "caller", root), _place(record, "callee", root)
            yield Sighting(caller, callee, _number(record, "count", 1), site_is_known=bool(caller.line))
        except (ValueError, RecursionError) as error:
            problem = f"not JSON ({error.msg})" if isinstance(error, json.JSONDecodeError) else error
            raise Refusal("invalid_file", f"{file}:{number}: {problem}") from error


def _place(record: object, key: str, root: str) -> Place:
    given = record.get(key) if isinstance(record, dict) else None
    if not isinstance(given, dict) or not isinstance(given.get("path"), str):
        raise ValueError(f'"{key}" must be an object with a "path"')
    name = given.get("name") or ""
    if not isinstance(name, str) or not (name or given.get("line")):
        raise ValueError(f'"{key}" must have a "line" or a "name"')
    return Place(_from_root(given["path"], root), _number(given, "line", 0), _number(given, "column", 0), name)


def _number(record: dict[str, Any], key: str, default: int) -> int:
    value = record.get(key)
    if value is None:
        return default
    if type(value) is not int or not 1 <= value <= MAX_COUNT:
        raise ValueError(f'"{key}" must be a whole number from 1 to {MAX_COUNT:,}')
    return value


def _from_root(path: str, root: str) -> str:
    if path.startswith("file:"):
        path = url2pathname(urlparse(path).path)
    path = os.path.normpath(path.replace("\\", "/"))
    if os.path.isabs(path):
        path = os.path.realpath(path).removeprefix(os.path.join(os.path.realpath(root), ""))
    return path.replace(os.sep, "/")


def _cpu_profile(profile: dict[str, Any], root: str) -> Iterator[Sighting]:
    """Reads a V8 profile. It samples stacks, so it has no sites, and its counts are samples."""
    nodes = {node["id"]: node for node in profile["nodes"]}
    parents = {child: node["id"] for node in nodes.values() for child in node.get("children", ())}
    parents |= {node["id"]: node["parent"] for node in nodes.values() if "parent" in node}
    order = [key for key in nodes if key not in parents]
    children: dict[int, list[int]] = {}
    for child, parent in parents.items():
        children.setdefault(parent, []).append(child)

    from_root = cache(lambda url: _from_root(url, root))
    callers: dict[int, Place | None] = {}  # the nearest frame of the project, at a node or above it
    calls: list[tuple[int, Place, Place]] = []
    for key in order:
        order += children.get(key, ())
        frame, caller = nodes[key]["callFrame"], callers.get(parents.get(key, -1))
        path = from_root(frame["url"])
        if frame["url"] and not os.path.isabs(path) and not path.startswith("node:") and "node_modules/" not in path:
            place = Place(path, frame["lineNumber"] + 1, frame["columnNumber"] + 1, str(frame["functionName"]))
            if caller:
                calls.append((key, caller, place))
            caller = place
        callers[key] = caller

    samples = Counter(profile.get("samples") or {key: node.get("hitCount", 0) for key, node in nodes.items()})
    for key in reversed(order):
        samples[parents.get(key)] += samples[key]
    for key, caller, callee in calls:
        yield Sighting(caller, callee, max(1, int(samples[key])), site_is_known=False)
