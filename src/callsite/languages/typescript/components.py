"""Vue and Svelte components: their script blocks in place, and the names that their templates use."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from callsite.facts.definitions import Flag, Kind
from callsite.facts.expressions import ANYTHING, Call, Element, Expr, Member
from callsite.facts.files import Site, Use
from callsite.languages.typescript.lowering import Lowering
from callsite.languages.typescript.parsing import blank, parse_span

_GLOBALS = frozenset({"Math", "Date", "JSON", "Object", "Array", "String", "Number", "Boolean", "console"})
_ATTRIBUTES = rb"""((?:"[^"]*"|'[^']*'|[^'">])*+)"""
_BLOCK = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style)(?=[\s>])" + _ATTRIBUTES + rb"(?<!/)>(.*?)(?:</\1\s*>|\Z)", re.DOTALL
)
_DIALECT = re.compile(rb"""\blang\s*=\s*["']?(tsx|ts|typescript)\b""")
_DATA = re.compile(rb"""\btype\s*=\s*["'][^"']*json""")
_OTHER_TEMPLATE = re.compile(rb"""<template[^>]*\b(lang\s*=\s*["'](?!html)|src\s*=)""")
_TAG = re.compile(rb"<(/?)([A-Za-z][\w$.-]*)")
_NAME = re.compile(rb"[A-Za-z_$][\w$]*")

