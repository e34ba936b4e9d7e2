"""Reads a mapper's XML into the sites that `statements` binds.

Their expressions have a meaning of their own. A `Typed` is an instance of the class with a whole name, a `Member` of it
is a statement's method or a property, and a `Call` of a statement's method is what that method is given. A site
that writes a `Typed` says that columns fill the class's properties by their names.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from callsite.facts import expressions as x
from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import Body, FileFacts, Interface, Site, Use
from callsite.models.mybatis import LANGUAGE

MAX_STEPS = 8
"""In one path of properties."""
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)|</(?P<closed>\w+)"
    r"|<(?P<tag>\w+)(?P<attributes>(?:\s+[\w:-]+\s*=\s*(?:\"[^\"<]*\"|'[^'<]*'))*+)\s*(?P<is_empty>/)?>|(?P<text>[^<]+)",
    re.S,
)
_ATTRIBUTE = re.compile(r"""([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_PATH = r"[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+(?!\s*\())*"
_PLACEHOLDER = re.compile(rf"[#$]\{{\s*({_PATH})")
_PATH_IN_CONDITION = re.compile(rf"""'[^']*'|"[^"]*"|(?<![\w.@&])({_PATH})""")
_WHOLE_NAME = re.compile(r"\w+(\.\w+)+(\$\w+)*")

_STATEMENTS = ("select", "insert", "update", "delete")
_ROW_TYPES = ("resultType", "ofType", "type")
_CLASSES = (*_ROW_TYPES, "javaType", "parameterType", "typeHandler")
_HOLDERS = ("association", "collection")


@dataclass(frozen=True)
class _Scope:
    """What names mean inside an element."""

    mapper: Expr | None = None
    given: Expr | None = None
    """What the statement's method is given."""
    row: Expr | None = None
    """The object that a result map fills."""
    variables: dict[str, Expr | None] = field(default_factory=dict)


def lower_mapper(path: str, text: str) -> FileFacts:
    line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
    body = Body([], [], [], line_starts, None, model_sites=_Reader(text).read())
    return FileFacts(Interface(path, LANGUAGE, [Definition(0, 0, "", Kind.MODULE, "", members={})], [], {}), body)


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._sites: list[Site] = []

    def read(self) -> list[Site]:
        scopes = [_Scope()]
        for found in _MARKUP.finditer(self._text):
            if found["tag"]:
                inner = self._element(found["tag"], dict(self._attributes(*found.span("attributes"))), scopes[-1])
                scopes += [] if found["is_empty"] else [inner]
            elif found["closed"] and len(scopes) > 1:
                scopes.pop()
            elif found["text"] or found["data"]:
                for placeholder in _PLACEHOLDER.finditer(self._text, *found.span()):
                    self._given(placeholder[1], placeholder.start(1), scopes[-1])
        return self._sites

    def _attributes(self, start: int, end: int) -> Iterator[tuple[str, tuple[str, int]]]:
        for found in _ATTRIBUTE.finditer(self._text, start, end):
            value = 3 if found[2] is None else 2
            yield found[1], (found[value], found.start(value))

    def _element(self, tag: str, attributes: dict[str, tuple[str, int]], scope: _Scope) -> _Scope:
        """Adds the sites in an element's attributes, and returns the scope inside it."""
        classes = {name: self._class(*attributes[name], name) for name in _CLASSES if name in attributes}
        if tag == "mapper" and "namespace" in attributes:
            return _Scope(self._class(*attributes["namespace"], "namespace"))
        if tag in _STATEMENTS and "id" in attributes and scope.mapper is not None:
            name, start = attributes["id"]
            self._add(Use.CALL, x.Member(scope.mapper, name), name, start)
            return _Scope(scope.mapper, x.Call(x.Member(scope.mapper, name), (), (), ()))
        if tag == "resultMap":
            return _Scope(scope.mapper, row=classes.get("type"))
        if "property" in attributes:
            held = self._path(scope.row, *attributes["property"], Use.WRITE)
            held = x.Element(held) if held and tag == "collection" else held
            return replace(scope, row=classes.get("ofType", held)) if tag in _HOLDERS else scope
        if tag == "case":
            return replace(scope, row=classes.get("resultType", scope.row))
        return self._dynamic(tag, attributes, scope)

    def _dynamic(self, tag: str, attributes: dict[str, tuple[str, int]], scope: _Scope) -> _Scope:
        """Reads the elements that build a statement's text: `if`, `when`, `bind` and `foreach`."""
        if condition := attributes.get("value" if tag == "bind" else "test"):
            for found in _PATH_IN_CONDITION.finditer(condition[0]):
                if found[1]:
                    self._given(found[1], condition[1] + found.start(1), scope)
        if tag == "bind" and "name" in attributes:
            scope.variables[attributes["name"][0]] = None
        if tag != "foreach" or "collection" not in attributes:
            return scope
        items = self._given(*attributes["collection"], scope)
        declared = {"item": items and x.Element(items), "index": None}
        variables = {attributes[role][0]: value for role, value in declared.items() if role in attributes}
        return replace(scope, variables=scope.variables | variables)

    def _class(self, whole_name: str, start: int, attribute: str) -> Expr | None:
        """A name with no package is an alias, which settings give. It stays text."""
        if not _WHOLE_NAME.fullmatch(whole_name):
            return None
        package, _, names = whole_name.rpartition(".")
        named: Expr = x.Namespace(package)
        start += len(package) + 1
        for name in names.split("$"):
            named = x.Member(named, name)
            self._add(Use.TYPE, named, name, start, is_alone="$" not in names)
            start += len(name) + 1
        if attribute in _ROW_TYPES:
            self._add(Use.WRITE, x.Typed(named, ()), "", start - 1)
        return x.Typed(named, ())

    def _given(self, path: str, start: int, scope: _Scope) -> Expr | None:
        first, _, rest = path.partition(".")
        if first not in scope.variables:
            return self._path(scope.given, path, start, Use.READ)
        held = scope.variables[first]
        return self._path(held, rest, start + len(first) + 1, Use.READ) if rest else held

    def _path(self, owner: Expr | None, path: str, start: int, use: int) -> Expr | None:
        if owner is None or not re.fullmatch(_PATH, path) or path.count(".") > MAX_STEPS:
            return None
        for name in path.split("."):
            owner = x.Member(owner, name)
            self._add(use, owner, name, start)
            start += len(name) + 1
        return owner

    def _add(self, use: int, expr: Expr, name: str, start: int, *, is_alone: bool = True) -> None:
        """A word that is not alone is joined to another by `$`, so that no search for whole words finds it."""
        self._sites.append(Site(use, expr, 0, name, start, start, start + len(name), is_tentative=not is_alone))
