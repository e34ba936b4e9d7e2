"""What a word is in text: in a template, a file of settings, a document or a string."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import cached_property

from callsite.graph.occurrence_kinds import OccurrenceKind as Kind
from callsite.graph.words import is_generated

MAX_CONTEXT = 200
"""How much of a line is read on each side of a word, so that a very long line costs no more for each word."""
MAX_TAG_CHARS = 2000
MIN_NEIGHBOURS = 3

_TEMPLATE_SUFFIXES = (
    "html htm xhtml jinja jinja2 j2 njk twig liquid hbs handlebars mustache ejs eta erb jsp jspx tag ftl ftlh vm "
    "tmpl tpl gotmpl gohtml tera mako pt cshtml razor aspx ascx xaml fxml latte mjml"
)
_CODE_TEMPLATE_SUFFIXES = "pug jade haml slim jbuilder builder templ"
"""In these, code needs no mark around it."""
_PROSE_SUFFIXES = "md mdx markdown rst txt text adoc asciidoc org tex rdoc 1"
_INERT_SUFFIXES = "css scss sass less csv tsv log diff patch gitignore gitattributes dockerignore mailmap"
_PROSE_NAMES = ("license", "licence", "copying", "notice", "readme", "change", "news", "history", "authors", "pkg-info")
_TEMPLATE_FOLDERS = frozenset({"templates", "template", "jinja2", "views", "layouts", "_layouts", "partials"})
_TAGS = (("{{", "}}"), ("{%", "%}"), ("<%", "%>"), ("${", "}"), ("#{", "}"), ("*{", "}"), ("<?=", "?>"), ("<#", ">"))
_TEMPLATE_COMMENTS = ("{#", "#}"), ("{{!", "}}"), ("{{/*", "*/"), ("<%#", "%>"), ("<%--", "--%>")
_SHOWN_ATTRIBUTES = "class|style|type|rel|role|title|alt|placeholder|href|src|lang|content|method|id|for|aria-[a-z]+"


def surroundings(text: str, start: int, end: int) -> tuple[str, str]:
    """Returns what a word's line has before it and after it."""
    before = text[max(0, start - MAX_CONTEXT) : start].rpartition("\n")[2]
    return before, text[end : end + MAX_CONTEXT].partition("\n")[0]


def is_example(before: str) -> bool:
    return before.lstrip().startswith((">>> ", "... "))


def is_in_placeholder(text: str, start: int, end: int, low: int = 0) -> bool:
    """Whether a word is in `{{ a.b }}`, `${a}`, `{a.b:>5}`, `%(a)s` or the like. The text starts at `low`."""
    low = max(low, start - MAX_TAG_CHARS)
    if _is_between(_TAGS, text, low, start):
        return True
    before, after = surroundings(text, start, end)
    if before.endswith("%("):
        return after.startswith(")")
    _, brace, field = before.rpartition("{")
    return bool(brace and re.fullmatch(r"([\w\[\]]*\.)*", field) and re.match(r"[\w.\[\]]*(![rsa])?(:\S*)?\}", after))


def _is_between(marks: tuple[tuple[str, str], ...], text: str, low: int, offset: int) -> bool:
    for opening, closing in marks:
        opened = text.rfind(opening, low, offset)
        if opened >= 0 and text.find(closing, opened, offset) < 0:
            return text.find(closing, offset, offset + MAX_TAG_CHARS) >= 0
    return False


def kind_in_string(text: str, start: int, end: int, string_start: int, string_end: int) -> Kind:
    if is_in_placeholder(text, start, end, string_start):
        return Kind.TEMPLATE
    if string_end - string_start <= MAX_CONTEXT:
        before, after = text[string_start:start].lstrip("\"'`#:"), text[end:string_end].rstrip("\"'`#")
        is_path = re.fullmatch(r"-?([\w.:#@/\\$-]*[.:#@\\])?", before) and re.fullmatch(
            r"([.:#@\\][\w.:#@\\]+)?", after
        )
        if is_path and not _is_file_suffix(after):
            return Kind.NAME_STRING
    return Kind.EXAMPLE if is_example(surroundings(text, start, end)[0]) else Kind.STRING


def _is_file_suffix(after: str) -> bool:
    return re.fullmatch(r"\.(py|[cm]?[jt]sx?|json|txt|html|md|go|rs|rb|h|c|ya?ml|toml|css|png|svg)", after) is not None


