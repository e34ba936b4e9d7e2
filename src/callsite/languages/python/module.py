"""A Python module: its imports, and what it exports."""

from __future__ import annotations

from bisect import bisect_right

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import Expr, Member, Module
from callsite.facts.files import FileFacts, ImportDetail, Use
from callsite.facts.locating import shadow_name
from callsite.languages.python import assignments, definitions, statements  # noqa: F401  (they register their handlers)
from callsite.languages.python.lowering import Lowering, on
from callsite.languages.python.made_names import made_names
from callsite.languages.python.parsing import parse
from callsite.languages.python.search_path import additions_in, specifier_at
from callsite.languages.python.special_forms import STANDARD_MODULES, bound
from callsite.languages.python.specifiers import WRAPPERS
from callsite.languages.python.updates import settle_updates
from callsite.languages.python.variants import is_library_stub
from callsite.languages.stand_ins import place_stand_ins
from callsite.languages.syntax import operands


def lower_module(path: str, text: str) -> FileFacts:
    return lower_with(Lowering(path, text, parse))


def lower_with(b: Lowering) -> FileFacts:
    b.path_additions = additions_in(b)
    b.lower_file(b.root)
    b.file_docstring = definitions.docstring_of(b, b.root)
    b.settle_growth()
    settle_updates(b)
    for name, indexes in (b.module.members or {}).items():
        is_public = not name.startswith("_") and (b.listed is None or b.lists_more)
        if is_public or name in (b.listed or ()):
            for index in indexes:
                b.definitions[index].flags |= Flag.EXPORTED
    _note_shadows(b)
    facts = b.finish()
    place_stand_ins(b.stand_ins, facts.body.placements)
    facts.body.made_names = made_names(b.path, b.source, b.root)
    return facts


def _note_shadows(b: Lowering) -> None:
    """Tell the resolver which star imports come after the last definition of each name, and so may rebind it."""
    if not b.star_imports:
        return
    modules, starts = zip(*b.star_imports, strict=True)
    shadows: dict[int, Definition] = {}
    for name, indexes in list((b.module.members or {}).items()):
        first_later = bisect_right(starts, max(indexes))
        if first_later == len(starts):
            continue
        if first_later not in shadows:
            shadows[first_later] = b.define(Kind.NAMESPACE, shadow_name(""), parent=b.module)
            shadows[first_later].wildcards = modules[first_later:]
        b.add_member(b.module, shadows[first_later], shadow_name(name))


def _parts(b: Lowering, node: Node) -> tuple[Node, str, str | None]:
    """The last token of an imported name, the whole name, and its alias."""
    alias = node.child_by_field_name("alias")
    dotted = node.children[0] if alias is not None else node
    return dotted.children[-1], _spelled(b, dotted), b.text(alias) if alias is not None else None


def _spelled(b: Lowering, dotted: Node) -> str:
    return "".join(b.text(dotted).replace("\\", " ").split())


def _module(b: Lowering, dotted: str, statement: Node) -> Module:
    top = dotted.partition(".")[0]
    if f"/{b.path}".endswith(f"/{top}.py"):
        b.publish(WRAPPERS, top, b.module)
    if not top or not b.path_additions or dotted in STANDARD_MODULES:
        return Module(dotted)
    return Module(specifier_at(dotted, statement, b.path_additions))


def _is_type_only(b: Lowering, statement: Node) -> bool:
    branch = statement.parent.parent if statement.start_point[1] and statement.parent else None
    condition = branch.child_by_field_name("condition") if branch and branch.type == "if_statement" else None
    return condition is not None and _asks_for_type_checking(b, condition)


def _asks_for_type_checking(b: Lowering, condition: Node) -> bool:
    """Whether a condition is `TYPE_CHECKING`. Type checkers go by that name even if the module defines it."""
    return b.text(condition).endswith("TYPE_CHECKING") or bound(b, condition).form == "TYPE_CHECKING"


def _bind(b: Lowering, name: str, target: Expr) -> None:
    alias = b.define(Kind.ALIAS, name)
    alias.target = target
    if type(target) is Member and target.name != name:
        b.renamed.add(name)
    b.bind(alias)


@on("import_statement")
def _import(b: Lowering, node: Node) -> None:
    type_only = _is_type_only(b, node)
    for imported in node.children_by_field_name("name"):
        token, name, alias = _parts(b, imported)
        b.site(Use.IMPORT, _module(b, name, node), token, node, ImportDetail(name, alias, type_only, alias == name))
        top = name.partition(".")[0]
        _bind(b, alias or top, _module(b, name if alias else top, node))


@on("import_from_statement")
def _import_from(b: Lowering, node: Node) -> None:
    source = node.child_by_field_name("module_name")
    if source is None:
        return
    module = _module(b, _spelled(b, source), node)
    type_only = _is_type_only(b, node)
    in_package = b.path.endswith(("__init__.py", "__init__.pyi")) and b.owner is b.module
    if (last := operands(node)[-1]).type == "wildcard_import":
        b.module.wildcards += (module,)
        b.star_imports.append((module, len(b.definitions)))
        b.site(Use.IMPORT, module, last, node, ImportDetail("*", None, type_only, in_package))
    for imported in node.children_by_field_name("name"):
        token, name, alias = _parts(b, imported)
        target: Expr = Member(module, name)
        if in_package and module.specifier == "." and is_library_stub(b):
            target = Module(f".{name}")  # the package may itself bind the name to this module, as `os` does `path`
        is_export = alias == name or (in_package and not (alias or name).startswith("_"))
        b.site(Use.IMPORT, target, token, node, ImportDetail(name, alias, type_only, is_export))
        _bind(b, alias or name, target)


@on("future_import_statement", "comment", "pass_statement")
def _nothing(b: Lowering, node: Node) -> None:
    """Skip a node that names nothing."""
