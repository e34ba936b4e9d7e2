"""Which files are schemas of Protocol Buffers, and the languages under which they are kept."""

NAME = "protobuf"
"""The language of their symbols."""
LANGUAGE = "go"
"""That under which the files are lowered."""


def is_schema(path: str) -> bool:
    return path.endswith(".proto")
