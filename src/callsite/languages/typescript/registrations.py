"""Code that files a value under a key, for any other file to ask for. It is published, so that a model can find it.

Only the form is known here. Whose call it is, and what it means, is for the model to tell.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from callsite.facts.definitions import Kind

if TYPE_CHECKING:
    from callsite.facts.expressions import Expr
    from callsite.languages.typescript.lowering import Lowering

REGISTRATIONS = "<registrations>"
"""The namespace in which they are published: a call under its function's name, and an object under `PROVIDER`."""
SETTER_OF_VERSIONS = "enableVersioning"
REGISTRARS = {"component": (2,), "directive": (2,), "provide": (2,), SETTER_OF_VERSIONS: (0, 1)}
"""The functions whose calls are published, with how many arguments they may have."""
BASE_URL = "baseURL"
"""An assignment to a member of this name is published, as a tuple of the owner and the value."""
PROVIDER_KEY = "provide"
PROVIDER = "{provide}"
"""Stands for the objects that say, under `PROVIDER_KEY`, what they are to be filed under."""

GLOBAL_COMPONENT = "<component>"
GLOBAL_DIRECTIVE = "<directive>"
IN_TEMPLATE = "<template>"
"""These three start the names that a template uses and its own file lacks. Only a model can bind them."""


def publish_registration(b: Lowering, name: str, written: Expr) -> None:
    made = b.define(Kind.VARIABLE, f"<{name}>", parent=b.module)
    made.value = written
    b.publish(REGISTRATIONS, name, made)
