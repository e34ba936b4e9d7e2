"""The names that no signature can describe, such as `type`, `staticmethod` and `cast`, known by what they bind to.

One file can tell that a name is its own, a built-in or an import, and under which name it was imported. What another
module's export really is, only the resolver can tell, so there the lowering leaves it both readings.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import Defined, Expr, IfBinds, Local, Member, Module, Name
from callsite.languages.python.lowering import Lowering
from callsite.languages.python.rules import STUB_PATH

MAX_ALIAS_STEPS = 8
_STANDARD_MODULES = frozenset({"builtins", "typing", "typing_extensions", "abc", "contextlib", "collections.abc"})
_BLOCKS = frozenset({
    "block", "if_statement", "elif_clause", "else_clause", "try_statement", "except_clause", "finally_clause",
    "with_statement", "decorated_definition", "expression_statement",
})  # fmt: skip


class Origin(Enum):
    STANDARD = auto()
    """A built-in, or an import from the standard library."""
    IMPORTED = auto()
    """Another module's, which may have it from the standard library."""
    OWN = auto()


class Bound(NamedTuple):
    """What a name stands for."""

    name: str
    """The name that it has where it comes from."""
    origin: Origin

    @property
    def form(self) -> str:
        """The name, if it may be that of a special form."""
        return "" if self.origin is Origin.OWN else self.name

    def either(self, written: Expr, special: Expr, ordinary: Expr, *, modules: tuple[str, ...] = ("",)) -> Expr:
        """The special reading, if what is `written` comes from one of these modules. By default any library will do."""
        if self.origin is Origin.STANDARD:
            return special
        # The stubs make `Type` and `Tuple` aliases of `type` and `tuple`.
        endings = [f"{module}.{name}" for module in modules for name in dict.fromkeys((self.name, self.name.lower()))]
        return IfBinds(written, tuple(endings), special, ordinary)


_NOTHING_SPECIAL = Bound("", Origin.OWN)


def bound(b: Lowering, node: Node | None) -> Bound:
    """What `c`, `a.b.c` or the callee of `a.b.c(...)` stands for here. It records no site."""
    if node is not None and node.type == "call":
        node = node.children[0]
    if node is None:
        return _NOTHING_SPECIAL
    if node.type == "identifier":
        return _of_name(b, b.text(node), MAX_ALIAS_STEPS)
    if node.type == "attribute":
        owner, name = node.children[0], b.text(node.children[-1])
        module = _module_named(b, b.text(owner)) if owner.type == "identifier" else b.text(owner)
        return Bound(name, Origin.STANDARD if module in _STANDARD_MODULES else Origin.IMPORTED)
    return _NOTHING_SPECIAL


def _of_name(b: Lowering, name: str, steps: int) -> Bound:
    if b.path == STUB_PATH:
        return Bound(name, Origin.STANDARD)  # the stubs define these themselves
    values = _values_of(b, name)
    if values is None:
        is_defined_later = b.in_function and name in _module_level_names(b)
        return Bound(name, Origin.OWN if is_defined_later else Origin.STANDARD)
    # Of `try: from typing import Self` and its fallback, the import tells.
    found = (_of_value(b, value, steps) for value in values)
    return next((each for each in found if each is not None and each.origin is not Origin.OWN), Bound(name, Origin.OWN))


def _of_value(b: Lowering, value: Expr, steps: int) -> Bound | None:
    if type(value) is Member:
        owner_name = _name_read(b, value.owner)
        module = value.owner.specifier if type(value.owner) is Module else _module_named(b, owner_name)
        if module:
            return Bound(value.name, Origin.STANDARD if module in _STANDARD_MODULES else Origin.IMPORTED)
    elif steps and (name := _name_read(b, value)):
        return _of_name(b, name, steps - 1)
    return None


def _name_read(b: Lowering, value: Expr) -> str:
    """The name that an expression at the top of the module reads, if that is all it does."""
    if type(value) is Name:
        return value.name
    if type(value) is not Local:
        return ""
    return next((name for name, slot in b.module_scope.free.items() if slot == value), "")


def _module_named(b: Lowering, name: str) -> str:
    return next((value.specifier for value in _values_of(b, name) or () if type(value) is Module), "")


def _values_of(b: Lowering, name: str) -> list[Expr] | None:
    """What the file has bound a name to so far, in the nearest scope that has it. None if it has not."""
    if (variable := b.scope.find(name)) is not None:
        held = [b.slots[local.slot] for local in variable.assigned]
        definitions = [b.definitions[value.definition] for value in held if type(value) is Defined]
    else:
        indexes = (b.owner.members or {}).get(name) or (b.module.members or {}).get(name)
        if not indexes:
            return None
        definitions = [b.definitions[index] for index in indexes]
    return [value for definition in definitions for value in _stands_for(b, definition)]


def _stands_for(b: Lowering, definition: Definition) -> list[Expr]:
    if definition.kind == Kind.ALIAS and definition.target is not None:
        return [definition.target]
    assigned = b.assigned_so_far(definition) if definition.kind == Kind.VARIABLE else []
    return assigned if len(assigned) == 1 else []


def _module_level_names(b: Lowering) -> frozenset[str]:
    """A function's body runs after all of the module has, so a later definition hides a built-in too."""
    if b.module_level_names is None:
        b.module_level_names = frozenset(b.text(name) for name in _defined_names(b.root))
    return b.module_level_names


def _defined_names(root: Node) -> Iterator[Node]:
    pending = root.named_children
    while pending:
        node = pending.pop()
        kind = node.type
        if kind in _BLOCKS:
            pending += node.named_children
        elif kind in ("function_definition", "class_definition", "import_from_statement"):
            for name in node.children_by_field_name("name"):
                yield name.child_by_field_name("alias") or name
        elif kind == "assignment":
            yield node.children[0]
