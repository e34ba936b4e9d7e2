"""What the files of an installed package publish to each other, where a package is a folder with one scope."""

from __future__ import annotations

from callsite.facts.files import OWN_FOLDER, shared_key
from callsite.facts.language import Language
from callsite.resolve import scopes
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Values


def published(w: World, language: Language, folder: str, key: str) -> list[Symbol]:
    """Returns the definitions with a key. Only the files that the locator picks for it are opened."""
    units = filter(None, map(w.library, language.locator.declaring_files(folder, key, w.library_files)))
    return [unit.symbol(index) for unit in units for index in unit.published.get(key, ())]


def member(w: World, language: Language, folder: str, name: str, want: int) -> Values:
    symbols = published(w, language, folder, shared_key(OWN_FOLDER, name))
    return scopes.follow(w, symbols, want, among_namesakes=True) if symbols else ()
