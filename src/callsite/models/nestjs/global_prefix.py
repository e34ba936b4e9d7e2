"""The routes that `setGlobalPrefix` excludes from its prefix."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.models.nestjs.modules import main_module
from callsite.models.routes import Exclusion, Traced, TracedFile
from callsite.resolve.values import Outside

_PLACEHOLDERS = {
    r"/\{\*\w*\}|\{/\*\w*\}": "(/.*)?",
    r"\(\.\*\)|\*\w*|:\w+[*+]": ".*",
    r":\w+": "[^/]+",
}
"""For each way to write a wildcard or a parameter, a pattern for what it stands for."""


def exclusions_in(file: TracedFile) -> Iterator[Exclusion]:
    for site in file.calls:
        if site.name == "setGlobalPrefix":
            call, main = file.trace(site.expr), main_module(file)
            for route in call.argument(1).key("exclude").items():
                path = _pattern("/" + (route.key("path") or route).text().strip("/"))
                routes = f"{_method(route.key('method'))} {path}"
                yield Exclusion("nestjs", (main or file.unit).folder, call.argument(0).text(), routes)


def _method(written: Traced) -> str:
    names = [each.name.rpartition(".")[2] for each in written.values() if type(each) is Outside]
    return re.escape(names[0]) if len(names) == 1 and names != ["ALL"] else r"\w+"


def _pattern(path: str) -> str:
    return "".join(
        next((meant for written, meant in _PLACEHOLDERS.items() if re.fullmatch(written, piece)), re.escape(piece))
        for piece in re.split(f"({'|'.join(_PLACEHOLDERS)})", path)
    )
