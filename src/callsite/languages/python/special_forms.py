"""The names that no signature can describe, such as `type`, `staticmethod` and `cast`, known by what they bind to.

One file can tell that a name is its own, a built-in or an import, and under which name it was imported. What another
module's export really is, only the resolver can tell, so there the lowering leaves it both readings.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import Defined, Expr, IfBinds, IfDefined, Local, Member, Module, Name
from callsite.languages.python.lowering import Lowering
from callsite.languages.python.rules import STUB_PATH
from callsite.languages.python.typeshed import MOUNT

MAX_ALIAS_STEPS = 8
STANDARD_MODULES = frozenset({"builtins", "typing", "typing_extensions", "abc", "contextlib", "collections.abc"})
_DEFINING_STUBS = frozenset(
    {STUB_PATH, *(f"{MOUNT}/{name}.pyi" for name in ("builtins", "typing", "typing_extensions"))}
)


class Origin(Enum):
    STANDARD = auto()
    """A built-in, or an import from the standard library."""
    STANDARD_OR_WILDCARD = auto()
    """A built-in, unless a wildcard import of another module brings the name."""
    IMPORTED = auto()
    """An import from another module, which may have it from the standard library."""
    OWN = auto()


class Bound(NamedTuple):
    """What a name stands for, as far as one file can tell."""

    name: str
    """The name that it has where it comes from."""
    origin: Origin

    @property
    def form(self) -> str:
        """The name, if it may be that of a special form."""
        return "" if self.origin is Origin.OWN else self.name

    def either(self, written: Expr, special: Expr, ordinary: Expr, *, modules: tuple[str, ...] = ("",)) -> Expr:
        """Choose `special` if what is `written` comes from one of these modules. By default any library will do."""
        if self.origin is Origin.STANDARD:
            return special
        if self.origin is Origin.STANDARD_OR_WILDCARD:
            return IfDefined(written, ordinary, special)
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
        return Bound(name, Origin.STANDARD if module in STANDARD_MODULES else Origin.IMPORTED)
    return _NOTHING_SPECIAL


def _of_name(b: Lowering, name: str, steps: int, *, at_top_level: bool = False) -> Bound:
    if b.path in _DEFINING_STUBS:
        return Bound(name, Origin.STANDARD)  # the stubs define these themselves
    values = _values_of(b, name, at_top_level=at_top_level)
    if values is None:
        return _of_unbound_name(b, name, at_top_level=at_top_level)
    if values and _is_redefined(b, name):
        return Bound(name, Origin.OWN)
    # Of `try: from typing import Self` and its fallback, the import tells.
    found = (_of_value(b, value, steps) for value in values)
    return next((each for each in found if each is not None and each.origin is not Origin.OWN), Bound(name, Origin.OWN))


def _of_unbound_name(b: Lowering, name: str, *, at_top_level: bool) -> Bound:
    """Returns what a name stands for that the file has not bound so far.

    A function runs after the code around it, so a later binding there hides a built-in too. So may a wildcard import.
    """
    if b.bodies and not at_top_level:
        for body in (*reversed(b.bodies[:-1]), b.root):
            bindings = b.bindings_of(body)
            if name in bindings.imported and name not in bindings.redefined:
                return Bound(bindings.imported[name], Origin.IMPORTED)
            if name in bindings.own:
                return Bound(name, Origin.OWN)
    for module in b.module.wildcards:
        if type(module) is Module and module.specifier not in STANDARD_MODULES:
            return Bound(name, Origin.STANDARD_OR_WILDCARD)
    return Bound(name, Origin.STANDARD)


def _is_redefined(b: Lowering, name: str) -> bool:
    """Whether the module's own function or class has replaced its import of a name by the time that this code runs."""
    if not b.bodies and len((b.module.members or {}).get(name, ())) < 2:
        return False
    return name in b.bindings_of(b.root).redefined and b.scope.find(name) is None


def _of_value(b: Lowering, value: Expr, steps: int) -> Bound | None:
    if type(value) is Member:
        owner_name = _name_read(b, value.owner)
        module = value.owner.specifier if type(value.owner) is Module else _module_named(b, owner_name)
        if module:
            return Bound(value.name, Origin.STANDARD if module in STANDARD_MODULES else Origin.IMPORTED)
    elif steps and (name := _name_read(b, value)):
        return _of_name(b, name, steps - 1, at_top_level=not b.owner.members or b.owner is b.module)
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


def _values_of(b: Lowering, name: str, *, at_top_level: bool = False) -> list[Expr] | None:
    """Returns what the file has bound a name to so far, in the nearest scope that has it, or None if it has not."""
    if not at_top_level and (variable := b.scope.find(name)) is not None:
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
