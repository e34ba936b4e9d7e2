"""The commands that a package's manifest installs, tied to the code that they run."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from callsite.facts.files import Interface
from callsite.facts.locating import InFile
from callsite.features.entrypoints.program import Program
from callsite.features.entrypoints.statements import Declared, Handled, Named, Place, Statement
from callsite.languages import catalogue
from callsite.languages.conventions import Conventions
from callsite.resolve import evaluation, members, modules, scopes
from callsite.resolve.units import Unit
from callsite.resolve.values import Module, Ref, Values
from callsite.schema.keys import file_key, object_id
from callsite.schema.vocabulary import ObjectKind


def installs_commands(path: str) -> bool:
    return _reader_of(path) is not None


def _reader_of(path: str) -> Conventions | None:
    file_name = posixpath.basename(path)
    return next((each for each in catalogue.declarations() if file_name in each.command_manifests), None)


def read_manifest(program: Program, path: str) -> list[Statement]:
    conventions, text, file_name = _reader_of(path), program.world.text(path) or "", posixpath.basename(path)
    assert conventions
    # Targets are resolved from an empty module in the manifest's place.
    importer = Unit(Interface(path, conventions.name, [], [], {}), catalogue.load(conventions.name))
    statements: list[Statement] = []
    for command in conventions.installed_commands(file_name, text):
        if not command.name.isprintable():
            continue
        node, place = f"{path}:{command.name}", _place(path, text, command.name, command.written)
        statements += [Declared(node, ObjectKind.COMMAND.value, file_name, None, place), Named(node, command.name)]
        module = modules.module(program.world, importer, command.module)
        if command.members is None:
            handlers = _files(program, module)
        else:
            handlers = _symbols(program, importer, module, command.members)
        statements += [Handled(node, handler, len(handlers) == 1, False, place) for handler in handlers]
    return statements


def _place(path: str, text: str, name: str, target: str) -> Place:
    """Returns the line that has the target, since the parsers keep no positions."""
    lines = list(enumerate(text.split("\n"), 1))
    with_target = [(number, line) for number, line in lines if target in line] or lines
    number, line = next((each for each in with_target if name in each[1].replace(target, "")), with_target[0])
    column = max(line.find(name), 0) + 1
    return path, name, number, column, number, len(line) - len(line.lstrip()) + 1, number, len(line) + 1


def _symbols(program: Program, unit: Unit, module: Values, names: Sequence[str]) -> list[int]:
    """Returns the symbols that a chain of members leads to from a module."""
    found = module
    for name in names:
        named = members.of_values(program.world, unit, found, name, scopes.Want.VALUE)
        symbols = [each.symbol for each in named if type(each) is Ref and not each.symbol.unit.is_stub]
        found = evaluation.values_of(program.world, named)
    for symbol in symbols:
        program.depend_on(symbol)
    return [symbol.id for symbol in symbols if symbol.definition.is_symbol]


def _files(program: Program, module: Values) -> list[int]:
    """Returns the file that runs. One that is built stands for its source."""
    paths = [each.location.path for each in module if type(each) is Module and type(each.location) is InFile]
    return [object_id(file_key(each)) for each in paths if program.world.unit(each)]
