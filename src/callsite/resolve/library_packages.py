"""What the files of an installed package publish to each other, where a package is a folder with one scope."""

from __future__ import annotations

from callsite.facts.files import OWN_FOLDER, PARTLY_READ, extension_namespace, shared_key
from callsite.facts.language import Language
from callsite.resolve import scopes
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Values


def published(w: World, language: Language, folder: str, key: str) -> list[Symbol]:
    """Returns the definitions with a key. Only the files that the locator picks for it are opened."""
    units = filter(None, map(w.library, language.locator.declaring_files(folder, key, w.library_files)))
    return [unit.symbol(index) for unit in units for index in unit.published.get(key, ())]


def has_unread_members(w: World, cls: Symbol) -> bool:
    """Whether a file that may declare a type or one of its methods could not be parsed, in whole or in part."""
    key = shared_key(extension_namespace(cls.name), "")
    paths = cls.unit.language.locator.declaring_files(cls.unit.folder, key, w.library_files)
    return any(unit is None or PARTLY_READ in unit.published for unit in (cls.unit, *map(w.library, paths)))


def member(w: World, language: Language, folder: str, name: str, want: int) -> Values:
    symbols = published(w, language, folder, shared_key(OWN_FOLDER, name))
    return scopes.follow(w, symbols, want, among_namesakes=True) if symbols else ()
