"""The PHP of a Blade template: what it echoes, its directives' arguments, its blocks and its components' bindings."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.languages.excerpts import Excerpt
from callsite.languages.php.lowering import GRAMMAR
from callsite.languages.syntax import encode

_CONSTRUCT = re.compile(
    r"\{\{--.*?(?:--\}\}|\Z)|@verbatim\b.*?(?:@endverbatim|\Z)|@@\w+|@\{\{|@\{!!"
    r"|\{\{\{?(?P<escaped>(?:(?!\{\{).)*?)\}\}|\{!!(?P<raw>(?:(?!\{!!).)*?)!!\}"
    r"|<\?(?:php\b|=)(?P<php>.*?)(?:\?>|\Z)|(?<![\w@])@php\b(?![ \t]*\()(?P<block>.*?)(?:@endphp|\Z)"
    r"|(?<![\w@])@(?P<directive>\w+)[ \t]*\(|<(?P<tag>x-[\w.-]+)(?![\w:.-])"
    r"|(?P<component><(?:x[-:]|livewire:|flux:))|(?P<end_of_tag>(?<![=-])>)"
    r"""|\s:\w[\w.:-]*+=(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)')""",
    re.DOTALL,
)
_ARGUMENT_TOKEN = re.compile(r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|[()]|@\w+[ \t]*\(""", re.DOTALL)
MAX_ARGUMENTS_CHARS = 10_000
_CSS_RULES = ("media", "supports", "container", "scope", "import")
_LOOPS = {"foreach": "foreach (", "forelse": "foreach (", "for": "for (", "while": "while ("}
_RENDERS = re.compile("include(if|when|unless|first)?|extends|each|component")
_USE = re.compile(r"""\s*(["'])(?P<name>[^"']+)\1\s*(?:,\s*(["'])(?P<alias>\w+)\3\s*)?""")


def code_of(text: str) -> Excerpt:
    """Returns the pieces as statements. Blade's own conditions are not kept, so each piece may or may not run."""
    template = Excerpt(text)
    template.glue("<?php\n")
    for kind, start, end in _pieces(text):
        if kind == "php":  # it may open a block that a later one closes
            template.copy(start, end)
            template.glue("\n;\n")
        elif kind == "use" and (used := _USE.fullmatch(text, start, end)):
            _add_use(template, used)
        elif kind in _LOOPS:
            _add(template, _LOOPS[kind], start, end, "\n) {}\n")
        elif kind == "tag":
            _add_component(template, start, end)
        elif _RENDERS.fullmatch(kind):
            _add_rendering(template, len(kind), start, end)
        elif kind == "block":
            _add(template, "if (rand()) {", start, end, "\n;}\n")
        else:
            _add(template, "rand() && e(", start, end, "\n);\n")
    return template


def _pieces(text: str) -> Iterator[tuple[str, int, int]]:
    """Yields each piece's span, after its kind or the name of its directive."""
    at, is_in_component = 0, False
    while found := _CONSTRUCT.search(text, at):
        at, kind = found.end(), found.lastgroup
        if kind in ("component", "end_of_tag"):
            is_in_component = kind == "component"
        elif kind == "tag":
            is_in_component = True
            yield kind, *found.span(kind)
        elif kind in ("double", "single") and not is_in_component:
            at = found.start(kind)  # it is a script's binding, and may have an echo in it
        elif kind == "directive":
            name = found["directive"].lower()
            if name not in _CSS_RULES and (end := _end_of_arguments(text, at)) is not None:
                yield "block" if name == "php" else name, at, end
                at = end
        elif kind is not None:
            yield kind, *found.span(kind)


def _end_of_arguments(text: str, start: int) -> int | None:
    depth = 1
    for token in _ARGUMENT_TOKEN.finditer(text, start, start + MAX_ARGUMENTS_CHARS):
        if token[0].startswith("@"):
            break  # the next directive shows that this one is only text
        depth += (token[0] == "(") - (token[0] == ")")
        if not depth:
            return token.start()
    return None


def _add(template: Excerpt, before: str, start: int, end: int, after: str) -> None:
    code = template.source[start:end].rstrip().removesuffix(";")
    if GRAMMAR.parse(encode(f"<?php {before}{code}{after}")).has_error:
        template.doubt(start, end)
    else:
        template.glue(before, at=start)
        template.copy(start, start + len(code))
        template.glue(after)


def _add_rendering(template: Excerpt, name_length: int, start: int, end: int) -> None:
    """Writes `@include('a')` as `Blade::include('a')`, so that the directive is a site."""
    if GRAMMAR.parse(encode(f"<?php e({template.source[start:end]}\n);")).has_error:
        template.doubt(start, end)
        return
    name_start = template.source.rindex("@", 0, start) + 1
    template.glue("rand() && \\Blade::", at=name_start)
    template.copy(name_start, name_start + name_length)
    template.glue("(")
    template.copy(start, end)
    template.glue("\n);\n")


def _add_component(template: Excerpt, start: int, end: int) -> None:
    """Writes `<x-alert>` as `Blade::x('alert')`."""
    template.glue("rand() && \\Blade::", at=start)
    template.copy(start, start + len("x"))
    template.glue("('")
    template.copy(start + len("x-"), end)
    template.glue("');\n")


def _add_use(template: Excerpt, used: re.Match[str]) -> None:
    template.glue("use ", at=used.start())
    template.copy(*used.span("name"))
    if used["alias"]:
        template.glue(" as ")
        template.copy(*used.span("alias"))
    template.glue(";\n")
