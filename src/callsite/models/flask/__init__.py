"""The model of Flask."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Flask(Model):
    packages = ("flask", "quart")

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.flask.entry_points import FLASK, FLASK_CLI

        return FLASK_CLI, FLASK


MODEL = Flask()
