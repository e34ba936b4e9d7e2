"""Draws functions of a Python project at random, and makes one raise an error."""

from __future__ import annotations

import ast
import random
from collections.abc import Iterable
from pathlib import Path


def drawn_functions(paths: Iterable[Path], count: int, seed: int) -> list[tuple[Path, str, ast.stmt]]:
    """Draws functions that have a body on lines of its own, each with the first statement after its docstring."""
    found = []
    for path in paths:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                body = node.body[ast.get_docstring(node) is not None :]
                if body and body[0].col_offset == node.col_offset + 4 and ast.unparse(body[0]) != "...":
                    found.append((path, node.name, body[0]))
    return random.Random(seed).sample(found, min(count, len(found)))


def break_at(path: Path, statement: ast.stmt) -> None:
    lines = path.read_text("utf-8").split("\n")
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    lines.insert(first - 1, " " * statement.col_offset + 'raise RuntimeError("broken")')
    path.write_text("\n".join(lines), "utf-8")
