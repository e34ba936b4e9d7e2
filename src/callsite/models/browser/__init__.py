"""The model of what a browser requests, apart from `fetch`."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.models.clients import Client, Request, RequestingFile


class Browser(Model):
    packages = ()
    request_files = r".*\.([cm]?[jt]sx?|vue|svelte|html)"
    request_marks = ("<a ", "<a\n", "<a\r", "<form", "location.href", ".location =", "RouterLink", "NuxtLink", "-link")

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.browser.clients import BROWSER

        return (BROWSER,)

    def requests_in(self, file: RequestingFile) -> Iterable[Request]:
        from callsite.models.browser.links import links

        return links(file)


MODEL = Browser()
