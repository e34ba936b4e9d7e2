"""The state of one PHP file's walk."""

from __future__ import annotations

import re
from functools import cached_property

from tree_sitter import Node

from callsite.facts.caseless import caseless_namespace
from callsite.facts.definitions import DATA_KINDS, Definition, Kind
from callsite.facts.expressions import ANYTHING, Expr, Member, Name, Namespace
from callsite.languages.class_based import ClassBuilder
from callsite.languages.locals import Variable
from callsite.languages.php.rules import RULES, STUB_PATH
from callsite.languages.syntax import Grammar, Handlers
from callsite.schema.keys import ANONYMOUS

on = Handlers()
GRAMMAR = Grammar("tree_sitter_php", on, "language_php")
_TESTED_FUNCTION = re.compile(rb"""(?:function_exists|is_callable)\s*\([\w\s.]*['"](?:\w*\\+)*(\w+)['"]""")
_TESTED_CLASS = re.compile(
    rb"""(?:class|interface|trait|enum)_exists\s*\(\s*(?:([\w\\]+)::class|(__NAMESPACE__\s*\.\s*)?['"]([\w\\]+)['"])"""
)
_REBINDING = re.compile(rb"->bindTo\(|Closure::bind\(|(?<!\$this)->call\((?:new |\$\w+[,)])")


class Lowering(ClassBuilder):
    CHAINS = frozenset({"binary_expression"})

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, "php", text, RULES, GRAMMAR)
        self.namespace = ""
        self.used_names: dict[tuple[str, str], str] = {}
        """The full names that `use` gives, by kind (`class`, `function` or `const`) and short name."""
        self.parents: dict[int, Expr] = {}
        """What each class extends."""
        self.traits: set[int] = set()
        self.passed_variables: dict[Variable, list[Expr]] = {}
        """What each variable may be given by the calls that it is passed to."""
        self.global_variables: dict[str, Variable] = {}
        """Those that the file assigns outside any function."""
        self.rebinds_closures = _REBINDING.search(self.source) is not None
        """Whether the file may give a closure another `$this`."""
        self.generator: list[Expr] = []
        """What the function that is being lowered yields."""
        self.getter: Definition | None = None
        """The last method with one statement and no parameters. Its value is kept even beside a declared type."""

    def give_back(self, value: Expr, function: Definition | None = None) -> None:
        super().give_back(value, function)
        if function is None and self.owner is self.getter and self.owner.type is not None:
            self.add_value(self.owner, value)

    def tests_for_class(self, name: str) -> bool:
        """Whether the file asks if the current namespace has a class of this name."""
        wanted = f"{self.namespace}\\{name}".lstrip("\\").lower()
        for constant, prefix, text in self._class_tests:
            written = self.full_name(constant) if constant else (self.namespace if prefix else "") + text
            if written.replace("\\\\", "\\").lstrip("\\").lower() == wanted:
                return True
        return False

    @cached_property
    def _class_tests(self) -> set[tuple[str, ...]]:
        found = _TESTED_CLASS.findall(self.source) if b"_exists" in self.source else ()
        return {tuple(part.decode() for part in parts) for parts in found}

    @cached_property
    def tested_functions(self) -> frozenset[str]:
        """The names, in lower case, of the functions of which the file asks whether they exist."""
        return frozenset(name.decode().lower() for name in _TESTED_FUNCTION.findall(self.source))

    def spelling(self, name: Node) -> str:
        # A stub declares `array` and `string` as classes, under names that the grammar accepts.
        return (
            self.text(name).removeprefix("_") if self.path == STUB_PATH and self.owner.index == 0 else self.text(name)
        )

    def full_name(self, written: str, kind: str = "class") -> str:
        if written.startswith("\\"):
            return written[1:]
        first, separator, rest = written.partition("\\")
        start = (
            self.namespace if first == "namespace" else self.used_names.get(("class" if rest else kind, first.lower()))
        )
        if start is None:
            start = f"{self.namespace}\\{first}"
        return f"{start}{separator}{rest}".lstrip("\\")

    def in_namespace(self, full_name: str) -> Expr:
        namespace, _, name = full_name.rpartition("\\")
        return Member(Namespace(namespace), name)

    def global_name(self, written: str, kind: str) -> Expr:
        """The function or constant of this name. A bare name that this namespace lacks is looked up globally."""
        if "\\" in written or (kind, written.lower()) in self.used_names:
            return self.in_namespace(self.full_name(written, kind))
        return Name(written, self.scope.container)

    def publish_global(self, made: Definition) -> None:
        """Publish a class, a function or a constant in the namespace, however deeply it is nested in the file."""
        self.publish(self.namespace, made.name, made)
        if self.path == STUB_PATH:
            self.add_member(self.module, made)
        elif made.kind not in DATA_KINDS:
            namespace = caseless_namespace(self.namespace, of_functions=made.kind == Kind.FUNCTION)
            self.publish(namespace, made.name.lower(), made)

    def variable(self, name: str) -> Expr:
        """What `$name` holds. Only a closure sees the variables around it."""
        is_visible = self.own_variable(name) or (self.owner.name == ANONYMOUS and self.scope.find(name))
        return self.name(name) if is_visible else ANYTHING
