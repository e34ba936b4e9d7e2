"""Lists what a library's file of declarations adds to the whole program, without parsing it.

The list only tells which files are worth lowering for a name. What they declare is then taken from their interfaces.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

_REFERENCE = re.compile(r"""///\s*<reference\s+(path|types|lib)\s*=\s*["']([^"'\n]+)["']""")
# A block comment starts after white space, which keeps a pattern such as `"assets/*"` from opening one.
_COMMENT = re.compile(r"/(?<![\w\"'*.]/)(?:\*.*?(?:\*/|\Z)|(?<!:/)/[^\n]*)", re.DOTALL)
_STATEMENT = re.compile(
    r"""\b(?=[cefgilmntv])(?:
        (?P<globals>global)\s*\{
      | module\s*["'](?P<module>[^"'\n]*)["']\s*\{
      | (?:namespace|module)\s+(?P<namespace>[\w$.]+)\s*\{
      | export\s+as\s+namespace\s+(?P<global_name>[\w$]+)
      | import\s*["'](?P<imported>[^"'\n]+)["']
      | (?P<marks_module>import|export)(?=[\s{*=])
      | (?:const\s+enum|var|let|const|function|class|interface|type|enum)\s+(?P<declared>[\w$]+)
    )""",
    re.VERBOSE,
)
MAX_NAMESPACE_DEPTH = 8


class Reference(NamedTuple):
    """A `/// <reference>` directive."""

    kind: str
    """It is `path`, `types` or `lib`."""
    target: str


class Scan(NamedTuple):
    references: list[Reference]
    imports: list[str]
    """The modules that are imported only for what they declare."""
    globals: list[str]
    """A member of a namespace has a dotted name."""
    augmented: list[str]
    """The names that are declared on behalf of other modules."""
    global_name: str | None
    """The name under which the module needs no import, by `export as namespace`."""


class _Block(NamedTuple):
    depth: int
    """How many braces are open around its statements."""
    names: list[str]
    """Where the names that it declares are listed."""
    prefix: str = ""


def references(text: str) -> list[Reference]:
    return [Reference(*each) for each in _REFERENCE.findall(text)]


@dataclass(frozen=True)
class DeclarationScanner:
    """Scans one file. One that cannot be read declares nothing."""

    result_type = Scan

    def scan(self, texts: Mapping[str, str | None]) -> Scan:
        [text] = texts.values()
        return scan(text or "")


def scan(text: str) -> Scan:
    code = _COMMENT.sub(" ", text)
    top_level: list[str] = []
    declared_global: list[str] = []
    in_modules: list[str] = []
    imports: list[str] = []
    global_name, is_module = None, False
    blocks, depth, counted = [_Block(0, top_level)], 0, 0
    for found in _STATEMENT.finditer(code):
        start, kind = found.start(), found.lastgroup or ""
        depth = max(0, depth + code.count("{", counted, start) - code.count("}", counted, start))
        counted = start
        while blocks[-1].depth > depth:
            blocks.pop()
        block, name = blocks[-1], found[kind]
        if depth != block.depth:
            continue
        if kind == "declared":
            block.names.append(block.prefix + name)
        elif kind == "namespace" and block.prefix.count(".") + name.count(".") < MAX_NAMESPACE_DEPTH:
            prefix = block.prefix
            for part in name.split("."):
                block.names.append(prefix + part)
                prefix += f"{part}."
            blocks.append(_Block(depth + 1, block.names, prefix))
        elif kind in ("globals", "module"):
            blocks.append(_Block(depth + 1, declared_global if kind == "globals" else in_modules))
        elif kind == "global_name":
            global_name = name
        elif kind != "namespace" and not depth:
            is_module = True
            imports += [name] if kind == "imported" else []
    if is_module:
        return Scan(references(text), imports, declared_global, in_modules, global_name)
    return Scan(references(text), imports, top_level + declared_global, [], global_name)
