"""Takes the preprocessor's lines out of a file, so that the grammar sees plain code at its true offsets.

No macro is expanded and no condition is decided: the branches of an `#if` are all kept, one after the other, unless
the code would then not be well formed.
"""

from __future__ import annotations

import itertools
import re
from typing import NamedTuple

_COMMENT = rb"//(?:[^\n\\]+|\\.?)*+|/\*.*?(?:\*/|\Z)"
_QUOTED = rb""""(?:[^"\\\n]+|\\.)*+"|'(?:[^'\\\n]|\\.[\w{}]*){1,4}'"""
_LEXEME = re.compile(
    rb"(?P<directive>\#(?:[^\n\\/\"']+|%b|%b|\\[ \t]*\n|[^\n])*+)|(?P<comment>%b)|%b"
    % (_COMMENT, _QUOTED, _COMMENT, _QUOTED)
    + rb'|R"(?<!\w\w\wR")(?P<fence>[^\s()\\"]{0,16})\(.*?\)(?P=fence)"',
    re.DOTALL,
)
_IN_DIRECTIVE = re.compile(rb"(%b)|%b|\\[ \t]*\n" % (_QUOTED, _COMMENT), re.DOTALL)
_KEYWORD = re.compile(rb"#\s*(\w*)\s*")
_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_NEVER = re.compile(rb"\(?(0|false)\)?\s*$")
_FOR_CPP = re.compile(rb"(defined[\s(]*)?__cplusplus\b")
_METHOD = rb"(?:\w[\s*&]+(?=[A-Z]*[a-z])|~)\w+\s*\((?!\s*[*^])[^(){};]*\)\s*[;{]"
"""A function in a struct. A pointer to one, a macro in capitals and an attribute do not match."""
_CPP_SYNTAX = re.compile(
    rb"\w::[\w~]|\btemplate\s*<|\bnamespace\s+\w*\s*[{;=]|\b(?:public|private|protected)\s*:|\bconstexpr\s|\bvirtual\s+\w"
    rb"|^\s*(?:enum\s+)?class\s+\w|^\s*using\s+\w|\)\s*const\s*[;{]|[(,]\s*const \w+ ?&"
    rb"|\bstruct\s+\w+\s*(?::\s*[A-Za-z]|\{[^{}]*?" + _METHOD + rb")",
    re.MULTILINE,
)


class Directive(NamedTuple):
    keyword: str
    start: int
    end: int
    rest: bytes
    """What follows the keyword, up to `end`, with spaces in place of comments and line ends."""
    depth: int = 0
    """How many conditions it is inside."""

    @property
    def rest_start(self) -> int:
        return self.end - len(self.rest)


class Removed(NamedTuple):
    """Code that was taken out before parsing, and whose names are read without a tree."""

    start: int
    code: bytes
    """The code without its comments and the content of its literals."""
    is_macro: bool
    """Whether it is a macro with its arguments. Otherwise it is a branch of an `#if`."""


class Source:
    """A file as the grammar will see it. Whatever is taken out leaves spaces."""

    def __init__(self, source: bytes) -> None:
        self.code = bytearray(source)
        self.bare = bytearray(source)
        """The code without its comments and the content of its literals."""
        self.directives: list[Directive] = []
        self.dropped: list[Removed] = []
        """The branches that were left out, though a build may take them."""
        depth = 0
        for found in _LEXEME.finditer(source):
            start, end = found.span()
            if found.lastgroup == "directive":
                line = _IN_DIRECTIVE.sub(lambda part: part[1] or b" " * len(part[0]), found[0])
                head = _KEYWORD.match(line)
                keyword = head[1].decode() if head else ""
                depth -= keyword == "endif" and depth > 0
                self.directives.append(Directive(keyword, start, end, line[head.end() if head else 0 :], depth))
                depth += keyword.startswith("if")
                self.blank(start, end)
            else:
                quotes = found.lastgroup != "comment"
                self.bare[start + quotes : end - quotes] = source[start + quotes : end - quotes].translate(_SPACES)

    def blank(self, start: int, end: int) -> None:
        self.code[start:end] = self.bare[start:end] = self.code[start:end].translate(_SPACES)

    def rewrite(self, start: int, end: int, replacement: bytes) -> None:
        """Show the grammar other code, padded with spaces. The bare code stays as it is."""
        self.code[start:end] = replacement + self.code[start + len(replacement) : end].translate(_SPACES)

    def looks_like_cpp(self) -> bool:
        """Whether a header is C++. If it has `extern "C"`, its branches for C++ compilers do not count."""
        bare = self.bare.copy()
        if re.search(rb'extern\s*"', bare):
            for opening, following, *_ in self._conditions():
                if _FOR_CPP.match(opening.rest) and opening.keyword != "ifndef":
                    bare[opening.end : following.start] = b" " * (following.start - opening.end)
        includes = (each.rest for each in self.directives if each.keyword == "include" and each.depth < 2)
        return bool(_CPP_SYNTAX.search(bare)) or any(re.match(rb"<\w+>", name) for name in includes)

    def _conditions(self) -> list[list[Directive]]:
        """The lines of each `#if`, up to its `#endif`. Inner ones come first."""
        whole: list[list[Directive]] = []
        unfinished: list[list[Directive]] = []
        for directive in self.directives:
            if directive.keyword.startswith("if"):
                unfinished.append([directive])
            elif unfinished and directive.keyword.startswith(("el", "endif")):
                unfinished[-1].append(directive)
                if directive.keyword == "endif":
                    whole.append(unfinished.pop())
        return whole

    def choose_branches(self, *, is_cpp: bool) -> None:
        never: list[tuple[int, int]] = []
        for lines in self._conditions():
            live = []
            for line, following in itertools.pairwise(lines):
                is_asked = line.keyword in ("if", "elif", "ifdef")
                if is_asked and _NEVER.match(line.rest):
                    never.append((line.end, following.start))
                    self.blank(*never[-1])
                elif is_asked and not is_cpp and _FOR_CPP.match(line.rest):
                    self._drop(line.end, following.start)
                else:
                    live.append((line.end, following.start))
            if len(live) > 1 and not all(_is_whole(self.bare[start:end]) for start, end in live):
                for start, end in live[1:]:
                    self._drop(start, end)
        if never:
            self.directives = [each for each in self.directives if not any(a <= each.start < b for a, b in never)]

    def _drop(self, start: int, end: int) -> None:
        self.dropped.append(Removed(start, bytes(self.bare[start:end]), is_macro=False))
        self.blank(start, end)


def _is_whole(code: bytearray) -> bool:
    """Whether a branch is balanced and complete, so that the next branch can be parsed after it."""
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    continues = code.lstrip().startswith((b"else", b":"))
    return is_balanced and bytes(code.rstrip()[-1:]) in (b"", b";", b"}", b",") and not continues
