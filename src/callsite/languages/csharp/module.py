"""A C# file: its namespaces and its `using` directives."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr, Member, Namespace, Typed
from callsite.facts.files import EVERYWHERE, FileFacts, Use
from callsite.languages.class_based import ROOT_NAMESPACE, child, children
from callsite.languages.csharp import definitions, expressions, patterns, statements  # noqa: F401  (they register their handlers)
from callsite.languages.csharp.directives import with_every_branch
from callsite.languages.csharp.lowering import GRAMMAR, Lowering, on
from callsite.languages.csharp.members import declare_local_functions
from callsite.languages.csharp.types import class_key, class_named, token_of, type_arguments, type_of
from callsite.languages.syntax import field

# The SDK imports these into every file. In a project that turns that off, a name that they would give is not used.
_IMPLICIT = ("System.Collections.Generic", "System.IO", "System.Linq", "System.Threading.Tasks")


def lower_module(path: str, text: str) -> FileFacts:
    b = Lowering(path, text)
    source, dropped = with_every_branch(b.source)
    root = GRAMMAR.parse(source)
    declare_local_functions(b, [each for top in children(root, "global_statement") for each in top.named_children])
    b.lower_file(root)
    b.module.wildcards = (Namespace(""), *b.module.wildcards, *(Namespace(name) for name in _IMPLICIT))
    if dropped is not None:
        b.unread = b.unread or f"the #if branch at line {dropped} cannot be read together with the first"
    return b.finish()


@on("namespace_declaration", "file_scoped_namespace_declaration")
def _namespace(b: Lowering, node: Node) -> None:
    """`namespace A.B` is `B` inside `A`: its own names hide those that it imports, and both hide those of `A`."""
    outer, name = b.namespace, field(node, "name")
    names = [each.strip().removeprefix("@") for each in b.text(name).split(".")]
    for each in names:
        b.namespace = f"{b.namespace}.{each}" if b.namespace else each
        b.container(b.namespace, Namespace(b.namespace))
    body = node.child_by_field_name("body")
    b.lower_members(body or node, lambda member: member == name or b.lower(member))
    if body is not None:
        b.namespace = outer
        for _ in names:
            b.leave()


@on("using_directive")
def _using(b: Lowering, node: Node) -> None:
    written, alias = children(node)[-1], node.child_by_field_name("name")
    is_global = child(node, "global") is not None
    if alias is not None and not written.type.endswith(("identifier", "name")):
        made = b.define(Kind.TYPE, b.spelling(alias))
        made.target = type_of(b, written)
    else:
        given = type_arguments(b, written)
        # What a directive names is looked up past the directives beside it.
        around = b.define(Kind.NAMESPACE, "", parent=b.definitions[b.owner.parent])
        around.wildcards = (Namespace(b.namespace),)
        inside, b.scope.container = b.scope.container, around.index
        target = class_named(b, written, None) if b.namespace else _from_root(b, written)
        b.scope.container = inside
        b.import_site(target, token_of(written), node, b.text(written), alias and b.spelling(alias))
        if alias is None:
            b.owner.wildcards += (target,)
            if is_global:
                shared = b.define(Kind.NAMESPACE, "")
                shared.wildcards = (target,)
                b.publish(EVERYWHERE, "*", shared)
            return
        made = b.define(Kind.TYPE if given else Kind.ALIAS, b.spelling(alias))
        made.target = Typed(target, given) if given else target
    b.add_member(b.owner, made)
    if is_global:
        b.publish("", made.name, made)


def _from_root(b: Lowering, name: Node) -> Expr:
    owner = ROOT_NAMESPACE
    if name.type == "qualified_name":
        qualifier = name.children[0]
        owner = _from_root(b, qualifier)
        b.site(Use.TYPE, owner, token_of(qualifier), qualifier)
    return Member(owner, class_key(b, name))


@on("comment", "goto_statement", "extern_alias_directive", "preproc_region", "preproc_endregion", "preproc_pragma")
@on("preproc_define", "preproc_undef", "preproc_line", "preproc_nullable", "preproc_error", "preproc_warning")
def _nothing(b: Lowering, node: Node) -> None:
    """Skip a node that names nothing."""
