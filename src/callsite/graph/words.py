"""Splits text into the words that search works with, in the same way for what is stored and what is asked."""

from __future__ import annotations

import re
from unicodedata import normalize

# Scripts that are written without spaces. Each character is a word, and a run of them is searched for as a phrase.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_CASE_CHANGE = r"(?<=[a-z0-9à-ÿа-я])(?=[A-ZÀ-ÞА-Я])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
_MIXED_CASE = r"\b[A-Za-z][a-z0-9]*[A-Z][A-Za-z0-9]*"
_GENERATED = (".po", ".pot", ".lock", ".sum", ".svg", ".map", ".min.css", "-lock.json", "-lock.yaml", ".snap")


def split(text: str) -> str:
    """`parseHTTPHeader_v2` as `parse HTTP Header_v2`. The store splits at all that is not a letter or a digit."""
    spaced = re.sub(_CASE_CHANGE, " ", text)
    return spaced if text.isascii() else re.sub(f"([{_UNSPACED}])", r" \1 ", spaced)


def searchable(text: str) -> str:
    """The split text, and after it the words that were split, so that `httpclient` finds `HttpClient`."""
    parts = split(text)
    return text if parts == text else " ".join([parts, *dict.fromkeys(re.findall(_MIXED_CASE, text))])


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", split(text).casefold())


def terms_of(text: str) -> list[str]:
    """What to look for: each word, except that a run of characters in an unspaced script stays together."""
    runs = re.findall(rf"[{_UNSPACED}]+|[^\W_{_UNSPACED}]+", re.sub(_CASE_CHANGE, " ", text))
    return list(dict.fromkeys(" ".join(split(run).lower().split()) for run in runs))


def folded(name: str) -> str:
    """The same for names that some file system takes for one: in any case, and however their accents are encoded."""
    return name.lower() if name.isascii() else normalize("NFC", name.casefold())


def is_generated(path: str) -> bool:
    """Whether a document is of a kind that programs write, whose words would drown the rest."""
    return path.endswith(_GENERATED)
