"""Vue components: the names that a template sees, the ways in which it spells them, and its directives."""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from callsite.facts.definitions import Flag, Kind, Parameter
from callsite.facts.expressions import (
    ANYTHING,
    Call,
    Element,
    Expected,
    Expr,
    FirstDefined,
    Invocation,
    Literal,
    Member,
    Module,
    Name,
    Operator,
    union,
)
from callsite.facts.files import Site, Use
from callsite.languages.syntax import Grammar, operands
from callsite.languages.typescript.components import ATTRIBUTES, CONTENT, blocks
from callsite.languages.typescript.lowering import instance, key_of
from callsite.languages.typescript.markup import Attribute, Opening, Span
from callsite.languages.typescript.objects import new_object
from callsite.languages.typescript.registrations import GLOBAL_COMPONENT, GLOBAL_DIRECTIVE, IN_TEMPLATE
from callsite.languages.typescript.spellings import camel_case, spellings
from callsite.languages.typescript.templates import ComponentLowering
from callsite.languages.typescript.urls import link
from callsite.languages.typescript.vue_macros import DEFAULT_MODEL, MACROS, Macros, event_of
from callsite.languages.typescript.vue_options import Options, events_parameter, is_options

_GLOBALS = frozenset({
    "Infinity", "NaN", "isFinite", "isNaN", "parseFloat", "parseInt", "decodeURI", "decodeURIComponent", "encodeURI",
    "encodeURIComponent", "Math", "Number", "Date", "Array", "Object", "Boolean", "String", "RegExp", "Map", "Set",
    "JSON", "Intl", "BigInt", "console", "Error", "Symbol", "require",
})  # fmt: skip
"""All that a template can use without its component having it."""
_URL_OF_LINK = {"a": "href", "RouterLink": "to", "router-link": "to", "NuxtLink": "to", "nuxt-link": "to"}
_ELEMENTS = frozenset({
    "a", "abbr", "address", "area", "article", "aside", "audio", "b", "base", "bdi", "bdo", "blockquote", "body", "br",
    "button", "canvas", "caption", "cite", "code", "col", "colgroup", "data", "datalist", "dd", "del", "details", "dfn",
    "dialog", "div", "dl", "dt", "em", "embed", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3",
    "h4", "h5", "h6", "head", "header", "hgroup", "hr", "html", "i", "iframe", "img", "input", "ins", "kbd", "label",
    "legend", "li", "link", "main", "map", "mark", "menu", "meta", "meter", "nav", "noscript", "object", "ol",
    "optgroup", "option", "output", "p", "param", "picture", "pre", "progress", "q", "rp", "rt", "ruby", "s", "samp",
    "search", "section", "select", "small", "source", "span", "strong", "sub", "summary", "sup", "table", "tbody", "td",
    "template", "textarea", "tfoot", "th", "thead", "time", "title", "tr", "track", "u", "ul", "var", "video", "wbr",
    "animate", "circle", "clipPath", "defs", "desc", "ellipse", "filter", "foreignObject", "g", "image", "line",
    "linearGradient", "marker", "mask", "math", "metadata", "path", "pattern", "polygon", "polyline", "radialGradient",
    "rect", "set", "stop", "svg", "switch", "symbol", "text", "textPath", "tspan", "use", "view", "component", "slot",
})  # fmt: skip
"""The tags that are never a component, whatever the script has imported."""
_BUILT_IN_DIRECTIVES = frozenset({
    "bind", "on", "slot", "model", "if", "else", "else-if", "for", "show", "text", "html", "once", "memo", "pre",
    "cloak",
})  # fmt: skip
_NO_PROPERTIES = frozenset({"class", "style", "key", "ref", "is", "slot"})
_SHORT_DIRECTIVES = {b":": "bind", b".": "bind", b"@": "on", b"#": "slot"}

