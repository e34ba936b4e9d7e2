"""ECMAScript imports, and TypeScript's `import name = ...`."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import Expr, Member, Module
from callsite.facts.files import AMBIENT_IMPORTS, ImportDetail, Use
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.lowering import Lowering, has_token, key_of, on
from callsite.languages.typescript.packages import built_in
from callsite.languages.typescript.specifiers import REQUIRED, TYPES_ONLY


def bind_import(b: Lowering, name: str, target: Expr) -> Definition:
    alias = b.define(Kind.ALIAS, name)
    alias.target = target
    b.bind(alias)
    return alias


def import_for_globals(b: Lowering, specifier: str) -> None:
    """Record that what a package declares globally, or adds to other modules, holds in the whole program."""
    if not specifier.startswith((".", "/")):
        b.publish(AMBIENT_IMPORTS, "*", b.define(Kind.ALIAS, specifier, parent=b.module))


def imported(b: Lowering, specifier: str, name: str) -> Expr:
    """What importing a name from a module gives."""
    module = Module(specifier)
    return module if name == "*" or (name == "default" and _is_own_default(b, specifier)) else Member(module, name)


def _is_own_default(b: Lowering, specifier: str) -> bool:
    """Whether a module's default export is the module itself.

    That holds for Node's own modules. It also holds for CommonJS that Node loads into an ECMAScript module, since
    Node pays no heed to `__esModule`.
    """
    if b.path.endswith((".mjs", ".mts")) and specifier.startswith(".") and specifier.endswith(".cjs"):
        return True
    return bool(built_in(specifier))


@on("import_statement")
def import_statement(b: Lowering, node: Node) -> None:
    clause = operands(node)[0]
    source = field(clause if clause.type == "import_require_clause" else node, "source")
    specifier = b.text(source)[1:-1]
    is_type = has_token(node, "type", "typeof") or b.source[node.start_byte - 1 : node.start_byte] == b"@"

    mark = REQUIRED if clause.type == "import_require_clause" else ""

    def bind(name: str, token: Node, local: Node, is_type_only: bool) -> None:
        target = imported(b, specifier + (TYPES_ONLY if is_type_only else mark), name)
        alias = b.text(local)
        b.site(
            Use.IMPORT, target, token, node, ImportDetail(name, alias if alias != name else None, is_type_only, False)
        )
        bind_import(b, alias, target)

    if clause.type == "string":
        b.site(Use.IMPORT, Module(specifier), key_of(b, source)[1], node, ImportDetail("*", None, False, False))
        import_for_globals(b, specifier)
    elif clause.type == "import_require_clause":
        bind("*", clause.children[0], clause.children[0], is_type)
    elif clause.type == "import_clause":
        for each in operands(clause):
            if each.type == "identifier":
                bind("default", each, each, is_type)
            elif each.type == "namespace_import":
                bind("*", each.children[-1], each.children[-1], is_type)
            elif each.type == "named_imports":
                for entry in operands(each):
                    name, token = key_of(b, field(entry, "name"))
                    bind(name, token, entry.child_by_field_name("alias") or token, is_type or has_token(entry, "type"))


@on("import_alias")
def _import_alias(b: Lowering, node: Node) -> None:
    name, target = operands(node)
    bind_import(b, b.text(name), b.lower(target))


@on("nested_identifier")
def _nested(b: Lowering, node: Node) -> Expr:
    return b.read_member(node, b.lower(node.children[0]), node.children[-1])
