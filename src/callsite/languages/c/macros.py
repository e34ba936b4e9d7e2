"""The preprocessor's lines: includes, macros, and the names that conditions test."""

from __future__ import annotations

import re

from callsite.facts.definitions import Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import ANYTHING, Module
from callsite.facts.files import ImportDetail, Site, Use
from callsite.languages.c.lowering import Lowering
from callsite.languages.c.macro_namespaces import define_opener
from callsite.languages.c.pasting import Spellings
from callsite.languages.c.preprocessor import Directive, Source
from callsite.languages.fragments import parse_fragment
from callsite.languages.syntax import operands

_INCLUDED = re.compile(rb'"[^"]+(?=")|<[^>]+(?=>)')
_PARAMETER = re.compile(rb"[^,\s][^,]*")
_HEADER = re.compile(rb"([A-Za-z_][\w$]*)(?:\(([^)]*)\))?")
_PASTE = re.compile(rb'("(?:[^"\\]|\\.)*")|(?<=\w)(\s*##\s*)(?=\w)|##|#\s*\w+')
_HAS_NAME = re.compile(rb"(?<![\w.])[A-Za-z_]")
_COMMENT_ABOVE = re.compile(
    rb"(?:^|\n)[ \t]*((?:/\*(?:(?!\*/).)*\*/|//[^\n]*(?:\n[ \t]*//[^\n]*)*))[ \t]*\n[ \t]*\Z", re.DOTALL
)
_MAX_COMMENT = 1000


def lower_directives(b: Lowering, directives: list[Directive]) -> None:
    guard, spellings = _guard(directives), Spellings(b)
    for at, directive in enumerate(directives):
        keyword = directive.keyword
        if directive in guard:
            continue
        if keyword in ("include", "include_next", "import") and (found := _INCLUDED.match(directive.rest)):
            _include(b, directive, found[0].decode(errors="replace"))
        elif keyword == "define" and (found := _HEADER.match(directive.rest)):
            is_default = directives[at - 1].keyword.startswith("if") and found[1] in directives[at - 1].rest
            _define(b, directive, found, spellings, is_conditional=directive.depth > bool(guard) + is_default)
        elif keyword.startswith(("if", "elif", "undef", "include")):
            b.scan(directive.rest_start, re.sub(rb"__has_\w+\s*\(.*?\)", _as_spaces, directive.rest), is_sure=True)
    spellings.follow_arguments()


def _as_spaces(found: re.Match[bytes]) -> bytes:
    return b" " * len(found[0])


def _guard(directives: list[Directive]) -> list[Directive]:
    """The two lines that keep a header from being read twice. Their macro is of no interest."""
    pair = [each for each in directives[:3] if each.keyword != "pragma"][:2]
    is_pair = [each.keyword for each in pair] in (["ifndef", "define"], ["if", "define"])
    return pair if is_pair and re.findall(rb"\w+", pair[0].rest)[-1:] == pair[1].rest.split() else []


def _include(b: Lowering, directive: Directive, specifier: str) -> None:
    included, name = Module(specifier), specifier[1:]
    b.module.includes += (specifier,)
    end = directive.rest_start + len(directive.rest.rstrip())
    detail = ImportDetail(name, None, False, False)
    b.sites.append(Site(Use.IMPORT, included, 0, name, directive.rest_start + 1, directive.start, end, detail))


def _define(
    b: Lowering, directive: Directive, header: re.Match[bytes], spellings: Spellings, *, is_conditional: bool
) -> None:
    start = directive.rest_start
    flags = (Flag.CONSTANT if header[2] is None else 0) | (Flag.CONDITIONAL if is_conditional else 0)
    made = b.define(Kind.MACRO, header[1].decode(), flags=flags)
    shown = directive.rest if header[2] is None else header[0]
    signature = "#define " + " ".join(shown.decode(errors="replace").split())[:120]
    b.place(made, start, directive.start, start + len(directive.rest.rstrip()), signature, _comment(b, directive))
    b.publish("", made.name, made)
    made.value = ANYTHING
    b.enter(made)
    for found in _PARAMETER.finditer(header[2] or b""):
        written = found[0].decode(errors="replace").replace(" ", "").strip()
        name = written.removesuffix("...") or "__VA_ARGS__"
        parameter = Parameter(name, Passing.REST if "..." in written else Passing.POSITION, None, None)
        value = b.add_parameter(parameter, start + header.start(2) + found.start())
        for key in (name, b.type_key(name)):
            b.declare(key, value, fixed=True)
    code = directive.rest[header.end() :]
    spellings.read(made, start + header.end(), code)
    if b"namespace" not in code or not define_opener(b, made, code):
        _body(b, made, start + header.end(), code)
    b.leave()


def _comment(b: Lowering, directive: Directive) -> str | None:
    above = b.source[max(0, directive.start - _MAX_COMMENT) : directive.start]
    last_line = above.rstrip(b" \t").removesuffix(b"\n").rpartition(b"\n")[2].strip()
    found = _COMMENT_ABOVE.search(above) if last_line.endswith(b"*/") or last_line.startswith(b"//") else None
    lines = found[1].decode(errors="replace").removesuffix("*/").split("\n") if found else []
    return "\n".join(line.strip().lstrip("/*!").strip() for line in lines).strip() or None


def _body(b: Lowering, macro: Definition, start: int, code: bytes) -> None:
    """Lower a macro's body as statements or an expression. If it is neither, its names become open sites."""
    if not _HAS_NAME.search(code) and len(code) > 40:
        return
    code = _PASTE.sub(_as_one_token, code) if b"#" in code else code
    root = parse_fragment(b.grammar, b"{", code, b";}", start)
    if root is None:
        return
    first_site, b.in_macro = len(b.sites), True
    statements = operands(root.children[0]) if root.children[0].type == "compound_statement" else []
    try:
        if not root.has_error and len(statements) == 1 and statements[0].type == "expression_statement":
            macro.value = b.lower(statements[0].children[0])
        else:
            for part in root.children:
                b.lower(part)
    except (LookupError, ValueError, RecursionError):
        del b.sites[first_site:]
        b.return_to(macro)
        b.scan(start, bytes(Source(code).bare), is_sure=False)
    b.in_macro = False
    b.sites[first_site:] = [site for site in b.sites[first_site:] if site.name]
    if b"(" in code:
        b.recover_calls(start, bytes(Source(code).bare) if b'"' in code else code, first_site)


def _as_one_token(found: re.Match[bytes]) -> bytes:
    """Rewrite `a ## b` as one name and `#a` as a string, of the same length."""
    size = len(found[0])
    return found[1] or (b"_" * size if found[2] else b"  " if found[0] == b"##" else b'"' + b" " * (size - 2) + b'"')
