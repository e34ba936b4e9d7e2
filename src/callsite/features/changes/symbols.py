"""What differs between two snapshots, symbol by symbol, and which sites that leaves bound to something else."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Literal, NamedTuple

from callsite.features.changes.results import Changed
from callsite.features.changes.tokens import LINE_BREAK
from callsite.features.changes.versions import BODY_KINDS, Version
from callsite.graph.nodes import DATA_KINDS, USE_RELATIONS, Edge, Node
from callsite.graph.outline import signature_of
from callsite.graph.reads import Reads
from callsite.schema.vocabulary import OpenReason

How = Literal["syntax", "removed", "signature", "body", "order", "imports", "added", "content"]
_NOT_FOUND = (OpenReason.UNDEFINED_NAME, OpenReason.UNRESOLVED_IMPORT, OpenReason.MISSING_MEMBER)
_QUOTES = ('"', "'", "`")


class Change(NamedTuple):
    """A change to a symbol, or to a file's top level. What is written inside a function counts as a part of it."""

    how: How
    old: Sequence[Node]
    new: Sequence[Node]
    names: Collection[str] = ()
    """The names that may mean something else now."""
    parts: Sequence[Node] = ()
    """The members whose place has changed, or the closures of a file's top level if only their bodies have."""
    runs_on_loading: bool = False
    """Whether it is in code that runs as the file is loaded, so that it can fail whoever uses any of the file."""
    may_unregister: bool = False
    """Whether it took away a decorator or a string, by which a framework may have known something."""
    is_redecorated: bool = False
    """Whether its decorators or their arguments differ, so that what used to reach it may no longer."""
    fault: str | None = None
    """What stops the parser, for a change to the `syntax`."""

    @property
    def node(self) -> Node:
        return (self.new or self.old)[0]


class Rebound(NamedTuple):
    """A site whose name has another target since the change, or if `is_lost`, none."""

    change: Change
    site: Edge
    is_lost: bool


def changed_row(change: Change) -> Changed:
    old, new = (_signature(nodes) if change.how == "signature" else None for nodes in (change.old, change.new))
    return {**change.node.described(), "change": change.how, "oldSignature": old, "signature": new}


def _signature(nodes: Sequence[Node]) -> str:
    return signature_of(nodes[0], most=1000)


def changes_in(before: Reads, after: Reads, paths: Collection[str]) -> tuple[list[Change], list[str]]:
    """The changes in these files, and the files that differ but are not code which we read."""
    sides = [(reads, _by_path(reads.objects_in(paths)), dict(reads.unread())) for reads in (before, after)]
    changes: list[Change] = []
    others = []
    for path in sorted(paths):
        old, new = (Version(reads, nodes[path], path, faults.get(path)) for reads, nodes, faults in sides)
        if old.lines == new.lines and old.lines is not None:
            continue  # only its line ends or its encoding
        if (old.is_code or new.is_code) and not (old.is_unread or new.is_unread):
            changes += (_with_wildcard_names(change, before, after) for change in _compared(old, new))
            if any(node.is_in_schema for _, nodes, _ in sides for node in nodes[path]):
                before.prepare("requests")  # the former clients of an rpc are found with their requests
                others.append(path)  # code may also use what is generated from it, or load it as it runs
        else:
            others.append(path)
    return changes, others


def _with_wildcard_names(change: Change, before: Reads, after: Reads) -> Change:
    """A wildcard import that came or went spells none of the names which it brings."""
    if not change.node.is_place:
        return change
    old, new = (
        {edge.target for edge in reads.relations_from([change.node.id], ["imports"]) if edge.name == "*"}
        for reads in (before, after)
    )
    brought = [*before.children(old - new), *after.children(new - old)]
    return change._replace(names={*change.names, *(node.name for node in brought)})


def _by_path(nodes: Iterable[Node]) -> dict[str, list[Node]]:
    found = defaultdict(list)
    for node in nodes:
        found[node.path].append(node)
    return found


