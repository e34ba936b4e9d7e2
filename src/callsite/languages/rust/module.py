"""A Rust file: the modules that it declares, and what it imports."""

from __future__ import annotations

import posixpath

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import Defined, Expr, First, IfDefined, Member, Module
from callsite.facts.files import FileFacts, ImportDetail, Use
from callsite.languages.folders import join
from callsite.languages.rust import items  # noqa: F401  (it registers its handlers)
from callsite.languages.rust.attributes import attribute_value, lower_each, lower_one
from callsite.languages.rust.locator import CRATE
from callsite.languages.rust.lowering import GRAMMAR, CurrentModule, Lowering, on, place_namespace, visibility
from callsite.languages.rust.macros import macro_named
from callsite.languages.rust.parsing import parse
from callsite.languages.rust.types import crate_or_name, prefix
from callsite.languages.syntax import field, operands

_PUBLIC_FACE = "<public>"
_FOLDER_OWNERS = frozenset({"mod", "lib", "main"})


def lower_module(path: str, text: str) -> FileFacts:
    b = Lowering(path, text)
    _alias(b, "super", b.here.above, 0)
    b.lower_file(parse(b.source, GRAMMAR.parse), lambda node: lower_one(b, node))
    _add_public_face(b, b.module)
    return b.finish()


def _add_public_face(b: Lowering, module: Definition) -> None:
    """Give a module a hidden member that holds only what a glob import takes from it, seen from outside."""
    if b.is_stub:
        return
    face = b.define(Kind.NAMESPACE, _PUBLIC_FACE, parent=module)
    face.wildcards = b.public_globs.get(module.index, ())
    for name, indexes in (module.members or {}).items():
        for member in (b.definitions[index] for index in indexes):
            if member.flags & Flag.EXPORTED:
                b.add_member(face, member, name)
    b.add_member(module, face)


def _glob(b: Lowering, statement: Node, source: Expr) -> None:
    """Import all of a module. Its private items come too only if the importer lies inside it."""
    folders = f"{b.path.removesuffix('.rs')}/{b.here.folder}".split("/")
    name = source.name if type(source) is Member else None
    is_around = name in ("super", *folders) or source in (b.here.own, b.here.above, b.crate)
    if not is_around and not b.is_stub:
        face = Member(source, _PUBLIC_FACE)
        source = IfDefined(face, face, source)
    b.holder.wildcards += (source,)
    if visibility(statement):
        b.public_globs[b.holder.index] = (*b.public_globs.get(b.holder.index, ()), source)


def _alias(b: Lowering, name: str, target: Expr, flags: int) -> Definition:
    alias = b.define(Kind.ALIAS, name, flags=flags)
    alias.target = target
    b.add_member(b.holder, alias)
    return alias


@on("foreign_mod_item")
def _foreign(b: Lowering, node: Node) -> None:
    lower_each(b, operands(node.children[-1]))


@on("mod_item")
def _module(b: Lowering, node: Node) -> None:
    body, outer = node.child_by_field_name("body"), b.here
    if body is None:
        _file_module(b, node)
        return
    made = b.item(Kind.NAMESPACE, node)
    b.add_member(b.holder, made)
    folder = f"{outer.folder}{attribute_value(b, 'path') or made.name}/"
    b.here = CurrentModule(Defined(made.index), outer.own, folder, (b.scope.container, *outer.outer_scopes))
    b.enter(made)
    _alias(b, "super", outer.own, 0)
    lower_each(b, operands(body))
    _add_public_face(b, made)
    b.leave()
    b.here = outer


