"""The commands that a package installs: `[project.scripts]` and its like, and `bin` in package.json."""

from __future__ import annotations

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator
from configparser import ConfigParser
from configparser import Error as ConfigError
from typing import Any

from callsite.facts.files import Interface
from callsite.facts.locating import InFile
from callsite.features.entrypoints.program import Program
from callsite.features.entrypoints.statements import Declared, Handled, Named, Place, Statement
from callsite.languages import catalogue
from callsite.resolve import evaluation, members, scopes
from callsite.resolve.units import Unit
from callsite.resolve.values import Module, Ref, Values
from callsite.schema.keys import file_key, object_id
from callsite.schema.vocabulary import ObjectKind

MANIFESTS = ("pyproject.toml", "setup.cfg", "package.json")
_SCRIPT_TABLES = (("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts"))


def read_manifest(program: Program, path: str) -> list[Statement]:
    text, file_name = program.world.text(path) or "", posixpath.basename(path)
    try:
        commands = list(_READERS[file_name](text))
    except (ValueError, ConfigError, RecursionError):
        return []  # a manifest that its own tools cannot read installs nothing
    statements: list[Statement] = []
    for name, target in commands:
        node, place = f"{path}:{name}", _place(path, text, name, target)
        statements += [Declared(node, ObjectKind.COMMAND.value, file_name, None, place), Named(node, name)]
        handlers = (_script if file_name == "package.json" else _object)(program, path, target)
        statements += [Handled(node, handler, len(handlers) == 1, False, place) for handler in handlers]
    return statements


def _strings(table: Any, *keys: str) -> Iterator[tuple[str, str]]:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    for name, target in table.items() if isinstance(table, dict) else ():
        if isinstance(target, str) and name.isprintable():
            yield name, target


def _in_pyproject(text: str) -> Iterator[tuple[str, str]]:
    document = tomllib.loads(text)
    for keys in _SCRIPT_TABLES:
        yield from _strings(document, *keys)


def _in_setup_cfg(text: str) -> Iterator[tuple[str, str]]:
    settings = ConfigParser(interpolation=None)
    settings.read_string(text)
    for key in ("console_scripts", "gui_scripts"):
        yield from re.findall(r"(\S+?) *= *(\S+)", settings.get("options.entry_points", key, fallback=""))


def _in_package_json(text: str) -> Iterator[tuple[str, str]]:
    document = json.loads(text)
    fields = dict(_strings(document))
    if "bin" in fields and "name" in fields:
        document = {"bin": {fields["name"].rpartition("/")[2]: fields["bin"]}}
    return _strings(document, "bin")


_READERS = dict(zip(MANIFESTS, (_in_pyproject, _in_setup_cfg, _in_package_json), strict=True))


def _place(path: str, text: str, name: str, target: str) -> Place:
    """The line that has the target, since the parsers keep no positions."""
    lines = list(enumerate(text.split("\n"), 1))
    with_target = [(number, line) for number, line in lines if target in line] or lines
    number, line = next((each for each in with_target if name in each[1].replace(target, "")), with_target[0])
    column = max(line.find(name), 0) + 1
    return path, name, number, column, number, len(line) - len(line.lstrip()) + 1, number, len(line) + 1


def _importer(path: str, language: str) -> Unit:
    """An empty module in the manifest's place."""
    return Unit(Interface(path, language, [], [], {}), catalogue.load(language))


def _object(program: Program, path: str, reference: str) -> list[int]:
    """What `package.module:object.attribute [extra]` names."""
    module, _, attributes = reference.partition("[")[0].partition(":")
    unit = _importer(path, "python")
    found: Values = scopes.module(program.world, unit, module.strip())
    for name in attributes.strip().split("."):
        named = members.of_values(program.world, unit, found, name, scopes.Want.VALUE)
        symbols = [each.symbol for each in named if type(each) is Ref and not each.symbol.unit.is_stub]
        found = evaluation.values_of(program.world, named)
    for symbol in symbols:
        program.depend_on(symbol)
    return [symbol.id for symbol in symbols if symbol.definition.is_symbol]


def _script(program: Program, path: str, file: str) -> list[int]:
    """The file that runs. One that is built stands for its source."""
    unit = _importer(path, "javascript")
    found = scopes.module(program.world, unit, "./" + file.removeprefix("./"))
    paths = [each.location.path for each in found if type(each) is Module and type(each.location) is InFile]
    return [object_id(file_key(each)) for each in paths if program.world.unit(each)]
