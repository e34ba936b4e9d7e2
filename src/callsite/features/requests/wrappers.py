"""Finds the requests of the whole project, and follows each that rests on a parameter to the callers that fill it.

What a file requests through one chain of wrappers is stored, and is read again only if it rests on what has changed.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from callsite.features.requests import dependencies, findings
from callsite.features.requests.findings import Finding, Link
from callsite.features.requests.rows import Key, Positions, StoredFindings, StoredSites, by_file
from callsite.features.requests.schemas import Schemas
from callsite.graph import urls
from callsite.languages import catalogue
from callsite.languages.conventions import NOTHING
from callsite.models.catalogue import FOLDERS, models_of
from callsite.models.clients import GLOBAL
from callsite.models.model import Model
from callsite.resolve import lookups

if TYPE_CHECKING:
    from callsite.features.entrypoints.program import Program
    from callsite.features.requests.reader import Reader
    from callsite.index.updater import StratumUpdater

MAX_LISTED_PATHS = 500
"""Past this many changed files, it is quicker to look for calls in all files."""
MAX_WRAPPERS = 8
"""In one chain."""
MAX_CHAINS = 32
"""Through one function, from one call of a client. Wrappers that each call the next twice would double them."""
_CLIENTS: Key = ("<clients>", "")
"""Under it are kept the names of the calls that were looked for."""
_Named = list[tuple[Model, list[tuple[int, int]]]]
"""The lines and columns in one file of the names of each model's generated methods."""


class Found(NamedTuple):
    """A finding, with what the callers of its wrapper make of it."""

    finding: Finding
    callers: list[Found]


