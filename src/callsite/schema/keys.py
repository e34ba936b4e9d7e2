"""Coordinates: the readable, position-free key of each object, and the integer that rows use for it."""

from hashlib import blake2b

ANONYMOUS = "<anonymous>"
ID_BYTES = 8
ROOT_KEY = "root:"
SYMBOL_PREFIX = "symbol:"


def file_key(path: str) -> str:
    """The key of a file, whether it is code or a document."""
    return f"file:{path}"


def local_key(qualified_name: str, kind: str, ordinal: int = 1) -> str:
    """What tells a symbol from the others in its file. `ordinal` counts those of the same name and kind."""
    return f"{qualified_name}:{kind}" if ordinal == 1 else f"{qualified_name}:{kind}~{ordinal}"


def symbol_key(path: str, local: str) -> str:
    """The key of a symbol, which is also a selector for it."""
    return f"{SYMBOL_PREFIX}{path}#{local}"


def outside_key(family: str, dotted_name: str) -> str:
    """The key of a name outside the project. Languages that can call each other share a `family`."""
    return f"outside:{family}:{dotted_name}"


def object_id(key: str) -> int:
    """A key's row id. It is a hash, so that a worker can point at any object without asking the store."""
    return int.from_bytes(blake2b(key.encode("utf-8", "surrogatepass"), digest_size=ID_BYTES).digest(), signed=True)


def id_text(object_id: int) -> str:
    """Writes an id in hexadecimal, as JSON and lists of ids have it."""
    return object_id.to_bytes(ID_BYTES, signed=True).hex()


def id_from_text(text: str) -> int:
    return int.from_bytes(bytes.fromhex(text), signed=True)