def _file_module(b: Lowering, node: Node) -> None:
    token = field(node, "name")
    name, (folder, file_name) = b.identifier(token), posixpath.split(b.path.removesuffix(".rs"))
    given = attribute_value(b, "path")
    stem = b.here.folder + (given.removesuffix(".rs").removesuffix("/mod") if given else name)
    is_beside = file_name in _FOLDER_OWNERS or (given and not b.here.folder)
    stems = [stem] if is_beside else [f"{file_name}/{stem}", stem]
    target = Module("|".join(f"{each}{ending}" for each in stems for ending in (".rs", "/mod.rs")))
    _alias(b, name, target, visibility(node))
    b.site(Use.IMPORT, target, token, node, ImportDetail(name, None, False, bool(visibility(node))))
    for word, meaning in (("super", b.here.own), ("crate", b.crate)):
        told = b.define(Kind.ALIAS, word)
        told.target = meaning
        for is_second, each in enumerate(stems):
            b.publish(place_namespace(join(folder, each), if_crate_root=bool(is_second)), word, told)


@on("extern_crate_declaration")
def _extern_crate(b: Lowering, node: Node) -> None:
    token, written = field(node, "name"), node.child_by_field_name("alias")
    name = b.identifier(token)
    target = b.crate if name == "self" else crate_or_name(b, name, is_hidden=True)
    _import(b, node, token, written, Module(CRATE + name) if type(target) is First else target)


@on("use_declaration")
def _use(b: Lowering, node: Node) -> None:
    _use_tree(b, node, field(node, "argument"), None, None)


def _use_tree(b: Lowering, statement: Node, node: Node, owner: Expr | None, owner_token: Node | None) -> None:
    """Lower one part of a `use`. `owner` is what the path before the braces around `node` names."""
    kind = node.type
    if kind == "use_list":
        for part in operands(node):
            _use_tree(b, statement, part, owner, owner_token)
    elif kind == "scoped_use_list":
        before = node.child_by_field_name("path")
        inner = owner if before is None else _use_path(b, statement, before, owner)
        _use_tree(b, statement, node.children[-1], inner, before and _last(before))
    elif kind == "use_wildcard":
        source = _use_path(b, statement, node.children[0], owner) if node.named_child_count else owner or b.crate
        _glob(b, statement, source)
        b.site(
            Use.IMPORT,
            source,
            node.children[-1],
            statement,
            ImportDetail("*", None, False, bool(visibility(statement))),
        )
    else:
        written = node.child_by_field_name("alias")
        named = node if written is None else node.children[0]
        if named.type == "self" and owner is not None and owner_token is not None:
            if written is not None:
                _import(b, statement, named, written, owner)
            else:
                _alias(b, b.identifier(owner_token), owner, visibility(statement))
        else:
            _import(b, statement, _last(named), written, _use_path(b, statement, named, owner, is_whole=True))


def _last(path: Node) -> Node:
    return path.children[-1] if path.type == "scoped_identifier" else path


def _use_path(b: Lowering, statement: Node, node: Node, owner: Expr | None, *, is_whole: bool = False) -> Expr:
    token, before = _last(node), node.child_by_field_name("path")
    name = b.identifier(token)
    if before is not None:
        owner = _use_path(b, statement, before, owner)
    if owner is None and token.type != "identifier":
        return prefix(b, token)
    if owner is not None:
        named: Expr = Member(owner, name)
    else:
        # In `use glob::glob` and `use log::{self, info}`, the first name is not the one that is being bound.
        text = b.text(statement)
        is_rebound = token is not node or any(f"{name}{end}" in text for end in (f"::{name};", "::{self", ";"))
        named = crate_or_name(b, name, is_hidden=is_rebound and name[:1].islower())
    if not is_whole and token.type == "identifier" and (owner is not None or type(named) is First or name[0].isupper()):
        b.site(Use.TYPE, named, token, node)
    return named


def _import(b: Lowering, statement: Node, token: Node, written: Node | None, target: Expr) -> None:
    name, alias = b.identifier(token), None if written is None else b.identifier(written)
    flags = visibility(statement)
    b.imports[alias or name] = target
    if alias != "_":
        b.publish_alias(_alias(b, alias or name, target, flags), name)
    named = First((target, *macro_named(b, name))) if name[:1].islower() else target
    b.site(Use.IMPORT, named, token, statement, ImportDetail(name, alias, False, bool(flags)))
