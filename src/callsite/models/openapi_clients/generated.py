"""The operations that Hey API, openapi-typescript-codegen and OpenAPI Generator write into a project.

Each is a function that states a method and a path, and hands them to a runtime which is generated too. The request is
read there, so whatever calls the function depends on the route. The base URL is a setting of the runtime.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.files import HOLE, Site
from callsite.models.clients import Given, Request, RequestingFile
from callsite.models.openapi_clients.marks import MARKS
from callsite.models.patterns import ANY_METHOD
from callsite.models.script_requests import VERBS, is_object, stated, under_unknown_base, with_holes
from callsite.resolve.units import Unit

_RUNTIME = re.compile(
    r"export (?:const|function) createSseClient\b|export const createClient = \(config: Config\b"
    r"|export const sendRequest = async\b|export const createRequestFunction\b|export class BaseAPI\b"
    r"|export class \w+HttpRequest extends BaseHttpRequest\b"
)
_SENDERS = frozenset({"request", "__request", *VERBS.split()})
_OPTIONS_OF_AXIOS = "localVarRequestOptions"


def is_runtime(text: str) -> bool:
    return any(mark in text for mark in MARKS) and _RUNTIME.search(text) is not None


def operations(file: RequestingFile) -> Iterator[Request]:
    if file.unit is None or file.body is None or is_runtime(file.text):
        return
    methods = _methods_by_function(file, file.unit) if _OPTIONS_OF_AXIOS in file.text else {}
    for site in file.body.sites:
        if (call := site.call) is None or not call.arguments:
            continue
        if site.name == "URL" and site.enclosing in methods:
            yield _request(file.trace(call.arguments[0]).texts(), methods[site.enclosing], site)
        elif site.name in _SENDERS:
            yield from _of_options(file, site, call)


def _of_options(file: RequestingFile, site: Site, call: x.Invocation) -> Iterator[Request]:
    """The options are the first argument, or follow the settings."""
    options = file.trace(call.arguments[-1 if site.name == "__request" else 0])
    if not is_object(options):
        return
    # Hey API has the parameters of a path under the key that OpenAPI Generator has the path under.
    if urls := _own(options, "url") or [text for text in _own(options, "path") if text.startswith("/")]:
        yield _request(urls, [site.name] if site.name in VERBS.split() else _own(options, "method"), site)
    elif site.name == "__request" or (site.name in VERBS.split() and stated(options, "url")):
        yield Request([HOLE], at=site)


def _own(options: Given, key: str) -> list[str]:
    """Returns what an operation states under a key, without what the options of its caller may add."""
    return [text for text in options.key(key).texts() if text != HOLE]


def _methods_by_function(file: RequestingFile, unit: Unit) -> dict[int, list[str]]:
    """An operation for axios has its path in a `URL`, and its method in an object of options beside that."""
    found = {}
    for made in unit.definitions:
        if made.qualified_name.endswith(_OPTIONS_OF_AXIOS) and made.members:
            options = file.trace(x.Typed(x.Defined(made.index), ()))
            found[made.parent] = _own(options, "method")
    return found


def _request(urls: list[str], methods: list[str], site: Site) -> Request:
    paths = [under_unknown_base(with_holes(url)) for url in urls]
    return Request(paths, [method.upper() for method in methods] or [ANY_METHOD], at=site)
