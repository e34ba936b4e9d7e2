"""The `frontends` stratum: where a compiler knows more of a site than the resolver, its answer replaces ours."""

from __future__ import annotations

import zlib
from functools import cache
from typing import TYPE_CHECKING

from callsite.facts.definitions import CLASS_KINDS, FUNCTION_KINDS, Flag
from callsite.features.compilers import findings
from callsite.features.compilers.findings import FileVerdicts, Verdict
from callsite.features.compilers.stratum import RELIANCE, VERDICTS, findings_file
from callsite.languages.catalogue import family_of, load
from callsite.schema.keys import outside_key
from callsite.schema.records import CodeObject
from callsite.schema.vocabulary import Confidence, ObjectKind, RelationKind, Resolution, SymbolKind
from callsite.store.sites import Site, Symbol, content_hashes, sites_in, symbols_in

if TYPE_CHECKING:
    from callsite.index.updater import StratumUpdater


def update(updater: StratumUpdater) -> None:
    db = updater.db
    if updater.is_first:
        for found in findings.load(findings_file(updater.root, updater.settings)):
            packed = zlib.compress(found.to_json().encode(), 1)
            db.execute(VERDICTS.insert(verb="REPLACE"), (found.path, packed))
            db.executemany(RELIANCE.insert(verb="REPLACE"), [(target, found.path) for target in found.hashes])
    paths = set(updater.resolved)
    for target in (*updater.changed, *updater.removed):
        paths.update(path for (path,) in db.execute("SELECT path FROM frontend_reliance WHERE target = ?", (target,)))
    overlay = _Overlay(updater)
    for path in sorted(paths):
        for (packed,) in db.execute("SELECT verdicts FROM frontend_verdicts WHERE path = ?", (path,)).fetchall():
            updater.clear([path])
            overlay.lay(FileVerdicts.from_json(zlib.decompress(packed)))


class _Overlay:
    def __init__(self, updater: StratumUpdater) -> None:
        self._refresh = updater
        self._hashes = content_hashes(updater.db)
        self._symbols = cache(lambda path: {symbol.key: symbol for symbol in symbols_in(updater.db, path)})

    def lay(self, found: FileVerdicts) -> None:
        unchanged = {path for path, content_hash in found.hashes.items() if self._hashes.get(path) == content_hash}
        if found.path not in unchanged:
            return
        verdicts = {(verdict.line, verdict.column): verdict for verdict in found.verdicts}
        sites = sites_in(self._refresh.db, found.path)
        for site in sites:
            verdict = verdicts.get(site.token)
            if verdict is None or verdict.length != len(site.form.name or ""):
                continue
            if not verdict.target_path:
                self._lead_outside(site, verdict, found)
            elif verdict.target_path in unchanged and (
                target := self._symbols(verdict.target_path).get(verdict.target)
            ):
                self._bind(site, target, found)

    def _lead_outside(self, site: Site, verdict: Verdict, found: FileVerdicts) -> None:
        # A declared type can be a library's where the resolver has followed the value to a class of the project.
        if site.bound or (site.is_call and not verdict.is_callable):
            return
        family = family_of(self._language_at(found.path))
        target = CodeObject(
            outside_key(family, verdict.target),
            ObjectKind.SYMBOL,
            verdict.target.rpartition(".")[2],
            verdict.target,
            language=family,
            symbol_kind=SymbolKind.OUTSIDE,
            package=verdict.package,
        )
        self._refresh.add([target])
        self._replace(site, site.form.relation_kind, target.id, found.tool)

    def _bind(self, site: Site, target: Symbol, found: FileVerdicts) -> None:
        symbols = self._symbols(target.path).values()
        kind = site.form.relation_kind
        if site.is_call and target.flags & Flag.CONSTRUCTOR and kind == RelationKind.INSTANTIATES:
            target = next((symbol for symbol in symbols if symbol.id == target.parent_id), target)
        if site.is_call and target.symbol_kind not in FUNCTION_KINDS | CLASS_KINDS:
            return  # the compiler names the variable, and says nothing of what it holds
        if site.is_call and not (target.symbol_kind in CLASS_KINDS and site.targets == {target.id}):
            kind = RelationKind.INSTANTIATES if target.symbol_kind in CLASS_KINDS else RelationKind.CALLS
        name = target.qualified_name, target.symbol_kind
        twins = [one for one in symbols if (one.qualified_name, one.symbol_kind) == name]
        meant = _meant(target, twins, self._language_at(target.path))
        if meant and self._improves(site, meant, {twin.id for twin in twins}):
            self._replace(site, kind, meant.id, found.tool)

    def _language_at(self, path: str) -> str:
        file = self._refresh.files.file(path)
        return (file and file.language) or ""

    def _improves(self, site: Site, target: Symbol, twins: set[int]) -> bool:
        if site.targets == {target.id} and not site.open_rows:
            return any(relation.confidence != Confidence.EXACT for relation in site.bound.values())
        # An indexer may give only the first member of a union, so it cannot rule out the others that we know of.
        return len(site.targets) < 2 or site.targets <= twins

    def _replace(self, site: Site, kind: RelationKind, target: int, tool: str) -> None:
        self._refresh.hide_relations(list(site.bound))
        self._refresh.hide_open_sites(site.open_rows)
        sure = site.form_for(target)._replace(resolution=Resolution.EXACT, confidence=Confidence.EXACT, bound_by=tool)
        self._refresh.add([sure._replace(relation_kind=kind, out_id=target)])


def _meant(target: Symbol, twins: list[Symbol], language: str) -> Symbol | None:
    """Returns the one of several namesakes that a compiler means, or None if its index cannot tell.

    In a language without overloading, an index has one symbol for a function, its signatures and its conditional twins.
    """
    if load(language).rules.overloading:
        return target
    bodies = [one for one in twins if not one.flags & (Flag.DECLARATION | Flag.SETTER)] or twins
    return bodies[0] if len(bodies) == 1 else None
