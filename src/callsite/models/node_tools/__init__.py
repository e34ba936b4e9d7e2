"""The model of the tools that load a JavaScript module by its path, and may read any of its exports."""

from __future__ import annotations

from callsite.models.model import Model
from callsite.models.node_tools.files import EMAIL_TEMPLATES, LOADED_FILES, path_pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks


class NodeTools(Model):
    packages = ()
    files = path_pattern("|".join([*LOADED_FILES, EMAIL_TEMPLATES]))

    def hooks(self) -> Hooks:
        from callsite.models.node_tools.hooks import ToolHooks

        return ToolHooks()


MODEL = NodeTools()
