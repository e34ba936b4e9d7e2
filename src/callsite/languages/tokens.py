"""What a word in a file is to the grammar: code, comment or string. Rename accounts for every occurrence with it.

It reads only what the grammars have in common, and a word that it cannot place is `UNKNOWN`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from callsite.languages.catalogue import language_of
from callsite.languages.syntax import Grammar, Handlers, encode


class Role(Enum):
    COMMENT = auto()
    """A comment, a docstring, or markup's text."""
    STRING = auto()
    NAME = auto()
    BINDING = auto()
    """A bare name that is declared or assigned here."""
    MEMBER = auto()
    KEY = auto()
    """A keyword argument, or a key in a literal."""
    SHORTHAND = auto()
    """`{ name }` as a value: a key and a name at once."""
    SHORTHAND_PATTERN = auto()
    """`{ name }` as a pattern: a member and a binding at once."""
    OUTER = auto()
    """A name in `global` or `nonlocal`."""
    INERT = auto()
    """A keyword, a label, or a part of a module's path."""
    UNKNOWN = auto()


class Token(NamedTuple):
    role: Role
    start: int
    end: int
    """The offsets of the whole string or comment. For a word of code, those of its function, or else the file's."""


_GRAMMARS = {
    "typescript": ("tree_sitter_typescript", "language_typescript"),
    "tsx": ("tree_sitter_typescript", "language_tsx"),
    "csharp": ("tree_sitter_c_sharp", "language"),
    "php": ("tree_sitter_php", "language_php"),
    **{
        name: (f"tree_sitter_{name}", "language")
        for name in ("python", "javascript", "go", "java", "kotlin", "rust", "c", "cpp", "ruby")
    },
}
_STRING = re.compile("string|heredoc|nowdoc|simple_symbol|delimited_symbol|bare_symbol|regex|char_literal")
_WORD = re.compile("identifier|^name$|^constant$|symbol$|variable$|_name$|^word$")
_FUNCTION = re.compile(
    "^(?!.*(call|invocation|type|declarator|param|modifier)).*(function|method|lambda|closure|func_lit|constructor_d)"
)
_BINDER = re.compile("parameter|pattern|declarator|^variable_declaration$|exception_variable|foreach|^catch")
_BINDING_FIELDS = frozenset({"name", "left", "pattern", "declarator", "alias", "parameter", "parameters"})
_USES = re.compile("binary|operator|call|invocation|scoped|qualified|jsx|generic|template|attribute|annotation|export")
_GROUPS = frozenset({"expression_list", "left_assignment_list", "variable_name", "tuple", "list"})
_IMPORTS = re.compile("^(import|package|use_declaration|using_directive|namespace_use|namespace_name|future_import)")


def classify(path: str, text: str, offsets: Sequence[int], length: int) -> list[Token]:
    """The tokens of this length at these offsets, which count code points and must be sorted."""
    language = "tsx" if path.endswith(".tsx") else "cpp" if path.endswith(".h") else language_of(path)
    source = code = encode(text)
    if language in ("vue", "svelte"):
        from callsite.languages.typescript.components import scripts_of

        code, dialect = scripts_of(source)
        language = {"js": "javascript", "ts": "typescript"}.get(dialect, dialect)
    if language not in _GRAMMARS or not offsets:
        return [Token(Role.UNKNOWN, 0, len(text))] * len(offsets)
    root = _grammar(language).parse(code)

    @cache
    def offset_of(byte: int) -> int:
        return byte if len(source) == len(text) else len(source[:byte].decode(errors="ignore"))

    tokens, byte, previous = [], 0, 0
    for offset in offsets:
        byte, previous = byte + len(encode(text[previous:offset])), offset
        end = byte + len(encode(text[offset : offset + length]))
        leaf, is_markup = root.descendant_for_byte_range(byte, end) or root, code[byte:end] != source[byte:end]
        role, around = (Role.UNKNOWN, None) if is_markup else _role(leaf, source, byte, end)
        span = (offset_of(around.start_byte), offset_of(around.end_byte)) if around else (0, len(text))
        tokens.append(Token(role, *span))
    return tokens


@cache
def _grammar(language: str) -> Grammar:
    module, entry = _GRAMMARS[language]
    return Grammar(module, Handlers(), entry)


def _ancestors(node: Node | None) -> Iterator[Node]:
    while node is not None:
        yield node
        node = node.parent


def _role(leaf: Node, source: bytes, start: int, end: int) -> tuple[Role, Node | None]:
    line = list(_ancestors(leaf))
    if any("comment" in node.type for node in line[:3]) or leaf.type in ("jsx_text", "text", "shebang"):
        return Role.COMMENT, leaf
    if _STRING.search(leaf.type):
        string = line[1] if _STRING.search(line[1].type) and "concatenated" not in line[1].type else leaf
        holder = string.parent
        if holder is not None and holder.type == "expression_statement":
            return Role.COMMENT, string
        is_path = holder is not None and holder.type.startswith(("import", "export_statement", "preproc_include"))
        return Role.INERT if is_path else Role.STRING, string
    function = next((node for node in line[2:] if _FUNCTION.search(node.type)), None)
    if len(line) > 1 and _FUNCTION.search(line[1].type) and line[1].child_by_field_name("name") != leaf:
        function = line[1]
    if not leaf.is_named or leaf.type in (
        "statement_identifier",
        "label_name",
        "package_identifier",
        "system_lib_string",
    ):
        return Role.INERT, function
    if not _WORD.search(leaf.type) or any(node.is_error for node in line):
        return Role.UNKNOWN, function
    return _code_role(line, source[max(0, start - 200) : start].rstrip(), source[end : end + 20].lstrip()), function


def _code_role(line: list[Node], before: bytes, after: bytes) -> Role:
    leaf, parent = line[:2]
    if leaf.type == "shorthand_property_identifier_pattern":
        return Role.SHORTHAND_PATTERN
    if leaf.type == "shorthand_property_identifier" or parent.type == "shorthand_field_initializer":
        return Role.SHORTHAND
    if parent.type in ("global_statement", "nonlocal_statement"):
        return Role.OUTER
    importing = next((node.type for node in line[1:6] if _IMPORTS.match(node.type)), "")
    if importing.startswith("package") or (importing and after.startswith((b".", b"::", b"\\", b"import"))):
        return Role.INERT
    is_after_comment = (previous := leaf.prev_sibling) is not None and "comment" in previous.type
    if previous is not None and not is_after_comment and re.search(rb"((?<!\.)\.|::|\\|[\w)\]?]->)$", before):
        return Role.MEMBER
    if parent.type in ("navigation_suffix", "field_expression", "selector_expression") and previous is not None:
        return Role.MEMBER
    is_labelled = "argument" in parent.type or parent.type in ("pair", "jsx_attribute", "element_value_pair")
    if leaf.type == "hash_key_symbol" or (is_labelled and previous is None and re.match(rb"[=:](?![=:])", after)):
        return Role.KEY
    node, parent = (parent, line[2]) if parent.type in _GROUPS and len(line) > 2 else (leaf, parent)
    field = next((parent.field_name_for_child(at) for at, child in enumerate(parent.children) if child == node), None)
    if field in ("value", "type", "right", "default_value", "function") or _USES.search(parent.type):
        return Role.BINDING if field == "alias" else Role.NAME
    return Role.BINDING if field in _BINDING_FIELDS or _BINDER.search(parent.type) else Role.NAME
