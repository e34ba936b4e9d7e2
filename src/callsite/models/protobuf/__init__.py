"""The model of `.proto` files: their services, rpcs, messages and enums are symbols."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.resolve.hooks import Hooks


class Protobuf(Model):
    packages = ()
    files = r".*\.proto"

    def hooks(self) -> Hooks:
        from callsite.models.protobuf.hooks import ProtobufHooks

        return ProtobufHooks()


MODEL = Protobuf()
