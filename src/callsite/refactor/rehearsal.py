"""Tries a rename in memory. It is sound if every site then binds as it did before, and no scope has a name twice."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from callsite.edits.plan import Edit
from callsite.facts.files import FileFacts, Interface
from callsite.facts.rows import position, symbol_rows
from callsite.index.project import StoredProject
from callsite.languages import catalogue
from callsite.models import catalogue as models
from callsite.models import lowering
from callsite.refactor.words import Doubt, File, Files, Place
from callsite.resolve.resolver import Resolver
from callsite.schema.vocabulary import OpenReason, RelationKind, Resolution
from callsite.workspace.rewrites import with_edits
from callsite.workspace.text import SourceText

Binding = frozenset[tuple[str, int | str]]
"""Each relation's kind and target, and for an open site its kind and reason."""


class Outcome(NamedTuple):
    rebound: list[Place]
    """The sites, by their places before the edits, that no longer bind as they did."""
    narrowed: list[Place]
    """Those of them that keep some of their targets, and gain none."""
    collisions: list[Doubt]
    unreadable: list[Doubt]
    exposed: list[tuple[int, str]]
    """The members, by their ids before the edits, each with an installed base that may use only the new name."""


class _Resolution(NamedTuple):
    bindings: dict[Place, Binding]
    indifferent_bases: set[tuple[int, str]]
    """The ids of members, each with an installed base that is proved to have no use for it."""


class Shift:
    """Maps places across one set of edits."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._lines: dict[tuple[str, int], list[Edit]] = defaultdict(list)
        for edit in sorted(edits):
            self._lines[edit.path, edit.line].append(edit)

    def back(self, path: str, line: int, column: int) -> Place:
        """Returns where a place was before the edits. All of a replacement comes from where the old text began."""
        for edit in self._lines.get((path, line), ()):
            if column >= edit.column + len(edit.new):
                column -= len(edit.new) - len(edit.old)
            elif column >= edit.column:
                return path, line, edit.column
            else:
                break
        return path, line, column


class Rehearsal:
    def __init__(
        self, project: StoredProject, files: Files, names: Collection[str], new: str, concerned: Iterable[File]
    ) -> None:
        """`names` are those that lead to the symbol, and `concerned` the files that spell one, or the new name."""
        self._project = project
        self._files = files
        self._names, self._new = {*names, new}, new
        found = ((file, project.facts(file.path)) for file in concerned)
        self._facts = {file.path: self._narrowed(facts) for file, facts in found if facts}
        self.before, self._indifferent_bases = _resolve(project, self._facts, Shift(()), {})

    def _narrowed(self, facts: FileFacts) -> FileFacts:
        """Keeps only the sites of these names, since any other can change its meaning only if one of these does."""
        sites = [site for site in facts.body.sites if site.name in self._names]
        in_templates = [site for site in facts.body.model_sites if site.name in self._names]
        return FileFacts(facts.interface, replace(facts.body, sites=sites, model_sites=in_templates))

    def run(self, edits: Sequence[Edit]) -> Outcome:
        by_path: dict[str, list[Edit]] = defaultdict(list)
        for edit in edits:
            by_path[edit.path].append(edit)
        edited = {path: self._lower(path, own) for path, own in by_path.items()}
        shift = Shift(edits)
        former: dict[int, int] = {}
        for path, facts in edited.items():
            former |= _former_ids(self._facts[path], facts, shift)
        project = _Edited(self._project, {path: facts.interface for path, facts in edited.items()})
        after, indifferent_bases = _resolve(project, self._facts | edited, shift, former)
        rebound = [
            place for place in sorted({*self.before, *after}) if _differ(self.before.get(place), after.get(place))
        ]
        unreadable = [
            Doubt(path, by_path[path][0].line, by_path[path][0].column, facts.body.unread)
            for path, facts in edited.items()
            if facts.body.unread and not self._facts[path].body.unread
        ]
        collisions = [doubt for path, facts in edited.items() for doubt in self._collisions(self._facts[path], facts)]
        narrowed = [place for place in rebound if after.get(place) and after[place] < self.before.get(place, set())]
        exposed = sorted(self._indifferent_bases - indifferent_bases)
        return Outcome(rebound, narrowed, collisions, unreadable, exposed)

    def _lower(self, path: str, edits: list[Edit]) -> FileFacts:
        source = SourceText(self._files[path].text)
        text = with_edits(source, ((edit.line, edit.column, len(edit.old), edit.new) for edit in edits)).decode()
        return self._narrowed(lowering.lower(path, self._files[path].language, text))

    def _collisions(self, before: FileFacts, after: FileFacts) -> Iterator[Doubt]:
        """Finds the scopes that had the new name, as a definition or an import, and now have more of it."""
        path, new = before.interface.path, self._new
        for was, now in zip(before.interface.definitions, after.interface.definitions, strict=False):
            had = (was.members or {}).get(new, ())
            if had and len((now.members or {}).get(new, ())) > len(had):
                named = (placed.name_start for placed in before.body.placements if placed.definition in had)
                offset = next(named, next(iter(self._files[path].offsets(new)), 0))
                yield Doubt(path, *position(before.body.line_starts, offset), "this scope has the name already")


def _differ(before: Binding | None, after: Binding | None) -> bool:
    """Whether a site binds otherwise. A shorthand's open key that becomes a declaration once spelled out does not."""
    if before and after and after < before:
        return any(target != OpenReason.UNTYPED_RECEIVER for _, target in before - after)
    return before != after


