"""Decides whether it is proved that no route takes a request."""

from __future__ import annotations

import re
from functools import cached_property
from sqlite3 import Connection

from callsite.graph import urls
from callsite.graph.requests import behind_prefix
from callsite.graph.route_table import RouteTable
from callsite.schema.vocabulary import HOLE, RequestDoubt

_FILE_NAME = re.compile(r"\.[a-zA-Z]\w*$")


class RequestJudge:
    def __init__(self, db: Connection) -> None:
        self._db = db

    @cached_property
    def _paths(self) -> list[str]:
        query = "SELECT route_path FROM objects WHERE stratum IS NOT NULL AND object_kind = 'route'"
        return [path for (path,) in self._db.execute(query)]

    @cached_property
    def _namespaces(self) -> set[str]:
        """Those of the project's own routes. A name in any other is a library's."""
        query = "SELECT route_name FROM objects WHERE stratum IS NOT NULL AND object_kind = 'route'"
        return {_namespace(name) for (name,) in self._db.execute(query) if name}

    @cached_property
    def _table(self) -> RouteTable[str]:
        return RouteTable((path, path) for path in self._paths)

    def has_no_route(self, request: str, reason: str) -> bool:
        """A project with no routes is the client of another, and a web server may hand out a file by itself."""
        path = request.partition(" ")[2]
        if not self._paths or path.startswith(HOLE):
            return False
        if reason == RequestDoubt.NO_NAME:
            name = (urls.split_name(path) or (HOLE,))[0]
            return HOLE not in name and _namespace(name) in self._namespaces
        if reason == RequestDoubt.NO_METHOD:
            return HOLE not in path or len(self._table.possible(path)) <= len(self._table.fits(path))
        if reason not in (RequestDoubt.NO_ROUTE, RequestDoubt.UNKNOWN_PART) or _FILE_NAME.search(path):
            return False
        return not (self._table.possible(path) or behind_prefix(self._table, path))


def _namespace(name: str) -> str:
    return re.sub(r"[^:.]*$", "", name)


def request_text(request: str) -> str:
    """Returns how a finding names a request: by the name of its route, or by its method and path."""
    if named := urls.split_name(request.partition(" ")[2]):
        return f'"{named[0]}"'
    return urls.shown(request)
