"""The state of one Go file's walk: its package, its imports, and its locals."""

from __future__ import annotations

from functools import cached_property

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import Defined, Expr, IfDefined, Member, Module, Namespace, Typed, union
from callsite.facts.files import CONCRETE_TYPES, FileFacts, Use
from callsite.facts.library_paths import is_library_path
from callsite.languages.builder import Builder
from callsite.languages.declared_types import another, or_another
from callsite.languages.go.parsing import parse
from callsite.languages.go.rules import RULES
from callsite.languages.locals import Variable
from callsite.languages.syntax import Grammar, Handlers

on = Handlers()
GRAMMAR = Grammar("tree_sitter_go", on)


class Lowering(Builder):
    CHAINS = frozenset({"binary_expression"})

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, "go", text, RULES, GRAMMAR)
        self.root = parse(self.source, GRAMMAR.parse)
        self.is_stub = path.startswith("<")
        self.is_library = is_library_path(path)
        """Whether only its declarations are wanted, and not the code in them."""
        self.namespace: str | None = None
        """Where the package's names are published. A stub of standard types has none."""
        self.packages: list[Module] = []
        """Every package that the file imports."""
        self.imported: dict[str, Expr] = {}
        self.guessed: dict[str, list[str]] = {}
        """The import paths that suggest each name, where the import does not state one."""
        self.unsure_names: set[str] = set()
        """The guessed names that may be wrong: those of packages outside the standard library."""
        self.extensions: dict[str, Definition] = {}
        """The methods of each receiver, by the receiver's type as it is written."""
        self.called: set[Variable] = set()
        self._reassigned: dict[Variable, list[Expr]] = {}
        self._addressed: set[Variable] = set()
        self._concrete: set[str] = set()

    def introduce(self, definition: Definition) -> None:
        """Make a declaration visible in its block, or in its whole package."""
        if definition.name == "_":
            return
        self.bind(definition)
        if self.owner is self.module and self.namespace is not None:
            self.publish(self.namespace, definition.name, definition)

    @cached_property
    def function_names(self) -> frozenset[str]:
        """The names of the file's functions, which hide built-ins even above their declarations."""
        functions = [node for node in self.root.named_children if node.type == "function_declaration"]
        return frozenset(self.text(name) for node in functions for name in node.children_by_field_name("name"))

    @cached_property
    def value_names(self) -> frozenset[str]:
        """The names of the file's own variables and constants, outside functions."""
        pending = [node for node in self.root.named_children if node.type in ("var_declaration", "const_declaration")]
        for node in pending:
            pending += [child for child in node.named_children if child.type.endswith(("_spec", "_spec_list"))]
        return frozenset(self.text(name) for node in pending for name in node.children_by_field_name("name"))

    def is_local(self, name: str) -> bool:
        return self.scope.find(name) is not None

    def package_named(self, node: Node) -> Expr | None:
        """The imported package that a token stands for, if it does."""
        name = self.text(node)
        return self.imported[name] if name in self.imported and not self.is_local(name) else None

    def package_or_variable(self, node: Node) -> Expr | None:
        """Like `package_named`, where a value may stand too. A name that a path only suggests may belong to a variable
        in another file of this package, and Go lets no import repeat it."""
        name, package = self.text(node), self.package_named(node)
        if package is None or name not in self.unsure_names or self.namespace is None:
            return package
        variable = Member(Namespace(self.namespace), name)
        self.site(Use.READ, variable, node, node).is_tentative = True
        return IfDefined(variable, variable, package)

    def declare_local(self, name: str, value: Expr) -> None:
        if name != "_":
            self.declare(name, value, fixed=True)

    def assign_name(self, node: Node, value: Expr) -> None:
        name = self.text(node)
        if (variable := self.scope.find(name)) is not None:
            self._reassigned.setdefault(variable, []).append(value)
        elif name != "_":
            self.write(self.read(node, Use.WRITE), value)

    def take_address(self, node: Node, value: Expr) -> None:
        """Say that the variable which a node names, if it names one, may be written through a pointer."""
        if node.type == "identifier" and (variable := self.scope.find(self.text(node))) is not None:
            self._reassigned.setdefault(variable, [])
            self._addressed.add(variable)
        elif node.type == "identifier" or (node.type == "selector_expression" and self.package_named(node.children[0])):
            self.write(value, another(value))

    def mark_concrete(self, written: Expr) -> None:
        """Say that a type is no interface, since it is pointed to or built. That matters only for a library's."""
        if type(written) is Typed and type(written.name) is Member and type(written.name.owner) is Module:
            name = f"{written.name.owner.specifier}.{written.name.name}"
            if name not in self._concrete:
                self._concrete.add(name)
                self.publish(CONCRETE_TYPES, name, self._marker)

    @cached_property
    def _marker(self) -> Definition:
        return self.define(Kind.VARIABLE, "<mark>", parent=self.module)

    def finish(self) -> FileFacts:
        # A variable keeps its type for life, so what it is assigned later matters only if that is a function.
        for variable, values in self._reassigned.items():
            if variable.fixed is None:
                continue
            first = self.slots[variable.fixed.slot]
            is_called = variable in self.called or any(type(value) is Defined for value in values)
            if is_called and variable not in self._addressed:
                is_only_a_type = type(first) is Defined and not self.definitions[first.definition].is_symbol
                self.slots[variable.fixed.slot] = union(values if is_only_a_type else [first, *values])
            else:
                self.slots[variable.fixed.slot] = or_another(first)
        return super().finish()


def visibility(name: str) -> int:
    return Flag.EXPORTED if name[:1].isupper() else 0