_VUE_CODE = re.compile(
    rb"""\{\{(?P<text>.*?)\}\}|\s(?P<key>(?:v-|[:@#])[\w.:\[\]-]*|ref)\s*=\s*(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)')"""
    rb"""|\s(?:v-bind)?:(?P<same>[\w$]+)(?=[\s/>])(?!\s*=)""",
    re.DOTALL,
)
_VUE_LOOP = re.compile(rb"\s(?:in|of)\s")
_STYLE_BINDING = re.compile(rb"""v-bind\(\s*["']?([^)"']*)""")
_SVELTE_TOKEN = re.compile(rb"""[{}]|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
_SVELTE_LEAD = re.compile(rb"\s*(?:[#:@/](?:else\s+if|\w+)|\.\.\.)?")
_SVELTE_BINDS = re.compile(rb"\s(?:as|then|catch)(?:\s|$)")
_SVELTE_DIRECTIVE = re.compile(
    rb"\s(?:(?:use|transition|in|out|animate):([\w$.]+)|(?:bind|class|style):([\w$]+)(?=[\s/>]))"
)


def scripts_of(source: bytes) -> tuple[bytes, str]:
    """The file with all but its scripts blanked, and the dialect that they are in."""
    code, dialect = bytearray(blank(source)), "js"
    for block in _BLOCK.finditer(source):
        if block[1] == b"script" and not _DATA.search(block[2]):
            code[block.start(3) : block.end(3)] = block[3]
            if lang := _DIALECT.search(block[2]):
                dialect = "tsx" if lang[1] == b"tsx" else "ts"
    return bytes(code), dialect


class _Template:
    """Finds the pieces of code in the markup, and lowers each where it stands."""

    def __init__(self, b: Lowering) -> None:
        self.b = b
        self.markup = _BLOCK.sub(lambda block: blank(block[0]), b.source)
        self.own = {*(b.module.members or ())}
        self._scratch = bytearray(b.source)

    def parse(self, start: int, end: int, *, bracketed: bool = False) -> Node:
        """Parse one piece of code. If it is `bracketed`, brackets replace its neighbours, so that `{ a: b }` is no
        block."""
        margin = int(bracketed and start > 0 and end < len(self._scratch))
        piece = self.b.source[start:end]
        self._scratch[start - margin : end + margin] = b"(" * margin + piece + b")" * margin
        return parse_span(self.b.grammar, self._scratch, start - margin, end + margin)

    def code(self, start: int, end: int) -> Expr:
        b = self.b
        if not b.source[start:end].strip():
            return ANYTHING
        root = self.parse(start, end, bracketed=True)
        if root.has_error:
            root = self.parse(start, end)
        if root.has_error:
            self.give_up(start)
            return ANYTHING
        values = [b.lower(s.children[0] if s.type == "expression_statement" else s) for s in root.named_children]
        return values[0] if values else ANYTHING

    def give_up(self, at: int) -> None:
        line = self.b.source.count(b"\n", 0, at) + 1
        self.b.unread = self.b.unread or f"template read in part at line {line}"

    def declare(self, start: int, end: int, first: Expr = ANYTHING) -> None:
        """Declare the template's own variables. They last to its end, so hiding a name of the script marks the file as
        read in part."""
        text = self.b.source[start:end]
        value = first if b"{" not in text and b"[" not in text else ANYTHING
        for name in (match[0].decode() for match in _NAME.finditer(text)):
            if name in self.own:
                self.give_up(start)
            self.b.declare(name, value)
            value = ANYTHING

    def tags(self, *, is_vue: bool) -> None:
        b = self.b
        for tag in _TAG.finditer(self.markup):
            written = tag[2].decode()
            name = "".join(word[:1].upper() + word[1:] for word in written.split("-")) if is_vue else written
            if written[0].isupper() and "-" not in written:
                node = self.parse(tag.start(2), tag.end(2)).named_children[0].children[0]
                if node.type == "member_expression" and not tag[1]:
                    b.call(node, node.children[-1], b.member(b.lower(node.children[0]), b.text(node.children[-1])), ())
                elif node.type == "identifier" and not tag[1]:
                    b.call(node, node, b.name(written), ())
                else:
                    b.lower(node)
            elif "-" in written and not tag[1]:
                call = Call(b.name(name), (), (), ())
                b.sites.append(Site(Use.CALL, call, b.enclosing, written, tag.start(2), tag.start(2), tag.end(2)))

    def vue(self) -> None:
        if other := _OTHER_TEMPLATE.search(self.markup):
            self.give_up(other.start())
        for piece in sorted(_VUE_CODE.finditer(self.markup), key=lambda piece: piece["key"] != b"v-for"):
            key = piece["key"] or b""
            start, end = piece.span(piece.lastgroup or 0)
            if key == b"v-for" and (split := _VUE_LOOP.search(self.markup, start, end)):
                self.declare(start, split.start(), Element(self.code(split.end(), end)))
            elif key.startswith((b"#", b"v-slot")):
                self.declare(start, end)
            elif key != b"ref" or self.markup[start:end].decode() in self.own:
                self.code(start, end)
        for block in _BLOCK.finditer(self.b.source):
            if block[1] == b"style":
                for binding in _STYLE_BINDING.finditer(self.b.source, *block.span(3)):
                    self.code(*binding.span(1))

    def svelte(self) -> None:
        for start, end in self._braces():
            lead = _SVELTE_LEAD.match(self.markup, start, end)
            word, start = (lead[0].strip(), lead.end()) if lead else (b"", start)
            split = _SVELTE_BINDS.search(self.markup, start, end) if word in (b"#each", b"#await") else None
            if word in (b":then", b":catch", b"#snippet"):
                self.declare(start, end)
            elif split is not None:
                source = self.code(start, split.start())
                key = self.markup.find(b"(", split.end(), end)
                self.declare(split.end(), end if key < 0 else key, Element(source) if word == b"#each" else ANYTHING)
                self.code(end if key < 0 else key, end)
            else:
                self.code(start - len(b"const") if word == b"@const" else start, end)
        for directive in _SVELTE_DIRECTIVE.finditer(self.markup):
            self.code(*directive.span(directive.lastindex or 0))

    def _braces(self) -> Iterator[tuple[int, int]]:
        end = 0
        while (start := self.markup.find(b"{", end)) >= 0:
            depth = 0
            for token in _SVELTE_TOKEN.finditer(self.markup, start):
                depth += (token[0] == b"{") - (token[0] == b"}")
                if not depth:
                    end = token.end()
                    break
            else:
                self.give_up(start)
                return
            yield start + 1, end - 1


def lower_template(b: Lowering, *, is_vue: bool) -> None:
    template = _Template(b)
    if "default" not in b.exports and not any(each.public == "default" for each in b.exported_names):
        stem = b.path.rpartition("/")[2].rpartition(".")[0]
        b.exports["default"] = [b.define(Kind.FUNCTION, stem, template.parse(0, 0), flags=Flag.EXPORTED)]
    b.open_block()
    first = len(b.sites)
    if is_vue:
        template.vue()
    else:
        template.svelte()
    template.tags(is_vue=is_vue)
    b.sites[first:] = [_unless_defined(b, site, template.own) for site in b.sites[first:]]
    b.close_block()


def _unless_defined(b: Lowering, site: Site, defined: set[str]) -> Site:
    """The site, made open if no script defines its name: that may be a property, a method or a registered component."""
    name, call = site.name, site.call
    named = call.callee if call else site.expr
    if named != b.scope.free.get(name) or name in defined or b.scope.find(name) or name in _GLOBALS:
        return site
    member = Member(ANYTHING, name)
    return replace(site, expr=replace(call, callee=member) if call else member)
