"""What `tsconfig.json` and `jsconfig.json` say about where imports point."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import Any, NamedTuple

from callsite.facts.locating import Reader
from callsite.languages.folders import join, upwards
from callsite.languages.typescript.manifests import package_name, parse_json, strings, table

MAX_EXTENDS = 12
MAX_REFERENCES = 64

_DEFAULT_JSX_SOURCE = "react"
CONFIG_NAMES = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")
_OTHER_CONFIG_NAMES = ("tsconfig.app.json", "tsconfig.build.json", "tsconfig.paths.json", "tsconfig.test.json")


class Option(NamedTuple):
    """The value of a compiler option, and the folder of the file that sets it."""

    value: Any
    folder: str


class PatternMatch(NamedTuple):
    """The value of a pattern that matches, and the text that its `*` stands for."""

    value: Any
    star: str


Options = dict[str, Option]
UNSET = Option(None, "")


def best_match(patterns: dict[str, Any], specifier: str) -> PatternMatch | None:
    """Match a specifier against the most specific pattern that fits it."""
    if specifier in patterns:
        return PatternMatch(patterns[specifier], "")
    for pattern in sorted(patterns, key=lambda each: (-each.find("*"), -len(each))):
        head, star, tail = pattern.partition("*")
        if star and specifier.startswith(head) and specifier[len(head) :].endswith(tail):
            return PatternMatch(patterns[pattern], specifier[len(head) : len(specifier) - len(tail)])
    return None


def configs_for(folder: str, reader: Reader) -> list[Options]:
    """The options of the nearest configuration, and of those that it refers to which may hold for the folder."""
    for above in upwards(folder):
        for name in CONFIG_NAMES:
            if reader.is_file(path := join(above, name)):
                referred = {each: _options(each, posixpath.dirname(each), reader) for each in _referred(path, reader)}
                covering = [options for options in referred.values() if _covers(options, folder)]
                beside = [options for each, options in referred.items() if posixpath.dirname(each) == above]
                return [_options(path, above, reader), *covering, *(each for each in beside if each not in covering)]
    return []


def _referred(solution: str, reader: Reader) -> list[str]:
    """The configurations that one refers to, at any depth."""
    found = [solution]
    for path in found:
        references = parse_json(reader.text(path)).get("references")
        for reference in references if isinstance(references, list) else ():
            for written in strings(reference.get("path") if isinstance(reference, dict) else None):
                target = join(posixpath.dirname(path), written)
                target = target if target.endswith(".json") else join(target, "tsconfig.json")
                if target not in found and len(found) <= MAX_REFERENCES:
                    found.append(target)
    return found[1:]


def _covers(options: Options, folder: str) -> bool:
    """Whether `include` or `files` may take in a file of this folder."""
    included, files = (options.get(key, UNSET) for key in ("include", "files"))
    starts = [_placed(options, each.partition("*")[0], included.folder) for each in strings(included.value)]
    if included is UNSET and files is UNSET:
        starts = [options["configDir"].folder]
    listed = [*starts, *(_placed(options, each, files.folder) for each in strings(files.value))]
    is_beside_listed = any(posixpath.dirname(each) == folder and "." in posixpath.basename(each) for each in listed)
    return is_beside_listed or not set(starts).isdisjoint(upwards(folder))


def _options(path: str, home: str, reader: Reader, seen: tuple[str, ...] = ()) -> Options:
    folder, settings = posixpath.dirname(path), parse_json(reader.text(path))
    options: Options = {"configDir": Option(".", home)}
    if len(seen) < MAX_EXTENDS:
        for base in strings(settings.get("extends"))[:MAX_EXTENDS]:
            found = next((each for each in _extended(base, folder, reader) if reader.is_file(each)), None)
            if found is not None and found not in (*seen, path):
                options |= _options(found, home, reader, (*seen, path))
    own = table(settings, "compilerOptions") | {key: settings[key] for key in ("include", "files") if key in settings}
    return options | {key: Option(value, folder) for key, value in own.items()}


def _extended(base: str, folder: str, reader: Reader) -> Iterator[str]:
    if base.startswith("."):
        starts = [join(folder, base)]
    else:
        name, rest = split_package(base)
        starts = [join(home, rest) for home in packages_named(name, reader)]
    for start in starts:
        yield from (start, start + ".json", join(start, "tsconfig.json"))


def split_package(specifier: str) -> tuple[str, str]:
    """A package's name, and the path inside it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def packages_named(name: str, reader: Reader) -> list[str]:
    """The folders of the project's packages of this name."""
    manifests = reader.named("package.json")
    return [posixpath.dirname(path) for path in manifests if package_name(reader.text(path)) == name]


def jsx_runtime(folder: str, reader: Reader) -> str:
    """The specifier that the compiler imports for the JSX of a folder's files."""
    sources = (options.get("jsxImportSource", UNSET).value for options in configs_for(folder, reader))
    return next((each for each in sources if isinstance(each, str)), _DEFAULT_JSX_SOURCE) + "/jsx-runtime"


def folder_option(options: Options, key: str) -> str | None:
    value, folder = options.get(key, UNSET)
    return _placed(options, value, folder) if isinstance(value, str) else None


def _placed(options: Options, value: str, folder: str) -> str:
    if value.startswith("${configDir}"):
        return join(options["configDir"].folder, "." + value.removeprefix("${configDir}"))
    return join(folder, value)


def aliased(options: Options, specifier: str) -> list[str]:
    """The paths that `paths` gives for a specifier."""
    patterns, folder = options.get("paths", UNSET)
    match = best_match(patterns, specifier) if isinstance(patterns, dict) else None
    if match is None:
        return []
    base = folder_option(options, "baseUrl")
    return [
        _placed(options, each.replace("*", match.star), folder if base is None else base)
        for each in strings(match.value)
    ]


def aliased_further_up(specifier: str, folder: str, reader: Reader) -> Iterator[str]:
    """Yields the paths that any configuration above a folder gives, since a build may be told to use any of them."""
    for above in upwards(folder):
        for name in (*CONFIG_NAMES, *_OTHER_CONFIG_NAMES):
            if reader.is_file(path := join(above, name)):
                yield from aliased(_options(path, above, reader), specifier)


def reserves(options: Options, specifier: str) -> bool:
    """Whether `paths` sends a specifier into the project, by more than a pattern that fits all."""
    patterns = options.get("paths", UNSET).value
    match = best_match(patterns, specifier) if isinstance(patterns, dict) else None
    if match is None or match.star == specifier:
        return False
    return any("node_modules" not in path and not path.startswith("..") for path in aliased(options, specifier))
