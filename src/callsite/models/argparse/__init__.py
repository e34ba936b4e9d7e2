"""The model of argparse."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Argparse(Model):
    packages = ("argparse",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.argparse.entry_points import ARGPARSE

        return (ARGPARSE,)


MODEL = Argparse()
