"""Svelte components: stores that are read as `$name`, reactive declarations, blocks, snippets and directives."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.definitions import Kind
from callsite.facts.expressions import ANYTHING, Await, Defined, Element, Expr, Invocation, Member, Name
from callsite.facts.files import Use
from callsite.languages.syntax import Grammar, operands
from callsite.languages.typescript.functions import lower_parameters
from callsite.languages.typescript.lowering import unwrapped
from callsite.languages.typescript.markup import Attribute, Opening, Span
from callsite.languages.typescript.templates import ComponentLowering

_STORE = re.compile(r"\$[^\W\d][\w$]*")
_RUNE = re.compile(
    rb"\$(?:state|derived|effect|props|bindable|inspect|host)"
    rb"(?:\.(?:raw|snapshot|eager|by|pre|tracking|pending|root|id|trace))?\s*[(<]"
)
_BLOCK_WORD = re.compile(rb"\s*(?:([#:@/])([a-z]+)(?:\s+if\b)?\s*|\.\.\.)?")
_DIRECTIVE = re.compile(rb"(use|transition|in|out|animate|bind|class|style|let|on):([^|]+)")
_NAMES_A_FUNCTION = (b"use", b"transition", b"in", b"out", b"animate")
_ITEM = re.compile(rb"\sas\s+(?!const\b)")
_INDEX_ALONE = re.compile(rb",\s*([\w$]+)\s*$")
_OUTCOME = re.compile(rb"\s(then|catch)(?:\s|$)")
_NAME = re.compile(r"(?:[^\W\d]|\$)[\w$]*")


class SvelteLowering(ComponentLowering):
    SINGLE_BRACES = True

    def __init__(self, path: str, text: str, grammar: Grammar, language: str) -> None:
        super().__init__(path, text, grammar, language)
        self._given: dict[int, Expr] = {}
        """For each open element that is a component, by its depth, the type of its properties."""
        self._awaited: dict[int, Expr] = {}
        """For each open `await` block, by its depth, what it waits for."""

    # The script

    def _is_store(self, node: Node) -> bool:
        name = self.text(node)
        is_prefixed = name.startswith("$") and _STORE.fullmatch(name) is not None
        return is_prefixed and self.is_global(name) and not _RUNE.match(self.source, node.start_byte)

    def read(self, node: Node, use: int = Use.READ) -> Expr:
        """`$name` uses the store `name`, and stands for what that holds."""
        if use not in (Use.READ, Use.WRITE) or not self._is_store(node):
            return super().read(node, use)
        name = self.text(node)[1:]
        self.site_at(Use.READ, Span(node.start_byte + 1, node.end_byte), self.slot(Name(name, 0)), name)
        return ANYTHING

    def call(
        self, span: Node, name_node: Node | None, callee: Expr, arguments: tuple[Expr, ...],
        keywords: tuple[str, ...] = (), type_arguments: tuple[Expr, ...] = (), *, new: bool = False,
    ) -> Invocation:  # fmt: skip
        if name_node is not None and name_node.type == "identifier" and self._is_store(name_node):
            callee = self.read(name_node)
        return super().call(span, name_node, callee, arguments, keywords, type_arguments, new=new)

    def before_markup(self, script: Node) -> Expr:
        declarations = set()
        for statement in script.named_children:
            for token in self._assigned_reactively(statement):
                if self.is_global(self.text(token)) and not self._is_store(token):
                    self.bind(self.symbol(Kind.VARIABLE, self.text(token), statement, token))
                    declarations.add(token.start_byte)
        self.sites[:] = [site for site in self.sites if site.use != Use.WRITE or site.name_start not in declarations]
        return self._properties(script)

    def _properties(self, script: Node) -> Expr:
        """The type of what `$props()` gives. Without that rune, the properties are what the script exports."""
        declarations = (each for each in script.named_children if each.type == "lexical_declaration")
        for declarator in (declarator for each in declarations for declarator in operands(each)):
            if self.text(declarator).endswith("$props()"):
                pattern = declarator.children[0]
                if pattern.type == "identifier":
                    return self.name(self.text(pattern))
                taken = (site.expr for site in self.sites if pattern.start_byte <= site.start < pattern.end_byte)
                return next((member.owner for member in taken if type(member) is Member), ANYTHING)
        return self.itself

    def _assigned_reactively(self, statement: Node) -> list[Node]:
        """The names that `$: total = ...` assigns, and so declares if nothing else does."""
        if statement.type != "labeled_statement" or statement.has_error or self.text(statement.children[0]) != "$":
            return []
        body = statement.children[-1]
        assignment = unwrapped(body.children[0]) if body.type == "expression_statement" else body
        names, pending = [], assignment.children[:1] if assignment.type == "assignment_expression" else []
        while pending:
            target = pending.pop()
            if target.type in ("identifier", "shorthand_property_identifier_pattern"):
                names.append(target)
            elif target.type in ("object_pattern", "array_pattern", "rest_pattern"):
                pending += reversed(operands(target))
            elif target.type.endswith("_pattern"):
                pending.append(target.children[-1 if target.type == "pair_pattern" else 0])
        return names

    # Tags

    def on_opening(self, tag: Opening) -> None:
        properties = self.call_named_component(tag.name) if self._is_component(tag.name) else None
        self._given.pop(len(self.open_names), None)
        if properties is not None:
            self._given[len(self.open_names)] = properties
        for attribute in sorted(tag.attributes, key=lambda each: not self.written(each.name).startswith("let:")):
            self._attribute(attribute, properties)

    def on_closing(self, name: Span) -> None:
        if self._is_component(name):
            self.code(name)

    def _is_component(self, name: Span) -> bool:
        written = self.written(name)
        return (written[0].isupper() or "." in written) and all(map(_NAME.fullmatch, written.split(".")))

    def _attribute(self, attribute: Attribute, properties: Expr | None) -> None:
        directive = _DIRECTIVE.match(self.source, *attribute.name)
        kind, key = (directive[1], Span(*directive.span(2))) if directive else (b"", attribute.name)
        if kind == b"let":
            self.declare_variables(attribute.code[0] if attribute.code else key)
            return
        if kind in _NAMES_A_FUNCTION:
            self.code(key)
        elif kind in (b"bind", b"class", b"style") and attribute.value is None:
            self._shorthand(key, properties if kind == b"bind" else None)
        elif properties is not None and kind in (b"", b"bind") and _NAME.fullmatch(self.written(key)):
            if self.written(key) not in ("this", "slot"):
                self.pass_property(properties, key, self.written(key))
        for span in attribute.code:
            name = self.written(span).strip()
            if attribute.value is None and _NAME.fullmatch(name):
                start = self.source.index(name.encode(), span.start)
                self._shorthand(Span(start, start + len(name.encode())), properties)
            else:
                self.on_code(span)

    def _shorthand(self, name: Span, properties: Expr | None) -> None:
        """One word is a key and a variable at once, as in `{value}`, `bind:value` and `class:active`."""
        if _NAME.fullmatch(self.written(name)):
            self.code(name)
            self.pass_property(properties or ANYTHING, name, self.written(name))

    # Blocks

    def on_code(self, span: Span) -> None:
        lead = _BLOCK_WORD.match(self.source, *span)
        if lead is None or lead[1] is None:
            self.code(Span(lead.end() if lead else span.start, span.end))
            return
        mark, word, rest = lead[1], lead[2].decode(), Span(lead.end(), span.end)
        if mark == b"/":
            self.close(f"#{word}", span.end + 1)
        elif mark == b"#":
            self._block(word, rest)
        elif mark == b":":
            self._branch(word, rest)
        elif word == "const":
            self._constant(Span(lead.start(2), span.end))
        else:
            self.code(rest)

    def _block(self, word: str, head: Span) -> None:
        self.open(f"#{word}")
        if word == "each":
            self._each(head)
        elif word == "await":
            self._await(head)
        elif word == "snippet":
            self._snippet(head)
        else:
            self.code(head)

    def _branch(self, word: str, head: Span) -> None:
        """Go on to `else`, `then` or `catch`, which does not see the variables of the branch before."""
        block = next((name for name in reversed(self.open_names) if name.startswith("#")), "#")
        self.close(block, head.start)
        self.open(block)
        if word == "else":
            self.code(head)
        else:
            self._outcome(word, head)

    def _each(self, head: Span) -> None:
        """Lower `items as item, index (key)`, of which all but `items` may be left out."""
        splits = list(_ITEM.finditer(self.source, *head))
        if not splits:
            index = _INDEX_ALONE.search(self.source, *head)
            self.code(Span(head.start, index.start() if index else head.end))
            if index:
                self.declare_variables(Span(*index.span(1)))
            return
        item = Element(self.code(Span(head.start, splits[-1].start())))
        key = self._key_start(Span(splits[-1].end(), head.end))
        self.declare_variables(Span(splits[-1].end(), key), [item])
        self.code(Span(key, head.end))

    def _key_start(self, span: Span) -> int:
        """Where the first bracket opens that is no part of a pattern."""
        depth = 0
        for at in range(*span):
            byte = self.source[at]
            if byte in b"(" and not depth:
                return at
            depth += (byte in b"[{") - (byte in b"]}")
        return span.end

    def _await(self, head: Span) -> None:
        outcome = _OUTCOME.search(self.source, *head)
        self._awaited[len(self.open_names)] = self.code(Span(head.start, outcome.start() if outcome else head.end))
        if outcome:
            self._outcome(outcome[1].decode(), Span(outcome.end(), head.end))

    def _outcome(self, word: str, variable: Span) -> None:
        promise = self._awaited.get(len(self.open_names), ANYTHING)
        self.declare_variables(variable, [Await(promise) if word == "then" else ANYTHING])

    def _constant(self, declaration: Span) -> None:
        self.open_scope(declaration.start)
        self.lower(self.parse(declaration))

    def _snippet(self, head: Span) -> None:
        """A snippet is a function. Directly inside a component's tag, it is also given to it as a property."""
        node = self.parse(head, b"function ", b"{}")
        token = node and node.child_by_field_name("name")
        if node is None or token is None:
            return
        name = self.text(token)
        made = self.define(Kind.FUNCTION, name, node, token, signature=f"snippet {self.written(head).strip()}")
        if len(self.open_names) == 1:
            self.bind(made)
        else:
            self.bind_local(made)
        if (properties := self._given.get(len(self.open_names) - 1)) is not None:
            self.site(Use.READ, Defined(made.index), token, token)
            self.site(Use.WRITE, Member(properties, name), token, token)
        self.enter(made)
        lower_parameters(self, node, [])

        def end(at: int) -> None:
            self._placements[made.index].end = at
            self.leave()

        self.on_end(end, head.start)
