"""The model of Playwright's requests and visits."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client


class Playwright(Model):
    packages = ("@playwright/test", "playwright")

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.playwright.clients import PLAYWRIGHT

        return (PLAYWRIGHT,)


MODEL = Playwright()
