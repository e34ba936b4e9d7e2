"""Makes one module of a library's declarations that are spread over `declare module` blocks and referenced files.

In a project such blocks are published, and found by name. A library's files are opened one at a time, so each must
lead to the next.
"""

from __future__ import annotations

from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import Defined, FirstDefined, Member, Module, Name, Standard, Typed
from callsite.languages.typescript.ambient_scan import Reference
from callsite.languages.typescript.installed import module_name
from callsite.languages.typescript.lowering import Lowering


def is_own_block(b: Lowering, block: Definition) -> bool:
    """Whether this is a library's `declare module` for its own package or file, and not for another's."""
    if not b.is_library or not block.name.startswith('"'):
        return False
    name = _specifier(block).removeprefix("node:")
    return name.startswith(".") or name == module_name(b.path)


def join_parts(b: Lowering, referred: list[Reference]) -> None:
    """Offer the file's own blocks, and those of the files that it references, as its members.

    The slots of free names must have been filled.
    """
    blocks = [each for each in b.definitions if each.kind == Kind.NAMESPACE and is_own_block(b, each)]
    b.module.wildcards += tuple(Defined(block.index) for block in blocks)
    if blocks and b.module.value is None:
        _look_in_whole_module(b, {block.index for block in blocks})
    if parts := [Module(f"./{each.target}") for each in referred if each.kind == "path"]:
        for host in blocks or [_exported_namespace(b) or b.module]:
            _merge(b, host, parts)


def _specifier(block: Definition) -> str:
    return block.name[1:-1]


def _exported_namespace(b: Lowering) -> Definition | None:
    """The namespace that `export =` names, which is what an augmentation of the module adds to."""
    whole = next((each.local for each in b.exported_names if not each.public), None)
    return next(
        (each for each in b.definitions if (each.kind, each.name, each.parent) == (Kind.NAMESPACE, whole, 0)), None
    )


def _merge(b: Lowering, host: Definition, parts: list[Module]) -> None:
    """What a module or one of its interfaces does not declare itself is looked for in its parts."""
    host.wildcards += tuple(parts)
    for interface in b.definitions:
        if interface.parent == host.index and interface.kind == Kind.INTERFACE and interface.is_symbol:
            arguments = tuple(Typed(Defined(index), ()) for index in interface.type_parameters)
            interface.wildcards += tuple(Typed(Member(part, interface.name), arguments) for part in parts)


def _look_in_whole_module(b: Lowering, blocks: set[int]) -> None:
    """A block sees what the other parts of its module declare, and its interfaces are merged with theirs."""
    for at, name in enumerate(b.slots):
        if type(name) is Name and (block := _block_that_shares(b, name, blocks)) is not None:
            b.slots[at] = FirstDefined((Member(Module(_specifier(block)), name.name), name, Standard(name.name)))


def _block_that_shares(b: Lowering, name: Name, blocks: set[int]) -> Definition | None:
    """The block around a name, unless the file declares that name as something that no other part can add to."""
    scope, block = b.definitions[name.scope], None
    while True:
        block = scope if scope.index in blocks else block
        if name.name in (scope.members or ()):
            return block if scope is block and b.member_of(scope, name.name, (Kind.INTERFACE,)) else None
        if not scope.index:
            return block
        scope = b.definitions[scope.parent]
