"""A whole file: which grammar reads it, whether it is a module or a script, and what waits for its end."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Flag, Kind
from callsite.facts.expressions import ANYTHING
from callsite.facts.files import FileFacts
from callsite.languages.catalogue import conventions_of
from callsite.languages.stand_ins import place_stand_ins
from callsite.languages.syntax import Grammar, encode
from callsite.languages.typescript import declarations, jsx  # noqa: F401  (they register their handlers)
from callsite.languages.typescript.ambient_scan import references
from callsite.languages.typescript.assignments import settle_fields
from callsite.languages.typescript.comments import Comments
from callsite.languages.typescript.components import scripts_of
from callsite.languages.typescript.exports import redirect, settle_exports
from callsite.languages.typescript.function_wrappers import NO_WRAPPERS, FunctionWrappers
from callsite.languages.typescript.imports import import_for_globals
from callsite.languages.typescript.library_modules import join_parts
from callsite.languages.typescript.lowering import JAVASCRIPT, TSX, TYPESCRIPT, Lowering
from callsite.languages.typescript.module_mocks import hide_mocked_members
from callsite.languages.typescript.namespace_blocks import separate_blocks
from callsite.languages.typescript.objects import settle_keys
from callsite.languages.typescript.parsing import parse_leniently
from callsite.languages.typescript.prototypes import hoist_constructors
from callsite.languages.typescript.rules import GLOBALS, STUB_PATH
from callsite.languages.typescript.typedefs import lower_typedefs

_GRAMMARS = {"ts": TYPESCRIPT, "mts": TYPESCRIPT, "cts": TYPESCRIPT, "tsx": TSX}
_ALWAYS_MODULES = frozenset({"mts", "cts", "mjs", "cjs", "jsx", "tsx", "vue", "svelte"})


def lower_module(
    path: str, text: str, language: str = "typescript", wrappers: FunctionWrappers = NO_WRAPPERS
) -> FileFacts:
    """`language` counts where the path tells none: for a script with no suffix, or the code of a page."""
    suffix = dialect = path.rpartition(".")[2].lower()
    if language == "typescript" and suffix not in _GRAMMARS and text.startswith("#!"):
        dialect = "ts"
    code = encode(text)
    is_component = suffix in ("vue", "svelte")
    if is_component:
        code, dialect = scripts_of(code)
    grammar, root = _parse(dialect, code)
    b = _lowering_for(suffix)(path, text, grammar, language)
    b.function_wrappers = wrappers
    statements = root.named_children
    b.is_module = suffix in _ALWAYS_MODULES or any(
        s.type in ("import_statement", "export_statement") for s in statements
    )
    if not b.is_typed and b"/**" in code:
        b.comments = Comments(b.source, TYPESCRIPT)
        lower_typedefs(b, b.comments)
    hoist_constructors(b, statements)
    b.lower_file(root)
    referred = references(text)
    for each in referred:
        if each.kind == "types":
            import_for_globals(b, each.target)
    settle_fields(b)
    _settle_top_level(b)
    moved = settle_exports(b)
    settle_keys(b)
    facts = b.finish()
    place_stand_ins(b.stand_ins, facts.body.placements)
    hide_mocked_members(facts, text)
    separate_blocks(b)
    if b.is_library:
        join_parts(b, referred)
    redirect(b, moved)
    return facts


def _lowering_for(suffix: str) -> type[Lowering]:
    """Most projects have no components, so their lowerings are imported when one is met."""
    if suffix == "vue":
        from callsite.languages.typescript.vue import VueLowering

        return VueLowering
    if suffix == "svelte":
        from callsite.languages.typescript.svelte import SvelteLowering

        return SvelteLowering
    return Lowering


def _parse(dialect: str, code: bytes) -> tuple[Grammar, Node]:
    grammar = _GRAMMARS.get(dialect, JAVASCRIPT)
    root = parse_leniently(grammar, code)
    if root.has_error and grammar is JAVASCRIPT:  # Flow's annotations are close enough to TypeScript's
        annotated = parse_leniently(TSX, code)
        if not annotated.has_error or b"@flow" in code:
            return TSX, annotated
    return grammar, root


def _settle_top_level(b: Lowering) -> None:
    """Publish a script's declarations as globals, and export all those of a declaration file."""
    is_script = not (b.is_module or b.is_commonjs or b.path == STUB_PATH)
    for name, indexes in ((b.globals and b.globals.members) or {}).items():
        is_declared = is_script and name in (b.module.members or ())
        if is_declared:
            continue
        for index in indexes:
            b.publish(GLOBALS, name, b.definitions[index])
    if is_script and b.path.lower().endswith(conventions_of("javascript").document_suffixes):
        _doubt_globals(b)
    is_listed = b.exported_names or b.is_commonjs
    for name, indexes in (b.module.members or {}).items():
        for definition in (b.definitions[index] for index in indexes):
            if definition.kind == Kind.ALIAS:
                continue
            if is_script:
                b.publish(GLOBALS, name, definition)
            if is_script or (b.path.endswith((".d.ts", ".d.mts", ".d.cts")) and not is_listed):
                definition.flags |= Flag.EXPORTED


def _doubt_globals(b: Lowering) -> None:
    """Keep other files from being sure of a page's globals, which only the scripts and templates in that page see."""
    names = dict.fromkeys([*(b.module.members or ()), *((b.globals and b.globals.members) or ())])
    for name in names:
        other = b.define(Kind.ALIAS, name, parent=b.module)
        other.target = ANYTHING
        b.publish(GLOBALS, name, other)
