"""A cursor over a type that is written in a comment, which no grammar parses for us."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

_T = TypeVar("_T")
_TOKEN = re.compile(r"""\s*('[^']*'|"[^"]*"|->|\.\.\.|\*\*|(?:::)?[\w$\\]+(?:(?:-|::)[\w*]+)*|\S)""")


class TypeText:
    """Reads a type token by token.

    Text that makes no sense raises `ValueError`, which readers take to mean that nothing is declared.
    """

    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0

    @property
    def rest(self) -> str:
        return self._text[self._at :]

    def peek(self, ahead: int = 0) -> str:
        """The next token, or a later one. It is empty at the end."""
        token = _TOKEN.match(self._text, self._at)
        for _ in range(ahead):
            token = token and _TOKEN.match(self._text, token.end())
        return token[1] if token else ""

    def take(self) -> str:
        token = _TOKEN.match(self._text, self._at)
        if token is None:
            raise ValueError("the type ends too soon")
        self._at = token.end()
        return token[1]

    def skip(self, *tokens: str) -> bool:
        """Take the next token if it is one of these."""
        return self.peek() in tokens and bool(self.take())

    def expect(self, token: str) -> None:
        if not self.skip(token):
            raise ValueError(f"no {token}")

    def until(self, closing: str, item: Callable[[], _T]) -> tuple[_T, ...]:
        """Read items between commas, and then the closing bracket."""
        items = []
        while not self.skip(closing):
            items.append(item())
            if self.peek() != closing:
                self.expect(",")
        return tuple(items)
