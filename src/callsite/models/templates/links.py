"""Lowers the URLs in a template: its `url` tags and calls of `url_for`, its forms, its links and htmx's attributes."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from html import unescape
from typing import Final, NamedTuple

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, Site, Use
from callsite.models.templates import parts
from callsite.models.templates.expressions import registered

NAME: Final = "name"
PATH: Final = "path"
PAGE: Final = "page"
"""What a link gives: a route's name, a URL, or nothing, which stands for the URL of the page itself."""
MAX_VARIANTS = 8
URL_TAG: Final = registered(parts.TAGS, "url")
_LINKS = x.Namespace("<links>")
_MASK = "\x01"
_ELEMENT = re.compile(r"""<!--.*?(?:-->|\Z)|<(/?[a-zA-Z][\w:-]*+)((?:[^<>"']++|"[^"]*+"|'[^']*+')*+)>""", re.S)
_ATTRIBUTE = re.compile(r"""([\w:@.-]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
_OF_INTEREST = re.compile(r"(?i)href|action|hx-|src")
_HTMX = re.compile(r"(?:data-)?hx-(get|post|put|patch|delete)")
_OTHER_SCHEME = re.compile(r"(?i)(?!https?:)[a-z][a-z\d+.-]*:")
_UPWARDS = re.compile(r"^(\.\.?/)+")
_FROM_ROOT = re.compile(rf"(?i)/|https?:|{HOLE}")


class Link(NamedTuple):
    kind: str
    method: str
    """It is empty where the markup does not tell."""
    text: str = ""
    """The name or the URL, with a `HOLE` for each part that is computed. For the page, it is the form's `id`."""

    def as_expression(self) -> Expr:
        return x.Member(_LINKS, " ".join(self))


def link_at(site: Site) -> Link | None:
    if type(site.expr) is not x.Member or site.expr.owner != _LINKS:
        return None
    return Link(*site.expr.name.split(" ", 2))


class Tag(NamedTuple):
    """A tag of the template engine, by the span that it has with its marks."""

    start: int
    end: int
    word: str
    """The name of a statement."""
    printed: Expr | None
    enclosing: int


def url_maker(expr: Expr) -> Expr | None:
    """Returns the name that is given, if the expression makes a route's URL."""
    if type(expr) is not x.Call or not expr.arguments:
        return None
    called = expr.callee.name if isinstance(expr.callee, x.Name | x.Member) else ""
    is_url = expr.callee == URL_TAG or (type(expr.callee) is x.Name and called == "url")
    if not is_url and called not in ("url_for", "url_path_for"):
        return None
    named = dict(zip(reversed(expr.keywords), reversed(expr.arguments), strict=False))
    return expr.arguments[0] if len(expr.arguments) > len(named) else named.get("endpoint", x.ANYTHING)


class Links:
    def __init__(self, text: str, slots: list[Expr], tags: list[Tag], makers: list[Site]) -> None:
        """`makers` are the calls that may make a URL. `tags` are in order, and include what is not read."""
        self._text, self._slots, self._tags = text, slots, tags
        self._starts = [tag.start for tag in tags]
        self._makers = {site.name_start: site for site in makers if url_maker(site.expr)}
        self._maker_starts = sorted(self._makers)
        self._found: list[Site] = []

    def sites(self) -> list[Site]:
        self._read_elements()
        for site in self._makers.values():
            self._found += [self._at(site, Link(NAME, "", name)) for name in self._names(site.expr) if name]
        return sorted(self._found, key=lambda site: site.name_start)

    @staticmethod
    def _at(site: Site, link: Link) -> Site:
        return Site(Use.CALL, link.as_expression(), site.enclosing, site.name, site.name_start, site.start, site.end)

    def _names(self, maker: Expr) -> list[str]:
        """Returns the names of the routes that a call may ask for. That of the static files is empty."""
        names = map(parts.spelled, parts.alternatives(self._slots, url_maker(maker) or x.ANYTHING))
        return ["" if name.rpartition(".")[2] == "static" else name for name in dict.fromkeys(names)]

    def _masked(self) -> str:
        """Returns the text with the engine's tags blotted out, since their quotes and brackets are not the markup's."""
        pieces, at = [], 0
        for tag in self._tags:
            pieces += [self._text[at : tag.start], _MASK * (tag.end - tag.start)]
            at = tag.end
        return "".join([*pieces, self._text[at:]])

    def _read_elements(self) -> None:
        masked, form_method = self._masked(), "GET"
        for element in _ELEMENT.finditer(masked):
            name = (element[1] or "").lower()
            if name != "form" and not (name and _OF_INTEREST.search(element[2])):
                continue
            attributes = {each[1].lower(): each for each in _ATTRIBUTE.finditer(masked, *element.span(2))}
            if name == "form":
                form_method = _method(attributes.get("method"), "GET")
                is_sent_by_htmx = any(map(_HTMX.fullmatch, attributes))
                if "action" not in attributes and form_method != "DIALOG" and not is_sent_by_htmx:
                    self._add_bare_form(element, attributes, form_method)
            for key, attribute in attributes.items():
                if htmx := _HTMX.fullmatch(key):
                    self._add(attribute, htmx[1].upper(), is_sent=True)
                elif (name, key) == ("form", "action") and form_method != "DIALOG":
                    self._add(attribute, form_method, is_sent=True)
                elif key == "formaction":
                    inherited = "" if "form" in attributes else form_method
                    self._add(attribute, _method(attributes.get("formmethod"), inherited), is_sent=True)
                elif key in ("href", "src"):
                    is_scripted = "data-method" in attributes
                    self._add(attribute, "" if is_scripted else "GET", takes_paths=name in ("a", "area", "iframe"))

    def _add_bare_form(self, element: re.Match[str], attributes: dict[str, re.Match[str]], method: str) -> None:
        if method == "GET" and "method" not in attributes and "id" in attributes:
            return  # it only groups the fields that a script reads
        form_id = _value(attributes["id"]) if "id" in attributes else ""
        is_scripted = _MASK in form_id or any(key.endswith(":action") for key in attributes)
        link = Link(PATH, method, HOLE) if is_scripted else Link(PAGE, method, form_id)
        self._found.append(self._at(self._token(element), link))

    def _token(self, found: re.Match[str]) -> Site:
        before = bisect_left(self._starts, found.start()) - 1
        enclosing = self._tags[before].enclosing if before >= 0 else 0
        return Site(Use.CALL, x.ANYTHING, enclosing, found[1], found.start(1), found.start(), found.end())

    def _add(self, attribute: re.Match[str], method: str, *, is_sent: bool = False, takes_paths: bool = True) -> None:
        start, end = attribute.span(attribute.lastindex) if attribute.lastindex not in (1, None) else (0, 0)
        inside = self._maker_starts[bisect_left(self._maker_starts, start) : bisect_left(self._maker_starts, end)]
        links = dict.fromkeys(link for pieces in self._variants(start, end) for link in _links(pieces, method))
        for link in links:
            makers = [at for at in inside if at in self._makers and link.text in self._names(self._makers[at].expr)]
            if link.kind == NAME and link.text:
                self._found.append(self._at(self._makers.pop(makers[0]) if makers else self._token(attribute), link))
            elif link.kind != NAME and (is_sent or ((takes_paths and link.text.strip(f"{HOLE}/")) or link.text == "/")):
                # A link that is only a variable is left to the code that made its URL.
                self._found.append(self._at(self._token(attribute), link))

    def _variants(self, start: int, end: int) -> list[tuple[Link, ...]]:
        """Returns the pieces of an attribute's value, for each way through the conditions in it."""
        ways: list[tuple[Link, ...]] = [()]
        conditions: list[tuple[list[tuple[Link, ...]], list[tuple[Link, ...]], bool]] = []
        for tag in self._tags[bisect_left(self._starts, start) : bisect_left(self._starts, end)]:
            ways = [(*way, Link(PATH, "", self._text[start : tag.start])) for way in ways]
            start = tag.end
            if tag.word == "if":
                conditions.append((ways, [], False))
            elif tag.word in ("elif", "else") and conditions:
                before, done, _ = conditions.pop()
                conditions.append((before, done + ways, tag.word == "else"))
                ways = before
            elif tag.word == "endif" and conditions:
                before, done, has_else = conditions.pop()
                ways = done + ways + ([] if has_else else before)
            elif tag.printed is not None:
                ways = [(*way, piece) for way in ways for piece in dict.fromkeys(self._pieces(tag.printed))]
            if len(ways) > MAX_VARIANTS:
                return [(Link(PATH, "", HOLE),)]
        return [(*way, Link(PATH, "", self._text[start:end])) for way in ways]

    def _pieces(self, printed: Expr) -> Iterator[Link]:
        for each in parts.alternatives(self._slots, printed):
            if url_maker(each):
                yield from (Link(NAME, "", name) for name in self._names(each))
            elif type(each) is x.Call and each.callee == registered(parts.TAGS, "static"):
                yield Link(NAME, "")
            else:
                yield Link(PATH, "", parts.spelled(each))


def _links(pieces: tuple[Link, ...], method: str) -> Iterator[Link]:
    """Yields where a value leads, unless that is nowhere or no HTTP."""
    text = unescape("".join(_MASK if piece.kind == NAME else piece.text for piece in pieces)).strip()
    path = re.split("[?#]", text)[0]
    if path.rstrip(HOLE).endswith(_MASK):
        yield Link(NAME, method, [piece.text for piece in pieces if piece.kind == NAME][path.count(_MASK) - 1])
    elif not path:
        yield from () if text.startswith("#") and method == "GET" else [Link(PAGE, method)]
    elif not _OTHER_SCHEME.match(path) and Link(NAME, "") not in pieces:
        path = path.replace(_MASK, HOLE)
        yield Link(PATH, method, path if _FROM_ROOT.match(path) else f"{HOLE}/{_UPWARDS.sub('', path)}")


def _value(attribute: re.Match[str]) -> str:
    return attribute[2] or attribute[3] or attribute[4] or ""


def _method(attribute: re.Match[str] | None, default: str) -> str:
    written = (_value(attribute) if attribute else "") or default
    return written.upper() if written.isalpha() else ""
