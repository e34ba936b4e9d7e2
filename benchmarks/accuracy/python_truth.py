"""A pytest plugin that writes down which function each call of a project really ran, as truth for `score.py`.

    TRUTH_ROOT=src TRUTH_OUT=truth.jsonl PYTHONPATH=benchmarks/accuracy pytest -p python_truth

Only calls that spell the name of what ran are kept: a wrapper or a callback is no evidence against a static answer.
"""

from __future__ import annotations

import ast
import json
import os
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

ROOT = os.path.abspath(os.environ.get("TRUTH_ROOT", ".")) + os.sep
Callee = tuple[str, CodeType | None, type | None]
seen: dict[tuple[CodeType, int], set[Callee]] = defaultdict(set)


def watch(frame: FrameType, event: str, argument: Any) -> None:
    if event == "c_call" and frame.f_code.co_filename.startswith(ROOT):
        seen[frame.f_code, frame.f_lasti].add((argument.__name__, None, None))
    elif event == "call" and (caller := frame.f_back) and caller.f_code.co_filename.startswith(ROOT):
        code = frame.f_code
        first = frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None
        seen[caller.f_code, caller.f_lasti].add(
            (code.co_name, code, first if type in type(first).__mro__ else type(first))
        )


@cache
def parsed(path: str) -> tuple[dict[tuple[int | None, int | None], ast.Call], dict[int, int], list[bytes]]:
    """A file's calls by where they end, each definition's line by the line of its first decorator, and its lines."""
    source = Path(path).read_bytes()
    nodes = list(ast.walk(ast.parse(source)))
    calls = {(node.end_lineno, node.end_col_offset): node for node in nodes if isinstance(node, ast.Call)}
    defined = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    return (
        calls,
        {min([n.lineno, *(d.lineno for d in n.decorator_list)]): n.lineno for n in defined},
        source.split(b"\n"),
    )


def place(code: CodeType | None) -> list[dict[str, object]]:
    if code is None or not code.co_filename.startswith(ROOT):
        return []
    line = parsed(code.co_filename)[1].get(code.co_firstlineno, code.co_firstlineno)
    return [{"path": code.co_filename.removeprefix(ROOT), "line": line}]


def overridden(cls: type | None, name: str) -> list[dict[str, object]]:
    found = []
    for base in cls.__mro__ if cls else ():
        member = vars(base).get(name)
        member = getattr(member, "__func__", member)
        while hasattr(member, "__wrapped__"):
            member = member.__wrapped__
        found += place(getattr(member, "__code__", None))
    return found


def site(code: CodeType, offset: int, callees: set[Callee]) -> dict[str, object] | None:
    calls, _, lines = parsed(code.co_filename)
    _, end_line, _, end_column = list(code.co_positions())[offset // 2]
    call = calls.get((end_line, end_column))
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", None) if call else None
    named = [callee for callee in callees if callee[0] == name]
    if call is None or name is None or not named:
        return None
    line = call.func.end_lineno or 0
    return {
        "path": code.co_filename.removeprefix(ROOT),
        "line": line,
        "column": len(lines[line - 1][: call.func.end_col_offset].decode()) - len(name) + 1,
        "name": name,
        "startLine": call.lineno,
        "targets": [target for each in {code for _, code, _ in named} for target in place(each)],
        "accept": [target for _, _, cls in named for target in overridden(cls, name)],
    }


def pytest_sessionstart() -> None:
    sys.setprofile(watch)


def pytest_sessionfinish() -> None:
    sys.setprofile(None)
    sites = (site(*where, callees) for where, callees in seen.items() if os.path.isfile(where[0].co_filename))
    distinct = {(each["path"], each["line"], each["column"]): each for each in sites if each}
    Path(os.environ["TRUTH_OUT"]).write_text("".join(json.dumps(each) + "\n" for each in distinct.values()))
