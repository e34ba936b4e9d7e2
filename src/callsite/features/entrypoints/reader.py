"""Reads one file's sites into statements."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator
from itertools import product

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Kind
from callsite.facts.files import Site, Use
from callsite.features.entrypoints.arguments import HTTP_METHOD
from callsite.features.entrypoints.division import Divider
from callsite.features.entrypoints.matcher import Match, Matcher, folder_node
from callsite.features.entrypoints.origins import Origin, address, parameter_of, result_of, symbol_of
from callsite.features.entrypoints.program import FileCalls, Program
from callsite.features.entrypoints.recogniser import Recogniser
from callsite.features.entrypoints.statements import (
    Declared,
    Handled,
    Inside,
    Labelled,
    Limited,
    Loose,
    Middleware,
    Named,
    Silenced,
    Statement,
)
from callsite.features.entrypoints.variants import read_variants
from callsite.resolve import hierarchy, members, overriding, scopes
from callsite.resolve.memo import TooComplex
from callsite.resolve.units import Symbol
from callsite.resolve.values import Instance


class Reader:
    def __init__(self, program: Program, recogniser: Recogniser) -> None:
        self._program, self._w, self._recogniser = program, program.world, recogniser
        self._matcher = Matcher(program, recogniser)
        self._divider = Divider(program, self._matcher.tracer)

    def read(self, file: FileCalls, sites: Iterable[Site]) -> list[Statement]:
        said: list[Statement] = []
        for site in sites:
            self._matcher.start_site()
            self._matcher.said = []
            try:
                found = [] if file.is_in_test(site) else list(self._site(file, site))
            except (TooComplex, RecursionError):
                continue  # the site declares nothing that we can tell
            if found:
                said += found + self._matcher.said
        return [statement for _, statement in dict.fromkeys((type(each), each) for each in said)]

    def _site(self, file: FileCalls, site: Site) -> Iterator[Statement]:
        if site.use == Use.CALL:
            decorated = file.decorated_by(site)
            for match in self._matcher.matches(Origin(file.unit, site.expr), decorated):
                is_view = match.rule.pattern.declares and match.rule.framework.views_choose_methods
                if decorated is not None and decorated.is_class and not is_view:
                    yield from self._group(match, decorated)
                else:
                    yield from self._call(match, file, site, decorated)
        elif site.use == Use.IMPLEMENTS:
            for value in scopes.named(self._w, file.unit, site.expr, scopes.Want.TYPE):
                if (framework := self._recogniser.deriver(value)) is not None:
                    yield from read_variants(self._program, self._matcher.tracer, framework, file, site)

    def _call(self, match: Match, file: FileCalls, site: Site, decorated: Symbol | None) -> Iterator[Statement]:
        pattern = match.rule.pattern
        children = self._matcher.mounted(match)
        given = [] if children else match.arguments.given(pattern.handler)
        handlers = {decorated: True} if decorated else self._handlers(match, given)
        names = self._names(match, next(iter(handlers), None), decorated)
        if names is None or (pattern.needs_handler and not (given or decorated or children)):
            return
        yield from _named(match, names, has_children=bool(children))
        yield from self._mounts(match, children)
        yield from self._matcher.placed(match)
        yield from _around(match, file, site)
        method = _method_of_group(match, decorated)
        if decorated is None:
            yield from _unmounted(match, file, site)
        elif method:
            yield from self._in_class(match, method, names)
        label = self._matcher.label(match, file.unit, site.call) if site.call else ""
        if not label and pattern.declares and match.rule.framework.label_from_handler:
            label = next((each.name for each in handlers), "")
        if not children and (divided := self._divider.statements(match, file, site, label)):
            yield from divided
            return
        if label and not (children and pattern.declares):
            yield from (Labelled(node.id, label) for node in match.subjects)
        views = [each for each in handlers if each.is_class] if match.rule.framework.views_choose_methods else []
        if views and not children:
            for statement in self._by_method(match, file, site, views[0], is_exact=len(views) == 1):
                yield statement
                if label and isinstance(statement, Declared):
                    yield Labelled(statement.node, "")  # it has the label of the node that it is inside
        elif not children and (pattern.declares or handlers):
            yield from self._declarations(match, file, site, handlers, method)

    def _by_method(
        self, match: Match, file: FileCalls, site: Site, view: Symbol, *, is_exact: bool
    ) -> Iterator[Statement]:
        """Declares a route for each HTTP method that a class serves, handled by the class and by what runs for it."""
        found = list(self._view_methods(match, view))
        verbs = {each.name.upper(): each for each in found if HTTP_METHOD.fullmatch(each.name)}
        place = match.rule.pattern.method
        listed = [] if isinstance(place, str) else match.arguments.given(place)
        methods = match.arguments.methods(match.rule.pattern, site.name)
        for method in methods if listed else self._listed_methods(view) or verbs or methods:
            runs = [each for each in found if each is verbs.get(method) or each not in verbs.values()]
            own = match._replace(subjects=[node._replace(id=f"{node.id} {method}") for node in match.subjects])
            yield from (Inside(leaf.id, node.id) for leaf, node in zip(own.subjects, match.subjects, strict=True))
            for statement in self._declarations(own, file, site, dict.fromkeys([view, *runs], is_exact), None):
                yield statement._replace(methods=(method,)) if isinstance(statement, Declared) else statement

    def _listed_methods(self, view: Symbol) -> list[str]:
        tracer = self._matcher.tracer
        if not members.declared(self._w, view, "methods", scopes.Want.VALUE, False):
            return []
        origins = tracer.origins(view.unit, x.Member(x.Defined(view.definition.index), "methods"))
        texts = [tracer.text([item]) for item in tracer.items(origins)]
        return [text.upper() for text in texts if HTTP_METHOD.fullmatch(text)]

    def _declarations(
        self, match: Match, file: FileCalls, site: Site, handlers: dict[Symbol, bool], method: Symbol | None
    ) -> Iterator[Statement]:
        framework, pattern = match.rule
        place, methods = file.place(site), match.arguments.methods(pattern, site.name)
        fill = framework.placeholders
        filled = fill(method.parent.name, method.name) if fill and method else {}
        unit = method.unit if method else file.unit
        root_path = framework.root_path(self._w, unit) if framework.root_path else ""
        for node in match.subjects:
            yield Declared(
                node.id, framework.kind.value, framework.name, file.unit.language.name, place, methods,
                framework.trailing_slash, not pattern.declares, tuple(filled.items()), root_path,
                framework.label_separator,
            )  # fmt: skip
            for handler, is_exact in handlers.items():
                yield Handled(node.id, handler.id, is_exact, handler.unit is file.unit, place)

    def _in_class(self, match: Match, method: Symbol, names: list[str]) -> Iterator[Loose]:
        """Puts a method's nodes in the node of its class, unless one of its names starts from the root."""
        if not any(name.startswith(match.rule.framework.rooted) for name in names):
            yield from (Loose(node.id, self._class_node(method.parent)) for node in match.subjects)

    def _names(self, match: Match, handler: Symbol | None, decorated: Symbol | None) -> list[str] | None:
        """Returns the names that a match gives, or None if another decorator declares in this one's place."""
        framework, pattern = match.rule
        names = match.names()
        if decorated is not None and any(each.lends_name for each in framework.patterns):
            others = self._matcher.decorators(decorated)
            if pattern.lends_name and not all(other.rule.pattern.lends_name or other.names() for other in others):
                return None
            names = names or [name for other in others if other.rule.pattern.lends_name for name in other.names()]
        if not names and pattern.declares and handler is not None and framework.name_from_handler:
            return [framework.name_from_handler(handler.name)]
        return names

    def _mounts(self, match: Match, children: list[str]) -> Iterator[Inside]:
        pattern = match.rule.pattern
        prefixes = match.arguments.names(pattern.at) if children else []
        if prefixes and pattern.at and pattern.mounts and pattern.at.position == pattern.mounts.position:
            # The prefix is optional, as in `app.use(router)`, and so only a string is one.
            prefixes = prefixes if match.arguments.is_text(pattern.at) else []
        for child, parent, prefix in product(children, match.subjects, prefixes or [""]):
            yield Inside(child, parent.id, prefix, pattern.renames and bool(prefixes))

    def _handlers(self, match: Match, given: list[list[Origin]]) -> dict[Symbol, bool]:
        found: dict[Symbol, bool] = {}
        for origins in given:
            handlers = match.arguments.handlers(origins)
            instances = match.arguments.instances(origins) if match.rule.framework.view_methods else []
            if methods := [method for cls in instances for method in self._view_methods(match, cls)]:
                handlers = dict.fromkeys(methods, len(set(methods)) == 1)
            for handler, is_named in handlers.items():
                found |= dict.fromkeys([handler, *self._view_methods(match, handler)], is_named)
        return found

    def _view_methods(self, match: Match, view: Symbol) -> Iterator[Symbol]:
        if not view.is_class:
            return
        for name in match.rule.framework.view_methods:
            for ancestor in self._ancestors(view):
                self._program.depend_on(ancestor)
            for value in members.declared(self._w, view, name, scopes.Want.CALLEE, False):
                if (method := symbol_of(value)) is not None and method.definition.is_symbol:
                    self._program.depend_on(method)
                    yield method

    def _group(self, match: Match, cls: Symbol) -> Iterator[Statement]:
        """Makes a decorated class the node that holds its methods' nodes."""
        framework, node = match.rule.framework, address(cls)
        yield from (Named(node, name) for name in match.names())
        if match.rule.pattern.silences:
            yield Silenced(node)
        if match.rule.pattern.method is not None:
            yield Limited(node, match.arguments.methods(match.rule.pattern, ""))
        if match.rule.pattern.inherits and not _is_abstract(cls):
            yield from self._inherited(cls)
        folder = cls.unit.path
        while folder and any(pattern.holds_folder for pattern in framework.patterns):
            folder = posixpath.dirname(folder)
            yield Loose(node, node := folder_node(framework.name, folder))

    def _inherited(self, cls: Symbol) -> Iterator[Statement]:
        """Declares in a class what its ancestors' methods do, unless a nearer override has a declaration of its own."""
        runs: dict[Symbol, Symbol] = {}
        declared: set[Symbol] = set()
        for ancestor in self._ancestors(cls):
            file = self._program.file(ancestor.unit.path)
            for method in (each for each in self._w.all_own_members(ancestor) if each.is_function):
                self._matcher.start_site()
                handler = runs.setdefault(method, method)
                if handler.flags & Flag.ABSTRACT:
                    handler = self._implementation(cls, handler)
                for overridden in overriding.overridden(self._w, method):
                    runs.setdefault(overridden, handler)
                found = [
                    (site, match)
                    for site in (file.decorators(method) if file else ())
                    for match in self._matcher.matches(Origin(method.unit, site.expr), method)
                    if match.rule.pattern.declares
                ]
                for site, match in found if file and ancestor is not cls else ():
                    if not self._serves_itself(ancestor):
                        yield from (Silenced(node.id) for node in match.subjects)
                    if file and handler not in declared:
                        yield from self._served_by(cls, handler, match, file, site)
                declared.update([handler] if found else ())

    def _implementation(self, cls: Symbol, abstract: Symbol) -> Symbol:
        """A class may meet an interface with a method that it has from another base."""
        return next((own for own, other in overriding.joined(self._w, cls) if other is abstract), abstract)

    def _served_by(
        self, cls: Symbol, handler: Symbol, match: Match, file: FileCalls, site: Site
    ) -> Iterator[Statement]:
        own = match._replace(subjects=[node._replace(id=f"{node.id} in {address(cls)}") for node in match.subjects])
        yield from _named(own, own.names(), has_children=False)
        yield from (Loose(node.id, self._class_node(cls)) for node in own.subjects)
        yield from self._declarations(own, file, site, {handler: True}, handler)

    def _serves_itself(self, cls: Symbol) -> bool:
        return not _is_abstract(cls) and any(each.rule.pattern.inherits for each in self._matcher.decorators(cls))

    def _class_node(self, cls: Symbol) -> str:
        """Returns a class's node. One that no decorator names has that of its nearest ancestor which one does."""
        for ancestor in self._ancestors(cls):
            for _, pattern in (match.rule for match in self._matcher.decorators(ancestor)):
                if not pattern.inherits and (ancestor is cls or not pattern.silences):
                    return address(ancestor)
            for annotation in self._own_annotations(ancestor):
                if any(not match.rule.pattern.inherits for match in self._matcher.decorators(annotation)):
                    return address(annotation)
        return address(cls)

    def _own_annotations(self, cls: Symbol) -> list[Symbol]:
        """Returns the project's annotations on a class. Each passes on the annotations that it has itself."""
        file = self._program.file(cls.unit.path)
        written = [site.expr for site in (file.decorators(cls) if file else ()) if type(site.expr) is x.New]
        named = (each for expr in written for each in scopes.named(self._w, cls.unit, expr.callee, scopes.Want.TYPE))
        return [symbol for symbol in map(symbol_of, named) if symbol and symbol.is_class and not symbol.unit.is_stub]

    def _ancestors(self, cls: Symbol) -> list[Symbol]:
        ancestors = hierarchy.ancestors(self._w, cls)
        return [each.cls for each in ancestors if type(each) is Instance and not each.cls.unit.is_stub]


