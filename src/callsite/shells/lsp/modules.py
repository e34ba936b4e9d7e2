"""The module under the cursor in an import.

The graph has an edge for the name that `from shop.orders import total` takes, and none for `shop` or `orders`. These
are found from the file's facts, by the locator that the resolver uses.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import Interface, Use, shared_key
from callsite.facts.locating import Ambiguous, Elsewhere, InFile, InFolder, InNamespace, Location
from callsite.graph.nodes import Node, family_at
from callsite.index.project import StoredProject
from callsite.languages import catalogue
from callsite.shells.lsp.places import Spot
from callsite.shells.lsp.request import Request


class Module(NamedTuple):
    span: types.Range
    name: str
    files: list[Node]
    """Its file, or those of a package or a namespace. Empty if it is outside the project."""


class _Mention(NamedTuple):
    """Offsets into a statement, and the specifier or the namespace that is written up to there."""

    start: int
    end: int
    names: str | InNamespace


def module_at(request: Request, document: types.TextDocumentIdentifier, position: types.Position) -> Module | None:
    spot, project = request.places.spot(document.uri, position), StoredProject(request.session.connection)
    facts = project.facts(spot.path) if spot else None
    if spot is None or facts is None or spot.line > len(facts.body.line_starts):
        return None
    text = "\n".join(request.session.reads.lines(spot.path) or ())
    line_start = facts.body.line_starts[spot.line - 1]
    offset = line_start + spot.column - 1
    for site in facts.body.sites:
        start, end = site.start, site.end
        if site.use != Use.IMPORT or not start <= offset <= end:
            continue
        for mention in _mentions(site.expr, text[start:end], facts.interface, project):
            if mention.start <= offset - start <= mention.end:
                column = start + mention.start - line_start + 1
                span = request.places.token(spot.path, spot.line, column, text[start:end][mention.start : mention.end])
                return _module(request, project, spot, span, mention.names, facts.interface.language)
    return None


def _mentions(expression: Expr, statement: str, file: Interface, project: StoredProject) -> Iterator[_Mention]:
    members: list[str] = []
    while isinstance(expression, (x.Member, x.Wanted, x.First, x.FirstDefined)):
        if type(expression) is x.Member:
            members.insert(0, expression.name)
            expression = expression.owner
        else:
            expression = expression.name if type(expression) is x.Wanted else expression.options[0]
    if type(expression) is x.Module:
        written = catalogue.conventions_of(file.language).written_specifier(expression.specifier)
        yield from _of_specifier(written, statement)
    elif type(expression) is x.Namespace:
        yield from _of_published_namespace(expression.name or ".".join(members), statement)
    elif type(expression) is x.Name:
        # A directive inside a namespace, as C# has them, starts from the nearest namespace that has its first name.
        first = expression.name
        for seen in file.definitions[expression.scope].wildcards:
            if type(seen) is x.Namespace:
                yield from _of_published_namespace(
                    ".".join([first, *members]), statement, _prefix(seen.name, first, project)
                )


def _prefix(namespace: str, name: str, project: StoredProject) -> str:
    """Returns the enclosing namespace in which a name is found, with a final dot, or else the empty string."""
    while namespace:
        if any(project.publishers(key) for key in (shared_key(f"{namespace}.{name}", ""), shared_key(namespace, name))):
            return f"{namespace}."
        namespace = namespace.rpartition(".")[0]
    return ""


def _of_specifier(specifier: str, statement: str) -> Iterator[_Mention]:
    """Finds where a statement spells a specifier.

    A quoted specifier is one name. Each part of a dotted one names a module, and so do its leading dots.
    """
    if quoted := re.search(rf"""["'`]({re.escape(specifier)})["'`]""", statement):
        yield _Mention(*quoted.span(1), specifier)
    elif dotted := re.search(rf"(?<![\w.]){re.escape(specifier)}(?!\w)", statement):
        # The last part comes first, so that between `..` and `orders` the cursor is on the name.
        for part in reversed(list(re.finditer(r"^\.+|[^.]+", specifier))):
            yield _Mention(dotted.start() + part.start(), dotted.start() + part.end(), specifier[: part.end()])


def _of_published_namespace(name: str, statement: str, prefix: str = "") -> Iterator[_Mention]:
    end = 0
    for part in re.finditer(r"\w+", name):
        written = re.compile(rf"\b{part[0]}\b").search(statement, end)
        if written is None:
            return
        end = written.end()
        yield _Mention(*written.span(), InNamespace(prefix + name[: part.end()]))


def _module(
    request: Request, project: StoredProject, spot: Spot, span: types.Range, names: str | InNamespace, language: str
) -> Module | None:
    reads = request.session.reads
    location: Location | None
    if isinstance(names, InNamespace):
        name, location = names.name, names
    else:
        name, location = names, catalogue.load(language).locator.locate(names, posixpath.dirname(spot.path), project)
    match location:
        case None:
            return None
        case Elsewhere():
            return Module(span, location.name, [])
        case InFile():
            paths = [location.path]
        case Ambiguous():
            paths = [each.path for each in location.candidates if isinstance(each, InFile)]
        case InFolder():
            held = reads.files(location.path)
            paths = _of_family([file.path for file in held if file.folder == location.path], spot.path)
        case InNamespace():
            paths = _of_family(list(project.publishers(shared_key(location.name, "*"))), spot.path)
    files = sorted((node for node in reads.objects_in(paths) if node.is_place), key=lambda node: node.order)
    return Module(span, name, files) if files else None


def _of_family(paths: list[str], importer: str) -> list[str]:
    return [path for path in paths if family_at(path) == family_at(importer)]