_DIRECTIVE = re.compile(rb"(?:v-(?P<name>[\w-]+):?|(?P<short>[:.@#]))(?:\[(?P<computed>[^\]]*)\]|(?P<argument>[^.]*))")
_LOOP = re.compile(rb"\s(?:in|of)\s")
_BRACKETED = re.compile(rb"\s*\((.*)\)\s*", re.DOTALL)
_STYLE_BINDING = re.compile(
    rb"""/\*.*?(?:\*/|\Z)|v-bind\(\s*(?:"([^"]*)"|'([^']*)'|((?:[^()]|\([^()]*\))*+))""", re.DOTALL
)
_SETUP = re.compile(rb"\ssetup\b")
_WORDS = re.compile(r"[\w$]+(?:-[\w$]+)*")


class Named(NamedTuple):
    """What a spelling in the template stands for, and the name that it has in a script."""

    expr: Expr
    name: str


class Taken(NamedTuple):
    """The types whose members are what a tag's component takes."""

    properties: Expr
    events: Expr = ANYTHING


def _unwrapped(value: Expr) -> Expr:
    """A template sees what a `Ref` holds, and any other value as it is."""
    return Operator(value, "[unwrapped]", 0)


class VueLowering(ComponentLowering):
    SINGLE_BRACES = False

    def __init__(self, path: str, text: str, grammar: Grammar, language: str) -> None:
        super().__init__(path, text, grammar, language)
        self._has_setup = any(_SETUP.search(block[ATTRIBUTES]) for block in blocks(self.source, b"script"))
        self._options: Options | None = None
        self._macros = Macros(self)
        self._instance: Expr | None = None
        """What has the names that the template takes from nowhere else. It is set once the scripts are lowered."""

    # The scripts

    def lower(self, node: Node | None) -> Expr:
        if node is not None and node.type == "object" and self._options is None and is_options(self, node):
            self._options = Options(self)
            return self._options.lower(node)
        if node is not None and node.type == "call_expression" and self._instance is None:
            function = node.children[0]
            if (
                function.type == "identifier"
                and node.children[-1].type == "arguments"
                and self.text(function) in MACROS
            ):
                return self._macros.lower(self.text(function), node)
        return super().lower(node)

    def call(
        self, span: Node, name_node: Node | None, callee: Expr, arguments: tuple[Expr, ...],
        keywords: tuple[str, ...] = (), type_arguments: tuple[Expr, ...] = (), *, new: bool = False,
    ) -> Invocation:  # fmt: skip
        if name_node is not None:
            name = self.text(name_node)
            is_bare = name_node.type == "identifier"
            if is_bare:
                callee = self._of_instance(name) or callee
            is_own = is_bare or (type(callee) is Member and callee.owner == self.frame.this != ANYTHING)
            if (name == "$emit" and is_own) or (is_bare and name == self._macros.emitter and not self.scope.find(name)):
                self._emission(span)
        return super().call(span, name_node, callee, arguments, keywords, type_arguments, new=new)

    def _emission(self, call: Node) -> None:
        """The string that is emitted names one of the component's own events."""
        first = next(iter(operands(call.children[-1])), None)
        if first is not None and first.type == "string" and (events := self._events()) != ANYTHING:
            name, token = key_of(self, first)
            self.site(Use.WRITE, event_of(events, name), token, token)

    def _events(self) -> Expr:
        declared = [*self._macros.events, *([self._options.events] if self._options and self._options.events else ())]
        return union(declared or [ANYTHING])

    def further_parameters(self) -> tuple[Parameter, ...]:
        return (events_parameter(self._events()),)

    def instance_type(self) -> Expr | None:
        return self._macros.exposed

    def before_markup(self, script: Node) -> Expr:
        made = self._options.instance if self._options else new_object(self)
        made.flags |= Flag.OPEN  # plugins and mixins add to it
        made.bases += tuple(each for each in self._macros.properties if each != ANYTHING)
        self._instance = instance(made)
        for block in blocks(self.source, b"style"):
            for binding in _STYLE_BINDING.finditer(self.source, *block.span(CONTENT)):
                if binding.lastindex:
                    self.code(Span(*binding.span(binding.lastindex)))
        return union(self._macros.properties or [ANYTHING])

    # Names in the template

    def _is_visible(self, name: str) -> bool:
        """Whether the template has the name from a script, as it does only where one is marked `setup`."""
        return self._has_setup and name in (self.module.members or ())

    def _of_instance(self, name: str) -> Expr | None:
        """The member of the component that a bare name in the template stands for, if it is no variable."""
        if self._instance is None or self._is_visible(name) or name in _GLOBALS or self.scope.find(name):
            return None
        member = Member(self._instance, name)
        # A build tool may import a name for the template, though only where the component lacks it.
        return member if self._options else FirstDefined((member, Name(IN_TEMPLATE + name, 0)))

    def read(self, node: Node, use: int = Use.READ) -> Expr:
        if self._instance is None or use not in (Use.READ, Use.WRITE) or self.scope.find(self.text(node)):
            return super().read(node, use)
        if (member := self._of_instance(self.text(node))) is None:
            value = super().read(node, use)
            return _unwrapped(value) if self._may_be_ref(self.text(node)) else value
        self.site(use, member, node, node)
        return _unwrapped(member)

    def _may_be_ref(self, name: str) -> bool:
        """Whether it is a variable, or an import that is neither a whole module nor named as classes are."""
        imported = self.member_of(self.module, name, (Kind.ALIAS,))
        if imported is None:
            return self.member_of(self.module, name, (Kind.VARIABLE,)) is not None
        return type(imported.target) is not Module and not name[0].isupper()

    def _in_script(self, *spellings: str) -> Named | None:
        found = (name for name in spellings if self._is_visible(name) and not self.scope.find(name))
        return next((Named(self.name(name), name) for name in found), None)

    def _registered(self, option: str, *spellings: str) -> Named | None:
        """The entry of `components` or `directives` that has one of these names."""
        section = self._options.assets.get(option) if self._options else None
        if section is None:
            return None
        found = (name for name in spellings if name in (section.members or ()))
        return next((Named(Member(instance(section), name), name) for name in found), None)

    def _component(self, written: str) -> Named:
        names = spellings(written)
        found = self._in_script(*names) or self._registered("components", *names)
        return found or Named(Name(GLOBAL_COMPONENT + names[-1], 0), names[-1])

    # Tags

    def on_code(self, span: Span) -> None:
        if self.open_names:
            self.code(span)

    def on_opening(self, tag: Opening) -> None:
        names = [self.written(attribute.name) for attribute in tag.attributes]
        if len(self.open_names) == 1:
            self._top_block(tag, names)
            return
        if "v-pre" in names:
            if tag.has_children:
                self.scanner.skip_to(f"</{self.written(tag.name)}".encode())
            return
        # A loop's variables hold in the other attributes, and a slot's only in the children.
        attributes = dict(zip(names, tag.attributes, strict=True))
        if (loop := attributes.pop("v-for", None)) is not None and loop.value is not None:
            self._loop(loop.value)
        taken = self._tag(tag.name)
        for name in sorted(attributes, key=lambda name: name.startswith(("#", "v-slot"))):
            value = self._attribute(attributes[name], taken)
            if value is not None and name.rpartition(":")[2] == _URL_OF_LINK.get(self.written(tag.name)):
                self.site_at(Use.CALL, tag.name, link(value), self.written(tag.name))
                self.sites[-1].is_tentative = True

    def _top_block(self, tag: Opening, names: list[str]) -> None:
        """Only a `template` in HTML is read. Other blocks, such as `i18n`, hold no code."""
        block = self.written(tag.name)
        values = [each.value and self.written(each.value) for each in tag.attributes]
        is_other_template = "src" in names or dict(zip(names, values, strict=True)).get("lang", "html") != "html"
        if block == "template" and is_other_template:
            self.give_up(tag.name.start)
        if tag.has_children and (block != "template" or is_other_template):
            self.scanner.skip_to(f"</{block}".encode())

    def _tag(self, name: Span) -> Taken | None:
        """Returns None unless the tag is a component's."""
        written = self.written(name)
        if "." in written:
            return Taken(self.call_named_component(name))
        if written in _ELEMENTS or not _WORDS.fullmatch(written):
            return None
        if self.scope.find(written):
            return Taken(self.call_named_component(name))
        component = self._component(written)
        events = Expected(Call(component.expr, (ANYTHING, ANYTHING), (), ()), 1)
        return Taken(self.call_component(name, *component), events)

    def on_closing(self, name: Span) -> None:
        written = self.written(name)
        if "." in written:
            self.code(name)
        elif self.open_names and written not in _ELEMENTS and _WORDS.fullmatch(written):
            if not self.scope.find(written):
                self.site_at(Use.READ, name, *self._component(written))

    # Attributes

    def _loop(self, span: Span) -> None:
        split = _LOOP.search(self.source, *span)
        if split is None:
            self.give_up(span.start)
            return
        item = Element(self.code(Span(split.end(), span.end)))
        bracketed = _BRACKETED.fullmatch(self.source, span.start, split.start())
        self.declare_variables(Span(*bracketed.span(1)) if bracketed else Span(span.start, split.start()), [item])

    def _attribute(self, attribute: Attribute, taken: Taken | None) -> Expr | None:
        """Returns its value, if it has one."""
        name, value = self.written(attribute.name), attribute.value
        if directive := _DIRECTIVE.match(self.source, *attribute.name):
            return self._directive(directive, value, taken)
        if name == "slot-scope" and value is not None:
            self.declare_variables(value)
        elif name == "ref" and value is not None and self._is_visible(self.written(value)):
            self.site_at(Use.WRITE, value, self.name(self.written(value)), self.written(value))
        elif taken is not None:
            self._property(taken.properties, attribute.name)
        return None if value is None else Literal("String", self.written(value))

    def _directive(self, directive: re.Match[bytes], value: Span | None, taken: Taken | None) -> Expr | None:
        properties = taken.properties if taken else None
        kind = _SHORT_DIRECTIVES[directive["short"]] if directive["short"] else directive["name"].decode()
        argument = Span(*directive.span("argument")) if directive["argument"] else None
        if directive["computed"]:
            self.code(Span(*directive.span("computed")))
        if kind not in _BUILT_IN_DIRECTIVES:
            self._custom_directive(Span(directive.start(), directive.end("name")))
        elif argument is not None and kind == "bind" and value is None:
            self._shorthand(argument, properties)
        elif argument is not None and kind in ("bind", "model") and properties is not None:
            self._property(properties, argument)
        elif kind == "model" and properties is not None and not directive["computed"]:
            self.pass_property(properties, Span(*directive.span("name")), DEFAULT_MODEL)
        elif argument is not None and kind == "on" and taken is not None:
            self._listener(taken.events, argument, value)
        elif argument is not None and kind == "slot":
            self._slot(argument)
        if value is not None and kind == "slot":
            self.declare_variables(value)
        elif value is not None:
            return self.code(value)
        return None

    def _custom_directive(self, name: Span) -> None:
        """`v-auto-focus` is `vAutoFocus` in a script, and `autoFocus` or `auto-focus` among the options."""
        written, bare = self.written(name), self.written(name).removeprefix("v-")
        found = self._in_script(camel_case(written)) or self._registered("directives", *spellings(bare))
        self.site_at(Use.READ, name, *(found or Named(Name(GLOBAL_DIRECTIVE + bare, 0), camel_case(written))))

    def _property(self, properties: Expr, key: Span) -> None:
        written = self.written(key)
        if written not in _NO_PROPERTIES and _WORDS.fullmatch(written):
            self.pass_property(properties, key, camel_case(written))

    def _listener(self, events: Expr, key: Span, handler: Span | None) -> None:
        """The site spans the handler too, which tells what runs when the event is emitted."""
        written = self.written(key)
        if _WORDS.fullmatch(written.replace(":", "-")):
            event, end = event_of(events, written), (handler or key).end
            self.sites.append(Site(Use.READ, event, self.enclosing, camel_case(written), key.start, key.start, end))

    def _slot(self, key: Span) -> None:
        """It may name a member of the type in a component's `defineSlots`."""
        name = camel_case(self.written(key))
        if _WORDS.fullmatch(name) and name != "default":
            self.site_at(Use.READ, key, Member(ANYTHING, name), name)

    def _shorthand(self, key: Span, properties: Expr | None) -> None:
        """`:max-width` stands for `:max-width="maxWidth"`."""
        name = camel_case(self.written(key))
        if not self.scope.find(name):
            self.site_at(Use.READ, key, self._of_instance(name) or self.name(name), name)
        self.pass_property(properties or ANYTHING, key, name)
