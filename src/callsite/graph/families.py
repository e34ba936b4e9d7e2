"""Which languages' symbols a file can name, also where only its content tells."""

from __future__ import annotations

from callsite.languages.catalogue import conventions_of, embedded_language, family_of, language_of
from callsite.languages.shebangs import may_be_script
from callsite.models.templates import files as templates
from callsite.schema.vocabulary import OpenReason

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.reads import Edge, Reads


def family_in(reads: Reads, path: str) -> str | None:
    """Returns a file's family of languages. A document has that of the code which it may hold."""
    language = stored_language(reads, path) or embedded_language(path)
    return language and family_of(language)


def family_of_site(reads: Reads, site: Edge) -> str | None:
    """Returns the family whose symbols an open site may name. A template's is not that of its page's scripts."""
    return family_of(templates.LANGUAGE) if site.reason == OpenReason.TEMPLATE_VALUE else family_in(reads, site.path)


def stored_language(reads: Reads, path: str) -> str | None:
    """Returns a file's language. The index is asked only for a script or a notebook, whose content decides it."""
    language = language_of(path)
    if not (conventions_of(language).is_encoded(path) if language else may_be_script(path)):
        return language
    namesakes = reads.objects_named([path.rpartition("/")[2]])
    return next((node.language for node in namesakes if node.is_place and node.path == path), language)
