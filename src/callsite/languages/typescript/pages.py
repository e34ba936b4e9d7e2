"""The JavaScript of an HTML page or template: its scripts, its event handlers and its `javascript:` links."""

from __future__ import annotations

import re
from html import unescape

from callsite.languages.excerpts import Excerpt
from callsite.languages.syntax import encode
from callsite.languages.typescript.lowering import JAVASCRIPT

_TEMPLATE_TAG = (
    r"\{\{\{(?:(?!\{\{).)*?\}\}\}|\{\{(?:(?!\{\{).)*?\}\}|\{%(?:(?!\{%).)*?%\}|\{#(?:(?!\{#).)*?#\}"
    r"|<%(?:(?!<%).)*?%>|<\?(?:(?!<\?).)*?\?>"
)
_QUOTED = rf""""(?:{_TEMPLATE_TAG}|[^"])*+"|'(?:{_TEMPLATE_TAG}|[^'])*+'"""
_MARKUP = re.compile(
    rf"<!--.*?(?:-->|\Z)|<(?P<name>[a-z][\w:.-]*+)(?P<attributes>(?:=\s*+(?:{_QUOTED})|{_TEMPLATE_TAG}|[^<>])*+)>",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(rf"""(?P<name>[^\s"'=<>{{}}]++)(?:\s*+=\s*+(?P<value>{_QUOTED}|[^\s"']++))?""", re.DOTALL)
_HAS_CODE = re.compile(r"on[a-z]++\s*=|javascript:", re.IGNORECASE)
_HANDLER = re.compile(r"on[a-z]{3,}", re.IGNORECASE)
_LINK = re.compile(r"\s*javascript:", re.IGNORECASE)
_ENDS = {name: re.compile(rf"</{name}[\s>]|\Z", re.IGNORECASE) for name in ("script", "style", "textarea", "title")}
"""The elements whose content is not markup."""
_CLASSIC_TYPE = re.compile(r"|(text|application)/(x-)?(java|ecma|j)script.*|text/(babel|jsx)")
_OTHER_CODE_TYPE = re.compile(r".*(typescript|coffee|py).*")

_STATEMENT_TAG = r"\{%|\{#|\{\{[-~]?\s*(?:[#/!^]|(?:if|else|end|range|with)\b)|<%[^=-]|<\?php"
_READINGS = (
    re.compile(
        rf"(?P<silent>(?={_STATEMENT_TAG})(?:{_TEMPLATE_TAG}))"
        rf"|(?:(?<![\w$])[\w$]++)?(?:(?!{_STATEMENT_TAG})(?:{_TEMPLATE_TAG})[\w$]*+)++",
        re.DOTALL,
    ),
    re.compile(rf"(?:(?<![\w$])[\w$]++)?(?:(?:{_TEMPLATE_TAG})[\w$]*+)++", re.DOTALL),
)
"""The ways to read a template's tags: statements print nothing, or every tag prints a value.

A value takes the word characters that touch it, since `init_{{ id }}` is one name that we do not know.
"""
_HAS_TAG = re.compile(r"\{[{%#]|<[%?]")
_ENTITY = re.compile(r"&#?\w+;")
_UNKNOWN_VALUE, _UNKNOWN_KEY = "(yield)", "$printed"
"""What stands for a tag's output. A name in place of the value would pass for a library's global."""
_KEY_CONTEXT = 40


def code_of(text: str) -> Excerpt:
    """Returns the scripts in their order. A script that does not parse is left out, and its words are doubted."""
    page, at = Excerpt(text), 0
    while tag := _MARKUP.search(text, at):
        at, name = tag.end(), (tag["name"] or "").lower()
        if name and _HAS_CODE.search(text, *tag.span("attributes")):
            _add_handlers(page, *tag.span("attributes"))
        if name in _ENDS and (closing := _ENDS[name].search(text, at)):
            if name == "script":
                _add_script(page, tag["attributes"], at, closing.start())
            at = closing.start()
    return page


def _add_script(page: Excerpt, attributes: str, start: int, end: int) -> None:
    values = {found["name"].lower(): (found["value"] or "").strip("\"'") for found in _ATTRIBUTE.finditer(attributes)}
    kind = values.get("type", "").strip().lower()
    if kind == "module":
        _add_code(page, '{"use strict";', start, end, "\n}\n")  # its names are not the page's globals
    elif _CLASSIC_TYPE.fullmatch(kind):
        _add_code(page, "", start, end, "\n;\n")
    elif _OTHER_CODE_TYPE.fullmatch(kind):
        page.doubt(start, end)


def _add_handlers(page: Excerpt, first: int, last: int) -> None:
    for attribute in _ATTRIBUTE.finditer(page.source, first, last):
        if not attribute["value"]:
            continue
        start, end = attribute.span("value")
        if attribute["value"][0] in "\"'":
            start, end = start + 1, end - 1
        link = _LINK.match(page.source, start, end)
        if link or _HANDLER.fullmatch(attribute["name"]):
            _add_code(page, "(function (event) {", link.end() if link else start, end, "\n});\n", is_attribute=True)


def _add_code(page: Excerpt, before: str, start: int, end: int, after: str, *, is_attribute: bool = False) -> None:
    """Adds the first reading that parses."""
    if not page.source[start:end].strip():
        return
    readings = [reading.finditer(page.source, start, end) for reading in _READINGS]
    for tags in readings if _HAS_TAG.search(page.source, start, end) else [iter(())]:
        code, at = Excerpt(page.source), start
        code.glue(before, at=start)
        for tag in tags:
            _copy(code, at, tag.start(), is_attribute)
            code.glue(" " if tag.lastgroup == "silent" else _stand_in(tag), at=tag.start())
            at = tag.end()
        _copy(code, at, end, is_attribute)
        code.glue(after, at=end)
        if not JAVASCRIPT.parse(encode(code.text)).has_error:
            page.extend(code)
            return
    page.doubt(start, end)


def _stand_in(tag: re.Match[str]) -> str:
    before = tag.string[max(tag.start() - _KEY_CONTEXT, 0) : tag.start()].rstrip()
    after = tag.string[tag.end() : tag.end() + _KEY_CONTEXT].lstrip()
    is_member = before.endswith(".") and not before.endswith("...")
    return _UNKNOWN_KEY if is_member or (before.endswith(("{", ",")) and after.startswith(":")) else _UNKNOWN_VALUE


def _copy(code: Excerpt, start: int, end: int, is_attribute: bool) -> None:
    if is_attribute:
        for entity in _ENTITY.finditer(code.source, start, end):
            code.copy(start, entity.start())
            code.copy(*entity.span(), decoded=unescape(entity[0]))
            start = entity.end()
    code.copy(start, end)
