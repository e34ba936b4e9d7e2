"""The names that a module may give itself as it runs, through `globals()`, `sys.modules`, a frame or `exec`.

Reading a namespace adds nothing to it, and neither does writing to that of another module or of a function.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from callsite.facts.files import ANY_NAME, ANY_SUBMODULE
from callsite.languages.syntax import operands

_OWN_NAME = re.compile(r"__(name|package|spec)__")
_GATEWAYS = ("globals", "locals", "vars", "exec", "modules", "import_module", "__import__", "global_enum")
_GLOBALS_ATTRIBUTES = ("__globals__", "f_globals")
_OWN_FRAME = re.compile(r"(\w+\.)?(_getframe\(0?\)|currentframe\(\))")
_WORD = re.compile(r"\w+")
_SCOPES = ("function_definition", "class_definition", "lambda")
_TARGET_LISTS = ("pattern_list", "tuple_pattern", "list_pattern")
_TRANSPARENT = ("parenthesized_expression", "conditional_expression", "boolean_operator")
_READERS = (
    "comparison_operator", "not_operator", "binary_operator", "dictionary_splat", "list_splat", "interpolation",
    "expression_statement", "if_statement", "elif_clause", "assert_statement", "delete_statement",
    "for_statement", "for_in_clause", "if_clause", "subscript",
)  # fmt: skip
_READING_FUNCTIONS = (
    "getattr", "hasattr", "delattr", "dir", "len", "list", "set", "tuple", "dict", "sorted", "iter", "print", "repr",
    "str", "isinstance", "eval", "__import__", "format_map", "getmembers", "getsource", "get_type_hints",
)  # fmt: skip
_SETTERS = ("setdefault", "__setitem__", "__setattr__")
_OPENS_THE_MODULE = ("__class__", "__getattr__", "__path__")


def made_names(path: str, source: bytes, root: Node) -> tuple[str, ...]:
    """Returns the names that the module may add to itself, with `ANY_NAME` if one of them is not spelled out."""
    namespaces = _Namespaces(path, source, root)
    names: set[str] = set()
    try:
        for gateway in _GATEWAYS:
            for node in namespaces.named(gateway):
                names.update(namespaces.added_through(node))
        for attribute in _GLOBALS_ATTRIBUTES:
            for node in namespaces.named(attribute):
                names.update(namespaces.added_through_globals(node))
        if any(map(_is_changed, namespaces.named("__path__"))):
            names.update((ANY_NAME, ANY_SUBMODULE))
    except RecursionError:
        names.add(ANY_NAME)
    return tuple(sorted(names))


class _Namespaces:
    """Follows a module, or its dictionary, from where the code gets it to each place where it is written."""

    def __init__(self, path: str, source: bytes, root: Node) -> None:
        self._stem = path.rpartition(".")[0].removesuffix("/__init__").rpartition("/")[2]
        self._is_package = path.rpartition("/")[2].startswith("__init__.")
        self._source = source
        self._root = root
        self._followed: set[tuple[int, bool]] = set()
        self._mentions: dict[str, list[Node]] = defaultdict(list)

    def added_through(self, gateway: Node) -> Iterator[str]:
        name, whole = _text(gateway), _with_owner(gateway)
        call = _call_of(whole)
        if name == "global_enum":
            if _parent(whole).type == "decorator" or call is not None:
                yield ANY_NAME
        elif name == "modules":
            for registry in self._registries(gateway):
                yield from self._through_registry(registry)
        elif call is None:
            return
        elif name in ("import_module", "__import__"):
            if any(self._is_own(key) for key in _arguments(call)[:1]):
                yield from self._written(call, is_own=True)
        elif whole == gateway or _text(whole).startswith("builtins."):
            yield from self._through_builtin(name, call)

    def added_through_globals(self, name: Node) -> Iterator[str]:
        """Follow the globals of a function or a frame. Only those of the running frame are surely this module's."""
        attribute = _with_owner(name)
        if attribute != name:
            is_own = _OWN_FRAME.fullmatch(_text(attribute.child_by_field_name("object"))) is not None
            yield from self._written(attribute, is_own=is_own)

    def _registries(self, name: Node) -> list[Node]:
        """Returns the expressions that stand for `sys.modules`, given one mention of the name `modules`."""
        whole = _with_owner(name)
        if whole != name:
            owner = _text(whole.child_by_field_name("object"))
            aliases = [_text(_alias_of(mention)) for mention in self.named("sys")]
            return [whole] if owner.endswith("sys") or owner in aliases else []
        alias = _alias_of(name)
        statement = _parent(_parent(name if alias is None else _parent(name)))
        if _text(statement.child_by_field_name("module_name")) != "sys":
            return []
        return list(self._uses(alias or name))

    def _through_builtin(self, name: str, call: Node) -> Iterator[str]:
        arguments, is_top_level = _arguments(call), self._scope(call) == self._root
        if name == "exec":
            has_namespace = any(_text(argument) != "None" for argument in arguments[1:])
            if not has_namespace and (is_top_level or "global " in _text(call)):
                yield ANY_NAME
        elif not arguments and (name == "globals" or is_top_level):
            yield from self._written(call, is_own=True)

    def _through_registry(self, registry: Node) -> Iterator[str]:
        """Follow a use of `sys.modules`. Storing a module there may replace this one, or give it a submodule."""
        entry = _parent(registry)
        method = _text(entry.child_by_field_name("attribute"))
        if entry.type == "subscript" and entry.child_by_field_name("value") == registry:
            key, is_stored = entry.child_by_field_name("subscript"), _is_assigned(entry)
        elif method in ("get", "update", *_SETTERS) and (call := _call_of(entry)) is not None:
            entry, key, is_stored = call, next(iter(_arguments(call)), None), method != "get"
        else:
            return
        literal = _literal(key)
        if is_stored:
            if key is None or self._may_be_stored_here(key):
                yield ANY_NAME
        elif key is not None and self._is_own(key):
            yield from self._written(entry, is_own=True)
        elif literal is None:
            yield from self._written(entry, is_own=False)

    def _may_be_stored_here(self, key: Node) -> bool:
        """Whether a store under this key of `sys.modules` may be of this module, or of a submodule.

        A function that loads other modules by name does not count, unless this module gives it its own name.
        """
        if (literal := _literal(key)) is not None:
            return self._stem in literal.split(".")
        scope = self._scope(key)
        if self._is_package or scope == self._root or self._is_own(key) or _OWN_NAME.search(_text(key)):
            return True
        function = _text(scope.child_by_field_name("name"))
        calls = filter(None, map(_call_of, self.named(function))) if function else ()
        return any(_OWN_NAME.search(_text(call)) for call in calls)

    def _is_own(self, key: Node) -> bool:
        """Whether the expression is this module's name, or a variable that is given it."""
        if (literal := _literal(key)) is not None:
            return literal.rpartition(".")[2] == self._stem
        if key.type == "identifier":
            for mention in filter(_is_assigned, self.named(_text(key))):
                if _OWN_NAME.match(_text(_parent(mention).child_by_field_name("right"))):
                    return True
        return _OWN_NAME.match(_text(key)) is not None

    def _written(self, namespace: Node, *, is_own: bool) -> Iterator[str]:
        """Yields the names stored in a namespace. If it is surely this module's, whoever is given it may add any."""
        if (namespace.id, is_own) in self._followed:
            return
        self._followed.add((namespace.id, is_own))
        user = _parent(namespace)
        if user.type == "attribute":
            yield from self._written_by_attribute(user, is_own)
        elif user.type == "subscript" and _is_assigned(user):
            yield _spelled(_literal(user.child_by_field_name("subscript")))
        elif user.type == "argument_list":
            yield from self._written_by_call(_parent(user), namespace, is_own)
        elif user.type in _TRANSPARENT:
            yield from self._written(user, is_own=is_own)
        elif user.type == "augmented_assignment" and user.child_by_field_name("left") == namespace:
            yield ANY_NAME
        elif (variable := _variable_given(namespace)) is not None:
            for mention in self._uses(variable):
                yield from self._written(mention, is_own=is_own)
        elif is_own and user.type not in _READERS:
            yield ANY_NAME

    def _written_by_attribute(self, attribute: Node, is_own: bool) -> Iterator[str]:
        name, call = _text(attribute.child_by_field_name("attribute")), _call_of(attribute)
        if _is_assigned(attribute):
            yield _spelled(name)
        elif name == "__dict__":
            yield from self._written(attribute, is_own=is_own)
        elif name in _SETTERS and call is not None:
            yield _spelled(_literal(next(iter(_arguments(call)), None)))
        elif name in ("update", "__ior__", *_SETTERS):
            yield ANY_NAME

    def _written_by_call(self, call: Node, namespace: Node, is_own: bool) -> Iterator[str]:
        function, arguments = _text(call.child_by_field_name("function")).rpartition(".")[2], _arguments(call)
        if function == "setattr":
            if len(arguments) > 1 and arguments[0] == namespace:
                yield _spelled(_literal(arguments[1]))
        elif function in ("vars", "cast"):
            yield from self._written(call, is_own=is_own)
        elif function == "exec" or (is_own and function not in _READING_FUNCTIONS):
            yield ANY_NAME

    def _uses(self, variable: Node) -> Iterator[Node]:
        scope = self._scope(variable)
        mentions = self.named(_text(variable))
        if any(_parent(mention).type in ("global_statement", "nonlocal_statement") for mention in mentions):
            scope = self._root
        for mention in mentions:
            is_inside = scope.start_byte <= mention.start_byte < scope.end_byte
            if is_inside and not _is_assigned(mention) and _with_owner(mention) == mention:
                yield mention

    def named(self, name: str) -> list[Node]:
        """Returns each identifier that spells the name."""
        if name not in self._mentions:
            spelling, start = name.encode(), -1
            while (start := self._source.find(spelling, start + 1)) >= 0:
                node = self._root.descendant_for_byte_range(start, start + len(spelling))
                if node is not None and node.type == "identifier" and _text(node) == name:
                    self._mentions[name].append(node)
        return self._mentions[name]

    def _scope(self, node: Node) -> Node:
        """The function, class or module whose body holds the node. Defaults and decorators run outside it."""
        while (parent := node.parent) is not None:
            if parent.type in _SCOPES and parent.child_by_field_name("body") == node:
                return parent
            node = parent
        return self._root


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node is not None else ""