def _compared(old: Version, new: Version) -> list[Change]:
    was, now = ([version.file] if version.file else [] for version in (old, new))
    if not (was and now):
        names = {name.rpartition(".")[2] for name in old.members(was) | new.members(now)}
        names.add((was or now)[0].name.partition(".")[0])
        return [Change("added" if now else "removed", was, now, names)]
    if new.fault and not old.fault:
        # What the parser makes of the rest is no guide to what was removed, or to what else has changed.
        return [Change("syntax", was, now, fault=new.fault)]
    conventions = now[0].conventions
    is_refused = not conventions.is_encoded(now[0].path) and not conventions.compiles(new.text)
    is_refused = is_refused and conventions.compiles(old.text)
    if not is_refused and [token.text for token in old.tokens] == [token.text for token in new.tokens]:
        return []
    changes = [*_compared_top_level(old, new, was, now), *_compared_members(old, new, was, now)]
    lost_fields = [node for name, node in old.instance_fields().items() if not new.has(name)]
    changes += (Change("removed", [node], [], [node.name]) for node in lost_fields)
    if not changes or is_refused:
        # The tokens differ, so something has changed, though no symbol's own text shows it.
        changes = [change for change in changes if not change.node.is_place]
        changes.append(Change("body", was, now, runs_on_loading=True, may_unregister=True))
    # Where the parser could not read all of the file before, it cannot tell whether the edit has broken it.
    return [change._replace(runs_on_loading=True) for change in changes] if new.fault else changes


def _compared_top_level(old: Version, new: Version, was: Sequence[Node], now: Sequence[Node]) -> Iterator[Change]:
    (old_imports, old_code), (new_imports, new_code) = _imports_and_code(old, was), _imports_and_code(new, now)
    are_imports_same = list(chain(*old_imports)) == list(chain(*new_imports))
    if old_code != new_code and are_imports_same and (closures := _changed_closures(old, new, was, now)):
        yield Change("body", was, now, parts=closures, may_unregister=_loses_string(old_code, new_code))
    elif old_code != new_code or not are_imports_same:
        words = (word for line in set(old_imports) ^ set(new_imports) for word in line)
        names = {name for word in words for name in re.findall(r"[\w$]+", word)}
        how: How = "imports" if old_code == new_code else "body"
        yield Change(how, was, now, names, runs_on_loading=True, may_unregister=True)


def _changed_closures(old: Version, new: Version, was: Sequence[Node], now: Sequence[Node]) -> list[Node]:
    """Returns the closures whose bodies differ, such as a route's handler, unless the rest of the top level does."""
    (old_rest, old_bodies), (new_rest, new_bodies) = old.around_closures(was), new.around_closures(now)
    if old_rest != new_rest or len(old_bodies) != len(new_bodies):
        return []
    return [node for node, before in zip(new_bodies, old_bodies.values(), strict=True) if new_bodies[node] != before]


def _loses_string(was: Sequence[str], now: Sequence[str]) -> bool:
    return bool({word for word in was if word.startswith(_QUOTES)}.difference(now))


def _imports_and_code(version: Version, file: Sequence[Node]) -> tuple[list[tuple[str, ...]], list[str]]:
    """Returns the tokens of each line of a file's imports, and those of the rest of its top level."""
    lines = version.own_lines(file)
    imports = version.import_lines(lines)
    return [tuple(version.words([line])) for line in sorted(imports)], version.words(set(lines) - imports)


def _compared_members(old: Version, new: Version, was: Sequence[Node], now: Sequence[Node]) -> Iterator[Change]:
    old_members, new_members = old.members(was), new.members(now)
    if not (old_members or new_members):
        return
    yield from _compared_order(old, new, was, now)
    old_places, new_places = old.counted_places(was), new.counted_places(now)
    for name in new_members | old_members:
        before, after = old_members.get(name, []), new_members.get(name, [])
        if not (before and after):
            yield _came_or_went(new if after else old, before, after)
        elif old_places.get(name) != new_places.get(name):
            yield Change("body", before, after)
        elif old.all_words(before) != new.all_words(after) or _signatures(before) != _signatures(after):
            yield from _compared_symbol(old, new, before, after)
            yield from _compared_members(old, new, before, after)


def _came_or_went(version: Version, before: Sequence[Node], after: Sequence[Node]) -> Change:
    thing = after or before
    words = version.words_run_on_loading(thing)
    # A decorator that is gone can no longer fail. A statement that is gone may have had an effect.
    runs = _does_work(thing[0], words) and (bool(after) or thing[0].symbol_kind not in BODY_KINDS)
    return Change("added" if after else "removed", before, after, [thing[0].name], runs_on_loading=runs)