def _former_ids(before: FileFacts, after: FileFacts, shift: Shift) -> dict[int, int]:
    """Maps new ids to old ones. An id follows from a name, so symbols are matched by where their names stand."""
    path = before.interface.path
    was: dict[Place, list[int]] = defaultdict(list)
    for row in symbol_rows(before):
        was[path, row.span.line, row.span.column].append(row.id)
    former = {}
    for row in symbol_rows(after):
        if ids := was.get(shift.back(path, row.span.line, row.span.column)):
            former[row.id] = ids.pop(0)
    return former


def _resolve(
    project: StoredProject | _Edited, files: Mapping[str, FileFacts], shift: Shift, former: Mapping[int, int]
) -> _Resolution:
    resolver = Resolver(project, catalogue.load, models)
    found: dict[Place, set[tuple[str, int | str]]] = defaultdict(set)
    indifferent_bases: set[tuple[int, str]] = set()
    for path, facts in files.items():
        resolved = resolver.resolve(path, facts.body)
        for symbol in resolved.symbols:
            indifferent_bases.update((former.get(symbol.id, symbol.id), base) for base in symbol.indifferent_bases)
        # An outside name can have ours in it, as `Base.name` has when it is reached through a subclass.
        outside = {row.id for row in resolved.outside}
        for row in resolved.relations:
            if row.kind == RelationKind.EXPOSES:
                continue
            if row.kind in (RelationKind.IMPLEMENTS, RelationKind.OVERRIDES) and row.resolution == Resolution.OVERLOAD:
                continue  # a class that only seems to fit a protocol is among the stand-ins
            target = "outside" if row.target in outside else former.get(row.target, row.target)
            found[shift.back(path, row.span.line, row.span.column)].add((row.kind, target))
        for site in resolved.open_sites:
            found[shift.back(path, site.span.line, site.span.column)].add((site.kind, site.reason))
    return _Resolution({place: frozenset(binding) for place, binding in found.items()}, indifferent_bases)


class _Edited(StoredProject):
    """The stored project, with other interfaces for some of its files."""

    def __init__(self, stored: StoredProject, interfaces: Mapping[str, Interface]) -> None:
        self.files, self.libraries = stored.files, stored.libraries
        self._interfaces = interfaces

    def interface(self, path: str) -> Interface | None:
        return self._interfaces.get(path) or super().interface(path)

    def publishers(self, key: str) -> Sequence[str]:
        unedited = (path for path in super().publishers(key) if path not in self._interfaces)
        return sorted([*unedited, *(path for path, one in self._interfaces.items() if key in one.published)])