def _named(match: Match, names: list[str], *, has_children: bool) -> Iterator[Named]:
    pattern = match.rule.pattern
    is_leaf = pattern.declares and not pattern.makes
    if not (is_leaf and has_children):  # a leaf's name is no prefix of what it mounts
        yield from (Named(node.id, name) for node in match.subjects for name in names)


def _method_of_group(match: Match, decorated: Symbol | None) -> Symbol | None:
    """Returns the decorated symbol if it is a method, and its decorator names no router to take its class's place."""
    return decorated if decorated is not None and decorated.parent.is_class and not match.receivers else None


def _unmounted(match: Match, file: FileCalls, site: Site) -> Iterator[Loose]:
    """Takes a router that nothing mounts to be what its function returns, or what its module stands for."""
    enclosing = file.unit.symbol(site.enclosing)
    parent = result_of(enclosing) if enclosing.is_function else file.unit.path
    yield from (Loose(node.id, parent) for node in match.receivers or match.subjects if not _is_folder(node.id))


def _around(match: Match, file: FileCalls, site: Site) -> Iterator[Statement]:
    """Says what a call settles for all that its node holds: their methods, their middleware, and what adds them."""
    pattern, arguments = match.rule.pattern, match.arguments
    middleware = [each for origins in arguments.given(pattern.middleware) for each in arguments.handlers(origins)]
    builders = [each for origins in arguments.given(pattern.builds) for each in arguments.functions(origins)]
    for node in match.subjects:
        if pattern.method is not None and not pattern.declares:
            yield Limited(node.id, arguments.methods(pattern, site.name))
        yield from (
            Middleware(node.id, each.id, False, each.unit is file.unit, file.place(site)) for each in middleware
        )
        yield from (Inside(parameter_of(each, 0), node.id) for each in builders)


def _is_abstract(cls: Symbol) -> bool:
    return cls.kind == Kind.INTERFACE or bool(cls.flags & Flag.ABSTRACT)


def _is_folder(node: str) -> bool:
    return node.endswith("/")
