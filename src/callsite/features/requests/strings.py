"""Puts together the text of a traced value, with a `HOLE` for each part that is not known."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count, zip_longest

from callsite.facts import expressions as x
from callsite.facts.files import HOLE
from callsite.features.requests.origins import Origin, tested_prefix
from callsite.features.requests.tracer import Tracer
from callsite.graph import urls
from callsite.models.string_calls import CURRENT_PAGE, FUNCTIONS, METHODS, URL_MEMBERS, Making

MAX_TEXTS = 24
"""A value that may be more strings than this is a hole."""
MAX_CHARS = 1000
_PRINTF = re.compile(r"%%|%(?:\(\w+\)|\[(\d+)\]|(\d+)\$)?[-+#0]*\d*(?:\.\d+)?[a-zA-Z]")
_PLACEHOLDER = re.compile(r"\{[^/]*\}|(?<=/):\w+")
_BRACES = re.compile(r"\{\{|\}\}|\{(\w*)([^{}]*)\}")

Part = str | Origin


class Strings:
    def __init__(self, tracer: Tracer, urls_of_call: Callable[[Origin], list[str] | None]) -> None:
        """`urls_of_call` gives the result of a call that a model knows to make a URL."""
        self._tracer, self._urls_of_call = tracer, urls_of_call
        self._open: set[Origin] = set()

    def start_site(self) -> None:
        self._open = set()

    def texts(self, origins: Iterable[Origin]) -> list[str]:
        return _limited(text for origin in origins for text in self._texts(origin))

    def _of(self, part: Part) -> list[str]:
        if isinstance(part, str):
            return [part]
        origins = self._tracer.follow(part)
        return self.texts(origins) if origins else [""]

    def _texts(self, origin: Origin) -> list[str]:
        if origin in self._open:
            return [HOLE]
        self._open.add(origin)
        found = self._read(origin)
        self._open.remove(origin)
        return found

    def _read(self, origin: Origin) -> list[str]:
        self._tracer.step()
        expr = origin.expr
        if type(expr) is x.Literal:
            return [HOLE if expr.text is None else expr.text]
        if type(expr) is x.Written and type(expr.form) is x.Tuple:
            return self._joined([origin.inner(part) for part in expr.form.items])
        if type(expr) is x.Guard and (prefix := tested_prefix(expr)) is not None:
            texts = self._of(origin.inner(expr.value))
            return [text for text in texts if _starts_with(text, prefix) in (None, expr.holds)]
        if type(expr) is x.Member and expr.name in URL_MEMBERS and origin.receiver and origin.receiver.call:
            return self._texts(origin.receiver)
        if (call := origin.call) is None:
            return [HOLE]
        if (known := self._urls_of_call(origin)) is not None:
            return known
        arguments = [origin.inner(each) for each in call.arguments]
        for name in self._tracer.called_names(origin):
            if name in CURRENT_PAGE:
                return ["."]
            if name in FUNCTIONS and arguments:
                return self._made(FUNCTIONS[name], arguments, call.keywords)
        callee = call.callee.options[-1] if type(call.callee) is x.FirstDefined else call.callee
        if type(callee) is x.Member and callee.name in METHODS:
            return self._made(METHODS[callee.name], [origin.inner(callee.owner), *arguments], call.keywords)
        return [HOLE]

    def _joined(self, parts: Sequence[Part]) -> list[str]:
        """A query is not read, so that what it is made of does not count as a part of the path."""
        texts = [""]
        for part, following in zip_longest(parts, parts[1:]):
            if all("?" in text for text in texts):
                break
            options = self._of(part)
            if "" in options and all(text.endswith("/") for text in texts) and self._is_left_out(part, following):
                options = [option or HOLE for option in options]
            elif options == [""] and all(text.endswith("/") for text in texts) and _is_variable(part):
                options = ["", HOLE]  # an empty id may only stand in for one that has not come yet
            if len(texts) * len(options) > MAX_TEXTS:
                options = [HOLE]
            texts = _limited(text if "?" in text else text + option for text in texts for option in options)
        return texts

    def _is_left_out(self, part: Part, following: Part | None) -> bool:
        """Whether a value for a segment is null, or is empty between two slashes. Code passes such an id until it has
        the real one, so it must not shorten the path to that of another route."""
        if isinstance(part, str) or type(part.expr) is x.Literal:
            return False
        after = (
            following.expr.text if isinstance(following, Origin) and type(following.expr) is x.Literal else following
        )
        return (isinstance(after, str) and after.startswith("/")) or not self._tracer.follow(part)

    def _made(self, making: Making, operands: list[Origin], keywords: Sequence[str]) -> list[str]:
        first, rest = operands[0], operands[1:]
        if making is Making.JOINED:
            return self._joined(operands)
        if making is Making.SETTING:
            return [HOLE]
        texts = self._of(first)
        match making:
            case Making.SAME:
                return texts
            case Making.ESCAPED:
                return [text.replace("/", "%2F").replace("?", "%3F") for text in texts]
            case Making.PRINTF:
                return _limited(each for text in texts for each in self._joined(self._printf(text, rest)))
            case Making.BRACES:
                return _limited(each for text in texts for each in self._joined(_braces(text, rest, keywords)))
            case Making.PATH:
                for operand in rest:
                    texts = _limited(urls.under_base(text, part) for text in texts for part in self._of(operand))
                return texts
            case Making.REPLACED:
                return self._replaced(texts, rest)
            case Making.AFTER_BASE | Making.BEFORE_BASE:
                pairs = [(text, other) for text in texts for other in (self._of(rest[0]) if rest else [""])]
                step = 1 if making is Making.AFTER_BASE else -1
                return _limited(urls.resolved_against(*pair[::step]) for pair in pairs)
            case _:
                return self._stripped(making, texts, rest)

    def _printf(self, template: str, values: list[Origin]) -> list[Part]:
        if len(values) == 1 and len(only := self._tracer.follow(values[0])) == 1 and type(only[0].expr) is x.Tuple:
            values = [only[0].inner(item) for item in only[0].expr.items]
        following = count(1)

        def value(field: re.Match[str]) -> Part:
            if field[0] == "%%":
                return "%"
            number = int(field[1] or field[2] or next(following))
            return values[number - 1] if 0 < number <= len(values) and "(" not in field[0] else HOLE

        return _filled(template, _PRINTF, value)

    def _replaced(self, texts: list[str], operands: list[Origin]) -> list[str]:
        """An unknown pattern is taken to fill a path's placeholders. Where there are none, it may change any part."""
        if len(operands) < 2:
            return [HOLE]
        olds, news = self._of(operands[0]), self._of(operands[1])
        if any(HOLE in old for old in olds):
            return [_PLACEHOLDER.sub(HOLE, text) if _PLACEHOLDER.search(text) else HOLE for text in texts]
        return _limited(text.replace(old, new) if old else text for text in texts for old in olds for new in news)

    def _stripped(self, making: Making, texts: list[str], operands: list[Origin]) -> list[str]:
        ends = self._of(operands[0]) if operands else [" "]
        if len(ends) != 1 or len(ends[0]) != 1 or ends == [HOLE]:
            return [HOLE]
        strip = {Making.LEFT_STRIPPED: str.lstrip, Making.RIGHT_STRIPPED: str.rstrip}.get(making, str.strip)
        return [strip(text, ends[0]) for text in texts]


