"""A Go file: the package that it belongs to, and what it imports."""

from __future__ import annotations

import posixpath
import re

from tree_sitter import Node

from callsite.facts.definitions import Flag, Kind
from callsite.facts.expressions import ANYTHING, Expr, First, Member, Module, Namespace, union
from callsite.facts.files import IMPORTED, OWN_FOLDER, FileFacts, ImportDetail, Use
from callsite.languages.go import definitions, statements  # noqa: F401  (they register their handlers)
from callsite.languages.go.installed import OWN_PACKAGE
from callsite.languages.go.locator import NAME_OF, STANDARD_ROOTS, name_namespace, package_namespace
from callsite.languages.go.lowering import Lowering, on
from callsite.languages.syntax import field

_NEVER_BUILT = re.compile(rb"^//\s*(?:go:|\+)build ignore\s*$", re.MULTILINE)


def lower_module(path: str, text: str) -> FileFacts:
    b = Lowering(path, text if text.endswith("\n") else f"{text}\n")  # the grammar wants each declaration ended
    b.lower_file(b.root)
    if not b.is_library:
        _ask_for_unsure_names(b)
        _publish_imports(b)
    if b.is_stub:
        for definition in b.definitions:
            definition.flags |= Flag.ABSTRACT  # its types have no methods but those that it lists
    return b.finish()


@on("package_clause")
def _package(b: Lowering, node: Node) -> None:
    if b.is_stub:
        return
    if b.is_library:
        b.namespace = OWN_FOLDER
        b.module.wildcards += (Module(OWN_PACKAGE),)
        return
    folder, name = posixpath.dirname(b.path), b.text(node.children[-1])
    b.namespace = package_namespace(folder)
    if _NEVER_BUILT.search(b.source, 0, node.start_byte):
        # A generator that lies among a package's files is a program of its own.
        if name != "main":
            b.module.wildcards += (Namespace(b.namespace),)
        b.namespace += f"//{b.path}"
    elif name == "main" or (name.endswith("_test") and b.path.endswith("_test.go")):
        b.namespace += f"//{name}"  # no import reaches it
    elif not b.path.endswith("_test.go"):
        alias = b.define(Kind.ALIAS, name)
        alias.target = Namespace(b.namespace)
        b.publish(name_namespace(folder), name, alias)
        b.publish_namespace(b.namespace)
        b.publish(b.namespace, "*", b.module)
    b.module.wildcards += (Namespace(b.namespace),)


@on("import_spec")
def _import(b: Lowering, node: Node) -> None:
    literal, written = field(node, "path"), node.child_by_field_name("name")
    path = b.text(literal)[1:-1]
    if not path:
        return
    alias, package = None if written is None else b.text(written), Module(path)
    b.packages.append(package)
    b.site(Use.IMPORT, package, literal.children[1], node, ImportDetail(path, alias, False, False), path)
    if alias == ".":
        b.module.wildcards += (package,)
    elif name := alias or (path if path in STANDARD_ROOTS else None):
        b.imported[name] = package
    elif name := _usual_name(b, path, node.end_byte):
        _guess(b, name, path)
    elif not b.is_library:
        b.module.wildcards += (Module(NAME_OF + path),)


def _guess(b: Lowering, name: str, path: str) -> None:
    """Bind the name that a path suggests, unless it is taken. Where several suggest it, their own clauses decide."""
    if b.is_library:
        b.imported[name] = ANYTHING if name in b.imported else Module(path)
        return
    paths = b.guessed.setdefault(name, [])
    is_stated = name in b.value_names or (name in b.imported and b.imported[name] != _one_of(name, paths))
    paths.append(path)
    if path.partition("/")[0] not in STANDARD_ROOTS and not is_stated:
        b.unsure_names.add(name)
    if not is_stated:
        b.imported[name] = _one_of(name, paths)


def _one_of(name: str, paths: list[str]) -> Expr:
    if len(paths) == 1:
        return Module(paths[0])
    return First((*(Member(Module(NAME_OF + path), name) for path in paths), union(map(Module, paths))))


def _ask_for_unsure_names(b: Lowering) -> None:
    """An import whose guessed name is wrong has another, which its clause gives."""
    for name, paths in b.guessed.items():
        if name in b.unsure_names or b.imported.get(name) != Module(paths[-1]):
            b.module.wildcards += tuple(Module(NAME_OF + path) for path in paths)


def _publish_imports(b: Lowering) -> None:
    """A file's methods may implement the interfaces of the packages that it imports."""
    for package in b.packages if b.extensions else ():
        alias = b.define(Kind.ALIAS, "<import>", parent=b.module)
        alias.target = package
        b.publish(IMPORTED, "*", alias)


def _usual_name(b: Lowering, path: str, after: int) -> str | None:
    """Returns the name that an import binds, if the file uses one that its path suggests.

    Only the package's source states the name. But Go requires it to be used, and it is nearly always in the path:
    `yaml` for `gopkg.in/yaml.v3`, `isatty` for `github.com/mattn/go-isatty`.
    """
    parts = path.split("/")
    last = parts[-1]
    if len(parts) == 1 and last.isidentifier():
        return last
    stem = parts[-2] if len(parts) > 1 and re.fullmatch(r"v\d+", last) else last
    words = [word for word in re.split(r"[-.]", stem) if word not in ("go", "golang") and not re.match(r"v\d", word)]
    joined = "".join(words)
    names = [stem, last, joined, "_".join(words), stem.replace("-", ""), *reversed(words), joined.removeprefix("go")]
    used = (name for name in names if name.isidentifier() and _is_qualifier(b.source, name.encode(), after))
    return next(used, None)


def _is_qualifier(source: bytes, name: bytes, start: int) -> bool:
    """Whether the name stands somewhere before a dot and an exported name."""
    while (start := source.find(name + b".", start + 1)) > 0:
        before, after = source[start - 1 : start], source[start + len(name) + 1 : start + len(name) + 2]
        if not (before.isalnum() or before in b"_/" or after.islower()):
            return True
    return False
