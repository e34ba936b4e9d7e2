"""CommonJS: `require` as an import, and the ways of filling `module.exports`."""

from __future__ import annotations

from msgspec import Struct
from tree_sitter import Node

from callsite.facts.expressions import Expr, Member, Module
from callsite.facts.files import ImportDetail, Use
from callsite.languages.syntax import operands
from callsite.languages.typescript.calls import IDIOMS, required
from callsite.languages.typescript.imports import bind_import
from callsite.languages.typescript.lowering import Lowering, unwrapped
from callsite.languages.typescript.specifiers import REQUIRED

_INTEROP = frozenset(
    {"__importDefault", "__importStar", "_interopRequireDefault", "_interopRequireWildcard", "__toESM"}
)


class _Imported(Struct):
    member: Node | None
    """The name in the module, or None for the whole module."""
    local: Node


def is_exports(b: Lowering, node: Node) -> bool:
    """Whether the node is `module.exports`, or `exports` where no variable hides it."""
    if node.end_byte - node.start_byte not in (7, 14):
        return False
    text = b.text(node)
    found = text == "module.exports" or (text == "exports" and b.is_global(text))
    b.is_commonjs |= found
    return found


def import_required(b: Lowering, pattern: Node, value: Node, statement: Node) -> bool:
    """Bind the names of `const pattern = require("m")` as imports, if that is all that the declaration does."""
    member = None
    value = unwrapped(value)
    if value.type == "member_expression":
        value, member = value.children[0], value.children[-1]
    specifier = required(b, value)
    if specifier is None:
        return False
    module = Module(specifier + REQUIRED)
    source: Expr = module if member is None else Member(module, b.text(member))
    names = _imported_names(pattern, member)
    if names is None:
        return False
    if not b.text(statement).startswith("const") and any(b.is_reassigned(b.text(each.local)) for each in names):
        return False
    b.is_commonjs = True
    for each in names:
        token, local = each.member, each.local
        name, imported = b.text(local), "*" if token is None else b.text(token)
        target = source if pattern.type == "identifier" else Member(source, imported)
        b.site(
            Use.IMPORT,
            target,
            token or local,
            statement,
            ImportDetail(imported, name if name != imported else None, False, False),
        )
        bind_import(b, name, target)
    return True


def _imported_names(pattern: Node, member: Node | None) -> list[_Imported] | None:
    """The names that a pattern takes from `require("m")` or `require("m").member`. None if it does more than name."""
    if pattern.type == "identifier":
        names = [_Imported(member, pattern)]
    elif pattern.type == "object_pattern" and member is None:
        names = [
            _Imported(entry.children[0], entry.children[-1])
            if entry.type == "pair_pattern"
            else _Imported(entry, entry)
            for entry in operands(pattern)
        ]
    else:
        return None
    tokens = [token for each in names for token in (each.member, each.local) if token is not None]
    return names if all("identifier" in token.type for token in tokens) else None


def _export_star(b: Lowering, arguments: list[Node]) -> Expr | None:
    if not arguments or required(b, arguments[0]) is None:
        return None
    b.module.wildcards += (b.lower(arguments[0]),)
    return b.itself


def _interop(b: Lowering, arguments: list[Node]) -> Expr | None:
    return b.lower(arguments[0]) if arguments and required(b, arguments[0]) is not None else None


IDIOMS.update(dict.fromkeys(_INTEROP, _interop), __exportStar=_export_star, __export=_export_star)
