"""The anchors and the forms of JSX, the links of Vue's templates, and the assignments to `location`."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.expressions import Standard
from callsite.facts.files import HOLE
from callsite.languages.typescript.urls import LINK
from callsite.models.clients import Request, RequestingFile
from callsite.models.vue_router.links import targets
from callsite.schema.vocabulary import Manner


def links(file: RequestingFile) -> Iterator[Request]:
    """A form's action may also be a function, which React calls. One that is not known to be text is taken for that."""
    for site in file.body.sites if file.body else ():
        if site.is_tentative and (call := site.call) and call.callee == Standard(LINK):
            url, method = call.arguments
            if site.name.lower().endswith("link"):
                yield Request(targets(file.trace(url)), ["GET"], Manner.LINK, site, leads_to_pages=True)
            elif (urls := file.trace(url).texts()) != [HOLE] or site.name != "form":
                yield Request(urls, file.trace(method).methods(), Manner.LINK, site)
