"""Brings the entry points up to date. It reads again only the files whose findings rest on what has changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from callsite.features.entrypoints import statements
from callsite.features.entrypoints.composition import Record, compose
from callsite.features.entrypoints.manifests import installs_commands, read_manifest
from callsite.features.entrypoints.model_routes import models_by_file, named_sites, read_routes
from callsite.features.entrypoints.program import Program, changed_lookups
from callsite.features.entrypoints.reader import Reader
from callsite.features.entrypoints.recogniser import Recogniser, is_in_project, last_part
from callsite.features.entrypoints.rows import StoredCalls, StoredFindings
from callsite.languages import catalogue
from callsite.models.catalogue import frameworks_of
from callsite.models.patterns import Framework
from callsite.resolve import lookups

if TYPE_CHECKING:
    from callsite.index.updater import StratumUpdater

MAX_LISTED_PATHS = 500
"""Past this many changed files, it is quicker to look for calls in all files."""


def update(updater: StratumUpdater) -> None:
    calls, findings = StoredCalls(updater.db), StoredFindings(updater.db)
    program = Program(updater.project(), calls)
    used = _used_frameworks(program, calls)
    names = {f"{family} {framework.name}" for family, frameworks in used.items() for framework in frameworks}
    named = named_sites(calls)
    names |= {f"{family} {model.packages[0]}" for family, model in named}
    known = findings.lookups()
    stale = updater.resolved | updater.removed
    if names != findings.frameworks():
        findings.save_frameworks(names)
        stale |= set(updater.files.paths())
    elif known:
        changed = changed_lookups(stale | updater.changed_libraries, calls.targets_in(updater.resolved))
        stale |= {path for path, packed in known.items() if lookups.touches(packed, changed)}
    before = findings.statements()
    findings.drop(stale & known.keys())
    program.take_lookups()
    asked = models_by_file(program, calls, named, stale)
    for path, said in _read(program, calls, used, stale):
        if path in asked:
            said += read_routes(program, path, asked.pop(path))
        findings.save(path, statements.pack(said), program.take_lookups())
    for path, models in asked.items():
        findings.save(path, statements.pack(read_routes(program, path, models)), program.take_lookups())
    after = findings.statements()
    if before != after or not stale.isdisjoint(after):
        _rewrite(updater, _composed(before), _composed(after))


def _used_frameworks(program: Program, calls: StoredCalls) -> dict[str, dict[Framework, list[int]]]:
    """Returns each family's frameworks that are in use, with the ids of the outside names in their patterns."""
    used: defaultdict[str, dict[Framework, list[int]]] = defaultdict(dict)
    for family, language in {catalogue.family_of(each): each for each in calls.languages()}.items():
        for framework in frameworks_of(family):
            names = framework.library_names()
            outside = calls.outside_names(family, set(map(last_part, (*names, *framework.modules))))
            ids = [id_ for id_, dotted in outside.items() if any(framework.has(dotted, name) for name in names)]
            if ids or is_in_project(program.world, catalogue.load(language), framework):
                used[family][framework] = ids
        # One library may be two frameworks, with the nodes of one reached through those of the other.
        modules = {module for framework in used[family] for module in framework.modules}
        used[family] = {
            each: used[family].get(each, []) for each in frameworks_of(family) if each.modules[0] in modules
        }
    return used


def _read(
    program: Program, calls: StoredCalls, used: dict[str, dict[Framework, list[int]]], paths: Collection[str]
) -> Iterator[tuple[str, list[statements.Statement]]]:
    for path in sorted(paths):
        if installs_commands(path) and not catalogue.is_test_path(path):
            yield path, read_manifest(program, path)
    listed = paths if len(paths) <= MAX_LISTED_PATHS else None
    for family, frameworks in used.items():
        names = {name for each in frameworks for pattern in each.patterns for name in pattern.calls.split()}
        # A name that is imported under another is found by its target.
        positions = calls.named(names, listed) | calls.to([id_ for ids in frameworks.values() for id_ in ids], listed)
        by_file: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        for path, line, column in sorted(positions):
            if path in paths and program.family_at(path) == family:
                by_file[path].append((line, column))
        reader = Reader(program, Recogniser(program.world, list(frameworks)))
        for path, places in by_file.items():
            if (file := program.file(path)) is not None:
                yield path, reader.read(file, [site for place in places for site in file.at(*place)])


def _composed(packed: dict[str, bytes]) -> dict[str, list[Record]]:
    return compose(each for path in sorted(packed) for each in statements.unpack(packed[path]))


def _rewrite(updater: StratumUpdater, before: dict[str, list[Record]], after: dict[str, list[Record]]) -> None:
    """The sync has dropped the rows of the files that changed, so those are written even where they are the same."""
    paths = [path for path in before.keys() | after.keys() if before.get(path) != after.get(path)]
    paths = sorted({*paths, *(updater.changed & after.keys())})
    updater.clear(paths)
    updater.add(record for path in paths for record in after.get(path, ()))
