"""The model of RQ."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks


class Rq(Model):
    packages = ("rq", "django_rq")
    plain_takers = r".*\.enqueue(_call|_at|_in)?"

    def hooks(self) -> Hooks:
        from callsite.models.rq.hooks import RqHooks

        return RqHooks()


MODEL = Rq()
