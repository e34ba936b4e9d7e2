"""Works out which folder an expression names, where it is made of `__file__`, literals, `os.path` and `pathlib`."""

from __future__ import annotations

import posixpath
import re

from tree_sitter import Node

from callsite.languages.folders import join
from callsite.languages.python.lowering import Lowering, last_name
from callsite.languages.python.specifiers import UNKNOWN_FOLDER
from callsite.languages.syntax import field, operands

MAX_DEPTH = 40
MAX_LENGTH = 1000

_ROOT = "/<above>/<root>"
"""Where the project is taken to lie, so that a path made from `__file__` is absolute."""
_ASSIGNED = re.compile(rb"(?m)^[ \t]*(\w+)[ \t]*(?::[^=\n]*)?[-+/]?=(?!=)")
_SAME_PATH = frozenset({"str", "fspath", "abspath", "realpath", "normpath", "normcase"})
_SAME_PATH_METHODS = frozenset({"resolve", "absolute", "as_posix", "__str__"})
_JOINS = frozenset({"join", "Path", "PurePath", "PosixPath"})
_CONSTANTS = {"pardir": "..", "curdir": ".", "sep": "/"}


class PathExpressions:
    def __init__(self, b: Lowering) -> None:
        self._b = b
        self._assignments: dict[str, list[Node]] = {}
        self._known: dict[str, str | None] = {"__file__": f"{_ROOT}/{b.path}"}
        for match in _ASSIGNED.finditer(b.source):
            name = b.root.descendant_for_byte_range(*match.span(1))
            if name and name.parent and name.parent.type in ("assignment", "augmented_assignment"):
                self._assignments.setdefault(b.text(name), []).append(name.parent)

    def folders(self, node: Node) -> list[str]:
        """The folders of the project that it may name. A program may start at the root, or in its own folder."""
        path = self._path(node, MAX_DEPTH)
        if path is None:
            return [UNKNOWN_FOLDER]
        if not path.startswith("/"):
            options = (join(start, path) for start in ("", posixpath.dirname(self._b.path)))
            return [folder for folder in dict.fromkeys(options) if not folder.startswith("..")]
        path = posixpath.normpath(path)
        return [path[len(_ROOT) + 1 :]] if f"{path}/".startswith(f"{_ROOT}/") else [UNKNOWN_FOLDER]

    def _path(self, node: Node, depth: int) -> str | None:
        path = self._evaluate(node, depth - 1) if depth and not node.has_error else None
        return path if path is None or len(path) <= MAX_LENGTH else None

    def _paths(self, nodes: list[Node], depth: int) -> list[str] | None:
        paths = [path for node in nodes if (path := self._path(node, depth)) is not None]
        return paths if len(paths) == len(nodes) else None

    def _evaluate(self, node: Node, depth: int) -> str | None:
        match node.type:
            case "string":
                parts = self._paths(node.named_children[1:-1], depth)
                return None if parts is None else "".join(parts)
            case "string_content":
                return re.sub(r"\\+", "/", self._b.text(node))
            case "interpolation" | "parenthesized_expression":
                return self._path(operands(node)[0], depth)
            case "identifier":
                return self._variable(self._b.text(node), depth)
            case "attribute" if last_name(self._b, node) == "parent":
                return _above(self._path(node.children[0], depth), 1)
            case "attribute":
                return _CONSTANTS.get(last_name(self._b, node))
            case "subscript":
                return self._item(field(node, "value"), self._b.text(field(node, "subscript")), depth)
            case "binary_operator":
                return self._operation(node, depth)
            case "call":
                return self._call(node, depth)
        return None

    def _variable(self, name: str, depth: int) -> str | None:
        """The value of a variable that the file assigns just once."""
        if name not in self._known:
            self._known[name] = None
            match self._assignments.get(name):
                case [assignment] if assignment.type == "assignment":
                    self._known[name] = self._path(assignment.children[-1], depth)
        return self._known[name]

    def _item(self, owner: Node, index: str, depth: int) -> str | None:
        if owner.type == "attribute" and last_name(self._b, owner) == "parents" and re.fullmatch(r"[0-9]{1,2}", index):
            return _above(self._path(owner.children[0], depth), int(index) + 1)
        return None

    def _operation(self, node: Node, depth: int) -> str | None:
        operator, sides = field(node, "operator").type, self._paths([field(node, "left"), field(node, "right")], depth)
        if sides is None or operator not in ("/", "+"):
            return None
        return posixpath.join(*sides) if operator == "/" else "".join(sides)

    def _call(self, node: Node, depth: int) -> str | None:
        name, function = last_name(self._b, node), node.children[0]
        given = operands(node.children[-1])
        if name in ("getcwd", "cwd"):
            return "."
        if function.type == "attribute" and (name in _SAME_PATH_METHODS or name == "joinpath"):
            given = [function.children[0], *given]
        elif name not in _SAME_PATH | _JOINS and name != "dirname":
            return None
        parts = self._paths(given, depth)
        if not parts:
            return None
        return _above(parts[0], 1) if name == "dirname" else posixpath.join(*parts)


def _above(path: str | None, levels: int) -> str | None:
    return None if path is None else posixpath.normpath(posixpath.join(path, *[".."] * levels))