def _starts_with(text: str, prefix: str) -> bool | None:
    """Returns None where that rests on a hole."""
    start, hole, _ = text.partition(HOLE)
    return None if hole and len(start) < len(prefix) and prefix.startswith(start) else start.startswith(prefix)


def _is_variable(part: Part) -> bool:
    return isinstance(part, Origin) and type(part.expr) is x.Local


def _braces(template: str, values: list[Origin], keywords: Sequence[str]) -> list[Part]:
    positional = values[: len(values) - len(keywords)]
    by_name = {str(index): value for index, value in enumerate(positional)}
    by_name.update(zip(keywords, values[len(positional) :], strict=True))
    following = count()

    def value(field: re.Match[str]) -> Part:
        if field[1] is None:
            return field[0][0]
        given = by_name.get(field[1] or str(next(following)))
        return HOLE if given is None or field[2].startswith((".", "[")) else given

    return _filled(template, _BRACES, value)


def _filled(template: str, fields: re.Pattern[str], value: Callable[[re.Match[str]], Part]) -> list[Part]:
    parts: list[Part] = []
    end = 0
    for field in fields.finditer(template):
        parts += [template[end : field.start()], value(field)]
        end = field.end()
    return [*parts, template[end:]]


def _limited(texts: Iterable[str]) -> list[str]:
    """Drops each query but for its mark, which leaves fewer strings that differ."""
    found = list(dict.fromkeys("".join(text.partition("?")[:2]) for text in texts))
    return [HOLE] if len(found) > MAX_TEXTS or any(len(text) > MAX_CHARS for text in found) else found
