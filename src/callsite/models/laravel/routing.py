"""Routes: the chains of calls on the router, the groups around them, and the files that groups load."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, Body, Site, Use
from callsite.models.laravel import arrays, classes, middleware, views
from callsite.models.laravel.resource_routes import Resource
from callsite.models.patterns import ANY_METHOD
from callsite.models.routes import Mount, Route
from callsite.resolve import evaluation
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Outside, project_symbols

ROUTER = re.compile(r"(Illuminate\.Support\.Facades\.)?Route|Illuminate\.(Contracts\.)?Routing\.(Router|\w*Registrar)")
_VERBS = {
    **{verb: verb.upper() for verb in ("get", "post", "put", "patch", "delete", "options")},
    "any": ANY_METHOD,
    "redirect": ANY_METHOD,
    "permanentRedirect": ANY_METHOD,
    "view": "GET",
}
_RESOURCES = re.compile("(?P<api>api)?(?:(?P<singleton>[sS]ingleton)|[rR]esource)(?P<many>s)?")
_CONTROLLERS = "App\\Http\\Controllers"
"""The namespace that the route provider of an older application gives to its files of routes."""

_Links = list[tuple[str, x.Call]]


class _Group(NamedTuple):
    prefix: str = ""
    label: str = ""
    """What the names of its routes start with."""
    namespace: str = ""
    controller: Expr = x.NOTHING
    stack: middleware.Stack = middleware.Stack()


class _Declared(NamedTuple):
    route: Route
    stack: middleware.Stack
    spelled: str = ""
    """The string that names the handler, if one does."""
    is_of_resource: bool = False


def routes_in(w: World, unit: Unit, body: Body) -> Iterator[Route | Mount]:
    """A file's routes are a group, which is mounted wherever the file is loaded."""
    found: list[Route | Mount] = []
    for each in _Reader(w, unit, body).read():
        if isinstance(each, _Declared):
            found.append(each.route._replace(handlers=[*each.route.handlers, *each.stack.handlers(w, unit)]))
        else:
            found.append(each)
    if found:
        yield Mount(unit.path, "", unit.symbol(0))
    yield from found


def add_handlers(rows: ModelRows) -> None:
    """Adds the rows of the handlers that a string names, or that a resource finds by their names."""
    for each in _Reader(rows.w, rows.unit, rows.body).read():
        if isinstance(each, _Declared) and (site := each.route.site) is not None:
            for handler in each.route.handlers if each.is_of_resource else ():
                rows.used_by_convention(handler, site, "is an action of a Laravel resource, which finds it by name")
            if each.spelled and each.route.handlers:
                _refer(rows, site, each.spelled, list(each.route.handlers))


def _refer(rows: ModelRows, site: Site, spelled: str, handlers: list[Symbol]) -> None:
    cls, _, method = spelled.rpartition("@")
    for written in dict.fromkeys((spelled, spelled.replace("\\", "\\\\"))):
        for start in rows.starts_of(written, site)[-1:]:
            method_start = start + len(written) - len(method)
            if method == handlers[0].name:
                rows.refer(site.enclosing, handlers, method, method_start)
            owners = [each.parent for each in handlers if (cls or method).rpartition("\\")[2] == each.parent.name]
            if owners:
                end = method_start - 1 if cls else start + len(written)
                rows.refer(site.enclosing, owners, owners[0].name, end - len(owners[0].name))


