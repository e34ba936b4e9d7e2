"""The routes of the app router and of the pages router."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.models.es_modules import DEFAULT, handlers
from callsite.models.nextjs.files import HTTP_METHODS, RouterFile, router_file
from callsite.models.patterns import ANY_METHOD
from callsite.models.routes import Route
from callsite.resolve.units import Symbol, Unit, World

_METADATA_ROUTES = {"sitemap": "sitemap.xml", "robots": "robots.txt", "manifest": "manifest.webmanifest"}
_NO_PAGE = r"_app|_document|_error|404|500|.*\.(d|test|spec)"
_PRIVATE_OR_INTERCEPTING = r"_|\(\.{1,3}\)"
_GROUP_OR_SLOT = r"\(.*\)|@.*"


def routes_in(w: World, unit: Unit) -> Iterator[Route]:
    file = router_file(w, unit.path)
    if file is not None:
        found = _in_app(w, unit, file) if file.router == "app" else _in_pages(w, unit, file)
        for segments, method, symbols in found:
            yield from (Route("nextjs", file.base_path + path, method, symbols) for path in _paths(segments) if symbols)


def _in_app(w: World, unit: Unit, file: RouterFile) -> Iterator[tuple[list[str], str, list[Symbol]]]:
    if any(re.match(_PRIVATE_OR_INTERCEPTING, folder) for folder in file.folders):
        return
    segments = [folder.replace("%5F", "_") for folder in file.folders if not re.fullmatch(_GROUP_OR_SLOT, folder)]
    if file.stem == "route":
        yield from ((segments, method, handlers(w, unit, method)) for method in HTTP_METHODS)
    elif file.stem == "page":
        yield segments, "GET", handlers(w, unit, DEFAULT, "generateMetadata")
    elif file.stem in _METADATA_ROUTES:
        yield [*segments, _METADATA_ROUTES[file.stem]], "GET", handlers(w, unit, DEFAULT)


def _in_pages(w: World, unit: Unit, file: RouterFile) -> Iterator[tuple[list[str], str, list[Symbol]]]:
    if not re.fullmatch(_NO_PAGE, file.stem):
        segments = file.folders if file.stem == "index" else [*file.folders, file.stem]
        method = ANY_METHOD if file.folders[:1] == ["api"] else "GET"
        yield segments, method, handlers(w, unit, DEFAULT, "getServerSideProps", "getStaticProps")


def _paths(segments: list[str]) -> Iterator[str]:
    """An optional catch-all, `[[...rest]]`, also serves the path without it."""
    if segments and segments[-1].startswith("[[..."):
        yield from _paths(segments[:-1])
    yield "/" + "/".join(map(_spelled, segments))


def _spelled(segment: str) -> str:
    if parameter := re.fullmatch(r"\[\[?(\.\.\.)?([^\]]+)\]\]?", segment):
        return ("*" if parameter[1] else ":") + parameter[2]
    return segment
