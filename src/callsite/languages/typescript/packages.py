"""What `package.json` says about where imports point: entry points, `exports`, `imports` and workspaces."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple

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
_OVERRIDES = ("overrides", "resolutions")
_TYPES = ("types", "typings")
_LINK = re.compile(r"(?:file|link|portal):(?P<path>.+)|(?:workspace:)?(?P<relative>\.\.?(?:/.*)?)")
_ALIAS = re.compile(r"(?:workspace|npm):(?P<name>@[\w.-]+/[\w.-]+|[A-Za-z][\w.-]*)(?:@.*)?")
_SAMPLE = re.compile(r"(^|/)_*(fixtures?|tests?|mocks|examples?|templates?|node_modules)_*(/|$)")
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


def depends_on_scope(settings: dict[str, Any], scope: str) -> bool:
    return any(name.startswith(f"{scope}/") for key in _DEPENDENCIES for name in table(settings, key))


class Supply(NamedTuple):
    """Where a package may come from."""

    folders: Sequence[str] = ()
    """The project's own packages that it may be."""
    may_be_installed: bool = False
    """Whether a manifest asks for it in a way that a registry can answer."""
    is_ours: bool = False
    """Whether it is part of the project, whether or not its folder was found."""


def supply_of(name: str, folder: str, reader: Reader) -> Supply:
    """What a package's name means in a folder."""
    version, asker = _override(name, folder, reader) or wanted_version(name, folder, reader) or ("", folder)
    if linked := _LINK.fullmatch(version):
        target = join(asker, linked["path"] or linked["relative"])
        is_inside = not target.startswith(("..", "/")) and not target.endswith((".tgz", ".tar.gz"))
        return Supply([target], is_ours=True) if is_inside else Supply(may_be_installed=True)
    alias = _ALIAS.fullmatch(version)
    candidates = packages_named(alias["name"] if alias else name, reader)
    members = [each for each in candidates if each in upwards(folder) or _in_workspace(each, folder, reader)]
    nearest = [max(members, key=lambda each: each in upwards(folder))] if members else []
    if version.startswith("npm:"):
        # Some package managers link a member in place of an alias, and others fetch a release of it.
        return Supply(nearest if alias else [], may_be_installed=True)
    if nearest or version.startswith("workspace:"):
        return Supply(nearest or candidates, is_ours=True)
    if not version:
        return Supply(candidates, is_ours=bool(candidates))
    # A tool whose settings we do not read may link it all the same.
    return Supply([each for each in candidates if not _SAMPLE.search(each)], may_be_installed=True)


def _override(name: str, folder: str, reader: Reader) -> tuple[str, str] | None:
    """The part of the project that a manifest above puts in a package's place, and that manifest's folder."""
    for above, settings in reversed(manifests_above(folder, reader)):
        for overrides in (*(table(settings, key) for key in _OVERRIDES), table(table(settings, "pnpm"), "overrides")):
            version = overrides.get(name)
            if isinstance(version, str) and (_LINK.fullmatch(version) or version.startswith("workspace:")):
                return version, above
    return None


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


def mapped(mapping: object, key: str, loaders: frozenset[str] | None) -> list[str]:
    """What `exports` or `imports` may give for a key.

    `loaders` has those of `import` and `require` that may ask. With None, it gives every target, those of types last.
    """
    if not isinstance(mapping, dict) or not any(each.startswith((".", "#")) for each in mapping):
        mapping = {".": mapping}
    match = best_match(mapping, key)
    if match is None:
        return []
    if loaders is None:
        targets = list(_all_targets(match.value))
    else:
        targets = [each for loader in sorted(loaders) for each in _possible_targets(match.value, loader)[0]]
    return [each.replace("*", match.star) for each in targets or _all_targets(match.value)]


def _possible_targets(value: object, loader: str) -> tuple[list[str], bool]:
    """The targets that some environment gets, and whether every environment gets one of them."""
    if isinstance(value, list):
        return next((found for each in value if (found := _possible_targets(each, loader))[0]), ([], False))
    if not isinstance(value, dict):
        return strings(value), True
    targets: list[str] = []
    for condition, inner in value.items():
        if condition.startswith(_TYPES) or (condition in ("import", "require") and condition != loader):
            continue
        inner_targets, is_total = _possible_targets(inner, loader)
        targets += inner_targets
        if is_total and condition in ("default", loader):
            return targets, True
    return targets, False


def _all_targets(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _all_targets(each)
    elif isinstance(value, dict):
        for condition in sorted(value, key=lambda each: each.startswith(_TYPES)):
            yield from _all_targets(value[condition])


def main_files(settings: dict[str, Any], *, is_required: bool) -> list[str]:
    """What Node or a bundler may load for a package that has no `exports`."""
    keys = ("main", "browser", "react-native") if is_required else ("main", "module", "browser", "react-native")
    return strings([settings.get(key) for key in keys])


def entry_points(settings: dict[str, Any]) -> list[str]:
    return strings([settings.get(key) for key in ("source", "main", "module", "types", "typings")])
