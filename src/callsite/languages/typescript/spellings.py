"""The ways in which a template spells a name of the script, and how each is written with another name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from callsite.languages.respellings import Respelling
from callsite.languages.syntax import encode
from callsite.languages.typescript.components import markup_of
from callsite.languages.typescript.markup import Attribute, Closing, Code, Opening, Scanner, Span, UnclosedError

_VUE_KEY = re.compile(r"(?P<mark>v-(?:bind|model|on|slot):|[:.@#]|)(?P<key>[\w$-]+)(?P<rest>.*)")
_SVELTE_KEY = re.compile(r"(?P<mark>(?:bind|class|style):)(?P<key>[\w$]+)(?P<rest>.*)")


def camel_case(written: str) -> str:
    return re.sub(r"-(\w)", lambda found: found[1].upper(), written)


def kebab_case(name: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"-\1", name).lower()


def spellings(written: str) -> tuple[str, str, str]:
    """The names that a tag or a directive may have been given, in the order in which Vue tries them."""
    camel = camel_case(written)
    return written, camel, camel[:1].upper() + camel[1:]


class _Respeller:
    """Finds the places in one component's markup that may mean a name, where replacing the word would be wrong."""

    def __init__(self, text: str, old: str, new: str) -> None:
        self.source, self.old, self.new = encode(text), old, new

    def pieces(self, *, single_braces: bool) -> Iterator[Opening | Closing | Code]:
        with suppress(UnclosedError):
            yield from Scanner(markup_of(self.source), single_braces=single_braces)

    def written(self, span: Span) -> str:
        return self.source[span.start : span.end].decode(errors="replace")

    def offset(self, byte: int) -> int:
        return len(self.source[:byte].decode(errors="ignore"))

    def at(self, byte: int, old: str, new: str, *, is_shorthand: bool = False) -> Respelling:
        offset = self.offset(byte)
        return Respelling(offset, offset, old, new, is_shorthand)

    def in_objects(self, code: Span) -> Iterator[Respelling]:
        """`{ active }` keeps its key."""
        shorthand = re.compile(rb"[{,]\s*(" + re.escape(self.old.encode()) + rb")(?=\s*[,}])")
        for found in shorthand.finditer(self.source, *code):
            yield self.at(found.start(1), self.old, f"{self.old}: {self.new}", is_shorthand=True)


def in_vue(text: str, old: str, new: str) -> Iterator[Respelling]:
    file = _Respeller(text, old, new)
    for piece in file.pieces(single_braces=False):
        if isinstance(piece, Code):
            yield from file.in_objects(piece.span)
            continue
        tag = file.written(piece.name)
        if tag != old and old in spellings(tag):
            # A single word in lower case might be an element of HTML.
            yield file.at(piece.name.start, tag, kebab_case(new) if "-" in kebab_case(new) else new)
        for attribute in piece.attributes if isinstance(piece, Opening) else ():
            yield from _in_vue_attribute(file, attribute)


def _in_vue_attribute(file: _Respeller, attribute: Attribute) -> Iterator[Respelling]:
    if attribute.value is not None:
        yield from file.in_objects(attribute.value)
    name = _VUE_KEY.fullmatch(file.written(attribute.name))
    if name is None:
        return
    mark, key, rest = name.groups()
    start = attribute.name.start + len(mark)
    if not mark and key.startswith("v-") and file.old in spellings(key[2:]):
        yield file.at(start, key, f"v-{kebab_case(file.new)}")
    elif camel_case(key) == file.old:
        if attribute.value is None and mark in (":", ".", "v-bind:"):
            yield file.at(start, key + rest, f'{key}{rest}="{file.new}"', is_shorthand=True)
        elif key != file.old:
            yield file.at(start, key, kebab_case(file.new))


def in_svelte(text: str, old: str, new: str) -> Iterator[Respelling]:
    for store in re.finditer(rf"(?<![\w$])\$({re.escape(old)})(?![\w$])", text):
        yield Respelling(store.start(1), store.start(1), old, new)
    file = _Respeller(text, old, new)
    for piece in file.pieces(single_braces=True):
        if isinstance(piece, Code):
            yield from file.in_objects(piece.span)
        for attribute in piece.attributes if isinstance(piece, Opening) else ():
            yield from _in_svelte_attribute(file, attribute)


def _in_svelte_attribute(file: _Respeller, attribute: Attribute) -> Iterator[Respelling]:
    for code in attribute.code:
        yield from file.in_objects(code)
        written = file.written(code)
        if attribute.value is None and written.strip() == file.old:
            brace, before = file.offset(code.start - 1), written[: written.index(file.old)]
            old, new = f"{{{before}{file.old}", f"{file.old}={{{before}{file.new}"
            yield Respelling(brace + 1 + len(before), brace, old, new, is_shorthand=True)
    name = _SVELTE_KEY.fullmatch(file.written(attribute.name))
    if name is not None and name["key"] == file.old and attribute.value is None:
        key = file.old + name["rest"]
        yield file.at(attribute.name.start + name.start("key"), key, f"{key}={{{file.new}}}", is_shorthand=True)