def _compared_symbol(old: Version, new: Version, before: Sequence[Node], after: Sequence[Node]) -> Iterator[Change]:
    main, was, now = after[0], old.own_words(before), new.own_words(after)
    if was == now:
        return
    is_signed = main.symbol_kind not in DATA_KINDS and _signatures(before) != _signatures(after)
    old_loaded, new_loaded = old.words_run_on_loading(before), new.words_run_on_loading(after)
    is_new_value = "=" in old_loaded and new_loaded[: (at := old_loaded.index("=") + 1)] == old_loaded[:at]
    if main.symbol_kind == "field" and is_new_value:
        runs = main.conventions.runs_on_import and (_computes(main, old_loaded) or _computes(main, new_loaded))
    else:
        runs = _does_work(main, old_loaded) or _does_work(main, new_loaded)
    runs = runs and old_loaded != new_loaded
    if is_signed and main.conventions.imports_run_in_place and main.symbol_kind in BODY_KINDS:
        runs = runs or (main.signature or "").count("(") > 1  # a default value is computed as the function is defined
    may_unregister = _loses_string(was, now) or old_loaded != new_loaded or is_signed
    how: How = "signature" if is_signed else "body"
    # What stands before its name says who may use it.
    is_as_visible = _before(main.name, was) == _before(main.name, now)
    names = () if is_as_visible else [main.name]
    is_redecorated = old.decorator_words(before) != new.decorator_words(after)
    yield Change(
        how, before, after, names, runs_on_loading=runs, may_unregister=may_unregister, is_redecorated=is_redecorated
    )


def _before(name: str, words: list[str]) -> list[str]:
    return words[: words.index(name)] if name in words else []


def _does_work(node: Node, words: Sequence[str]) -> bool:
    """Whether tokens that run as a file is loaded can fail or have an effect. To assign a literal does neither."""
    # The decorator of a test or a fixture is the runner's, and what it breaks shows in the tests that use it.
    if node.symbol_kind in ("interface", "type") or (node.is_test and node.symbol_kind in BODY_KINDS):
        return False
    if node.symbol_kind != "variable":
        return bool(words) and node.conventions.runs_on_import
    return _computes(node, words)


def _computes(node: Node, words: Sequence[str]) -> bool:
    """Whether an assignment's value has a name that is no key, or a division."""
    keywords = node.conventions.keywords.split()
    value = [*words[words.index("=") + 1 :], ""] if "=" in words else []
    names = (word for word, following in pairwise(value) if word.isidentifier() and following != ":")
    return "/" in value or any(name not in keywords for name in names)


def _compared_order(old: Version, new: Version, was: Sequence[Node], now: Sequence[Node]) -> Iterator[Change]:
    old_members, new_members = old.members(was), new.members(now)
    old_order = [name for name in old_members if name in new_members]
    new_order = [name for name in new_members if name in old_members]
    moved = [
        node for one, other in zip(old_order, new_order, strict=True) if one != other for node in new_members[other]
    ]
    if not moved:
        # A member may also have moved past a statement, or into another block.
        old_outline, new_outline = old.outline(was, set(old_order)), new.outline(now, set(new_order))
        if old_outline == new_outline or _without_breaks(old.own_words(was)) != _without_breaks(new.own_words(now)):
            return
        moved = [node for name in new_order for node in new_members[name]]
    runs = now[0].conventions.runs_on_import and now[0].symbol_kind != "interface"
    yield Change("order", was, now, parts=moved, runs_on_loading=runs)


def _without_breaks(words: list[str]) -> list[str]:
    return [word for word in words if not word.startswith(LINE_BREAK)]


def _signatures(thing: Sequence[Node]) -> list[str]:
    return [re.sub(r"\s|,(?=\s*[)\]>])", "", node.signature or "").replace("'", '"') for node in thing]


def rebound(before: Reads, after: Reads, changes: Sequence[Change]) -> list[Rebound]:
    """The sites, in any file, whose names these changes have given to something else or left with nothing."""
    causes = {name: change for change in sorted(changes, key=lambda one: not one.new) for name in change.names}
    was: dict[tuple[int, str], set[int]] = defaultdict(set)
    now: dict[tuple[int, str], list[Edge]] = defaultdict(list)
    for edge in before.relations_named(causes, USE_RELATIONS):
        was[edge.source, edge.name].add(edge.target)
    for edge in after.relations_named(causes, USE_RELATIONS):
        now[edge.source, edge.name].append(edge)
    found = [
        Rebound(causes[edge.name], edge, False)
        for key, edges in now.items()
        for edge in edges
        if key in was and edge.target not in was[key] and edge.kind != "imports"
    ]
    was_open = {(site.source, site.name) for site in before.open_named(causes)}
    for site in after.open_named(causes):
        key, cause = (site.source, site.name), causes[site.name]
        if key not in was_open and (site.reason in _NOT_FOUND or (key in was and not cause.new)):
            found.append(Rebound(cause, site, site.reason in _NOT_FOUND))
    return sorted(found, key=lambda one: one.site.site)
