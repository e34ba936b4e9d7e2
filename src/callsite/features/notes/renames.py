"""Keeps links true when a symbol is renamed or a file is moved."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from callsite.edits.plan import Edit, Plan
from callsite.features.notes.edits import spelled
from callsite.features.notes.front_matter import Scalar
from callsite.features.notes.names import is_markdown
from callsite.features.notes.notebook import Notebook
from callsite.features.notes.pages import Page, Pointer
from callsite.features.notes.questions import Question, Syntax
from callsite.graph.names import parts_of
from callsite.graph.nodes import Node
from callsite.graph.words import folded
from callsite.schema.keys import object_id
from callsite.schema.refusals import Refusal

Respelling = Callable[[Pointer, Node], str | None]
"""A link's new text, given its target. None leaves it as it is."""

_SAFE_IN_YAML = re.compile(r"[\w ./#-]*(?::\w[\w ./#-]*)*")
_WRITTEN_ON_PURPOSE = (Syntax.REF, Syntax.PARSED, Syntax.PATH)


class _Concern(NamedTuple):
    """The keys of some targets, and what becomes of the links to them."""

    keys: Sequence[str]
    respell: Respelling


def follow_rename(book: Notebook, plan: Plan, renamed: Sequence[Node], new_name: str) -> None:
    """Adds the edits of links to a plan that has all of its moves."""
    concerns = [_moved(book, path, new_path) for path, new_path in plan.moves.items()]
    if symbols := [node for node in renamed if node.kind == "symbol"]:
        concerns.append(_renamed(book, symbols, new_name))
    _respell(book, plan, [*concerns, _namesakes(book, renamed, new_name)])


def left_in_prose(book: Notebook, renamed: Sequence[Node]) -> list[tuple[str, int, int]]:
    """Returns the code spans that seem to name what is renamed.

    None is edited, since one in a changelog should keep the old name.
    """
    return sorted({row for node in renamed for row in book.rows("code_spans_naming", node.key)})


def _namesakes(book: Notebook, renamed: Sequence[Node], new_name: str) -> _Concern:
    """Qualifies the links that already use the new name, which would otherwise become ambiguous or be captured."""
    own, is_note = {node.id for node in renamed}, renamed[0].kind == "note"

    def respell(pointer: Pointer, target: Node) -> str | None:
        syntax, name, inner, _ = pointer.question
        if syntax == Syntax.PATH or target.id in own or folded(name) != folded(new_name):
            return None
        if target.kind == "symbol":
            return f"{target.path}#{target.qualified_name}" if is_note or name == new_name else None
        if syntax == Syntax.PARSED and not is_note:
            return None  # it finds a page before any symbol
        key = book.settings.key_of(target.path)
        return f"{key}#{inner}" if inner else key

    return _Concern([key for name, key in book.rows("names_asked") if folded(name) == folded(new_name)], respell)


def _renamed(book: Notebook, renamed: Sequence[Node], new_name: str) -> _Concern:
    """The refs and parsed links that spell one of these symbols, as `Client.send` spells `Client`."""
    ids, old_name = {node.id for node in renamed}, renamed[0].name

    def respell(pointer: Pointer, target: Node) -> str | None:
        text = pointer.written
        depths = [depth for depth, node in enumerate(_outwards(book, target)) if node.id in ids]
        names = list(re.finditer(r"[\w$]+", re.sub(rf":{target.symbol_kind}(~\d+)?$", "", text)))[::-1]
        # A member that is inherited is spelled with a class that it is not in.
        if not depths and len(names) > 1 and _names_class(book, pointer.question, ids):
            depths = [1]
        if not depths or len(names) <= depths[0] or (name := names[depths[0]])[0] != old_name:
            return None
        new = text[: name.start()] + new_name + text[name.end() :]
        if not book.targets.candidates(Question(Syntax.REF, new)):
            return new
        # Something else goes by the new name already, so the link must say more.
        parts = parts_of(target.qualified_name)
        return f"{target.path}#" + ".".join(new_name if part == old_name else part for part in parts)

    inherited = [key for (key,) in book.rows("targets_spelled_with", old_name)]
    return _Concern([*(part.key for node in renamed for part in book.reads.contents(node)), *inherited], respell)