class Search:
    def __init__(self, updater: StratumUpdater, sites: StoredSites, stored: StoredFindings) -> None:
        self._updater, self._sites, self._stored = updater, sites, stored
        self._known = stored.all()
        self._kept = {_CLIENTS}
        self._stale = updater.resolved | updater.removed
        self._changed = set() if updater.is_first else dependencies.changed_lookups(updater, sites)
        self._callers: dict[tuple[int, ...], Positions] = {}
        self._namesakes: dict[tuple[int, ...], Positions] = {}
        self._doubted: list[Found] = []

    @cached_property
    def _program(self) -> Program:
        from callsite.features.entrypoints.program import Program
        from callsite.features.entrypoints.rows import StoredCalls

        return Program(self._updater.project(), StoredCalls(self._updater.db))

    @cached_property
    def _reader(self) -> Reader:
        from callsite.features.requests.reader import Reader

        return Reader(self._program)

    def run(self) -> list[Found]:
        found = [self._with_callers(each, (), {}) for each in self._own_findings()]
        self._stored.drop(self._known.keys() - self._kept)
        return found + self._doubted

    def _is_current(self, key: Key) -> bool:
        return (
            key in self._known and key[1] not in self._stale and not lookups.touches(self._known[key][1], self._changed)
        )

    def _findings(self, key: Key, read: Callable[[], Iterable[Finding]]) -> list[Finding]:
        self._kept.add(key)
        if self._is_current(key):
            return findings.unpack(self._known[key][0])
        self._program.world.memo.take_lookups()
        found = list(read())
        self._stored.save(key, findings.pack(found), dependencies.take_lookups(self._program.world.memo))
        return found

    def _own_findings(self) -> Iterator[Finding]:
        families = sorted(FOLDERS.keys() & self._sites.families())
        wanted = {family: self._wanted_calls(family) for family in families}
        methods = self._method_names(families)
        looked_for = [(family, sorted(names)) for family, (_, names) in wanted.items()]
        signature = repr(looked_for + [(family, names) for (family, _), names in methods.items()]).encode()
        if self._known.get(_CLIENTS, (b"",))[0] != signature:
            self._stale |= set(self._updater.files.paths())
            self._stored.save(_CLIENTS, signature, b"")
        known = {path for wrapper, path in self._known if not wrapper}
        stale = self._stale | {path for path in known if not self._is_current(("", path))}
        listed = stale if len(stale) <= MAX_LISTED_PATHS else None
        positions = set()
        for family, (targets, names) in wanted.items():
            calls = self._sites.calls_of(targets, listed) | self._sites.open_calls(names, listed)
            calls |= self._sites.calls_of_products(self._callable_makers(family), listed)
            paths = {path for path, _, _ in calls if path in stale}
            paths = {path for path in paths if self._family_at(path) == family}
            positions |= {each for each in calls if each[0] in paths}
        calls_by_file = by_file(positions)
        named: defaultdict[str, _Named] = defaultdict(list)
        for (family, model), spelled in methods.items():
            for path, places in by_file(self._sites.sites_named(spelled, listed)).items():
                if path in stale and self._family_at(path) == family:
                    named[path].append((model, places))
        readers = [(family, each) for family in families for each in models_of(family) if each.request_files != NOTHING]
        for path in sorted(stale | known):
            models = [each for each in readers if path in stale and re.fullmatch(each[1].request_files, path)]
            if path not in stale or models or path in calls_by_file or path in named:
                read = partial(self._read, path, calls_by_file.get(path, []), models, named.get(path, []))
                yield from self._findings(("", path), read)

    def _method_names(self, families: list[str]) -> dict[tuple[str, Model], list[str]]:
        current = {key: stored for key, (stored, _) in self._known.items() if key[1] not in self._stale}
        schemas = Schemas(self._updater, self._stored, current, lambda: self._program)
        found = schemas.method_names(families)
        self._kept |= schemas.keys
        return found

    def _family_at(self, path: str) -> str | None:
        """A document has the family of the code in it, such as a page's scripts or a doctest."""
        file = self._updater.files.file(path)
        language = (file.language if file else None) or catalogue.embedded_language(path)
        return catalogue.family_of(language) if language else None

    def _read(
        self, path: str, positions: list[tuple[int, int]], models: list[tuple[str, Model]], named: _Named
    ) -> Iterator[Finding]:
        for model, places in named:
            yield from self._reader.of_methods(path, places, model)
        text = self._updater.text(path) if models else None
        if positions and not (text and any(model.is_transport(text) for _, model in models)):
            yield from self._reader.calls(path, positions, ())
        yield from self._reader.of_models(path, text, models) if models and text else ()

    def _wanted_calls(self, family: str) -> tuple[list[int], set[str]]:
        """Returns the outside names whose calls may be requests, and the names of the open calls that may be."""
        clients = [client for model in models_of(family) for client in model.clients()]
        outside = self._sites.outside_names(family) if clients else []
        dotted = {name.replace(".default", "") for _, _, name in outside}
        prefixes = {name[:end] for name in dotted for end in (*_dots(name), len(name))}
        functions, methods, packages = set(), set(), set()
        for client in clients:
            names = {name for each in client.patterns if each.on is None for name in client.outside_names(each)}
            if not (prefixes.isdisjoint(names) and prefixes.isdisjoint(client.modules)):
                functions |= names
                methods |= {name for each in client.patterns if each.on for name in each.calls.split()}
        for client in clients:
            packages |= {module.partition(".")[0] for module in client.modules}
            if GLOBAL in client.modules:
                packages |= {name for each in client.patterns if each.makes for name in each.calls.split()}
        targets = [
            id_
            for id_, last, name in outside
            if name.replace(".default", "") in functions
            or ((last in methods or "." in methods) and re.split("[.(]", name)[0] in packages)
        ]
        targets += self._sites.abstract_methods(methods) if methods else []
        return targets, methods | {name.rpartition(".")[2] for name in functions}

    def _callable_makers(self, family: str) -> list[int]:
        """Returns the outside names that make a client which is itself called, as in `api({url})`."""
        clients = [client for model in models_of(family) for client in model.clients()]
        roles = {each.on for client in clients for each in client.patterns if each.on and "." in each.calls.split()}
        names = {
            name
            for client in clients
            for each in client.patterns
            if each.on is None and each.makes in roles
            for name in client.outside_names(each)
        }
        outside = self._sites.outside_names(family) if names else []
        return [id_ for id_, _, name in outside if name.replace(".default", "") in names]

    def _with_callers(self, finding: Finding, chain: tuple[Link, ...], chains: dict[tuple[int, ...], int]) -> Found:
        ids = finding.wrapper_ids
        chains[ids] = chains.get(ids, 0) + 1
        if not ids or len(chain) >= MAX_WRAPPERS or chains[ids] > MAX_CHAINS:
            return Found(finding, [])
        link = Link(finding.place[0], finding.site, finding.wrapper)
        if any((each.path, each.wrapper) == (link.path, link.wrapper) for each in chain):
            return Found(finding._replace(requests=()), [])  # it calls itself, and its other callers are followed
        chain = (link, *chain)
        if ids not in self._callers:
            self._callers[ids] = by_file(self._sites.uses_of(ids))
        name = repr([ids, *map(tuple, chain)])
        callers = [
            self._with_callers(each, chain, chains)
            for path, positions in self._callers[ids].items()
            for each in self._findings((name, path), partial(self._read_callers, path, positions, chain))
        ]
        if any(urls.lacks_path(path) for each in finding.requests for path in each.paths):
            self._add_namesakes(ids, chain, name)
        return Found(finding, callers)

    def _add_namesakes(self, ids: tuple[int, ...], chain: tuple[Link, ...], name: str) -> None:
        """An open call that has a wrapper's name, and is given a path, may be a call of that wrapper."""
        family = self._family_at(chain[0].path)
        if ids not in self._namesakes:
            self._namesakes[ids] = by_file(self._sites.open_calls_with_paths(ids) - self._sites.uses_of(ids))
        for path, positions in self._namesakes[ids].items():
            if self._family_at(path) == family:
                read = partial(self._read_callers, path, positions, chain, are_guessed=True)
                for each in self._findings((f"{name}?", path), read):
                    requests = [one for one in each.requests if not any(map(urls.lacks_path, one.paths))]
                    doubted = tuple(one._replace(has_unknown_client=True) for one in requests)
                    self._doubted.append(Found(each._replace(requests=doubted), []))

    def _read_callers(
        self, path: str, positions: list[tuple[int, int]], chain: tuple[Link, ...], *, are_guessed: bool = False
    ) -> Iterator[Finding]:
        return self._reader.calls(path, positions, chain, are_guessed=are_guessed)


def _dots(name: str) -> list[int]:
    return [index for index, char in enumerate(name) if char == "."]