class _Reader:
    def __init__(self, w: World, unit: Unit, body: Body) -> None:
        self._w, self._unit, self._body = w, unit, body

    def read(self) -> Iterator[_Declared | Mount]:
        around: list[tuple[int, _Group]] = []
        for site in self._statements():
            self._w.memo.spent = 0
            while around and around[-1][0] <= site.start:
                around.pop()
            group = around[-1][1] if around else _Group()
            root, links = arrays.chain(self._unit, site.expr)
            if type(site.expr) is x.Module:
                yield from self._mounts(posixpath.join(self._unit.folder, site.expr.specifier), group)
            elif site.name == "base_path" and around:  # it is given to `require`
                yield from self._loaded(site.expr, group)
            elif self._is_router(root):
                group = group._replace(stack=group.stack.after(self._w, self._unit, links))
                for index, (name, call) in enumerate(links):
                    group = self._within(group, name, call)
                    if name == "group" and call.arguments:
                        around.append((site.end, group))
                        yield from self._loaded(call.arguments[-1], group)
                    elif name in _VERBS or name == "match":
                        yield from self._routes(site, group, name, call, links[index + 1 :])
                    elif kind := _RESOURCES.fullmatch(name):
                        yield from self._resources(site, group, kind, call, links[index + 1 :])
            else:
                for name, call in links:
                    if name == "withRouting":
                        prefix = self._text(arrays.argument(call, 7, "apiPrefix")) or "api"
                        yield from self._loaded(arrays.argument(call, 2, "api"), _Group(prefix))
                        yield from self._loaded(arrays.argument(call, 1, "web"), _Group())
                        if health := self._text(arrays.argument(call, 6, "health")).strip(HOLE):
                            yield _Declared(self._route(site, group, "GET", health, []), group.stack)

    def _statements(self) -> list[Site]:
        """Returns the last call of each chain, and each `require`, in order."""
        last: dict[int, Site] = {}
        for site in self._body.sites:
            if site.call or (site.use == Use.IMPORT and type(site.expr) is x.Module):
                if site.start not in last or site.end > last[site.start].end:
                    last[site.start] = site
        return [last[start] for start in sorted(last)]

    def _text(self, expr: Expr) -> str:
        return arrays.text(self._w, self._unit, expr)

    def _is_router(self, expr: Expr) -> bool:
        if isinstance(expr, x.Call | x.New):
            return False
        return any(
            type(v) is Outside and ROUTER.fullmatch(v.name) for v in evaluation.evaluate(self._w, self._unit, expr)
        )

    def _within(self, group: _Group, name: str, call: x.Call) -> _Group:
        first = arrays.argument(call, 0, name)
        given = arrays.options(self._w, self._unit, first) if name == "group" else {name: first}
        if "prefix" in given:
            group = group._replace(prefix=f"{group.prefix}/{self._text(given['prefix'])}")
        if label := given.get("as") or given.get("name"):
            group = group._replace(label=group.label + self._text(label))
        if "namespace" in given and HOLE not in (namespace := self._text(given["namespace"])):
            outer = "" if namespace.startswith("\\") else group.namespace
            group = group._replace(namespace=f"{outer}\\{namespace}".strip("\\"))
        return group._replace(controller=given.get("controller", group.controller))

    # Other files

    def _loaded(self, files: Expr, group: _Group) -> Iterator[Mount]:
        for item in arrays.items(self._unit, files):
            written = arrays.held(self._unit, item)
            if type(written) is x.Call and type(written.callee) is x.Name and written.callee.name == "base_path":
                path = self._text(arrays.argument(written, 0))
                roots = classes.folders_above(self._unit)
                found = (joined for root in roots if self._w.is_file(joined := posixpath.join(root, path.lstrip("/"))))
                yield from self._mounts(next(found, ""), group)
            elif (path := self._text(written)).startswith(f"{HOLE}/"):  # it follows `__DIR__`
                yield from self._mounts(posixpath.join(self._unit.folder, path[2:]), group)

    def _mounts(self, path: str, group: _Group) -> Iterator[Mount]:
        if path.endswith(".php") and (loaded := self._w.unit(posixpath.normpath(path))) is not None:
            yield Mount(loaded.symbol(0), _joined(group.prefix), self._unit.symbol(0), label=group.label)

    # Routes

    def _routes(self, site: Site, group: _Group, name: str, call: x.Call, modifiers: _Links) -> Iterator[_Declared]:
        first = int(name == "match")
        methods = arrays.texts(self._w, self._unit, call.arguments[:1]) if first else [_VERBS[name]]
        path = arrays.argument(call, first, "uri")
        has_action = name not in ("view", "redirect", "permanentRedirect")
        action = arrays.argument(call, first + 1, "action") if has_action else x.NOTHING
        names = [arrays.options(self._w, self._unit, action).get("as", x.NOTHING)]
        names += (arrays.argument(each, 0, "name") for modifier, each in modifiers if modifier == "name")
        label = "".join(map(self._text, names))
        for own_path, own_action in self._unrolled(path, action):
            handlers, spelled = self._handlers(group, own_action)
            if name == "view":
                handlers = views.named(self._w, self._unit, self._text(arrays.argument(call, 1, "view")))
            for index, method in enumerate(methods):
                verb = ANY_METHOD if HOLE in method else method.upper()
                route = self._route(site, group, verb, own_path, handlers, label)
                yield _Declared(route, group.stack, "" if index else spelled)

    def _unrolled(self, path: Expr, action: Expr) -> list[tuple[str, Expr]]:
        """Returns the path and the action of each turn of a loop over a table of handlers."""
        element = arrays.held(self._unit, action)
        table = arrays.entries(self._unit, element.owner) if type(element) is x.Element else []
        turns = [(self._text(arrays.with_key(self._unit, path, element, key)), value) for key, value in table]
        return turns or [(self._text(path), action)]

    def _route(
        self, site: Site, group: _Group, method: str, path: str, handlers: list[Symbol], label: str = ""
    ) -> Route:
        path, label = _joined(group.prefix, path), label and group.label + label
        return Route(classes.FRAMEWORK, path, method, handlers, site, self._unit.path, label=label)

    def _handlers(self, group: _Group, action: Expr) -> tuple[list[Symbol], str]:
        w, unit = self._w, self._unit
        action = arrays.options(w, unit, action).get("uses", action)
        if type(arrays.held(unit, action)) is x.Literal:
            spelled = self._text(action)
            name, has_method, method = spelled.partition("@")
            if not has_method and group.controller != x.NOTHING:
                found = [
                    each for cls in self._controllers(group, group.controller) for each in classes.methods(w, cls, name)
                ]
                if found:
                    return found, spelled
            owners = self._named(group, name)
            return [each for cls in owners for each in classes.methods(w, cls, method or "__invoke")], spelled
        values = evaluation.evaluate(w, unit, action)
        found = project_symbols(values)
        return found + [
            each for cls in classes.classes_among(values) for each in classes.methods(w, cls, "__invoke")
        ], ""

    def _controllers(self, group: _Group, expr: Expr) -> list[Symbol]:
        if type(arrays.held(self._unit, expr)) is x.Literal:
            return self._named(group, self._text(expr))
        return classes.classes_in(self._w, self._unit, expr)

    def _named(self, group: _Group, name: str) -> list[Symbol]:
        inside = f"{group.namespace}\\{name}".strip("\\")
        names = (name,) if name.startswith("\\") else (inside, f"{_CONTROLLERS}\\{inside}", name)
        return classes.named(self._w, self._unit, *names)

    def _resources(
        self, site: Site, group: _Group, kind: re.Match[str], call: x.Call, modifiers: _Links
    ) -> Iterator[_Declared]:
        w, unit = self._w, self._unit
        one = arrays.argument(call, 0, "name"), arrays.argument(call, 1, "controller")
        written = arrays.options(w, unit, arrays.argument(call, 1 if kind["many"] else 2, "options"))
        given = {name: (value,) for name, value in written.items()} | {name: each.arguments for name, each in modifiers}
        options = {name: arrays.texts(w, unit, values) for name, values in given.items()}
        renamed = [pair for each in given.get("parameters", ()) for pair in arrays.options(w, unit, each).items()]
        parameters = {name: self._text(value) for name, value in renamed}
        if len(pair := options.get("parameter", [])) == 2:
            parameters[pair[0]] = pair[1]
        named = [pair for each in given.get("names", ()) for pair in arrays.options(w, unit, each).items()]
        labels = {action: self._text(value) for action, value in named}
        pairs = (arrays.texts(w, unit, each.arguments) for name, each in modifiers if name == "name")
        labels |= {pair[0]: pair[1] for pair in pairs if len(pair) == 2}
        if named:
            del options["names"]
        for name, controller in arrays.entries(unit, one[0]) if kind["many"] else [one]:
            resource = Resource(self._text(name), bool(kind["api"]), bool(kind["singleton"]), options, parameters)
            owners = self._controllers(group, controller)
            for action, method, path in resource.routes():
                handlers = [each for cls in owners for each in classes.methods(w, cls, action)]
                route = self._route(site, group, method, path, handlers, labels.get(action) or resource.label(action))
                yield _Declared(route, group.stack, is_of_resource=True)


def _joined(*parts: str) -> str:
    return "/" + "/".join(segment for part in parts for segment in part.split("/") if segment)
