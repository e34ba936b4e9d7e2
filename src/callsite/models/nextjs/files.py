"""What a file is to Next.js by its place, and which of its exports Next.js then reads."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from callsite.models.es_modules import DEFAULT
from callsite.models.nextjs.config import Config, config_of
from callsite.models.npm_packages import package_folder
from callsite.resolve.units import World

HTTP_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_SEGMENT_CONFIG = (
    "dynamic", "dynamicParams", "revalidate", "fetchCache", "runtime", "preferredRegion", "maxDuration",
    "experimental_ppr", "generateStaticParams", "config",
)  # fmt: skip
_OF_VIEWS = (DEFAULT, "metadata", "generateMetadata", "viewport", "generateViewport", *_SEGMENT_CONFIG)
_IN_APP: dict[str, tuple[str, ...]] = {
    "route": (*HTTP_METHODS, *_SEGMENT_CONFIG),
    "page|layout|template|default|loading|(global-)?(error|not-found)|forbidden|unauthorized": _OF_VIEWS,
    "sitemap|robots|manifest": (DEFAULT, "generateSitemaps", *_SEGMENT_CONFIG),
    r"((apple-)?icon|(opengraph|twitter)-image)\d*": (
        DEFAULT, "alt", "size", "contentType", "generateImageMetadata", *_SEGMENT_CONFIG,
    ),
}  # fmt: skip
_IN_PAGES = (
    DEFAULT, "getServerSideProps", "getStaticProps", "getStaticPaths", "reportWebVitals", "config", "runtime",
    "maxDuration",
)  # fmt: skip
# Deployments often copy one of these to its place, so they count anywhere in the project.
_STANDALONE: dict[str, tuple[str, ...]] = {
    "middleware|proxy": (DEFAULT, "middleware", "proxy", "config", "runtime"),
    "instrumentation": ("register", "onRequestError"),
    "instrumentation-client": ("onRouterTransitionStart",),
    "mdx-components": ("useMDXComponents",),
}


class RouterFile(NamedTuple):
    router: str
    """`app` or `pages`."""
    folders: list[str]
    """Those between the router's folder and the file."""
    stem: str
    base_path: str


def router_file(w: World, path: str) -> RouterFile | None:
    """Returns a file's place in a router of a Next.js project, if it has one."""
    return next(_readings(path, lambda root: config_of(w, root)), None)


def read_exports(w: World, path: str) -> tuple[str, ...]:
    """Returns the names under which Next.js reads a file's exports."""
    if (file := router_file(w, path)) is not None:
        return _exports_in_router(file)
    folder, name = posixpath.split(path)
    if (package := package_folder(w, folder)) is not None:
        config = config_of(w, package)
        return () if config is None else _by_stem(_STANDALONE, config.stem(name) or Config().stem(name) or "")
    # With no manifest in sight, the framework is not known, and only its own names suggest it.
    names = [name for each in _readings(path, lambda root: Config()) for name in _exports_in_router(each)]
    return tuple(name for name in dict.fromkeys(names) if name != DEFAULT)


def _readings(path: str, config_at: Callable[[str], Config | None]) -> Iterator[RouterFile]:
    """Yields each way to read the path as a project's folder, a router's folder, and a place in that."""
    *folders, name = path.split("/")
    for at, folder in enumerate(folders):
        if folder in ("app", "pages"):
            config = config_at("/".join(folders[: at - 1] if folders[at - 1 : at] == ["src"] else folders[:at]))
            if config is not None and (stem := config.stem(name)) is not None:
                yield RouterFile(folder, folders[at + 1 :], stem, config.base_path)


def _exports_in_router(file: RouterFile) -> tuple[str, ...]:
    if file.router == "pages":
        return _IN_PAGES
    is_private = any(folder.startswith("_") for folder in file.folders)
    return () if is_private else _by_stem(_IN_APP, file.stem)


def _by_stem(exports: dict[str, tuple[str, ...]], stem: str) -> tuple[str, ...]:
    return next((names for pattern, names in exports.items() if re.fullmatch(pattern, stem)), ())