def _outwards(book: Notebook, node: Node | None) -> Iterator[Node]:
    while node is not None and node.kind == "symbol":
        yield node
        node = book.reads.object(node.parent)


def _names_class(book: Notebook, question: Question, ids: set[int]) -> bool:
    owners = book.targets.candidates(Question(Syntax.CODE, ".".join(parts_of(question.name)[:-1])))
    return any(object_id(owner.key) in ids for owner in owners)


def _moved(book: Notebook, path: str, new_path: str) -> _Concern:
    """The links that spell the name of a file which is renamed within its folder."""
    old, new = (posixpath.splitext(posixpath.basename(one))[0] for one in (path, new_path))

    def respell(pointer: Pointer, target: Node) -> str | None:
        text = pointer.written
        name, mark, inner = text.partition("#")
        last = re.split(r"[/:]|\\(?!,)", name)[-1]
        folder = name.removesuffix(last)
        asked = posixpath.basename(pointer.question.name.rpartition(":")[2])
        suffix = "" if folded(asked) == folded(old) else posixpath.splitext(asked)[1]
        if not name or folded(asked.removesuffix(suffix)) != folded(old):
            return None  # an alias, or a heading of the link's own page
        if pointer.question.syntax == Syntax.PATH:
            spelling = re.sub(r"[ ()%'&]", lambda found: quote(found[0]), new)
        elif pointer.is_among_commas:
            spelling = new.replace(",", "\\,")
        else:
            spelling = new
        is_taken = is_markdown(path) and not folder and book.targets.candidates(Question(Syntax.REF, new))
        if is_taken and pointer.question.syntax == Syntax.REF and folded(new) != folded(old):
            folder = "note:"
        return folder + spelling + suffix + mark + inner

    return _Concern([node.key for node in book.reads.objects_in([path])], respell)


def _respell(book: Notebook, plan: Plan, concerns: Sequence[_Concern]) -> None:
    """Adds the edits for the concerns.

    One link may have several concerns, as `Foo.java#Foo` has, and one scalar may hold several links.
    """
    asked: dict[str, dict[Question, str]] = {}
    respellings: dict[str, list[Respelling]] = {}
    for keys, respell in concerns:
        for key in set(keys):
            respellings.setdefault(key, []).append(respell)
            for path, text in book.rows("links_to", key):
                if (question := Question.from_text(text)).syntax in _WRITTEN_ON_PURPOSE:
                    asked.setdefault(path, {})[question] = key
    for path, targets in asked.items():
        page = book.page(path, plan.source(path).text)
        in_scalars: dict[Scalar, list[tuple[Pointer, str]]] = {}
        for pointer in (pointer for pointer in page.pointers if pointer.question in targets):
            key, new = targets[pointer.question], pointer.written
            for target in book.reads.objects([object_id(key)]).values():
                for respell in respellings[key]:
                    new = respell(pointer._replace(written=new), target) or new
            if new == pointer.written:
                continue
            if pointer.within:
                in_scalars.setdefault(pointer.within[0], []).append((pointer, new))
            else:
                plan.add(Edit(path, *page.position(pointer.start), pointer.written, new))
        for scalar, changes in in_scalars.items():
            for edit in _scalar_edits(page, scalar, changes):
                plan.add(edit)


def _scalar_edits(page: Page, scalar: Scalar, changes: list[tuple[Pointer, str]]) -> Iterator[Edit]:
    """Edits in place where that keeps the YAML's meaning, and else writes the whole scalar anew."""
    raw, text = page.text[scalar.start : scalar.end], scalar.text
    is_literal = raw[0] in "|>"
    if all(page.text.startswith(old.written, old.start) and (is_literal or _is_safe(new)) for old, new in changes):
        yield from (Edit(page.path, *page.position(old.start), old.written, new) for old, new in changes)
        return
    if "\n" in raw:
        line = page.position(scalar.start)[0]
        raise Refusal("invalid_file", f"{page.path}:{line} has a link that cannot be edited. Put its value on one line")
    for old, new in reversed(changes):
        start = old.within[1] if old.within else 0
        text = text[:start] + new + text[start + len(old.written) :]
    yield Edit(page.path, *page.position(scalar.start), raw, spelled(text, quoted=True))


def _is_safe(text: str) -> bool:
    return bool(_SAFE_IN_YAML.fullmatch(text)) and spelled(text) == text
