"""Doctests, in docstrings and in documents. Each becomes the body of a function, so that its names are its own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from callsite.languages.excerpts import EXAMPLE, Excerpt
from callsite.languages.python.bindings import Bindings, bindings_in
from callsite.languages.python.parsing import parse
from callsite.languages.syntax import encode

PROMPT = ">>> "
_EXAMPLE = re.compile(
    r"^[ \t]*(?P<source>>>> \S.*(?:\n[ \t]*\.\.\.(?: .*)?$)*)(?P<output>(?:\n[ \t]*(?!>>>|```|~~~)\S.*)*)"
    r"|^(?P<margin>[ ]*)\.\. test(?:setup|code|cleanup)::.*(?:\n[ ]+:.*)*(?P<block>(?:\n+(?P=margin) .*)+)",
    re.MULTILINE,
)
_PROMPTED_LINE = re.compile(r"(?:>>>|\.\.\.) (.*)")
_LINE = re.compile(r"( *)\S.*")
_REACHES_THE_MODULE = re.compile(r"\bglobal\s|\bimport\s*\*")

Span = tuple[int, int]


class _Example(NamedTuple):
    lines: list[Span]
    """Its lines of code, without their prompts."""
    output: Span
    bindings: Bindings


def in_document(text: str) -> Excerpt:
    """A document's examples share one scope."""
    excerpt = Excerpt(text)
    _add_function(excerpt, list(_examples(text, 0, len(text), is_in_module=False)))
    return excerpt


def in_module(text: str) -> Excerpt | None:
    """Returns the module followed by a function for each docstring's examples, or None if it has none."""
    source = encode(text)
    root = parse(source)
    if root.has_error:
        return None  # what is left open would swallow the functions
    excerpt = Excerpt(text)
    excerpt.copy(0, len(text))
    excerpt.glue("\n\n")
    without_examples = excerpt.length
    bound = bindings_in(root, _text)
    for start, end in _docstrings(root, source):
        examples = list(_examples(text, start, end, is_in_module=True))
        _add_function(excerpt, examples)
        _doubt_shadowed(excerpt, examples, bound.own.union(bound.imported))
    return excerpt if excerpt.length > without_examples else None


def _docstrings(root: Node, source: bytes) -> Iterator[Span]:
    """Yields the content of each string that stands alone and has a prompt, in code points."""
    byte = offset = 0
    while (prompt := source.find(PROMPT.encode(), byte)) >= 0:
        leaf = root.descendant_for_byte_range(prompt, prompt + len(PROMPT)) or root
        statement = leaf.parent and leaf.parent.parent
        if leaf.type == "string_content" and statement and statement.type == "expression_statement":
            start = offset + len(source[byte : leaf.start_byte].decode())
            byte, offset = leaf.end_byte, start + len(source[leaf.start_byte : leaf.end_byte].decode())
            yield start, offset
        else:
            byte, offset = prompt + len(PROMPT), offset + len(source[byte:prompt].decode()) + len(PROMPT)


def _examples(text: str, start: int, end: int, *, is_in_module: bool) -> Iterator[_Example]:
    """Yields the examples that can run. One that does not parse is prose, such as a quotation of a quotation."""
    for found in _EXAMPLE.finditer(text[start:end]):
        if found["source"]:
            first, last = start + found.start("source"), start + found.end("source")
            lines = [line.span(1) for line in _PROMPTED_LINE.finditer(text, first, last)]
            output = last, start + found.end()
        else:
            lines, output = _block_lines(text, start + found.start("block"), start + found.end()), (0, 0)
        code = "\n".join(text[first:last] for first, last in lines)
        root = parse(encode(code + "\n"))
        if lines and not root.has_error and not (is_in_module and _REACHES_THE_MODULE.search(code)):
            yield _Example(lines, output, bindings_in(root, _text))


def _block_lines(text: str, start: int, end: int) -> list[Span]:
    """Returns the lines of one of Sphinx's test directives, without their common indentation."""
    lines = list(_LINE.finditer(text, start, end))
    margin = min((len(line[1]) for line in lines), default=0)
    return [(line.start() + margin, line.end()) for line in lines]


def _add_function(excerpt: Excerpt, examples: list[_Example]) -> None:
    if examples:
        excerpt.glue(f"def {EXAMPLE}():\n", at=examples[0].lines[0][0])
    for example in examples:
        for start, end in example.lines:
            excerpt.glue(" ", at=start)
            excerpt.copy(start, end)
            excerpt.glue("\n")
        # What is printed must match, and it may spell a class or a field.
        excerpt.doubt(*example.output)


def _doubt_shadowed(excerpt: Excerpt, examples: list[_Example], of_module: set[str]) -> None:
    """Until a doctest assigns a name, it reads the module's. In a function, those reads would pass for a local's."""
    shadowed = of_module.intersection(name for example in examples for name in example.bindings.own)
    for example in examples:
        shadowed.difference_update(example.bindings.imported)
        if not shadowed:
            return
        for word in re.compile(r"(?<![\w.])\w+").finditer(excerpt.source, example.lines[0][0], example.lines[-1][1]):
            if word[0] in shadowed:
                excerpt.doubt(*word.span())
        shadowed -= example.bindings.own


def _text(node: Node) -> str:
    return (node.text or b"").decode()