def kind_in_markup(text: str, start: int, end: int) -> Kind:
    """Tells the expressions of a page from the text that it shows."""
    if _is_between(_TEMPLATE_COMMENTS, text, max(0, start - MAX_TAG_CHARS), start):
        return Kind.COMMENT
    if is_in_placeholder(text, start, end):
        return Kind.TEMPLATE
    before, after = surroundings(text, start, end)
    if attribute := re.search(r"""([^\s<="']+)=("[^"]*|'[^']*)$""", before) if "=" in before else None:
        is_shown = re.fullmatch(_SHOWN_ATTRIBUTES, attribute[1]) and not after.startswith("(")
        return Kind.DOCUMENT if is_shown else Kind.TEMPLATE
    is_component = before.endswith(("<", "</")) and text[start].isupper()
    is_statement = before.lstrip().startswith(("%", "@", "#if", "#set", "#for")) or before.rfind("{") > before.rfind(
        "}"
    )
    return Kind.TEMPLATE if is_component or is_statement or _looks_like_code(before, after) else Kind.DOCUMENT


def _looks_like_code(before: str, after: str) -> bool:
    is_member = before.endswith(".") and (before[-2:-1].isalnum() or before.endswith((").", "].", "_.", "?.")))
    return is_member or before.endswith(("@", "$", "->", "::")) or (after.startswith("(") and after[:3] != "(s)")


def is_template(path: str) -> bool:
    return path.rpartition(".")[2].lower() in _TEMPLATE_SUFFIXES.split()


def is_prose(path: str) -> bool:
    name = path.lower().rpartition("/")[2]
    return name.rpartition(".")[2] in _PROSE_SUFFIXES.split() or ("." not in name and name.startswith(_PROSE_NAMES))


def is_inert(path: str) -> bool:
    """Whether no program takes names from a file: it is generated, or is a style sheet, a log or a table."""
    *folders, name = path.lower().split("/")
    is_data = name.rpartition(".")[2] in _INERT_SUFFIXES.split() and _TEMPLATE_FOLDERS.isdisjoint(folders)
    return is_data or is_generated(path)


class Document:
    """A file that is not code. Its suffix and its place say what it mostly is, and its content what each word is."""

    def __init__(self, path: str, text: str) -> None:
        self._path = path
        self._text = text
        *folders, name = path.lower().split("/")
        self._suffix = name.rpartition(".")[2]
        self._is_inert = is_inert(path)
        self._is_prose = is_prose(path)
        self._is_among_templates = not _TEMPLATE_FOLDERS.isdisjoint(folders)

    def kind_of(self, start: int, end: int) -> Kind:
        if self._is_inert:
            return Kind.DOCUMENT
        if self._suffix in _CODE_TEMPLATE_SUFFIXES.split():
            return Kind.TEMPLATE
        if self._suffix in _TEMPLATE_SUFFIXES.split() or (self._is_among_templates and self._is_prose):
            return kind_in_markup(self._text, start, end)
        return self._in_prose(start, end) if self._is_prose else self._in_settings(start, end)

    def _in_prose(self, start: int, end: int) -> Kind:
        before, _ = surroundings(self._text, start, end)
        if is_example(before):
            return Kind.EXAMPLE
        if ("{" in before or "%" in before) and is_in_placeholder(self._text, start, end):
            return Kind.DOCUMENT if self._is_quoted(start, before) else Kind.TEMPLATE
        return Kind.DOCUMENT

    def _is_quoted(self, start: int, before: str) -> bool:
        """Whether a manual shows a template here, and is not one itself."""
        is_manual = not self._path.endswith(".txt") or self._path.startswith(("doc/", "docs/"))
        return is_manual and bool("`" in before or before.startswith("   ") or bisect_left(self._fences, start) % 2)

    @cached_property
    def _fences(self) -> list[int]:
        return [found.start() for found in re.finditer(r"(?m)^ *(```|~~~)", self._text)]

    def _in_settings(self, start: int, end: int) -> Kind:
        before, after = surroundings(self._text, start, end)
        if before.lstrip().startswith(("# ", "## ", "// ", "; ", "-- ", "<!--")):
            return Kind.COMMENT
        if is_in_placeholder(self._text, start, end):
            return Kind.TEMPLATE
        is_plain_word = self._text[start:end].isalpha() and self._text[start:end].islower()
        return Kind.DOCUMENT if is_plain_word and _is_in_sentence(before, after) else Kind.SETTING


def _is_in_sentence(before: str, after: str) -> bool:
    """Whether a word has spaces around it, and only plain words beside it."""
    if not before.endswith(" ") or after.lstrip(".,")[:1].strip():
        return False
    neighbours = [*before.split()[-2:], *after.lstrip(".,").split()[:2]]
    return len(neighbours) >= MIN_NEIGHBOURS and all(word.rstrip('.,"').isalpha() for word in neighbours)
