"""Reads the value that a settings program exports, as far as it is written out. Nothing is run.

Objects, arrays, strings and `true` become their like in Python. Anything that is computed becomes None.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

MAX_DEPTH = 40

_TOKEN = re.compile(
    r"""(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`"""
    r"""|[:\[,(=]\s*/(?![/*])(?:\\.|\[[^]\n]{0,80}\]|[^/\\\n[]){1,300}/\w*|[\w$]+|\.\.\.|=>|\S"""
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_PATH_FUNCTIONS = ("resolve", "join", "URL", "fileURLToPath")
_OWN_FOLDER = ("__dirname", "dirname", "url", "cwd")


class Regex(NamedTuple):
    source: str


class _Group(NamedTuple):
    opener: str
    items: list[str | _Group]


_Items = Sequence[str | _Group]


def exported(text: str, load: Callable[[str], object]) -> object:
    """Returns the default export. `load` gives that of the module with a relative specifier."""
    return _Program(_nested(_tokens(text)), load).exported()


def merged(first: object, second: object) -> object:
    """Merges settings as their tools do: objects by key, and arrays one after the other."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first | {key: merged(first.get(key), value) for key, value in second.items()}
    return first + second if isinstance(first, list) and isinstance(second, list) else second


class _Program:
    def __init__(self, items: _Items, load: Callable[[str], object]) -> None:
        self._items = items
        self._load = load
        self._definitions: dict[str, _Items] = {}
        self._values: dict[str, object] = {}
        self._depth = 0
        self._declare(items)

    def exported(self) -> object:
        for at in range(len(self._items)):
            for start in (["export", "default"], ["module", ".", "exports", "="]):
                if self._items[at : at + len(start)] == start:
                    return self._value(_expression(self._items, at + len(start)))
        return None

    def _declare(self, items: _Items) -> None:
        for at, item in enumerate(items[:-3]):
            if isinstance(name := items[at + 1], str):
                following = items[at + 2 : at + 12]
                if item in ("const", "let", "var") and "=" in following:
                    self._definitions[name] = _expression(items, at + 3 + following.index("="))
                elif item == "import" and following[0] == "from":
                    self._definitions[name] = ["require", _Group("(", [following[1]])]

    def _value(self, items: _Items) -> object:
        if self._depth >= MAX_DEPTH:
            return None
        self._depth += 1
        value = self._evaluated(items)
        self._depth -= 1
        return value

    def _evaluated(self, items: _Items) -> object:
        if "=>" in items:
            body = items[items.index("=>") + 1 :]
            is_block = len(body) == 1 and isinstance(body[0], _Group) and body[0].opener == "{"
            return self._returned(body[0]) if is_block else self._value(body)
        whole = _expression(items, 0)
        if not whole or (len(whole) < len(items) and items[len(whole)] not in ("as", "satisfies")):
            return None
        *before, last = whole
        if isinstance(last, str):
            return None if before else self._atom(last)
        if before:
            return self._result(before, _split(last.items)) if last.opener == "(" else None
        if last.opener == "(":
            return self._value(last.items)
        return self._object(_split(last.items)) if last.opener == "{" else self._array(_split(last.items))

    def _returned(self, block: str | _Group) -> object:
        items = block.items if isinstance(block, _Group) else []
        self._declare(items)
        return self._value(_expression(items, items.index("return") + 1)) if "return" in items else None

    def _atom(self, token: str) -> object:
        if token[0] in "\"'`":
            text = re.sub(r"^\$\{(__dirname|import\.meta\.dirname)\}", ".", token[1:-1])
            return None if "${" in text else re.sub(r"\\(.)", r"\1", text)
        if token[0] == "/":
            return Regex(token[1 : token.rfind("/")])
        if token in self._definitions and token not in self._values:
            self._values[token] = None
            self._values[token] = self._value(self._definitions[token])
        return token if token.isdigit() else self._values.get(token, {"true": True, "false": False}.get(token))

    def _result(self, callee: _Items, arguments: list[_Items]) -> object:
        """A function such as `defineConfig` is taken to give back the settings that it is given."""
        if callee[-1] in _PATH_FUNCTIONS:
            parts = [self._value(each) for each in arguments if not any(name in each for name in _OWN_FOLDER)]
            texts = [part for part in parts if isinstance(part, str)]
            return posixpath.join(".", *texts) if len(texts) == len(parts) else None
        values = [self._value(each) for each in arguments]
        if callee == ["require"]:
            return self._load(values[0]) if values and isinstance(values[0], str) else None
        result = None
        for value in values:
            result = merged(result, value) if isinstance(value, dict | list) else result
        return result

    def _object(self, entries: list[_Items]) -> dict[str, object]:
        found: dict[str, object] = {}
        for key, *rest in entries:
            if key == "...":
                found |= spread if isinstance(spread := self._value(rest), dict) else {}
            elif isinstance(key, str):
                found[key.strip("\"'")] = self._value(rest[1:] if rest else [key])
        return found

    def _array(self, entries: list[_Items]) -> list[object]:
        found: list[object] = []
        for entry in entries:
            value = self._value(entry[1:] if entry[0] == "..." else entry)
            found += value[: MAX_DEPTH**2] if entry[0] == "..." and isinstance(value, list) else [value]
        return found


def _tokens(text: str) -> Iterator[str]:
    for token in _TOKEN.findall(text):
        if token[0] in ":[,(=" and "/" in token:  # a regular expression, with the mark that tells it from a division
            yield from (token[0], token[1:].lstrip())
        elif not token.startswith(("//", "/*")):
            yield token


def _nested(tokens: Iterator[str]) -> _Items:
    groups = [_Group("", [])]
    for token in tokens:
        if token in _CLOSERS:
            groups.append(_Group(token, []))
            groups[-2].items.append(groups[-1])
        elif token == _CLOSERS.get(groups[-1].opener):
            groups.pop()
        else:
            groups[-1].items.append(token)
    return groups[0].items


def _expression(items: _Items, start: int) -> _Items:
    """Returns an operand with the members, calls and arrows that follow it."""
    while start < len(items) and items[start] in ("async", "await", "new"):
        start += 1
    end = start + 1
    while end < len(items):
        item = items[end]
        if item in (".", "=>"):
            end += 2
        elif isinstance(item, _Group) and item.opener == "(":
            end += 1
        else:
            break
    return items[start:end]


def _split(items: _Items) -> list[_Items]:
    entries: list[list[str | _Group]] = [[]]
    for item in items:
        if item == ",":
            entries.append([])
        elif item not in ("async", "await", "new"):
            entries[-1].append(item)
    return [entry for entry in entries if entry]
