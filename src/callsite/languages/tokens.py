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

from callsite.languages.catalogue import conventions_of, embedded_language, is_parsed, language_in
from callsite.languages.conventions import Conventions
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
    """`{ name }` or `{ name: }` as a value: a key and a name at once."""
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


_STRING = re.compile("string|heredoc|nowdoc|simple_symbol|delimited_symbol|bare_symbol|regex|char_literal")
_WORD = re.compile("identifier|^name$|^constant$|symbol$|variable$|_name$|^word$")
_FUNCTION = re.compile(
    "^(?!.*(call|invocation|type|declarator|param|modifier)).*(function|method|lambda|closure|func_lit|constructor_d)"
)
_BINDER = re.compile("parameter|pattern|declarator|^variable_declaration$|exception_variable|foreach|^catch")
_BINDING_FIELDS = frozenset({"name", "left", "pattern", "declarator", "alias", "parameter", "parameters"})
_USES = re.compile("binary|operator|call|invocation|scoped|qualified|jsx|generic|template|attribute|annotation|export")
_GROUPS = frozenset({"expression_list", "left_assignment_list", "variable_name", "tuple", "list"})
_CAPTURES = frozenset({"case_pattern", "keyword_pattern"})
_INERT_LEAVES = frozenset({"statement_identifier", "label_name", "package_identifier", "system_lib_string"})
_IMPORTS = re.compile("^(import|package|use_declaration|using_directive|namespace_use|namespace_name|future_import)")


def classify(path: str, text: str, offsets: Sequence[int], length: int) -> list[Token]:
    """Returns the tokens of this length at these offsets, which count code points and must be sorted."""
    language = language_in(path, text) or embedded_language(path) or ""
    if not is_parsed(language) or not offsets:
        return [Token(Role.UNKNOWN, 0, len(text))] * len(offsets)
    conventions = conventions_of(language)
    if (excerpt := conventions.excerpt(path, text)) is None:
        return _in_code(conventions, path, text, offsets, length)
    code, places = excerpt.text, [excerpt.code_offset(offset) for offset in offsets]
    inside = sorted({place for place in places if place is not None})
    in_code = dict(zip(inside, _in_code(conventions, path, code, inside, length), strict=True))

    def in_file(offset: int, place: int | None) -> Token:
        if excerpt.is_doubted(offset):
            return Token(Role.UNKNOWN, 0, len(text))
        if place is None:
            return Token(Role.COMMENT, offset, offset + length)
        role, start, end = in_code[place]
        if (start, end) == (0, len(code)):
            return Token(role, 0, len(text))
        return Token(role, excerpt.file_offset(start), excerpt.file_offset(end))

    return list(map(in_file, offsets, places))


def _in_code(conventions: Conventions, path: str, text: str, offsets: Sequence[int], length: int) -> list[Token]:
    source = encode(text)
    code, grammar = conventions.code_in(path, source)
    root = _grammar(*grammar).parse(code)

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
def _grammar(module: str, entry: str) -> Grammar:
    return Grammar(module, Handlers(), entry)


def _ancestors(node: Node | None) -> Iterator[Node]:
    while node is not None:
        yield node
        node = node.parent


def _role(leaf: Node, source: bytes, start: int, end: int) -> tuple[Role, Node | None]:
    """Returns a word's role, and the comment, the string or the function that it is in."""
    line = list(_ancestors(leaf))
    if any("comment" in node.type for node in line[:3]) or leaf.type in ("jsx_text", "text", "shebang"):
        return Role.COMMENT, leaf
    if _STRING.search(leaf.type):
        string = line[1] if _STRING.search(line[1].type) and "concatenated" not in line[1].type else leaf
        return _string_role(string), string
    function = _function_around(line)
    if not leaf.is_named or leaf.type in _INERT_LEAVES:
        return Role.INERT, function
    if not _WORD.search(leaf.type) or any(node.is_error for node in line):
        return Role.UNKNOWN, function
    return _code_role(line, source[max(0, start - 200) : start].rstrip(), source[end : end + 20].lstrip()), function


def _string_role(string: Node) -> Role:
    holder = string.parent.type if string.parent else ""
    if holder == "expression_statement":
        return Role.COMMENT
    return Role.INERT if holder.startswith(("import", "export_statement", "preproc_include")) else Role.STRING


def _function_around(line: list[Node]) -> Node | None:
    """Returns the function that holds a word, given the word and its ancestors. A function's name lies outside it."""
    if len(line) > 1 and _FUNCTION.search(line[1].type) and line[1].child_by_field_name("name") != line[0]:
        return line[1]
    return next((node for node in line[2:] if _FUNCTION.search(node.type)), None)


def _code_role(line: list[Node], before: bytes, after: bytes) -> Role:
    leaf, parent = line[:2]
    if leaf.type in ("shorthand_property_identifier_pattern", "shorthand_field_identifier"):
        return Role.SHORTHAND_PATTERN
    if leaf.type == "shorthand_property_identifier" or parent.type == "shorthand_field_initializer":
        return Role.SHORTHAND
    if leaf.type == "hash_key_symbol" and parent.type == "pair" and parent.child_by_field_name("value") is None:
        return Role.SHORTHAND
    if parent.type in ("global_statement", "nonlocal_statement"):
        return Role.OUTER
    if _is_in_module_path(line, after):
        return Role.INERT
    if _is_member(leaf, parent, before):
        return Role.MEMBER
    if _is_key(leaf, parent, after):
        return Role.KEY
    return Role.BINDING if _is_binding(line) else Role.NAME


def _is_in_module_path(line: list[Node], after: bytes) -> bool:
    importing = next((node.type for node in line[1:6] if _IMPORTS.match(node.type)), None)
    if importing is None:
        return False
    return importing.startswith("package") or after.startswith((b".", b"::", b"\\", b"import"))


def _is_member(leaf: Node, parent: Node, before: bytes) -> bool:
    previous = leaf.prev_sibling
    if previous is None:
        return False
    if "comment" not in previous.type and re.search(rb"((?<!\.)\.|::|\\|[\w)\]?]->)$", before):
        return True
    return parent.type in ("navigation_suffix", "field_expression", "selector_expression")


def _is_key(leaf: Node, parent: Node, after: bytes) -> bool:
    if leaf.type == "hash_key_symbol":
        return True
    is_labelled = "argument" in parent.type or parent.type in ("pair", "jsx_attribute", "element_value_pair")
    return is_labelled and leaf.prev_sibling is None and re.match(rb"[=:](?![=:])", after) is not None


def _is_binding(line: list[Node]) -> bool:
    if line[1].type == "dotted_name" and line[2].type in _CAPTURES:
        return line[1].child_count == 1  # with a dot, it is a value to compare with
    node, parent = line[1:3] if line[1].type in _GROUPS and len(line) > 2 else line[:2]
    field = next((parent.field_name_for_child(at) for at, child in enumerate(parent.children) if child == node), None)
    if field in ("value", "type", "right", "default_value", "function") or _USES.search(parent.type):
        return field == "alias"
    return field in _BINDING_FIELDS or _BINDER.search(parent.type) is not None
