"""Facts as bytes, for the index and for workers."""

from __future__ import annotations

import io
import pickle
import sys
import zlib
from typing import Any

from msgspec import Struct


def pack(facts: object) -> bytes:
    """Pickle keeps what expressions share, which a tree-shaped format would write out once for each use."""
    return zlib.compress(pickle.dumps(facts, pickle.HIGHEST_PROTOCOL), 1)


def unpack(data: bytes) -> Any:
    return _FactUnpickler(io.BytesIO(zlib.decompress(data))).load()


class _FactUnpickler(pickle.Unpickler):
    """It makes facts and plain values, and calls nothing else, whatever the bytes say."""

    def find_class(self, module: str, name: str) -> type[Struct]:
        found = getattr(sys.modules.get(module), name, None)
        if not (module.startswith("callsite.facts.") and isinstance(found, type) and issubclass(found, Struct)):
            raise pickle.UnpicklingError(f"{module}.{name} is no kind of fact")
        return found