def _parent(node: Node) -> Node:
    return node.parent or node


def _with_owner(name: Node) -> Node:
    """Returns the attribute that a name ends, such as `sys.modules`, or the name itself if it is bare."""
    return _parent(name) if _parent(name).child_by_field_name("attribute") == name else name


def _alias_of(name: Node) -> Node | None:
    """Returns the `b` of an import's `a as b`, given its `a`."""
    return _parent(_parent(name)).child_by_field_name("alias") if _parent(name).type == "dotted_name" else None


def _call_of(function: Node) -> Node | None:
    return _parent(function) if _parent(function).child_by_field_name("function") == function else None


def _arguments(call: Node) -> list[Node]:
    arguments = call.child_by_field_name("arguments")
    return operands(arguments) if arguments is not None else []


def _is_assigned(node: Node) -> bool:
    parent = _parent(node)
    if parent.type in (*_TARGET_LISTS, "as_pattern_target"):
        return True
    return parent.type in ("assignment", "for_statement") and parent.child_by_field_name("left") == node


def _is_changed(name: Node) -> bool:
    """Whether a variable that holds a list is assigned here, or is given other items."""
    user = _parent(name)
    if user.type == "attribute":
        return _text(user.child_by_field_name("attribute")) in ("append", "extend", "insert")
    if user.type == "augmented_assignment":
        return user.child_by_field_name("left") == name
    return _is_assigned(user if user.type == "subscript" else name)


def _variable_given(value: Node) -> Node | None:
    """The variable of `name = value`, if nothing else gets the value."""
    assignment = _parent(value)
    if assignment.type != "assignment" or _parent(assignment).type == "assignment":
        return None
    target = assignment.child_by_field_name("left")
    return target if target is not None and target.type == "identifier" else None


def _literal(node: Node | None) -> str | None:
    if node is None or node.type != "string" or any(part.type == "interpolation" for part in node.children):
        return None
    return "".join(_text(part) for part in node.children if part.type == "string_content")


def _spelled(name: str | None) -> str:
    return name if name and _WORD.fullmatch(name) and name not in _OPENS_THE_MODULE else ANY_NAME
