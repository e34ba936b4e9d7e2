"""Facts as bytes, for the index and for workers."""

from __future__ import annotations

import io
import pickle
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, TypeVar, cast

from lz4 import frame
from msgspec import Struct
from msgspec.structs import astuple

from callsite.facts.expressions import Expression
from callsite.schema.refusals import Damaged

_Record = TypeVar("_Record", bound=Struct)
_REDUCERS: dict[type, Callable[[Any], Any]] = dict.fromkeys(Expression.__subclasses__(), Struct.__reduce__)
"""Pickle would otherwise search each expression's class for this."""


def pack(facts: object) -> bytes:
    """Pickle keeps what expressions share, which a tree-shaped format would write out once for each use."""
    data = io.BytesIO()
    pickler = pickle.Pickler(data, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = _REDUCERS
    pickler.dump(facts)
    return cast(bytes, frame.compress(data.getbuffer(), content_checksum=True))


def unpack(data: bytes) -> Any:
    try:
        pickled = frame.decompress(data)
    except RuntimeError as error:
        raise Damaged from error
    return _FactUnpickler(io.BytesIO(pickled)).load()


def as_columns(records: Iterable[Struct]) -> list[tuple[object, ...]]:
    """A tuple for each field. That is quicker to pack than one for each record, and it compresses better."""
    return list(zip(*map(astuple, records), strict=True))


def from_columns(kind: type[_Record], columns: Sequence[Sequence[object]]) -> list[_Record]:
    return list(map(kind, *columns)) if columns else []


@cache
def _kind_of_fact(module: str, name: str) -> type[Struct]:
    found = getattr(sys.modules.get(module), name, None)
    if not (module.startswith("callsite.facts.") and isinstance(found, type) and issubclass(found, Struct)):
        raise pickle.UnpicklingError(f"{module}.{name} is no kind of fact")
    return found


class _FactUnpickler(pickle.Unpickler):
    """It makes facts and plain values, and calls nothing else, whatever the bytes say."""

    find_class = staticmethod(_kind_of_fact)
