"""What to say when a selector names nothing."""

from __future__ import annotations

import re
from difflib import get_close_matches

from callsite.graph.candidates import MAX_CANDIDATES, candidates
from callsite.graph.hierarchy import members_of
from callsite.graph.names import by_name, parts_of, things
from callsite.graph.nodes import CLASS_KINDS, Node
from callsite.graph.reads import Reads
from callsite.graph.unread import absent_files
from callsite.schema.refusals import Refusal
from callsite.schema.vocabulary import ObjectKind

MAX_SUGGESTIONS = 8
MAX_COMPARED_CHARS = 200
_LIKENESS = 0.7


def unknown(reads: Reads, text: str) -> Refusal:
    prefix, _, rest = text.partition(":")
    if prefix in set(ObjectKind) - {"symbol", "file"}:
        nodes = sorted(reads.objects_of_kind(prefix), key=lambda node: node.order)
        message = f'no {prefix} is named "{rest}". ' + ("Choose one:" if nodes else "The index holds none.")
        return Refusal("unknown_selector", message, candidates(_like(rest, nodes) or nodes))
    if prefix in ("file", "dir") or re.search(r"(/[^#]*|\.\w+:\d+(:\d+)?)$", text):
        path = re.sub(r"^(file|dir):|(:\d+)+$", "", text).rstrip("/")
        return _refusal(f'no indexed file or folder is "{path}"', _like(path.rpartition("/")[2], reads.files("")))
    *owner, name = parts_of(text.rpartition("#")[2]) or [text]
    if sites := sorted(reads.open_named([name]), key=lambda site: site.site) if not _similar(reads, [name]) else []:
        message = f'nothing that the index knows is named "{name}", but {len(sites)} undecided sites spell it:'
        rows = [
            {"path": site.path, "line": site.line, "source": reads.source(*site.site), "reason": site.reason}
            for site in sites[:MAX_CANDIDATES]
        ]
        return Refusal("unknown_selector", message, rows)
    classes = [node for node in by_name(reads, ".".join(owner)) if node.symbol_kind in CLASS_KINDS]
    members = [member for node in classes for member in members_of(reads, node)]
    near = _like(name, members) + _similar(reads, _close(name, reads.names()))
    if absent := absent_files(reads):
        left_out = absent[0]["path"] + (f" and {len(absent) - 1} more" if len(absent) > 1 else "")
        return _refusal(f'nothing that was read is named "{text}". Not checked out: {left_out}', near)
    return _refusal(f'nothing that the project defines or uses is named "{text}"', near)


def _refusal(message: str, near: list[Node]) -> Refusal:
    hint = ". Did you mean:" if near else ". `search` looks in names, strings and documents"
    return Refusal("unknown_selector", message + hint, candidates(list(dict.fromkeys(near))[:MAX_SUGGESTIONS]))


def _similar(reads: Reads, names: list[str]) -> list[Node]:
    found = [thing[0] for thing in things(reads.objects_named(names)) if thing[0].kind == "symbol"]
    return sorted(found, key=lambda node: names.index(node.name))


def _like(name: str, nodes: list[Node]) -> list[Node]:
    names = _close(name, [node.name for node in nodes])
    return sorted((node for node in nodes if node.name in names), key=lambda node: (names.index(node.name), node.order))


def _close(name: str, names: list[str]) -> list[str]:
    """The names that are nearly this one, likeliest first, whatever their case."""
    spellings: dict[str, list[str]] = {}
    for known in sorted(set(names)):
        spellings.setdefault(known.casefold(), []).append(known)
    close = get_close_matches(name[:MAX_COMPARED_CHARS].casefold(), spellings, MAX_SUGGESTIONS, _LIKENESS)
    return [known for folded in close for known in spellings[folded]]
