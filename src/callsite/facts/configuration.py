"""The namespaces of what a library may read as its configuration, with no import that leads there."""

from typing import Final

CONSTANTS: Final = "<constants>"
"""The namespace of the top-level variables whose names are in capitals, in a language that keeps settings so."""
ENVIRONMENT: Final = "<environment>"
"""The namespace of the assignments that give an environment variable a string as written, under its name."""
