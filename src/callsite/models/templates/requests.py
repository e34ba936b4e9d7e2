"""The requests of a template's links and forms."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.models.clients import Request, RequestingFile, url_of_page
from callsite.models.flask.clients import url_of_endpoint
from callsite.models.patterns import ANY_METHOD
from callsite.models.templates import links, parts
from callsite.schema.vocabulary import Manner


def links_in(file: RequestingFile) -> Iterator[Request]:
    if file.unit is None or file.body is None or not file.w.publishers(parts.IN_USE):
        return
    for site in file.body.model_sites:
        if link := links.link_at(site):
            if link.kind == links.PAGE:
                url = url_of_page(file.unit.symbol(site.enclosing), link.text)
            else:
                url = url_of_endpoint(link.text) if link.kind == links.NAME else link.text
            yield Request([url], [link.method or ANY_METHOD], Manner.LINK, site)
