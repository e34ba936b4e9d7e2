"""What `package.json` says about where imports point: entry points, `exports`, `imports` and workspaces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from callsite.facts.locating import Reader
from callsite.languages.folders import join, upwards
from callsite.languages.typescript.manifests import parse_json, strings, table
from callsite.languages.typescript.tsconfig import best_match, packages_named

_BUILT_IN = frozenset({
    "assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto", "dgram",
    "diagnostics_channel", "dns", "domain", "events", "fs", "http", "http2", "https", "inspector", "module", "net",
    "os", "path", "perf_hooks", "process", "punycode", "querystring", "readline", "repl", "stream", "string_decoder",
    "sys", "timers", "tls", "trace_events", "tty", "url", "util", "v8", "vm", "wasi", "worker_threads", "zlib",
})  # fmt: skip
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_LAST_CONDITIONS = ("types", "typings", "browser", "react-native", "deno", "bun", "worker", "workerd")
_LISTED = re.compile(r"""^\s*-\s*["']?([^"'#\s]+)""", re.MULTILINE)


def built_in(specifier: str) -> str | None:
    """The name of one of Node's own modules, without `node:`."""
    if specifier.startswith("node:") or specifier.partition("/")[0] in _BUILT_IN:
        return specifier.removeprefix("node:")
    return None


def manifest(folder: str, reader: Reader) -> dict[str, Any]:
    path = join(folder, "package.json")
    return parse_json(reader.text(path)) if reader.is_file(path) else {}


def manifests_above(folder: str, reader: Reader) -> list[tuple[str, dict[str, Any]]]:
    return [(above, found) for above in upwards(folder) if (found := manifest(above, reader))]


def wanted_version(name: str, folder: str, reader: Reader) -> tuple[str, str] | None:
    """How the nearest package that depends on `name` asks for it, and that package's folder."""
    for above, settings in manifests_above(folder, reader):
        for key in _DEPENDENCIES:
            if isinstance(version := table(settings, key).get(name), str):
                return version, above
    return None


def local_package(name: str, folder: str, reader: Reader) -> str | None:
    """The folder of the project's package that `name` means here."""
    version, asker = wanted_version(name, folder, reader) or ("", folder)
    if version.startswith(("file:", "link:", "portal:")):
        return join(asker, version.partition(":")[2])
    if version.startswith("npm:"):
        return None
    candidates = packages_named(name, reader)
    linked = [each for each in candidates if each in upwards(folder) or _in_workspace(each, folder, reader)]
    if not linked and len(candidates) == 1 and (not version or version.startswith("workspace:")):
        linked = candidates
    return max(linked, key=lambda each: each in upwards(folder), default=None)


def _in_workspace(package: str, folder: str, reader: Reader) -> bool:
    for root in upwards(folder):
        listed = manifest(root, reader).get("workspaces")
        patterns = strings(listed.get("packages") if isinstance(listed, dict) else listed)
        if reader.is_file(pnpm := join(root, "pnpm-workspace.yaml")):
            patterns += _pnpm_patterns(reader.text(pnpm) or "")
        if not patterns and reader.is_file(join(root, "lerna.json")):
            patterns = ["packages/*"]
        matching = [each for each in patterns if fnmatchcase(package, join(root, each.removeprefix("!")))]
        if matching and not any(each.startswith("!") for each in matching):
            return True
    return False


@lru_cache(maxsize=16)
def _pnpm_patterns(text: str) -> tuple[str, ...]:
    section = re.search(r"^packages:(.*?)(?=^\w|\Z)", text, re.MULTILINE | re.DOTALL)
    written = section[1] if section else ""
    return tuple(_LISTED.findall(written) or re.findall(r"""[^\s,"'\[\]]+""", written))


def mapped(mapping: object, key: str) -> list[str]:
    """What `exports` or `imports` gives for a key, under any condition."""
    if not isinstance(mapping, dict) or not any(each.startswith((".", "#")) for each in mapping):
        mapping = {".": mapping}
    match = best_match(mapping, key)
    return [] if match is None else [each.replace("*", match.star) for each in _targets(match.value)]


def _targets(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _targets(each)
    elif isinstance(value, dict):
        for condition in sorted(value, key=lambda each: each in _LAST_CONDITIONS):
            yield from _targets(value[condition])


def entry_points(settings: dict[str, Any]) -> list[str]:
    return strings([settings.get(key) for key in ("source", "main", "module", "types", "typings")])
