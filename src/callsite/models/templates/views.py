"""Lowers what a Python file does with templates: the names that it gives, their contexts, and what it registers.

It goes by spelling, and keeps too much. The resolver then tells which of the calls are the frameworks' own.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from callsite.facts import expressions as x
from callsite.facts.definitions import FUNCTION_KINDS, Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, FileFacts, Site, Use
from callsite.languages.builder import code_point_offsets
from callsite.languages.python.lowering import last_name
from callsite.languages.python.module import lower_with
from callsite.languages.python.parsing import parse
from callsite.languages.syntax import operands
from callsite.models.templates import files, parts, registrations
from callsite.models.templates.dictionaries import Dictionaries
from callsite.models.templates.recording import Met, Recording

_DEFAULT_SUFFIXES = {
    "List": "_list",
    "Detail": "_detail",
    "Create": "_form",
    "Update": "_form",
    "Delete": "_confirm_delete",
}
"""How the template of each of Django's generic views ends, if it is given none."""
_HOLDS_NAME = re.compile(r"(?i)template|tmpl")


def lower_views(path: str, text: str) -> FileFacts:
    b = Recording(path, text, parse)
    facts = lower_with(b)
    _Views(b, facts).lower()
    return facts


class _Views:
    def __init__(self, b: Recording, facts: FileFacts) -> None:
        self._b, self._body = b, facts.body
        self._parts = parts.Parts(facts.interface)
        self._dictionaries = Dictionaries(b, self._parts)
        self._explained: set[str] = set()
        """The strings that have been followed to a call or to a field."""
        self._filled: set[Expr] = set()
        """The calls that load a template which this file goes on to render."""

    def lower(self) -> None:
        b, published = self._b, self._parts.interface.published
        count = len(published)
        for met in b.met["call"]:
            if last_name(b, met.node) in parts.FILLERS:
                self._fill(met)
        for met in b.met["call"]:
            self._call(met)
        for met in b.met["assignment"]:
            self._field(met)
        for met in b.met["return_statement"]:
            self._returned(met)
        registrations.add_registrations(b, self._parts, self._dictionaries)
        if len(published) > count:
            published[parts.IN_USE] = ()
        for met in b.met["string"]:
            self._string(met)
        self._count_in_code_points()

    def _string(self, met: Met) -> None:
        """Records a name that leads to no call."""
        name = self._b.spelled(met.node) or ""
        if files.has_own_suffix(name) and files.may_be_name(name) and name not in self._explained:
            self._add(met, [name], x.ANYTHING)

    def _written(self, expr: Expr) -> Iterator[Expr]:
        """Yields what an expression is written as, also through the constants of the module."""
        b = self._b
        for each in parts.alternatives(b.slots, expr):
            variable = b.member_of(b.module, each.name, (Kind.VARIABLE,)) if type(each) is x.Name else None
            yield from parts.alternatives(b.slots, variable.value) if variable and variable.value else (each,)

    def _options(self, expr: Expr) -> list[Expr]:
        """Returns the same, and what a list of names holds."""
        options = list(self._written(expr))
        for each in list(options):
            items = each.items if type(each) is x.Tuple else each.arguments if x.is_standard(each, "list") else ()
            options += (option for item in items for option in self._written(item))
        return options

    def _strings(self, expr: Expr) -> list[str]:
        return [text for each in self._options(expr) if files.may_be_name(text := parts.spelled(each))]

    def _with_contexts(self, met: Met) -> x.Call | None:
        """Returns a call, with the keys of the dictionaries among its arguments."""
        call, positional, named = self._b.value(met.node), list[Expr](), dict[str, Expr]()
        if type(call) is not x.Call or met.node.children[-1].type != "argument_list":
            return None
        for argument in operands(met.node.children[-1]):
            if argument.type == "keyword_argument":
                named[self._b.text(argument.children[0])] = self._dictionaries.of(argument.children[-1], met.owner)
            elif argument.type == "dictionary_splat":
                spread = self._dictionaries.of(argument.children[-1], met.owner)
                named[parts.SPREAD] = x.union([named.get(parts.SPREAD, x.NOTHING), spread])
            elif argument.type == "list_splat":
                positional.append(x.Spread(x.ANYTHING))
            else:
                positional.append(self._dictionaries.of(argument, met.owner))
        return x.Call(call.callee, (*positional, *named.values()), tuple(named), ())

    def _fill(self, met: Met) -> None:
        """Records `template.render(context)` as if it followed the call that loads the template."""
        call = self._b.value(met.node)
        if type(call) is not x.Call or type(call.callee) is not x.Member:
            return
        for loading in self._written(call.callee.owner):
            if type(loading) is x.Call and type(loading.callee) in (x.Member, x.Local, x.Name) and loading.arguments:
                if self._name_of(loading.callee) in parts.LOADERS and (given := self._with_contexts(met)):
                    self._filled.add(loading)
                    whole = x.Call(x.Member(loading, call.callee.name), given.arguments, given.keywords, ())
                    self._record(met, whole, self._strings(loading.arguments[0]), loading.arguments)

    def _name_of(self, callee: Expr) -> str:
        named = next(parts.alternatives(self._b.slots, callee), None)
        if type(named) is x.Defined:
            return self._b.definitions[named.definition].name
        return named.name if isinstance(named, x.Name | x.Member) else ""

    def _call(self, met: Met) -> None:
        call, callee = self._b.value(met.node), last_name(self._b, met.node)
        if type(call) is not x.Call or not call.arguments or (callee in parts.LOADERS and call in self._filled):
            return
        may_render = files.RENDERS.search(callee) is not None
        keywords = ("",) * (len(call.arguments) - len(call.keywords)) + call.keywords
        names, forwarded = list[str](), list[Expr]()
        for keyword, argument in zip(keywords, call.arguments, strict=True):
            is_likely = _HOLDS_NAME.search(keyword) if keyword else may_render
            names += [name for name in self._strings(argument) if is_likely or files.looks_like_name(name)]
            if is_likely or any(_HOLDS_NAME.search(name) for name in self._parameters_in(argument)):
                forwarded.append(argument)
            elif callee == "inclusion_tag":
                names += self._strings(argument)
        if callee.startswith("assert"):
            self._explained.update(names)
        elif (names or forwarded) and (given := self._with_contexts(met)):
            self._record(met, given, names, tuple(forwarded))

    def _parameters_in(self, expr: Expr) -> Iterator[str]:
        """Yields the parameters that a string may be, or may be put together from."""
        for each in self._options(expr):
            pieces = each.form.items if type(each) is x.Written and type(each.form) is x.Tuple else (each,)
            for piece in (option for one in pieces for option in parts.alternatives(self._b.slots, one)):
                if type(piece) is x.ParameterValue:
                    yield self._b.definitions[piece.function].parameters[piece.position].name

    def _record(self, met: Met, call: x.Call, names: list[str], arguments: tuple[Expr, ...]) -> None:
        if names:
            self._add(met, names, call)
        if not names or any(map(self._is_partly_computed, arguments)):
            unnamed = self._parts.add("<unnamed rendering>", call, parent=met.owner.index)
            self._parts.publish(parts.RENDERINGS, parts.UNNAMED, unnamed)
        if met.owner.kind in FUNCTION_KINDS and any(any(self._parameters_in(each)) for each in arguments):
            self._parts.add_member(parts.FORWARDED, call, parent=met.owner.index)

    def _is_partly_computed(self, argument: Expr) -> bool:
        """Whether a name is spelled on some branches, or in some items of a list, and computed in others."""
        options = [each for each in self._options(argument) if type(each) not in (x.Tuple, x.Typed)]
        return bool(self._strings(argument)) and HOLE in map(parts.spelled, options)

    def _field(self, met: Met) -> None:
        """Records a class's `template_name`, and its like."""
        name, value = self._b.text(met.node.children[0]), met.node.children[-1]
        if met.owner.kind == Kind.CLASS and name == "extra_context":
            self._parts.add_member(parts.RETURNED, self._dictionaries.of(value, met.owner), parent=met.owner.index)
        elif met.owner.kind == Kind.CLASS and name in ("model", "queryset"):
            self._default_name(Met(value, met.owner, met.enclosing))
        elif met.owner.kind == Kind.CLASS and _HOLDS_NAME.search(name):
            if names := self._strings(self._b.value(value)):
                self._add(Met(value, met.owner, met.enclosing), names, x.Member(x.Self(met.owner.index), name))

    def _default_name(self, met: Met) -> None:
        """Records the name that a generic view makes from that of its model."""
        view = met.owner
        bases = [self._name_of(x.class_name_in(base)).removesuffix("View") for base in view.bases]
        suffix = next(
            (suffix for base in bases for kind, suffix in _DEFAULT_SUFFIXES.items() if base.endswith(kind)), ""
        )
        if suffix and (model := re.search(r"\b[A-Z]\w*", self._b.text(met.node))):
            if own := self._b.member_of(view, "template_name_suffix", (Kind.FIELD,)):
                suffix = parts.spelled(own.value or x.ANYTHING)
            self._add(met, [f"{HOLE}/{model[0].lower()}{suffix}.html"], x.Member(x.Self(view.index), parts.BY_DEFAULT))

    def _returned(self, met: Met) -> None:
        function, values = met.owner, operands(met.node)
        if function.kind not in FUNCTION_KINDS or not values:
            return
        if function.name == "get_template_names" and function.kind == Kind.METHOD:
            self._chosen_by_view(Met(values[0], function, met.enclosing))
        elif function.index in self._context_makers:
            self._parts.add_member(parts.RETURNED, self._dictionaries.of(values[0], function), parent=function.index)

    def _chosen_by_view(self, met: Met) -> None:
        """Records a result of `get_template_names`. What it takes from a base's method is recorded with that."""
        result, view = self._b.value(met.node), x.Self(met.owner.parent)
        if names := self._strings(result):
            self._add(met, names, x.Member(view, "template_name"))
        computed = [
            each
            for each in self._options(result)
            if type(each) not in (x.Tuple, x.Typed) and not files.may_be_name(parts.spelled(each))
            if type(each) is not x.Call or self._name_of(each.callee) != met.owner.name
        ]
        if computed:
            unnamed = self._parts.add("<unnamed rendering>", view, x.union(computed), parent=met.owner.index)
            self._parts.publish(parts.RENDERINGS, parts.UNNAMED, unnamed)

    @cached_property
    def _context_makers(self) -> set[int]:
        """The functions that may return a context. Each of their results is recorded, so that none is missed."""
        return {
            owner.index
            for node, owner, _ in self._b.met["return_statement"]
            for value in operands(node)[:1]
            if "context" in owner.name
            or any(map(parts.is_context, parts.alternatives(self._b.slots, self._dictionaries.of(value, owner))))
        }

    def _add(self, met: Met, names: list[str], value: Expr) -> None:
        names = list(dict.fromkeys(names))
        self._explained.update(names)
        spelled = x.Tuple(tuple(x.Literal("str", name) for name in names))
        rendering = self._parts.add("<rendering>", value, spelled, parent=met.enclosing)
        for key in dict.fromkeys(parts.key_of(name) if "." in name else parts.COMPUTED for name in names):
            self._parts.publish(parts.RENDERINGS, key, rendering)
        # The callee's token has a site of its own, so this one stands just inside the string or the parentheses.
        node = met.node
        anchor = self._string_in(node, names) or (node.children[-1] if node.type == "call" else node)
        name, use = names[0].replace(HOLE, "*"), x.Defined(rendering.index)
        start = anchor.start_byte + (anchor.type == "string")
        self._body.model_sites.append(Site(Use.CALL, use, met.enclosing, name, start, node.start_byte, node.end_byte))

    def _string_in(self, node: Node, names: list[str]) -> Node | None:
        given = operands(node.children[-1]) if node.type == "call" else [node]
        values = (each.children[-1] if each.type == "keyword_argument" else each for each in given)
        return next((each for each in values if self._b.spelled(each) in names), None)

    def _count_in_code_points(self) -> None:
        source = self._b.source
        if self._body.model_sites and not source.isascii():
            at = code_point_offsets(source)
            for site in self._body.model_sites:
                site.name_start, site.start, site.end = at(site.name_start), at(site.start), at(site.end)
