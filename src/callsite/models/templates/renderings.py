"""Follows a call that names a template, through the project's wrappers, to the framework's function that renders it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind, Passing
from callsite.facts.expressions import Expr, Want
from callsite.facts.files import HOLE
from callsite.models.templates import files, parts
from callsite.models.templates.parts import DJANGO, JINJA, SPREAD
from callsite.resolve import calls, hierarchy, members, modelled
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Class, Instance, Outside, Ref, Value

MAX_WRAPPERS = 3
MAX_NAMES = 16
_NAME_KEYWORDS = re.compile(r"(\w+_)?template(_name(_or_list)?)?|name|names|filename")


class Renderer(NamedTuple):
    names: str
    """A pattern for its resolved names."""
    dialect: str
    name_at: int
    context_at: int | None = None
    """With none, its keywords are the variables."""


_RENDERERS = (
    Renderer(r"django\.(shortcuts\.render|template\.response\.TemplateResponse)", DJANGO, 1, 2),
    Renderer(r"django\.template\.(loader\.render_to_string|response\.SimpleTemplateResponse)", DJANGO, 0, 1),
    Renderer(r"django\.shortcuts\.render_to_response", DJANGO, 0, 1),
    Renderer(r"(flask|quart)\.(templating\.)?(render|stream)_template", JINJA, 0),
    Renderer(r"(fastapi|starlette)\.templating\.Jinja2Templates\.TemplateResponse", JINJA, 1, 2),
    Renderer(r"aiohttp_jinja2\.render_(template|string)", JINJA, 0, 2),
)


class Given(NamedTuple):
    """An expression, with what the parameters of the wrapper around it stand for."""

    unit: Unit
    expr: Expr
    frame: Frame | None = None

    def at(self, expr: Expr) -> Given:
        return Given(self.unit, expr, self.frame)

    def alternatives(self) -> Iterator[Given]:
        for each in parts.alternatives(self.unit.slots, self.expr):
            frame = self.frame
            if frame and type(each) is x.ParameterValue and self.unit.symbol(each.function) is frame.function:
                yield from frame.arguments[each.position].alternatives()
            else:
                yield self.at(each)


class Frame(NamedTuple):
    function: Symbol
    arguments: tuple[Given, ...]
    """One for each of its parameters."""


class Rendering(NamedTuple):
    name: str
    context: Given
    dialect: str | None = None
    view: Symbol | None = None
    """The class or the inclusion tag that makes the context, in place of `context`."""
    is_rendered: bool = True
    """False where the name is only seen, and what becomes of it is not known."""
    is_sure: bool = False
    is_forwarded: bool = False
    """Whether it is a wrapper's, which is given the name. Its callers' renderings have the rest of the context."""


def frame_of(w: World, call: Given, function: Ref) -> Frame:
    assert type(call.expr) is x.Call
    written, parameters = call.expr, function.symbol.definition.parameters
    keywords = ("",) * (len(written.arguments) - len(written.keywords)) + written.keywords
    taken = calls.Arguments(w, call.unit, written).match(function)
    given = list(zip(keywords, taken, written.arguments, strict=True))
    is_spread = SPREAD in keywords or x.Spread in map(type, written.arguments)
    arguments = []
    for index, parameter in enumerate(parameters):
        own = {keyword: value for keyword, taker, value in given if taker == index}
        if parameter.passing == Passing.KEYWORD_REST:
            arguments.append(call.at(parts.context(own.pop(SPREAD, x.NOTHING), own)))
        elif own and parameter.passing != Passing.REST:
            arguments.append(call.at(next(iter(own.values()))))
        else:
            arguments.append(Given(function.symbol.unit, x.ANYTHING if is_spread else parameter.default or x.ANYTHING))
    return Frame(function.symbol, tuple(arguments))


def of(w: World, recorded: Symbol) -> tuple[Rendering, ...]:
    """Returns what one of the definitions in `parts.RENDERINGS` comes to."""
    return w.memo.get((recorded, "renderings"), _of, w, recorded)


def _of(w: World, recorded: Symbol) -> tuple[Rendering, ...]:
    unit, value, target = recorded.unit, recorded.definition.value or x.ANYTHING, recorded.definition.target
    names = [parts.spelled(each) for each in target.items] if type(target) is x.Tuple else []
    unknown = Given(unit, x.ANYTHING)
    if type(value) is x.Member and type(value.owner) is x.Self:
        cls = unit.symbol(value.owner.cls)
        if value.name == parts.BY_DEFAULT and not _takes_default(w, cls):
            return ()
        view = cls if value.name in ("template_name", parts.BY_DEFAULT) else None
        return tuple(Rendering(name, unknown, None, view, is_sure=len(names) == 1) for name in names)
    if type(value) is x.Call and type(value.callee) is x.Member and value.callee.name == "inclusion_tag":
        tag = recorded.parent if recorded.parent.is_function else None
        return tuple(Rendering(name, unknown, DJANGO, tag, is_sure=True) for name in names[:1])
    found = list(_through(w, Given(unit, value), MAX_WRAPPERS)) if type(value) is x.Call else []
    if any(each.name != HOLE for each in found):
        return tuple(each._replace(is_sure=each.is_sure and len(found) == 1) for each in found)
    is_rendered = bool(found) or (type(value) is x.Call and any("template" in each for each in value.keywords))
    return tuple(Rendering(name, unknown, is_rendered=is_rendered) for name in names if "." in name)


def unnamed(w: World, recorded: Symbol) -> list[Rendering]:
    """Returns what a call or a view renders under a name that it does not spell.

    What a wrapper's parameters hold is left out, since each of its callers is a rendering of its own.
    """
    unit, value, owner = recorded.unit, recorded.definition.value, recorded.parent
    if type(value) is x.Self:
        names = _names(w, Given(unit, recorded.definition.target or x.ANYTHING))
        return [Rendering(name, Given(unit, x.ANYTHING), view=unit.symbol(value.cls)) for name in names]
    if type(value) is not x.Call:
        return []
    if not _is_wrapper(w, owner):
        return list(_through(w, Given(unit, value), MAX_WRAPPERS))

    def rendered_with(argument: Expr) -> list[Rendering]:
        frame = Frame(owner, (Given(unit, argument),) * len(owner.definition.parameters))
        return [each for each in _through(w, Given(unit, value, frame), MAX_WRAPPERS) if each.name == HOLE]

    is_forwarded = not rendered_with(x.Literal("str", "spelled"))
    return [each._replace(is_forwarded=is_forwarded) for each in rendered_with(x.NOTHING)]


def _is_wrapper(w: World, function: Symbol) -> bool:
    """A view also passes its parameters on, but it is the framework that gives them."""
    names = [function.name, *(each.name for each in function.definition.parameters)]
    return bool(w.own_members(function, parts.FORWARDED)) and any(map(files.RENDERS.search, names))


def _takes_default(w: World, view: Symbol) -> bool:
    is_generic = any(base.name.startswith("django.views.") for base in modelled.outside_bases(w, view))
    return is_generic and not members.declared(w, view, "template_name", Want.VALUE, False)


def _through(w: World, given: Given, wrappers: int) -> Iterator[Rendering]:
    call = given.expr
    assert type(call) is x.Call
    if type(call.callee) is x.Member and type(loading := call.callee.owner) is x.Call and loading.arguments:
        if call.callee.name in parts.FILLERS:
            yield from _filled(w, given, call, loading)
            return
    for callee in calls.callees(w, given.unit, call.callee):
        if type(callee) is Outside:
            yield from _by_library(w, given, call, callee.name)
        for function in _functions(w, given.unit, call, callee) if wrappers else ():
            for inner in w.own_members(function.symbol, parts.FORWARDED):
                forwarded = Given(inner.unit, inner.definition.value or call, frame_of(w, given, function))
                yield from _through(w, forwarded, wrappers - 1)


def _functions(w: World, unit: Unit, call: x.Call, callee: Value) -> list[Ref]:
    if type(callee) is Class and type(callee.instance) is Instance:
        return calls.constructors_for(w, callee.instance.cls, calls.Arguments(w, unit, call))
    return [callee] if type(callee) is Ref and callee.symbol.is_function and callee.symbol.is_in_graph else []


def _split(call: x.Call) -> tuple[tuple[Expr, ...], dict[str, Expr]]:
    first = len(call.arguments) - len(call.keywords)
    return call.arguments[:first], dict(zip(call.keywords, call.arguments[first:], strict=True))


def _filled(w: World, given: Given, call: x.Call, loading: x.Call) -> Iterator[Rendering]:
    """Yields what `get_template(name).render(context)` renders."""
    loaders = [each.name for each in calls.callees(w, given.unit, loading.callee) if type(each) is Outside]
    dialect = (DJANGO if loaders[0].startswith("django.") else JINJA) if loaders else None
    positional, named = _split(call)
    if dialect == DJANGO:
        context = positional[0] if positional else named.get("context", x.NOTHING)
    else:
        context = parts.context(x.union([*positional, named.pop(SPREAD, x.NOTHING)]), named)
    for name in _names(w, given.at(loading.arguments[0])):
        yield Rendering(name, given.at(context), dialect, is_sure=dialect is not None)


def _by_library(w: World, given: Given, call: x.Call, callee: str) -> Iterator[Rendering]:
    positional, named = _split(call)
    renderer = next((each for each in _RENDERERS if re.fullmatch(each.names, callee)), None)
    if renderer is None:
        if callee.rpartition(".")[2] in parts.LOADERS and positional:
            yield from (Rendering(name, given.at(x.ANYTHING)) for name in _names(w, given.at(positional[0])))
        return
    name_at, context_at = renderer.name_at, renderer.context_at
    if "Jinja2Templates" in callee and positional and _names(w, given.at(positional[0])) != [HOLE]:
        name_at, context_at = 0, 1  # the older form takes no request
    keyword = next(filter(_NAME_KEYWORDS.fullmatch, named), "")
    name = positional[name_at] if name_at < len(positional) else named.pop(keyword, x.ANYTHING)
    if context_at is None:
        context = parts.context(named.pop(SPREAD, x.NOTHING), named)
    elif context_at < len(positional):
        context = positional[context_at]
    else:
        context = named.get("context", x.ANYTHING if SPREAD in named else x.NOTHING)
    for text in _names(w, given.at(name)):
        yield Rendering(text, given.at(context), renderer.dialect, is_sure=True)


def _names(w: World, given: Given, depth: int = 0) -> list[str]:
    """Returns the strings that an expression may be, or that a list of them may hold."""
    found: list[str] = []
    for each in given.alternatives() if depth <= MAX_WRAPPERS else ():
        expr = each.expr
        if type(expr) is x.Written and type(expr.form) is x.Tuple:
            pieces = [_names(w, each.at(piece), depth + 1) for piece in expr.form.items]
            found += map("".join, islice(product(*pieces), MAX_NAMES))
        elif type(expr) is x.Tuple or x.is_standard(expr, "list"):
            items = expr.items if isinstance(expr, x.Tuple) else expr.arguments
            found += (name for item in items for name in _names(w, each.at(item), depth + 1))
        elif type(expr) is x.Name and (constant := _constant(w, each.unit, expr.name)):
            found += _names(w, Given(each.unit, constant), depth + 1)
        elif type(expr) is x.Member and (cls := _own_class(each.at(expr.owner))):
            fields = _fields(w, cls, expr.name)
            found += [name for field in fields for name in _names(w, field, depth + 1)] or [HOLE]
        else:
            found.append(parts.spelled(expr))
    found = list(dict.fromkeys(found))
    return (found if len(found) <= MAX_NAMES else [*found[:MAX_NAMES], HOLE]) or [HOLE]


def _own_class(given: Given) -> Symbol | None:
    """Returns the class whose method an expression is in, if the expression is `self`."""
    first, *others = [*given.alternatives()] or [given]
    return first.unit.symbol(first.expr.cls) if type(first.expr) is x.Self and not others else None


def _fields(w: World, cls: Symbol, name: str) -> list[Given]:
    """Returns what a class, its ancestors and its subclasses assign to an attribute, other than `None`."""
    kin = [each.cls for each in (*hierarchy.ancestors(w, cls), *hierarchy.subclasses(w, cls)) if type(each) is Instance]
    fields = [field for each in kin for field in w.own_members(each, name)]
    values = [Given(each.unit, each.definition.value or x.ANYTHING) for each in fields]
    return [each for each in values if each.expr != x.NOTHING]


def _constant(w: World, unit: Unit, name: str) -> Expr | None:
    variables = [each for each in w.own_members(unit.symbol(0), name) if each.kind == Kind.VARIABLE]
    return variables[0].definition.value if len(variables) == 1 else None
