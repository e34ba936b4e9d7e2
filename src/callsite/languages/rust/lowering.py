"""The state of one Rust file's walk, and the modules and blocks that hold its items."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import ANYTHING, Defined, Expr, First, Member, Namespace
from callsite.facts.files import ALIASES, Decorator, FileFacts, extension_namespace
from callsite.languages.builder import Builder
from callsite.languages.escaped_names import drop_marks
from callsite.languages.locals import Variable
from callsite.languages.rust.rules import RULES
from callsite.languages.syntax import Grammar, Handlers, comment_above, field

on = Handlers()
GRAMMAR = Grammar("tree_sitter_rust", on)
_ESCAPED = re.compile(rb"r#(\w+)")


class CurrentModule(NamedTuple):
    """The file, or a `mod` block in it."""

    own: Expr
    above: Expr
    folder: str
    """The names of the `mod` blocks around it, each followed by a slash."""
    outer_scopes: tuple[int, ...] = ()
    """The scopes in which those blocks are written, innermost first."""


def place_namespace(stem: str, *, if_crate_root: bool = False) -> str:
    """Where a `mod` declaration tells the file at `stem` what `super` and `crate` mean there.

    A file does not know if it is a crate's root, whose modules lie beside it, so that reading is a second choice.
    """
    return f"rust-{'beside' if if_crate_root else 'below'}:{stem}"


def visibility(item: Node) -> int:
    modifier = item.children[0]
    if modifier.type != "visibility_modifier":
        return 0
    return 0 if modifier.child_count == 4 and modifier.children[2].type == "self" else Flag.EXPORTED


class Lowering(Builder):
    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, "rust", text, RULES, GRAMMAR)
        self.is_stub = path.startswith("<")
        self.crate = self._from_declaring_module("crate", Defined(0))
        self.here = CurrentModule(Defined(0), self._from_declaring_module("super"), "")
        self.self_type: Expr = ANYTHING
        self.attributes: list[Node] = []
        """The attributes of the item being lowered."""
        self.decorators: list[Decorator] = []
        """What those attributes say, until the item's symbol takes it."""
        self.test_flag = 0
        self.elided: Expr = ANYTHING
        """What `_` stands for in the type being lowered."""
        self.returns: list[Expr] = []
        self.breaks: list[Expr] = []
        self.incomplete: set[Variable] = set()
        """Locals such as `Vec::new()` and `None`, whose type is settled by what is put in them later."""
        self.imports: dict[str, Expr] = {}
        self.public_globs: dict[int, tuple[Expr, ...]] = {}
        """The sources of each module's `pub use source::*`."""
        self.macros: set[str] = set()
        """The names of the macros that the file has defined so far."""
        self.formatting_macros: set[str] = set()
        """Those of them that take a format string."""
        self.spelling_macros: set[str] = set()
        """Those of them that make a string of what they are given."""

    def _from_declaring_module(self, name: str, *otherwise: Expr) -> Expr:
        if posixpath.basename(self.path) == "lib.rs" and otherwise:
            return otherwise[0]
        stem = self.path.removesuffix(".rs").removesuffix("/mod")
        declared = [Member(Namespace(place_namespace(stem, if_crate_root=second)), name) for second in (False, True)]
        return First((*declared, *otherwise))

    @property
    def holder(self) -> Definition:
        """What an item that is declared here is a member of."""
        return self.definitions[self.scope.container]

    def identifier(self, node: Node) -> str:
        return self.text(node).removeprefix("r#")

    def item(self, kind: str, node: Node, flags: int = 0, body: Node | None = None) -> Definition:
        """Define the symbol for a declaration that has a name."""
        token = field(node, "name")
        made = self.define(
            kind, self.identifier(token), node, token,
            flags=flags | self.test_flag | visibility(node),
            signature=self.header(node, body or node.child_by_field_name("body")),
            docstring=comment_above(node, "attribute_item"),
        )  # fmt: skip
        for decorator in self.decorators:
            self.add_decorator(made, decorator)
        self.decorators = []
        return made

    def finish(self) -> FileFacts:
        drop_marks(self, _ESCAPED)
        return super().finish()

    def publish_alias(self, alias: Definition, original: str) -> None:
        """Let the `impl` blocks that name an alias be found from the type that it stands for."""
        if original != alias.name:
            self.publish(extension_namespace(original), ALIASES, alias)

    def hidden_field(self, owner: Definition, name: str, declared: Expr) -> None:
        made = self.define(Kind.FIELD, name, parent=owner)
        made.type = declared
        self.add_member(owner, made)
