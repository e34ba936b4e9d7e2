"""The SQL functions that rules can call, for what SQL cannot say or see."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from sqlite3 import Connection
from typing import Any, NamedTuple

from callsite.features.checks.calls import CallJudge
from callsite.features.checks.cycles import cycles
from callsite.features.checks.elements import ElementJudge
from callsite.features.checks.imports import ImportJudge
from callsite.features.checks.patches import PatchJudge
from callsite.features.checks.requests import RequestJudge, request_text
from callsite.features.checks.signatures import misfit
from callsite.features.notes.names import is_markdown
from callsite.graph.decorators import Decorator
from callsite.index.project import StoredProject
from callsite.languages.catalogue import conventions_at, conventions_of, language_of
from callsite.schema.signatures import TYPE_VARIABLE, VOID
from callsite.store.layout import LIST_SEPARATOR
from callsite.workspace.globs import Globs
from callsite.workspace.source import ABSENT

_PAGE_SUFFIXES = ("", ".html", ".htm")


class Tree(NamedTuple):
    """What is checked: the working tree or a revision, and its index."""

    db: Connection
    lines: Callable[[str], Sequence[str]]
    exists: Callable[[str], bool]
    """Whether a file or a folder is there, even one that the index leaves out."""
    flows: Sequence[Sequence[dict[str, Any]]] = ()
    """For each `[[check.forbid_flow]]`, the places that break it."""


class Functions:
    def __init__(self, tree: Tree, declared: dict[str, list[dict[str, Any]]]) -> None:
        self._tree = tree
        self._declared = declared

    def register(self) -> None:
        globs = cache(lambda patterns: Globs(json.loads(patterns)))
        functions: dict[str, Callable[..., Any]] = {
            "declared": lambda key: json.dumps(self._declared[key]),
            "flows": lambda number: json.dumps(self._tree.flows[number]),
            "covers": lambda patterns, path: globs(patterns).covers(path),
            "is_within": _is_within,
            "path_exists": self._tree.exists,
            "is_partial_checkout": lambda: self._is_partial_checkout,
            "may_be_served": self._may_be_served,
            "import_problem": lambda *site: self._imports.problem(*site),
            "cycles": lambda loads: json.dumps(cycles(json.loads(loads))),
            "is_copied": lambda *site: self._imports.is_copied(*site),
            "is_declaration": lambda path: path.endswith(conventions_at(path).declaration_suffixes),
            "is_root_method": lambda language, name: name in conventions_of(language).root_methods,
            "is_rewrapped": _is_rewrapped,
            "has_other_signature": cache(lambda *target: self._calls.has_other_signature(*target)),
            "is_unchecked": lambda *call: self._calls.is_unchecked(*call),
            "may_rewrap_methods": _may_rewrap_methods,
            "is_unchecked_variable": _is_unchecked_variable,
            "is_subclass_hook": lambda language, name: name == conventions_of(language).subclass_hook,
            "may_be_replaced": cache(lambda *target: self._patches.may_be_replaced(*target)),
            "assigns_signatures": cache(lambda language: self._patches.assigns_signatures(language)),
            "as_called": _as_called,
            "missing_properties": lambda *element: self._elements.missing(*element),
            "has_no_route": lambda *request: self._requests.has_no_route(*request),
            "request_text": request_text,
            "misfit": cache(_misfit_of_all),
        }
        for name, function in functions.items():
            self._tree.db.create_function(name, -1, function)

    @cached_property
    def _paths(self) -> list[str]:
        return [path for (path,) in self._tree.db.execute("SELECT path FROM files")]

    @cached_property
    def _is_partial_checkout(self) -> bool:
        reasons = self._tree.db.execute("SELECT DISTINCT unread FROM files WHERE unread IS NOT NULL")
        return any(reason in ABSENT for (reason,) in reasons)

    @cached_property
    def _imports(self) -> ImportJudge:
        return ImportJudge(StoredProject(self._tree.db), self._paths, self._tree.lines, self._tree.exists)

    @cached_property
    def _calls(self) -> CallJudge:
        return CallJudge(StoredProject(self._tree.db), self._tree.lines)

    @cached_property
    def _elements(self) -> ElementJudge:
        return ElementJudge(StoredProject(self._tree.db), self._tree.lines, self._imported_type)

    def _imported_type(self, path: str, name: str) -> tuple[str, str] | None:
        query = """SELECT DISTINCT o.path, o.name FROM relations r CROSS JOIN objects o ON o.id = r.out_id
                   WHERE r.name = ? AND +r.path = ? AND r.resolution = 'exact' AND o.path IS NOT NULL
                     AND o.symbol_kind IN ('interface', 'type') AND o.qualified_name = o.name"""
        rows = self._tree.db.execute(query, (name, path)).fetchall()
        return rows[0] if len(rows) == 1 else None

    @cached_property
    def _patches(self) -> PatchJudge:
        return PatchJudge(StoredProject(self._tree.db), self._tree.lines)

    @cached_property
    def _requests(self) -> RequestJudge:
        return RequestJudge(self._tree.db)

    @cached_property
    def _file_names(self) -> set[str]:
        return set(map(posixpath.basename, self._paths))

    def _may_be_served(self, path: str) -> bool:
        """Whether a site generator may give the link a target: a route, a built page, or an asset from elsewhere."""
        suffix = posixpath.splitext(path)[1].lower()
        if is_markdown(path) or language_of(path):
            return False
        return suffix in _PAGE_SUFFIXES or not suffix[1:2].isalpha() or posixpath.basename(path) in self._file_names


def _is_rewrapped(language: str, decorators: str | None) -> bool:
    """Whether its decorators may make a symbol take other arguments than it declares."""
    if decorators is None:
        return False
    transparent = conventions_of(language).transparent_decorators
    return not all(Decorator(each, "").is_among(transparent) for each in decorators.split(LIST_SEPARATOR))


def _may_rewrap_methods(language: str, signature: str | None, decorators: str | None) -> bool:
    """Whether a class has a metaclass or a decorator that may replace its methods."""
    conventions = conventions_of(language)
    harmless = f"{conventions.transparent_decorators} {conventions.inert_decorators}"
    names = decorators.split(LIST_SEPARATOR) if decorators else []
    has_metaclass = re.search(conventions.metaclass_mark, signature or "") is not None
    return has_metaclass or not all(Decorator(each, "").is_among(harmless) for each in names)


def _is_unchecked_variable(language: str, signature: str | None) -> bool:
    return re.search(conventions_of(language).unchecked_declaration, signature or "") is not None


def _is_within(names: str, dotted: str, package: str | None) -> bool:
    """Whether an outside name is one of these, or a member of one."""
    return any(name == package or re.match(rf"{re.escape(name)}($|[./:])", dotted) for name in json.loads(names))


def _as_called(language: str, parameters: str | None, types: str | None) -> str | None:
    """Marks the parameters that a call may leave out because their type is `void`, as a type variable may be."""
    if not conventions_of(language).void_is_optional or not parameters or not types:
        return parameters
    words = (each.split() for each in types.split(LIST_SEPARATOR))
    parts = []
    for part in parameters.split(","):
        is_omissible = part != "/" and not {VOID, TYPE_VARIABLE}.isdisjoint(next(words, ()))
        is_required = not part.startswith("*") and not part.endswith("=")
        parts.append(f"{part}=" if is_omissible and is_required else part)
    return ",".join(parts)


def _misfit_of_all(lists: str, language: str, count: int, keywords: str | None, has_receiver: int | None) -> str | None:
    """Returns what is wrong with a call, or None if any of the parameter lists fits or is not known."""
    named = keywords.split(LIST_SEPARATOR) if keywords else []
    positional, signatures = count - len(named) - bool(has_receiver), json.loads(lists)
    may_spread = conventions_of(language).results_spread and count == 1 and "," in lists
    # A count below zero is of a call that passes its receiver by keyword.
    if positional < 0 or None in signatures or may_spread:
        return None
    problems = [misfit(parameters, positional, named) for parameters in sorted(signatures)]
    return None if None in problems else problems[0]
