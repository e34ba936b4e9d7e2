"""The requests of a template's links and forms."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.files import HOLE
from callsite.models.clients import Request, RequestingFile, url_of_handler
from callsite.models.flask.clients import urls_of_endpoint
from callsite.models.patterns import ANY_METHOD
from callsite.models.templates import links, parts
from callsite.schema.vocabulary import Manner


def links_in(file: RequestingFile) -> Iterator[Request]:
    if file.unit is None or file.body is None or not file.w.publishers(parts.IN_USE):
        return
    for site in file.body.model_sites:
        if link := links.link_at(site):
            urls = {
                links.NAME: urls_of_endpoint(link.text),
                links.PATH: [link.text],
                links.PAGE: [url_of_handler(file.unit.symbol(0))],
                links.SCRIPTED_PAGE: [HOLE],
            }
            yield Request(urls[link.kind], [link.method or ANY_METHOD], Manner.LINK, site)
