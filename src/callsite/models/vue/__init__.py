"""The model of Vue. The syntax of its components, with the compiler's macros, is a language."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks


class Vue(Model):
    packages = ("vue",)
    files = r"(?i).*\.vue"

    def hooks(self) -> Hooks:
        from callsite.models.vue.hooks import VueHooks

        return VueHooks()


MODEL = Vue()
