"""`callsite search`."""

from __future__ import annotations

from callsite.features.search import query
from callsite.features.search.meanings import SEMANTIC, closeness
from callsite.operations.declaration import ANYWHERE, Argument, operation
from callsite.schema.vocabulary import ObjectKind, SymbolKind
from callsite.text.lines import place, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.features.search.results import Hit, Hits
    from callsite.operations.session import Session

KINDS = (*map(str, SymbolKind), "string", *(str(kind) for kind in ObjectKind if kind in ("symbol", "file", "document")))


def _text(answer: Hits) -> Iterator[str]:
    if not answer["results"]:
        yield f'Nothing holds "{answer["text"]}". Comments and the code itself are not searched, only what it names'
    if answer["partial"]:
        yield "Nothing holds every word. These hold some:"
    yield from table(map(_cells, answer["results"]), indent="", aligned=False)
    if answer["truncated"]:
        yield f"{answer['total'] - len(answer['results'])} or more not listed (--limit, --kind, --path)"


def _cells(hit: Hit) -> list[str]:
    name = "" if hit["qualifiedName"] == hit["path"] else hit["qualifiedName"]
    source = f'"{hit["source"]}"' if hit["matched"] == "docstring" else hit["source"]
    return [place(hit), name, source or hit["kind"]]


@operation(
    "search",
    arguments={
        "text": "Words, or a name in any case: retry count, parseHeader.",
        "kind": Argument("Only this kind.", choices=KINDS),
        "language": "Only this language.",
        "path": Argument("Only this file, folder or glob.", metavar="GLOB"),
        "semantic": SEMANTIC,
    },
    text=_text,
    mcp="Find code when you do not know its exact name: ranked words in names (split at case and _), docstrings, "
    "strings, settings and docs. Definitions come first. For a regex or a comment, use grep.",
    scope=ANYWHERE,
)
def search(
    session: Session,
    text: str,
    *,
    kind: str | None = None,
    language: str | None = None,
    path: str | None = None,
    limit: int = 20,
    no_tests: bool = False,
    semantic: bool = False,
) -> Hits:
    """Search names, docstrings, string literals, settings keys and documents, best match first."""
    near = closeness(session, text) if semantic else {}
    session.warn_of_absent_code()
    return query.search(
        session.reads, text, kind=kind, language=language, path=path, limit=limit, no_tests=no_tests, near=near
    )
