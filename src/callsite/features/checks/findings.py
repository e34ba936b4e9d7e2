"""Runs the rules on a tree, and tells new findings from those that an earlier tree had."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from sqlite3 import Connection
from string import Template
from typing import NamedTuple

from callsite.features.checks.catalogue import CheckSettings, Rule, all_rules
from callsite.features.checks.functions import Functions, Tree
from callsite.features.checks.languages import language_lists
from callsite.languages.catalogue import conventions_at
from callsite.schema.flags import Flag
from callsite.workspace.globs import Globs

_IGNORE = re.compile(r"callsite: ?ignore(?:\[([\w, -]*)\])?")
_TYPE_CHECKED_RULES = ("call-does-not-fit", "unresolved-import")
_COMMENT_STARTS = ("#", "//", "/*", "<!--", "{/*")


class Found(NamedTuple):
    path: str
    line: int
    column: int
    rule: str
    message: str
    source: str


def findings(tree: Tree, settings: CheckSettings) -> list[Found]:
    Functions(tree, settings.declared).register()
    excluded = Globs(settings.exclude)
    return sorted({found for rule in settings.rules for found in _run(tree, rule) if not excluded.covers(found.path)})


def misfit_calls(db: Connection, lines: Callable[[str], Sequence[str]], target_ids: Iterable[int]) -> list[Found]:
    """Returns what `call-does-not-fit` finds among the calls of these functions, methods and classes alone."""
    tree = Tree(db, lines, lambda _: False)
    Functions(tree, {}).register()
    is_wanted = f"r.out_id IN ({', '.join(str(int(target)) for target in target_ids)})"
    return sorted(set(_run(tree, all_rules()["call-does-not-fit"], is_wanted)))


def _run(tree: Tree, rule: Rule, is_wanted: str = "1") -> Iterator[Found]:
    sql = Template(rule.sql).safe_substitute(vars(Flag), **language_lists(), is_wanted=is_wanted)
    for path, line, column, message in tree.db.execute(f"SELECT path, line, column, message FROM ({sql})").fetchall():
        above, source = ["", "", *tree.lines(path)[max(line - 2, 0) : line]][-2:]
        if not _is_excused(rule.name, path, above, source) and not _is_in_example(tree.db, path, line, column):
            yield Found(path, line, column, rule.name, message, source.strip())


def _is_in_example(db: Connection, path: str, line: int, column: int) -> bool:
    """Whether a finding is at a site of a doctest, which may show a mistake or import what only the reader has."""
    query = """SELECT 1 FROM objects WHERE flags & :example AND id IN (
                 SELECT in_id FROM relations WHERE path = :path AND line = :line AND column = :column
                 UNION ALL SELECT in_id FROM open_sites WHERE path = :path AND line = :line AND column = :column)"""
    values = {"example": Flag.EXAMPLE, "path": path, "line": line, "column": column}
    return db.execute(query, values).fetchone() is not None


def _is_excused(rule: str, path: str, above: str, source: str) -> bool:
    """Whether a comment on the line, or alone on the line above, says to pass over the finding."""
    comments = source + (above if above.lstrip().startswith(_COMMENT_STARTS) else "")
    if any(not names or rule in re.split("[, ]+", names) for names in _IGNORE.findall(comments)):
        return True
    return rule in _TYPE_CHECKED_RULES and re.search(conventions_at(path).type_checker_ignore, comments) is not None


def only_new(now: list[Found], before: list[Found], exists: Callable[[str], bool]) -> list[Found]:
    """Returns today's findings less the earlier ones, which are matched even where a line or a file has moved."""
    likenesses: list[Callable[[Found], object]] = [
        lambda found: (found.rule, found.path, found.message, found.source),
        lambda found: (found.rule, found.path, found.message),
    ]
    for likeness in likenesses:
        now, before = _unmatched(now, before, likeness), _unmatched(before, now, likeness)
    moved = [found for found in before if not exists(found.path)]
    return _unmatched(now, moved, lambda found: (found.rule, found.message, found.source))


def _unmatched(these: list[Found], those: list[Found], likeness: Callable[[Found], object]) -> list[Found]:
    left, unmatched = Counter(map(likeness, those)), []
    for found in these:
        left[likeness(found)] -= 1
        if left[likeness(found)] < 0:
            unmatched.append(found)
    return unmatched
